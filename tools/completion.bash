# bash completion for hip-samples and hip-sim. Options come from --help, names from the commands.

_hip_samples_offer() {
    mapfile -t COMPREPLY < <(compgen -W "$*" -- "$cur")
    if [[ ${COMPREPLY-} == *= ]]; then
        compopt -o nospace
    fi
}

_hip_samples_options() {
    "$@" --help 2>/dev/null | sed -En 's/^ +(-., )?(--[a-z-]+=?).*/\2/p'
}

_hip_samples_names() {
    "$1" list 2>/dev/null | cut -d ' ' -f 1
}

_hip_samples() {
    local cur prev words cword split
    _init_completion -s || return

    if ((cword == 1)); then
        _hip_samples_offer list run doctor copy bench --help --version
    elif [[ $prev == --root ]]; then
        _filedir -d
    elif [[ $prev == --program ]]; then
        _filedir
    elif [[ $split == true ]]; then
        return
    elif [[ $cur == -* ]]; then
        _hip_samples_offer "$(_hip_samples_options "$1" "${words[1]}")"
    elif [[ ${words[1]} == run || (${words[1]} == copy && $cword == 2) ]]; then
        _hip_samples_offer "$(_hip_samples_names "$1")"
    elif [[ ${words[1]} == copy ]]; then
        _filedir -d
    fi
}

# Completes the last name of a list.
_hip_sim_checks() {
    local names before=${cur%"${cur##*,}"}
    names=$("$1" --help 2>/dev/null | tr -s ' \n' ' ' | sed -En 's/.*picks from ([^(]*)\(.*/\1/p')
    names=${names//,/}
    read -ra names <<<"${names/ and / }"
    _hip_samples_offer "${names[@]/#/$before}" "${names[@]/#/${before}no-}"
}

_hip_sim() {
    local cur prev words cword split i
    _init_completion -s || return

    for ((i = 1; i <= cword; i++)); do
        if [[ ${words[i]} != -* && ${words[i - 1]} != --@(gpu|count|timeout|suppress|report|seed) ]]; then
            _command_offset "$i"
            return
        fi
    done
    if [[ $prev == --gpu ]]; then
        _hip_samples_offer "$("$1" --list-gpus 2>/dev/null)"
    elif [[ $prev == --@(suppress|report) ]]; then
        _filedir
    elif [[ $prev == --check && $split == true ]]; then
        _hip_sim_checks "$1"
    elif [[ $cur == -* ]]; then
        _hip_samples_offer "$(_hip_samples_options "$1")"
    fi
}

complete -F _hip_samples hip-samples
complete -F _hip_sim hip-sim
