#compdef bouncescope
# zsh completion for bouncescope. The program itself says what may come next.
_bouncescope() {
    local -a answer described
    local candidate result=1
    answer=("${(@f)$(printf '%s\n' "${(@Q)words[2,CURRENT-1]}" "${(Q)PREFIX}" |
        ${~words[1]} completion zsh --answer 2>/dev/null)}")
    for candidate in "${(@)answer[2,-1]}"; do
        described+=("${${candidate/$'\t'/:}%:}")
    done
    if [[ ${answer[2]%%$'\t'*} == *= ]]; then
        _describe setting described -S '' && result=0
    else
        _describe argument described && result=0
    fi
    [[ $answer[1] == files ]] && _files && result=0
    return result
}

if [[ $zsh_eval_context[-1] == loadautofunc ]]; then
    _bouncescope "$@"
else
    compdef _bouncescope bouncescope
fi
