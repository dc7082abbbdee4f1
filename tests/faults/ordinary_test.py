"""Files as they are really saved, and names that are not plain. Usage: ordinary_test.py BAKER [CLASS...]"""

import json
import subprocess

from studio import BAKER, Case, main

FILES = {
    "baker.yaml": "auto_bind: true\ninclude_dirs: [lib/common]\nshaders:\n"
    "  mesh: {source: src/mesh.frag, permutations: {LIT: bool}}\n",
    "src/mesh.frag": '#version 450\n#include "tone/curve.glsl"\nlayout(location = 0) out vec4 colour;\n'
    "uniform sampler2D image;\n#define TEXEL \\\n  texture(image, gl_FragCoord.xy)\n"
    "void main() {\n  colour = curve(TEXEL) + LIT;  // Graded.\n}\n",
    "lib/common/tone/curve.glsl": "#pragma once\nvec4 curve(vec4 v) {\n  return sqrt(v);\n}\n// The end.\n",
}


class Saved(Case):
    def bake(self, change=lambda name, text: text.encode(), rename=lambda name: name):
        north = self.studio()
        for name, text in FILES.items():
            path = north.folder / rename(name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(change(name, text))
        done = north.run("bake", "-o", "out")
        return north.outputs() if done.returncode == 0 and not done.stderr else done.stderr

    def test_the_same_binaries(self):
        def replacing(*pairs, encoding="utf-8", only=""):
            def change(name, text):
                for old, new in pairs if name.endswith(only) else ():
                    text = text.replace(old, new)
                return text.encode(encoding)

            return change

        clean = self.bake()
        self.assertEqual(len(clean), 3)
        forms = {
            "byte-order marks": replacing(encoding="utf-8-sig"),
            "CRLF": replacing(("\n", "\r\n")),
            "both": replacing(("\n", "\r\n"), encoding="utf-8-sig"),
            "tabs": replacing((" ", "\t"), only=".frag"),
            "no final newline": lambda name, text: text.rstrip().encode(),
            "accents": replacing(("Graded", "Étalonné"), ("shaders:", "shaders:  # À cuire")),
            "accents in a code page": replacing(("Graded", "Étalonné"), encoding="cp1252"),
            "backslashes": replacing(("/common", "\\common"), ("src/", "src\\"), ("tone/", "tone\\")),
            "True": replacing(("true", "True")),
            "yes": replacing(("true", "yes")),
        }
        for form, change in forms.items():
            with self.subTest(form):
                self.assertEqual(self.bake(change), clean)
        paths = replacing(("tone/", "tonalité/"), ("src/", "Mes éléments/"))
        self.assertEqual(self.bake(paths, lambda name: paths(name, name).decode()), clean)

    def test_utf_16_is_named(self):
        for wide in FILES:
            said = self.bake(lambda name, text, wide=wide: text.encode("utf-16" if name == wide else "utf-8"))
            self.assertRegex(said, f"{wide}.*UTF-16")

    def test_a_tab_in_the_manifest_is_named(self):
        self.assertIn("tab", self.bake(lambda name, text: text.replace("  mesh:", "\tmesh:").encode()))

    def test_the_wrong_letter_case_is_named(self):
        said = self.bake(lambda name, text: text.replace("tone/curve", "Tone/Curve").encode())
        self.assertIn("there is lib/common/tone/curve.glsl, and letter case matters", said)
        said = self.bake(lambda name, text: text.replace("mesh.frag", "Mesh.frag").encode())
        self.assertIn("did you mean 'mesh.frag'", said)


class Names(Case):
    def bake(self, north, shaders, *flags):
        (north.folder / "baker.yaml").write_text(json.dumps({"shaders": shaders}))
        return north.run("bake", "-o", "deep/out", *flags)

    def test_in_json_c_and_a_command_line(self):
        north = self.studio()
        name = "it's $(touch made) `touch made`; %s {0} é"
        values = ['"); int x;', "??/ *", "</script>"]
        axes = {"LIT": "bool", "GAIN": {"values": {each: {"GAIN": at + 2} for at, each in enumerate(values)}}}
        shader = {"source": "mesh.frag", "defines": {"UNUSED": "'; touch made; '"}, "permutations": axes}
        done = self.bake(north, {name: shader}, "--header", "keys.h", "--embed", "pack.c")
        self.assertEqual(done.returncode, 0, done.stderr)
        index = json.loads((north.folder / "deep/out/index.json").read_text())
        self.assertEqual(index["shaders"][name]["axes"][1]["values"], values)

        compiler = ["cc", "-std=c99", "-Wall", "-Werror", "-fsyntax-only", "-include", "keys.h", "pack.c"]
        subprocess.run(compiler, cwd=north.folder, check=True)
        command = json.loads(north.run("explain", name, "0", "--json").stdout)["command"]
        path = {"PATH": f"{BAKER.parent}:{north.environment['PATH']}"}
        subprocess.run(command, shell=True, cwd=north.folder, env=north.environment | path, check=True)
        self.assertEqual(
            *((north.folder / each).read_bytes() for each in ("0.spv", f"deep/out/{name}/0.spv"))
        )
        self.assertFalse((north.folder / "made").exists())

    def test_none_writes_outside_the_output_folder(self):
        north = self.studio()
        for name in (
            "../up",
            "a/../../up",
            f"{north.folder}/deep/up",
            "..\\up",
            "C:/up",
            "..",
            "",
            "index.json",
        ):
            with self.subTest(name):
                done = self.bake(north, {name: "mesh.frag"})
                self.assertEqual(done.returncode, 2, done.stderr)
                self.assertFalse((north.folder / "deep").exists())


if __name__ == "__main__":
    main()
