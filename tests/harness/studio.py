"""A project with its own cache and signing key, and a network namespace with only loopback for servers."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

from outcome import exit_skipped, main

BAKER = Path(sys.argv[1]).absolute()
COMPILES = 12
MANIFEST = "shaders: {mesh.frag: {permutations: {LIT: bool, GAIN: [1, 2, 3, 4, 5, 6], TWIN: bool}}}\n"
SOURCE = """#version 450
layout(location = 0) in vec4 tint;
layout(location = 0) out vec4 colour;
vec4 trade_secret(vec4 v) { return sin(v) * GAIN; }
void main() {
#if TWIN
  colour = trade_secret(tint) + LIT;
#else
  colour = trade_secret(tint) + LIT;
#endif
}
"""
# Compiling it needs far more memory than the minimum --job-memory.
LONG_SOURCE = SOURCE.replace("return", "v += sin(v * v.x);\n" * 50_000 + "return")
GROUP = "in the group opaque"
BACKENDS = "backends: {vulkan: {format: spirv}, metal: {format: msl}, web: {format: essl}}\n"


def write_mismatched_group(studio):
    """The vertex shader writes fewer components than the fragment shader reads."""
    (studio.folder / "mesh.vert").write_text(
        "#version 450\nlayout(location = 0) out vec2 tint;\nvoid main() { tint = vec2(1); }\n"
    )
    studio.edit(
        "baker.yaml",
        "shaders: {",
        "groups: {opaque: [mesh.vert, mesh.frag]}\nshaders: {mesh.vert: mesh.vert, ",
    )


def install_script(path, script):
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.05)
    return result


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Studio:
    def __init__(self, folder, program=(BAKER,), variables=()):
        self.folder = folder
        self.program = program
        folder.mkdir()
        (folder / "baker.yaml").write_text(MANIFEST)
        (folder / "mesh.frag").write_text(SOURCE)
        passed_on = {name: value for name, value in os.environ.items() if name.endswith("SAN_OPTIONS")}
        self.environment = passed_on | {"PATH": os.environ["PATH"], "HOME": str(folder)} | dict(variables)
        self.key = self.run("keygen", "studio").stdout.strip()

    def run(self, *words, **environment):
        environment = self.environment | environment
        return subprocess.run(
            [*self.program, *words], cwd=self.folder, env=environment, capture_output=True, text=True
        )

    def start(self, *words, before=(), **streams):
        command = [*before, *self.program, *words]
        return subprocess.Popen(command, cwd=self.folder, env=self.environment, text=True, **streams)

    def bake(self, *flags, command="bake", status=0, **environment):
        """The counts, and the lines of standard error under "said"."""
        folder = () if "-o" in flags else ("-o", "out")
        done = self.run(command, *folder, "--json", *flags, **environment)
        assert done.returncode == status, done.stderr
        return json.loads(done.stdout) | {"said": done.stderr.splitlines()}

    def publish(self, *flags, **environment):
        return self.bake("--signing-key", "studio.key", *flags, **environment)

    def edit(self, name, old, new):
        text = (self.folder / name).read_text()
        assert old in text
        (self.folder / name).write_text(text.replace(old, new))

    def write_settings(self, settings):
        path = self.folder / ".config/shader-baker/settings.yaml"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(settings))

    def outputs(self, name="out"):
        root = self.folder / name
        return {path.relative_to(root): path.read_bytes() for path in root.rglob("*") if path.is_file()}

    def is_right(self):
        self.run("bake", "--no-cache", "-o", "fresh")
        return self.outputs() == self.outputs("fresh")


class Case(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.root = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.root.chmod(0o755)

    @classmethod
    def keep_running(cls, process):
        cls.enterClassContext(process)
        cls.addClassCleanup(process.kill)
        return process

    def run_during_test(self, process):
        """It ends before its studio is removed. A daemon would make its cache there again."""
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def studio(self, kind=Studio):
        return kind(Path(self.enterContext(tempfile.TemporaryDirectory(dir=self.root))) / "a studio")

    def assert_counts(self, baked, warnings=0, **counts):
        self.assertEqual({name: baked[name] for name in counts}, counts, baked)
        self.assertEqual(len(baked["said"]), warnings, baked["said"])


def main_in_namespace(programs):
    """With a network and mounts of their own, fixed ports are free and no server can reach out."""
    os.environ["PATH"] += ":/usr/sbin"
    lacking = [name for name in ["ip", "unshare", *programs] if not shutil.which(name)]
    if os.geteuid() != 0:
        lacking.append("root")
    if lacking:
        exit_skipped(f"this needs {', '.join(lacking)}")
    if "BAKER_TEST_NETWORK" not in os.environ:
        # Slurm cannot resolve 127.0.0.1 while that is the only address.
        script = 'ip link set lo up && ip addr add 127.0.0.2/8 dev lo && BAKER_TEST_NETWORK=1 exec "$@"'
        os.execvp("unshare", ["unshare", "--net", "--mount", "sh", "-c", script, "sh", *sys.orig_argv])
    main()
