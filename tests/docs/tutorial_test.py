"""Follows docs/tutorial.md in an empty folder, with an installed copy of this build.

The page's fences say what to do with each block. Other blocks are not run.

    ```LANGUAGE file=PATH       The block is saved as that file.
    ```console                  Each "$ " line must succeed, and print exactly the lines below it.
    ```console terminal=NAME    A "$ " line starts a program that keeps running. The test waits until
                                that program has printed the other lines, in order. It may print more.

In an output, "..." stands for any text within a line, and a line of "..." for any number of lines.
"""

import os
import pty
import re
import select
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

from markdown_page import ROOT, code_blocks

from outcome import main

PAGE = ROOT / "docs/tutorial.md"
TIMEOUT_SECONDS = 120  # Only a failing test waits this long.


def pattern_of(shown):
    lines = shown.splitlines(keepends=True)
    return "".join(
        r"(?:.*\n)*" if line == "...\n" else ".*".join(map(re.escape, line.split("..."))) for line in lines
    )


def commands_of(block):
    """Each command with the output below it. Output before the first command has the command None."""
    leading_output, *rest = re.split(r"^\$ (.*)\n", block.text, flags=re.MULTILINE)
    if leading_output:
        yield None, leading_output
    yield from zip(rest[::2], rest[1::2], strict=True)


class Terminal:
    """A program on a pseudo-terminal, where it prints what the reader would see."""

    def __init__(self, command, **options):
        self.output, device = pty.openpty()
        self.process = subprocess.Popen(
            ["bash", "-c", f"exec {command}"], stdout=device, stderr=device, **options
        )
        os.close(device)
        self.unread = b""

    def read_line(self):
        """The next line, or None once the program has ended or has fallen silent."""
        while b"\n" not in self.unread:
            if not select.select([self.output], [], [], TIMEOUT_SECONDS)[0]:
                return None
            try:
                self.unread += os.read(self.output, 4096)
            except OSError:  # This is how Linux reports the end of a terminal's output.
                return None
        line, _, self.unread = self.unread.partition(b"\n")
        return line.decode().removesuffix("\r")

    def wait_for(self, shown):
        skipped = []
        while (line := self.read_line()) is not None:
            if re.fullmatch(pattern_of(shown), line):
                return
            skipped.append(line)
        raise AssertionError("\n".join([f"the page shows {shown!r}, but the program printed:", *skipped]))

    def stop(self):
        self.process.send_signal(signal.SIGTERM)
        try:
            self.process.wait(TIMEOUT_SECONDS)
        finally:
            self.process.kill()
            os.close(self.output)


class Tutorial(unittest.TestCase):
    def setUp(self):
        home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        prefix = home / ".local"
        subprocess.run(
            ["cmake", "--install", os.environ["BAKER_BUILD"], "--prefix", prefix],
            check=True,
            stdout=subprocess.DEVNULL,
        )
        self.folder = home / "tutorial"
        self.folder.mkdir()
        environment = {name: value for name, value in os.environ.items() if name.endswith("SAN_OPTIONS")}
        environment |= {"HOME": str(home), "PATH": f"{prefix}/bin:{os.environ['PATH']}", "NO_COLOR": "1"}
        self.options = {"cwd": self.folder, "env": environment, "stdin": subprocess.DEVNULL}
        self.terminals = {}

    def save(self, block):
        path = self.folder / block.attributes["file"]
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(block.text)

    def run_commands(self, block):
        for command, shown in commands_of(block):
            done = subprocess.run(
                ["bash", "-c", command],
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                timeout=TIMEOUT_SECONDS,
                **self.options,
            )
            report = f"`{command}` printed:\n{done.stdout}\nThe page shows:\n{shown}"
            self.assertEqual(done.returncode, 0, report)
            self.assertTrue(re.fullmatch(pattern_of(shown), done.stdout), report)

    def follow_terminal(self, block):
        name = block.attributes["terminal"]
        for command, shown in commands_of(block):
            if command:
                self.terminals[name] = Terminal(command, **self.options)
                self.addCleanup(self.terminals[name].stop)
            for line in shown.splitlines():
                self.terminals[name].wait_for(line)

    def test_each_step(self):
        for block in code_blocks(PAGE):
            try:
                if "file" in block.attributes:
                    self.save(block)
                elif "terminal" in block.attributes:
                    self.follow_terminal(block)
                elif block.language == "console":
                    self.run_commands(block)
            except AssertionError as error:
                error.add_note(f"in the block at {PAGE}:{block.line}")
                raise
        self.assertEqual(set(self.terminals), {"daemon", "program"})


if __name__ == "__main__":
    main()
