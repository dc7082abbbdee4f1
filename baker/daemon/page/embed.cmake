# Puts STYLE and SCRIPTS into index.html, and writes the document to OUTPUT as character literals, since compilers
# limit the length of a string literal.

file(READ index.html document)
file(READ ${STYLE} style)
foreach(script IN LISTS SCRIPTS)
  file(READ ${script} text)
  string(APPEND scripts "${text}\n")
endforeach()
string(REPLACE "/*STYLE*/" "\n${style}" document "${document}")
string(REPLACE "/*SCRIPTS*/" "\n${scripts}" document "${document}")

string(HEX "${document}" bytes)
string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${bytes}")
file(WRITE ${OUTPUT} "${bytes}\n")
