#compdef baker
# Completes commands and flags from the program's own help, and anything else as a file.
local -a asked choices
((CURRENT > 2)) && asked+=($words[2])
((CURRENT > 3)) && [[ $words[2] == (cache|usage) && $words[3] != -* ]] && asked+=($words[3])
local help=$($words[1] $asked --help 2>/dev/null)
if [[ $PREFIX == -* ]]; then
  choices=($(sed -nE 's/^ +(-[-[:alnum:]_]+(, *-[-[:alnum:]_]+)*).*/\1/p' <<<$help | tr , ' '))
else
  choices=($(sed -nE '/^(sub)?commands:/I,/^$/s/^  ([a-z][^ ]*).*/\1/p' <<<$help))
fi
compadd -a choices || _files
