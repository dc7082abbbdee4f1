"""Stands in for dxc or slangc, by replaying what the real one did with the same arguments and files.

Usage: stand_in.py NAME ARGUMENT... With REAL_COMPILER set, it runs that program and records what it does.
"""

import hashlib
import json
import os
import subprocess
import sys
from pathlib import Path

RECORDED = Path(__file__).with_name("recorded")


class Call:
    def __init__(self, name, words):
        self.words = words
        self.output = self.path_after("-Fo", "-Fi", "-o")
        self.depfile = self.path_after("-depfile")
        self.folders = {"{working folder}": os.getcwd()}
        if self.output and self.output.is_absolute():
            self.folders["{output folder}"] = str(self.output.parent)
        # A question for the version has no output, and is asked in a folder with other programs' files.
        files = sorted(Path().rglob("*") if self.output else [])
        sources = [
            (str(path), path.read_text()) for path in files if path.is_file() and path.parts[0] != "out"
        ]
        digest = hashlib.sha256(self.without_folders([words, sources]).encode()).hexdigest()
        self.notes = RECORDED / name / f"{digest[:12]}.json"
        self.binary = self.notes.with_suffix(".bin")

    def path_after(self, *flags):
        return next((Path(self.words[at + 1]) for at, word in enumerate(self.words) if word in flags), None)

    def without_folders(self, value):
        text = json.dumps(value, indent=1)
        for placeholder, folder in sorted(self.folders.items(), key=lambda item: -len(item[1])):
            text = text.replace(folder + "/", placeholder + "/")
        return text

    def record(self, program):
        done = subprocess.run(
            [program, *self.words], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        notes = {"arguments": " ".join(self.words), "status": done.returncode, "printed": done.stdout}
        if self.depfile and self.depfile.exists():
            notes["depfile"] = self.depfile.read_text()
        self.notes.parent.mkdir(parents=True, exist_ok=True)
        self.notes.write_text(self.without_folders(notes) + "\n")
        if self.output and self.output.exists():
            self.binary.write_bytes(self.output.read_bytes())
        return notes

    def replay(self):
        if not self.notes.exists():
            sys.exit("error: this call was never recorded; see docs/testing.md")
        text = self.notes.read_text()
        for placeholder, folder in self.folders.items():
            text = text.replace(placeholder, folder)
        notes = json.loads(text)
        if self.binary.exists():
            self.output.write_bytes(self.binary.read_bytes())
        if "depfile" in notes:
            self.depfile.write_text(notes["depfile"])
        return notes


if __name__ == "__main__":
    call = Call(sys.argv[1], sys.argv[2:])
    outcome = call.record(os.environ["REAL_COMPILER"]) if "REAL_COMPILER" in os.environ else call.replay()
    print(outcome["printed"], end="")
    sys.exit(outcome["status"])
