"""Input past each limit in docs/troubleshooting.md, with memory and time capped.

Usage: limits_test.py BAKER
"""

import hashlib
import http.client
import json
import os
import resource
import struct
import subprocess
import unittest
from urllib.parse import urlsplit

from studio import BAKER, LONG_SOURCE, Case, main, wait_until

HEAD = "#version 450\n"


def set_caps(memory=1 << 30):
    if not os.environ.get("BAKER_SANITIZERS"):  # They reserve terabytes, and are many times slower.
        resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
        resource.setrlimit(resource.RLIMIT_CPU, (10, 10))


class Limits(Case):
    def setUp(self):
        self.north = self.studio()

    def assert_refuses(self, files, reason, command=("bake", "-o", "out", "-j", "2")):
        for name, text in ({"baker.yaml": "shaders: {mesh.frag: mesh.frag}"} | files).items():
            with open(self.north.folder / name, "wb" if isinstance(text, bytes) else "w") as file:
                file.truncate(text) if isinstance(text, int) else file.write(text)
        done = subprocess.run(
            [BAKER, *command],
            cwd=self.north.folder,
            env=self.north.environment,
            stdin=self.enterContext(open("/dev/zero")),
            capture_output=True,
            text=True,
            preexec_fn=set_caps,
        )
        self.assertIn(done.returncode, (1, 2), done.stderr)
        self.assertRegex(done.stderr, reason)

    def test_file_sizes(self):
        self.assert_refuses({"mesh.frag": 8 << 30}, "limit of 32 MiB")
        self.assert_refuses({"mesh.frag": HEAD + '#include "a"', "a": 8 << 30}, "limit of 32 MiB")
        self.assert_refuses({"baker.yaml": 8 << 30}, "limit of 64 MiB")
        self.assert_refuses({"huge": 8 << 30}, "limit of 2048 MiB", ["cache", "import", "huge"])
        self.assert_refuses({}, "limit of 2048 MiB", ["opt", "huge", "-o", "out"])

    def test_input_without_an_end(self):
        self.assert_refuses({}, "limit of 64 MiB\n", ["bake", "-o", "out", "-m", "/dev/stdin"])
        self.assert_refuses({}, "limit of 32 MiB", ["glslc", "-fshader-stage=frag", "-"])

    @unittest.skipIf(os.environ.get("BAKER_SANITIZERS"), "sanitizers cannot run under a cap on memory")
    def test_memory_of_a_glslc_call(self):
        call = ["glslc", "-DGAIN=1", "-DLIT=0", "mesh.frag", "--job-memory", "32"]
        self.assert_refuses({"mesh.frag": LONG_SOURCE}, "see --job-memory", call)

    def test_ids_of_a_module(self):
        module = struct.pack("<7I", 0x07230203, 0x10000, 0, 1 << 22, 0, 0x20011, 1)
        self.assert_refuses({"a.spv": module}, "bound 4194303", ["opt", "a.spv", "-o", "out"])

    def test_files_for_another_compiler(self):
        files = {f"{at}.h": "" for at in range(4200)}
        files["mesh.frag"] = HEAD + "".join(f'#include "{name}"\n' for name in files)
        files["baker.yaml"] = "shaders: {mesh.frag: {compiler: glslangValidator}}"
        self.assert_refuses(files, "limit of 4096 files")

    def test_include_depth_and_cycles(self):
        chain = {str(at): f'#include "{at + 1}"\n' for at in range(300)}
        self.assert_refuses(chain | {"mesh.frag": HEAD + '#include "0"'}, "limit of 200")
        self.assert_refuses({"mesh.frag": HEAD + '#include "a"', "a": '#include "a"\n' * 2}, "form a cycle")

    def test_includes_and_macros_that_multiply(self):
        tree = {str(at): f'#include "{at + 1}"\n' * 2 for at in range(60)} | {"60": ""}
        self.assert_refuses(tree | {"mesh.frag": HEAD + '#include "0"'}, "limit of 4000000")
        macros = "".join(f"#define M{at} M{at + 1} M{at + 1}\n" for at in range(60))
        self.assert_refuses({"mesh.frag": HEAD + macros + "M0"}, "limit of 4000000")
        twice = "#define TWICE(a) a a\n" + "TWICE(" * 60 + "x" + ")" * 60
        self.assert_refuses({"mesh.frag": HEAD + twice}, "limit of 4000000")

    def test_a_long_name_many_times(self):
        source = HEAD + "#define A " + "a" * 50_000 + "\n" + "A " * 50_000
        self.assert_refuses({"mesh.frag": source}, "limit of 128 MiB")

    def test_a_far_first_line(self):
        files = {"baker.yaml": "shaders: {a: a.frag.hlsl}", "a.frag.hlsl": "#line 2000000000\nunknown x;"}
        self.assert_refuses(files, "a.frag.hlsl:2000000000(:1)?: error")

    def test_two_large_axes_compared(self):
        shader = "{permutations: {A: {int: 65536}, B: {int: 65536}}, exclude: A < B}"
        self.assert_refuses({"baker.yaml": f"shaders: {{mesh.frag: {shader}}}"}, "limit of 1048576")

    def test_nesting(self):
        def nested(start, middle, end):
            return start * 100_000 + middle + end * 100_000

        self.assert_refuses({"mesh.frag": HEAD + "#if " + nested("(", "1", ")") + "\n#endif"}, "200")
        self.assert_refuses({"mesh.frag": HEAD + "#define F(a) a\n" + nested("F(", "1", ")")}, "limit of")
        self.assert_refuses({"baker.yaml": "shaders: " + nested("[", "", "]")}, "32")
        rule = "shaders: {mesh.frag: {permutations: {A: bool}, exclude: '" + nested("(", "A", ")") + "'}}"
        self.assert_refuses({"baker.yaml": rule}, "64")

    def test_aliases(self):
        levels = "".join(f"a{at}: &a{at} [{', '.join([f'*a{at - 1}'] * 9)}]\n" for at in range(1, 30))
        self.assert_refuses({"baker.yaml": "a0: &a0 [x]\n" + levels}, "64 M")

    def test_permutations(self):
        def manifest(count):
            axes = ", ".join(f"A{at}: bool" for at in range(count))
            return {"baker.yaml": f"shaders: {{mesh.frag: {{permutations: {{{axes}}}}}}}"}

        self.assert_refuses(manifest(40), "4,?194,?304")
        self.assert_refuses(manifest(70), "64 bits")
        self.assert_refuses(
            {"baker.yaml": "shaders: {mesh.frag: {permutations: {A: {int: 9999999}}}}"}, "65536"
        )

    def assert_refuses_export(self, start, mebibytes, reason):
        """Its one chunk is a zstd frame of `start` and then zeros, in blocks of 128 KiB."""

        def counted(content):
            return struct.pack("<Q", len(content)) + content

        blocks = mebibytes * 8
        frame = b"\x28\xb5\x2f\xfd\xc0\x38" + struct.pack("<Q", len(start) + (blocks << 17))
        frame += (len(start) << 3).to_bytes(3, "little") + start
        frame += b"\x02\x00\x10\x00" * (blocks - 1) + b"\x03\x00\x10\x00"
        chunks = struct.pack("<Q", 1) + counted(frame)
        body = chunks + counted(hashlib.sha256(chunks).digest()) + counted(b"") * 2
        export = b"BAKEREXP" + struct.pack("<I", 1) + body
        self.assert_refuses({"bomb": export}, reason, ["cache", "import", "bomb", "--allow-unsigned"])

    def test_decompressed_size(self):
        self.assert_refuses_export(b"", 8192, "limit of 208 MiB")
        self.assert_refuses_export(struct.pack("<Q", 60_000_000), 64, "malformed")  # So many entries.


class Daemon(Case):
    CLIENT_TOKEN = "the-token-of-a-client"

    def start(self, north, *flags, memory=1 << 30):
        (north.folder / "tokens").write_text(f"client write {self.CLIENT_TOKEN}")
        self.log = north.folder / "log"
        daemon = subprocess.Popen(
            [BAKER, "serve", "--listen", "127.0.0.1:0", "--tokens", "tokens", "-j", "1", *flags],
            cwd=north.folder,
            env=north.environment,
            stdout=subprocess.DEVNULL,
            stderr=self.enterContext(self.log.open("w")),
            preexec_fn=lambda: set_caps(memory),
        )
        return self.run_during_test(daemon)

    def ask(self, method, path, token, **headers):
        connection = http.client.HTTPConnection(urlsplit(self.address["url"]).netloc)
        self.addCleanup(connection.close)
        connection.request(method, path, headers={"Authorization": "Bearer " + token, **headers})
        response = connection.getresponse()
        return f"{response.status} {response.read().decode(errors='replace')}"

    def test_size_and_rate(self):
        north = self.studio()
        self.start(north, "--on-demand", "--rate-limit", "1")
        (note,) = wait_until(lambda: list(north.folder.glob(".cache/**/*.json")))
        self.address = json.loads(note.read_text())
        entry, huge = "/v1/cache/" + "0" * 32, {"Content-Length": 8 << 30}
        self.assertRegex(self.ask("PUT", entry, self.CLIENT_TOKEN, **huge), "^413 .*64 MiB")
        self.assertRegex(self.ask("POST", "/v1/resume", self.address["token"], **huge), "^413 .*32 KiB")
        self.assertRegex(self.ask("GET", entry, self.CLIENT_TOKEN, Long="x" * 33_000), "^431 .*32 KiB")
        flood = "\n".join(self.ask("GET", entry, self.CLIENT_TOKEN) for _ in range(100))
        self.assertRegex(flood, "429 .*limit of 1 request")
        self.assertRegex(self.ask("GET", "/v1/shaders/mesh.frag", self.address["token"]), "^200")

    @unittest.skipIf(os.environ.get("BAKER_SANITIZERS"), "sanitizers cannot run under a cap on memory")
    def test_too_many_permutations_for_its_memory(self):
        north = self.studio()
        north.edit("baker.yaml", "TWIN: bool", "TWIN: bool, A: {int: 512}, B: {int: 256}")
        self.start(north, memory=400 << 20)
        wait_until(lambda: "a bake in the background failed" in self.log.read_text())
        (note,) = north.folder.glob(".cache/**/*.json")
        self.address = json.loads(note.read_text())
        token = self.address["token"]
        self.assertRegex(self.ask("POST", "/v1/pause", token), "^200")
        wait_until(lambda: self.ask("GET", "/v1/shaders/mesh.frag", token).startswith("200"))


if __name__ == "__main__":
    main()
