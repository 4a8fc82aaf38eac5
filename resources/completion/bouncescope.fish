# fish completion for bouncescope. The program itself says what may come next.
function __bouncescope_complete
    set -l words (commandline --tokenize --current-process --cut-at-cursor)
    set -l typed (commandline --current-token --cut-at-cursor)
    set -l program (string replace --regex '^~/' "$HOME/" -- $words[1])
    set -l answer (printf '%s\n' $words[2..] "$typed" | $program completion fish --answer 2>/dev/null)
    string join \n -- $answer[2..]
    if test "$answer[1]" = files
        __fish_complete_path "$typed"
    end
end
complete --command bouncescope --no-files --arguments '(__bouncescope_complete)'
