#compdef armlet
# Completion for armlet. Commands and options are read from its --help.

local program=${(Q)words[1]/#\~/$HOME} line name help
local -a commands specs match mbegin mend
local -a checks=(all align readonly fall-off return callee-saved stack-balance stack-align scratch
    uninit heap format div-zero)
local -a settings=(${^checks}={off,warn,stop})

if (( CURRENT == 2 )); then
    for line in ${(f)"$($program --help 2>/dev/null)"}; do
        [[ $line =~ '^  (-h, )?([a-z-]+)  +(.*)' ]] && commands+=("$match[2]:$match[3]")
    done
    _describe command commands
    return
fi

shift words
(( CURRENT-- ))
for line in ${(f)"$($program $words[1] --help 2>/dev/null)"}; do
    [[ $line =~ '^  (-., )?(--[a-z-]+)([[]=[^ ]+| [^ ]+)?  +(.*)' ]] || continue
    name=$match[2] help="[${match[4]//[][]/}]"
    case $name$match[3] in
        --check*) specs+=("*$name=${help}:setting:($settings)") ;;
        --waive*) specs+=("*$name=${help}:check:{compadd -S \\: -a checks}") ;;
        --trace*) specs+=("$name=-${help}::kind:(calls instructions)") ;;
        --format*) specs+=("$name=${help}:format:(${match[4]//(,| or)/})") ;;
        *' DIR') specs+=("*$name=${help}:folder:_files -/") ;;
        *' '*) specs+=("*$name=${help}:value:_files") ;;
        *) specs+=("$name$help") ;;
    esac
done
_arguments -S $specs '*:file:_files'
