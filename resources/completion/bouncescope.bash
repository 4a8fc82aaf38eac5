# bash completion for bouncescope. The program itself says what may come next.
_bouncescope() {
    local line=${COMP_LINE:0:COMP_POINT} words=() answer=() candidate
    # COMP_WORDS is no use here: it splits KEY=VALUE. Without -r, read keeps an escaped space in its word.
    # shellcheck disable=SC2162
    read -a words <<<"$line"
    [[ $line == *[^\\][[:space:]] ]] && words+=("")
    mapfile -t answer < <(printf '%s\n' "${words[@]:1}" |
        "${1/#\~\//$HOME/}" completion bash --answer 2>/dev/null)

    # bash replaces only $2, the part after the last "=".
    local kept=${words[-1]%"$2"}
    COMPREPLY=()
    for candidate in "${answer[@]:1}"; do
        candidate=${candidate%%$'\t'*}
        COMPREPLY+=("${candidate#"$kept"}")
    done
    if [[ ${answer[0]-} == files ]]; then
        if ((${#COMPREPLY[@]} == 0)); then
            compopt -o default 2>/dev/null
        else
            compopt -o filenames 2>/dev/null
            mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$2")
        fi
    elif [[ ${COMPREPLY[0]-} == *= ]]; then
        compopt -o nospace 2>/dev/null
    fi
    return 0
}
complete -F _bouncescope bouncescope
