"""Write the man page from the program's own help, so that the two cannot differ: man_page.py BAKER OUTPUT."""

import re
import subprocess
import sys
from pathlib import Path

ENDING = r""".SH ENVIRONMENT
.TP
.B BAKER_CACHE
The cache. The default is shader\-baker/cache.db in XDG_CACHE_HOME or ~/.cache.
.TP
.B BAKER_CACHE_LIMIT
Its size, as 500M or 10G.
.TP
.B BAKER_DIAGNOSTICS_FORMAT
The default of \-\-diagnostics\-format.
.TP
.BR NO_COLOR ", " CLICOLOR_FORCE
Turn colour in messages off or on, unless \-\-color decides.
.TP
.B BAKER_SETTINGS
Your remotes and keys. The default is shader\-baker/settings.yaml in XDG_CONFIG_HOME or ~/.config.
.TP
.BR BAKER_REMOTE_SECRET ", " BAKER_REMOTE_USER
The token, or the password and the user, for the remotes of \-\-remote.
.TP
.B BAKER_TOKEN
The token that the daemon asks for and that its clients send.
.TP
.BR BAKER_DXC ", " BAKER_SLANGC ", " BAKER_GLSLANG_VALIDATOR
Those compilers, where they are not on PATH.
.SH EXIT STATUS
0 when all is done, 1 when a shader or an operation failed, and 2 for a wrong call or manifest.
Like the programs that they replace, \fBbaker glslc\fR and \fBbaker shadermake\fR have 1 for every failure.
.SH SEE ALSO
The manual, in share/doc/shader\-baker/docs.
"""


def escaped(text: str) -> str:
    text = text.replace("\\", r"\e").replace("-", r"\-")
    return re.sub(r"(?m)^(?=[.'])", r"\\&", text)


def commands_in(help_text: str) -> list[str]:
    listing = re.search(r"(?im)^(?:sub)?commands:\n((?: .*\n)+)", help_text)
    return re.findall(r"(?m)^  ([a-z]\S*)", listing[1]) if listing else []


def sections(baker: str, words: list[str]) -> str:
    help_text = subprocess.run([baker, *words, "--help"], check=True, capture_output=True, text=True).stdout
    heading = f".SS baker {escaped(' '.join(words))}\n" if words else ".SH DESCRIPTION\n"
    own = f"{heading}.nf\n{escaped(help_text.strip())}\n.fi\n"
    return own + "".join(sections(baker, [*words, command]) for command in commands_in(help_text))


def main() -> None:
    baker, output = sys.argv[1:]
    name = (
        ".SH NAME\nbaker, baker\\-glslc, baker\\-shadermake "
        "\\- compile, optimize and cache every permutation of your shaders\n"
    )
    Path(output).write_text(f'.TH BAKER 1 "" "Shader Baker"\n{name}{sections(baker, [])}{ENDING}')


if __name__ == "__main__":
    main()
