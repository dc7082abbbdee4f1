# Completes commands and flags from the program's own help, and anything else as a file.
_baker() {
  local word=${COMP_WORDS[COMP_CWORD]} asked=() help choices
  ((COMP_CWORD > 1)) && asked+=("${COMP_WORDS[1]}")
  ((COMP_CWORD > 2)) && [[ ${COMP_WORDS[1]} =~ ^(cache|usage)$ && ${COMP_WORDS[2]} != -* ]] && asked+=("${COMP_WORDS[2]}")
  help=$("${COMP_WORDS[0]}" "${asked[@]}" --help 2>/dev/null)
  if [[ $word == -* ]]; then
    choices=$(sed -nE 's/^ +(-[-[:alnum:]_]+(, *-[-[:alnum:]_]+)*).*/\1/p' <<<"$help" | tr , ' ')
  else
    choices=$(sed -nE '/^(sub)?commands:/I,/^$/s/^  ([a-z][^ ]*).*/\1/p' <<<"$help")
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _baker baker
