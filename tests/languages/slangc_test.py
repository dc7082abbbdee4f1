"""Slang through slangc."""

from outcome import main
from workshop import Workshop

COMPUTE = "RWStructuredBuffer<uint> data;\n[numthreads(1, 1, 1)] void main() { data[0] = %s; }\n"


class Slangc(Workshop):
    compiler = "slangc"

    def test_neither_the_default_target_nor_a_chosen_one_draws_a_warning(self):
        self.write("a.comp.slang", COMPUTE % "WaveActiveSum(data[1])")
        for target in ["", "target: vulkan1.3"]:
            self.write("baker.yaml", f"{target}\nwarnings_as_errors: true\nshaders: {{a: a.comp.slang}}")
            self.bake()
            self.assertEqual(self.said, "")
            self.assertIn("OpGroupNonUniformIAdd", self.assembly("a"))

    def test_an_edit_to_an_imported_module_is_seen(self):
        self.write("baker.yaml", "include_dirs: [lib]\nshaders: {a: a.comp.slang}")
        for imports in ["import light.area_lights;", "#define LIGHTS light.area_lights\nimport LIGHTS;"]:
            self.write("a.comp.slang", imports + "\n" + COMPUTE % "count()")
            for count in [41, 42]:
                self.write("lib/light/area-lights.slang", f"uint count() {{ return {count}; }}\n")
                self.assertEqual(self.bake(), 1)
                self.assertIn(f"%uint_{count}", self.assembly("a"))
            self.write("lib/unused.slang", imports)
            self.assertEqual(self.bake(), 0)

    def test_a_macro_may_stand_for_the_word_import(self):
        self.write("baker.yaml", "shaders: {a: a.comp.slang}")
        self.write("a.comp.slang", "#define USE import\nUSE lights;\n" + COMPUTE % "count()")
        self.write("lights.slang", "uint count() { return 7; }\n")
        self.bake()
        self.assertIn("%uint_7", self.assembly("a"))

    def test_a_message_has_its_place_and_names_the_culprit(self):
        self.write("baker.yaml", "shaders: {a: a.comp.slang}")
        self.write("a.comp.slang", COMPUTE % "missing")
        self.bake(status=1)
        self.assertIn("a.comp.slang:2:47: error: undefined identifier 'missing'", self.said)

    def test_a_capability_reaches_the_compiler(self):
        self.write(
            "a.frag.slang", "float4 main(float4 p : P) : SV_Target { if (p.x > 0) discard; return p; }"
        )
        self.write("baker.yaml", "target: vulkan1.2\nshaders: {a: a.frag.slang}")
        self.bake()
        self.assertIn("OpKill", self.assembly("a"))
        self.edit("baker.yaml", "shaders", "slang_capabilities: [spvDemoteToHelperInvocationEXT]\nshaders")
        self.bake()
        self.assertIn("OpDemoteToHelperInvocation", self.assembly("a"))

    def test_the_vertex_id_translates_where_the_base_vertex_cannot_be_read(self):
        code = "float4 main(uint id : SV_VertexID) : SV_Position { return id; }\n"
        self.write("a.slang", '[shader("vertex")]\n' + code)
        backends = "backends: {web: {format: essl}, d3d11: {format: hlsl}}\n"
        self.write("baker.yaml", backends + "shaders: {a: {source: a.slang, stage: vert}}")
        self.bake()
        self.assertIn(b"gl_VertexID", self.read("out/web/a/0.glsl"))
        self.assertNotIn(b"Base", self.read("out/web/a/0.glsl") + self.read("out/d3d11/a/0.hlsl"))


class RealSlangc(Slangc):
    is_real = True


if __name__ == "__main__":
    main()
