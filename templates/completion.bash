# shellcheck shell=bash
# Bash completion for jarferry. Commands and options come from its --help.

_jarferry_settings='
    application.main-class application.title application.version
    spark.home spark.java spark.layout spark.hadoop-class-path
    dependencies.exclude dependencies.keep dependencies.startup dependencies.isolate
    dependencies.native check.accept
    publish.url publish.webhdfs publish.visibility publish.auth publish.user publish.token-file
    publish.ca-file'

# Words are matched here, because compgen -W would expand those that come from a file.
_jarferry_offer() {
    local word
    while read -r word; do
        [[ $word != "$typed"* ]] || COMPREPLY+=("$word")
    done
}

_jarferry_profiles() {
    local i config=jarferry.ini
    for ((i = 2; i < COMP_CWORD; i++)); do
        [[ ${COMP_WORDS[i]} == --config ]] || continue
        config=${COMP_WORDS[i + 1]}
        [[ $config != = ]] || config=${COMP_WORDS[i + 2]}
    done
    [[ -f $config ]] &&
        sed -nE 's/^\s*\[\s*\w+\s+"?([[:alnum:]._-]+)"?\s*\].*/\1/p' "$config" | sort -u
}

# Where it offers nothing, bash completes a file name.
_jarferry() {
    local program=${1/#\~/$HOME} typed=$2 before=$3 command=${COMP_WORDS[1]} key
    [[ $before != = ]] || before=${COMP_WORDS[COMP_CWORD - 2]}
    COMPREPLY=()

    if [[ $COMP_CWORD == 1 || $command == help ]]; then
        _jarferry_offer < <("$program" --help | sed -nE 's/^  ([a-z]+) .*/\1/p'
            printf '%s\n' --help --version)
    elif [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *" -- "* ]]; then
        return
    elif [[ $before == --profile ]]; then
        _jarferry_offer < <(_jarferry_profiles)
    elif [[ $before == --set ]]; then
        compopt -o nospace 2>/dev/null
        _jarferry_offer < <(for key in $_jarferry_settings; do echo "$key="; done
            printf '%s\n' conf.spark. files. archives.)
    elif [[ $typed == -* ]]; then
        _jarferry_offer < <("$program" "$command" --help 2>/dev/null |
            sed -nE 's/^  (-., )?(--[a-z-]+).*/\2/p')
    fi
}

complete -o default -F _jarferry jarferry
