"""Input past each limit of docs/limits.md, under caps on memory and time. Usage: limits_test.py BAKER"""

import hashlib
import os
import resource
import struct
import subprocess

from studio import BAKER, Case, main

HEAD = "#version 450\n"


def set_caps():
    if not os.environ.get("BAKER_SANITIZERS"):  # They reserve terabytes, and are many times slower.
        resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
        resource.setrlimit(resource.RLIMIT_CPU, (10, 10))


class Limits(Case):
    def setUp(self):
        self.north = self.studio()

    def assert_refuses(self, files, reason, command=("bake", "-o", "out")):
        for name, text in ({"baker.yaml": "shaders: {mesh.frag: mesh.frag}"} | files).items():
            with open(self.north.folder / name, "w") as file:
                file.truncate(text) if isinstance(text, int) else file.write(text)
        done = subprocess.run(
            [BAKER, *command, "-j", "2"],
            cwd=self.north.folder,
            env=self.north.environment,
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

    def test_decompressed_size(self):
        def counted(content):
            return struct.pack("<Q", len(content)) + content

        # A zstd frame of 8 GiB, in blocks that each repeat one byte 128 Ki times.
        blocks = 1 << 16
        frame = b"\x28\xb5\x2f\xfd\xc0\x38" + struct.pack("<Q", blocks << 17)
        frame += b"\x02\x00\x10\x00" * (blocks - 1) + b"\x03\x00\x10\x00"
        chunks = struct.pack("<Q", 1) + counted(frame)
        body = chunks + counted(hashlib.sha256(chunks).digest()) + counted(b"") * 2
        (self.north.folder / "bomb").write_bytes(b"BAKEREXP" + struct.pack("<I", 1) + body)
        self.assert_refuses({}, "limit of 208 MiB", ["cache", "import", "bomb", "--allow-unsigned"])


if __name__ == "__main__":
    main()
