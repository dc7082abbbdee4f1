"""A scratch project for dxc and slangc. A test runs with a stand-in, and again with the real compiler."""

import json
import os
import shlex
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from studio import BAKER, install_script

HERE = Path(__file__).resolve().parent


class Workshop(unittest.TestCase):
    compiler = "dxc"
    is_real = False

    def setUp(self):
        scratch = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.folder = scratch / "project"
        self.folder.mkdir()
        self.variable = "BAKER_" + self.compiler.upper()
        self.program = os.environ.get(self.variable)
        if self.is_real and not self.program:
            self.skipTest(f"{self.variable} is not set")
        if not self.is_real or (os.environ.get("BAKER_RECORD") and self.is_recorded()):
            real = f"REAL_COMPILER={shlex.quote(self.program)} " if self.is_real else ""
            stand_in = shlex.join([sys.executable, "-SB", str(HERE / "stand_in.py"), self.compiler])
            self.program = scratch / self.compiler
            install_script(self.program, f'{real}exec {stand_in} "$@"')
        self.environment = os.environ | {self.variable: self.program, "BAKER_CACHE": scratch / "cache.db"}

    def is_recorded(self):
        """Whether the class with the stand-in has this test too."""
        return self._testMethodName not in vars(type(self))

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    def copy(self, *names):
        for name in names:
            self.write(name, (HERE / "hlsl" / name).read_text())

    def edit(self, name, old, new):
        text = (self.folder / name).read_text()
        self.assertIn(old, text)
        self.write(name, text.replace(old, new))

    def read(self, name):
        return (self.folder / name).read_bytes()

    def run_program(self, *words, status=0):
        done = subprocess.run(words, cwd=self.folder, env=self.environment, capture_output=True, text=True)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def baker(self, *words, status=0):
        return self.run_program(BAKER, *words, status=status)

    def bake(self, *flags, status=0):
        """Returns the number of compiles, and leaves the messages in `said`."""
        done = self.baker("bake", "-o", "out", "--json", "--strict", "--reflection", *flags, status=status)
        self.said = done.stderr
        return json.loads(done.stdout)["compiled"]

    def reflection(self, shader):
        return json.loads(self.read(f"out/{shader}/0.json"))

    def assembly(self, shader):
        self.run_program("spirv-val", f"out/{shader}/0.spv")
        return self.run_program("spirv-dis", f"out/{shader}/0.spv").stdout
