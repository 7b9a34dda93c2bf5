# shellcheck shell=bash
# Completion for armlet. Commands and options are read from its --help.

_armlet() {
    local program=${1/#\~/$HOME} command=${COMP_WORDS[1]} words
    # Bash splits --check=align=off at each "=", so find the option in the text itself.
    local before=${COMP_LINE:0:COMP_POINT} current=$2 option=
    if [[ $before =~ (--[a-z-]+)(=|\ +)([^\ ]*)$ ]]; then
        option=${BASH_REMATCH[1]}${BASH_REMATCH[2]:0:1}
    fi
    local value=${BASH_REMATCH[3]}
    local checks=(all align readonly fall-off return callee-saved stack-balance stack-align scratch
        uninit heap format div-zero)

    COMPREPLY=()
    if ((COMP_CWORD == 1)); then
        words="$("$program" --help | sed -n 's/^  \([a-z][a-z]*\)  .*/\1/p') --help --version"
    elif [[ $before == *" -- "* ]]; then
        return
    elif [[ $option == --check? && $value == *=* ]]; then
        words="off warn stop"
    elif [[ $option == --check? ]]; then
        words=${checks[*]/%/=}
    elif [[ $option == --waive? && $value != *:* ]]; then
        words=${checks[*]/%/:}
    elif [[ $option == --trace= ]]; then
        words="calls instructions"
    elif [[ $option == --format? ]]; then
        words=$("$program" "$command" --help 2>/dev/null |
            sed -n '/^  --format FORMAT/ { s///; s/,\| or//gp; }')
    elif [[ $current == -* ]]; then
        words=$("$program" "$command" --help 2>/dev/null |
            sed -n 's/^  \(-., \)\{0,1\}\(--[a-z-]*\).*/\2/p')
    else
        return # file names, by "-o default"
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
    if [[ ${COMPREPLY[0]} == *[=:] ]]; then
        compopt -o nospace 2>/dev/null
    fi
}

complete -o default -F _armlet armlet
