"""The backend for DXIL, which takes HLSL straight to dxc and any other language through a translation."""

import json
import shutil

from outcome import main
from workshop import HERE, Workshop

GLSL = """#version 450
layout(set = 2, binding = 1) uniform sampler2D albedo;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
void main() { colour = texture(albedo, uv); }
"""
HLSL = "float4 main(float4 tint : COLOR) : SV_Target { return tint; }\n"


class DxilBackend(Workshop):
    def test_glsl_is_translated_and_hlsl_is_not(self):
        self.write("a.frag", GLSL)
        self.write("b.frag.hlsl", HLSL)
        self.write("baker.yaml", "shaders: {a: a.frag, b: b.frag.hlsl}\nbackends: {d3d12: {format: dxil}}")
        baked = json.loads(self.baker("bake", "-o", "out", "--json", "--reflection").stdout)
        self.assertEqual((baked["compiled"], baked["translated"]), (2, 1))
        for name in "ab":
            self.assertTrue(self.read(f"out/d3d12/{name}/0.dxil").startswith(b"DXBC"))
        bindings = self.reflection("d3d12/a")["native"]["bindings"]
        slots = [(each["kind"], each["slot"], each["space"]) for each in bindings]
        self.assertEqual(slots, [("t", 1, 2), ("s", 1, 2)])
        self.assertEqual(self.reflection("d3d12/b")["inputs"][0]["name"], "COLOR0")

    def test_without_dxc_only_that_backend_fails(self):
        self.write("a.frag", GLSL)
        self.write(
            "baker.yaml", "shaders: {a: a.frag}\nbackends: {vk: {format: spirv}, d3d12: {format: dxil}}"
        )
        self.environment[self.variable] = self.folder / "missing"
        self.bake(status=1)
        self.assertIn("for the backend d3d12", self.said)
        self.assertEqual([path.name for path in self.folder.glob("out/*/a/0.[sd]*")], ["0.spv"])
        self.environment[self.variable] = self.program
        self.assertEqual(self.bake(), 0)
        self.assertTrue(self.read("out/d3d12/a/0.dxil").startswith(b"DXBC"))


class RealDxilBackend(DxilBackend):
    is_real = True

    def test_the_example_compiles(self):
        shutil.copytree(HERE.parents[1] / "examples", self.folder, dirs_exist_ok=True)
        self.edit(
            "baker.yaml", "\nshaders:", "\nbackends: {d3d12: {format: dxil, shader_model: 6.2}}\nshaders:"
        )
        self.assertGreater(self.bake(), 300)

    def test_dxc_gives_the_registers_that_the_reflection_names(self):
        shutil.copytree(HERE.parent / "backends/shaders", self.folder, dirs_exist_ok=True)
        self.edit("baker.yaml", "{format: hlsl, shader_model: 5.1,", "{format: dxil,")
        self.bake("--backend=d3d12")
        for name in "panel.vert", "panel.frag", "sums.comp":
            listing = self.run_program(self.program, "-dumpbin", f"out/d3d12/{name}/0.dxil").stdout
            bindings = self.reflection(f"d3d12/{name}")["native"]["bindings"]
            self.assertGreater(len(bindings), 1)
            for each in bindings:
                space = f",space{each['space']}" if each["space"] else ""
                self.assertRegex(listing, rf"; {each['name']} .*{each['kind']}{each['slot']}{space} ")


if __name__ == "__main__":
    main()
