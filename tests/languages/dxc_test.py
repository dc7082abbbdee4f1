"""HLSL through dxc."""

import re
import shutil

from outcome import main
from studio import install_script
from workshop import Workshop

TINTED = """#include "tint.hlsli"
float4 main() : SV_Target {
#if LIT
  return tint() * QUALITY;
#else
  return 1;
#endif
}
"""


def tokens(text):
    return re.findall(r'"(?:\\.|[^"])*"|[\w.]+|\S', re.sub(r"(?m)^#line.*", "", text))


def picked(items, *keys):
    return [tuple(item.get(key) for key in keys) for item in items]


class Dxc(Workshop):
    def test_the_preprocessor_gives_the_tokens_of_dxc(self):
        self.copy("macros.hlsl")
        self.write("headers/outer.hlsli", '#pragma once\nouter\n#include "deep/inner.hlsli"\n')
        # dxc looks beside each file of the chain.
        self.write("headers/deep/inner.hlsli", '#include "sibling.hlsli"\n')
        self.write("headers/sibling.hlsli", "sibling\n")
        ours = self.baker("glslc", "-E", "--compiler=dxc", "-fshader-stage=frag", "macros.hlsl").stdout
        self.run_program(self.program, "-T", "ps_6_0", "-spirv", "-P", "-Fi", "theirs", "macros.hlsl")
        self.assertEqual(tokens(ours), tokens(self.read("theirs").decode()))
        self.assertEqual(tokens(ours)[:3], ["outer", "sibling", "wide_arithmetic"])

    def test_a_header_is_found_as_dxc_finds_it_or_the_compile_fails(self):
        self.write("baker.yaml", "compiler: dxc\ninclude_dirs: [lib]\nshaders: {a: a.frag.hlsl}")
        main = "float4 main() : SV_Target { return VALUE; }\n"
        left_to_dxc = "#ifdef __FILE__\n#endif\n"
        self.write("near/value.hlsli", "#define VALUE 5\n")
        self.write("lib/near/value.hlsli", "#define VALUE 6\n")
        self.write("deep/inner.hlsli", '#include "near\\value.hlsli"\n')
        tests = (
            '#define HAS(name) __has_include(name)\n#if HAS("near/value.hlsli")\n#define VALUE 5\n#endif\n'
        )
        for start, refusal in [
            (tests, "cannot follow a macro in __has_include here"),
            ('#include "deep/inner.hlsli"\n', "may be near/value.hlsli or lib/near/value.hlsli"),
            (
                '#define NAME "near/value.hlsli"\n#include NAME\n',
                "line 1 of a.frag.hlsl needs the preprocessor",
            ),
        ]:
            self.write("a.frag.hlsl", start + main)
            self.bake()
            self.assertIn("%float_5", self.assembly("a"))
            self.write("a.frag.hlsl", left_to_dxc + start + main)
            self.bake(status=1)
            self.assertIn(refusal, self.said)

    def test_only_an_edit_that_can_change_a_binary_compiles(self):
        axes = "{LIT: bool, QUALITY: [1, 2]}"
        self.write(
            "baker.yaml", f"target: dxil\nshaders: {{a: {{source: a.frag.hlsl, permutations: {axes}}}}}"
        )
        self.write("a.frag.hlsl", TINTED)
        self.write("tint.hlsli", "float4 spare() { return 7; }\nfloat4 tint() { return 0.5; }\n")
        self.assertEqual(self.bake(), 3)
        before = self.read("out/a/1.dxil")
        self.edit("tint.hlsli", "float4 tint", "// A comment.\n#define UNUSED 1\n\nfloat4   tint")
        self.assertEqual(self.bake(), 0)
        self.edit("tint.hlsli", "return 7", "return 8")
        self.assertEqual(self.bake(), 0)
        self.edit("tint.hlsli", "0.5", "0.25")
        self.assertEqual(self.bake(), 2)
        self.assertNotEqual(self.read("out/a/1.dxil"), before)

    def test_a_function_that_a_string_names_or_that_holds_a_pragma_is_not_pruned(self):
        self.write("baker.yaml", "target: dxil\nshaders: {a: a.tesc.hlsl}")
        self.write(
            "a.tesc.hlsl",
            """void uncalled() {
#pragma pack_matrix(row_major)
}
cbuffer Scene { float2x4 frame; };
struct Factors { float edges[2] : SV_TessFactor; };
Factors constants() { Factors factors = {frame[0][1], 2}; return factors; }
[domain("isoline")] [partitioning("integer")] [outputtopology("line")] [outputcontrolpoints(1)]
[patchconstantfunc("constants")] void main() {}
""",
        )
        self.assertEqual(self.bake(), 1)
        self.assertEqual(self.reflection("a")["structs"][0]["size"], 32)
        self.edit("a.tesc.hlsl", "2};", "3};")
        self.assertEqual(self.bake(), 1)

    def test_messages_keep_their_columns_and_notes(self):
        self.write("baker.yaml", "target: dxil\nshaders: {a: a.frag.hlsl}")
        source = "#define SAME(x) (x == 1)\nfloat4 main(float4 p : P) : SV_Target {\n"
        self.write("a.frag.hlsl", source + "  /* wide */   float3   a = p;\n  return a.xyzz;\n}\n")
        self.bake()
        self.assertIn("a.frag.hlsl:3:25: warning: implicit truncation of vector type", self.said)
        self.edit("a.frag.hlsl", "/* wide */   ", "\n")
        self.bake()
        self.assertIn("a.frag.hlsl:4:10: warning: implicit truncation of vector type", self.said)
        self.write("a.frag.hlsl", source + "  return SAME(missing);\n}\n")
        self.bake(status=1)
        self.assertIn("a.frag.hlsl:3:15: error: use of undeclared identifier 'missing'", self.said)
        self.assertIn("a.frag.hlsl:1:18: note: expanded from macro 'SAME'", self.said)

    def test_an_error_with_a_function_for_its_place_is_shown(self):
        self.write(
            "baker.yaml", "target: dxil\ncompiler_args: [-fdisable-loc-tracking]\nshaders: {a: a.geom.hlsl}"
        )
        self.write(
            "a.geom.hlsl",
            """struct Vertex { float4 corners[8] : CORNERS; };
[maxvertexcount(1000)] void main(point Vertex given[1], inout PointStream<Vertex> stream) {
  stream.Append(given[0]);
}""",
        )
        self.bake(status=1)
        self.assertRegex(self.said, r"error: Declared output vertex count .*\(in function main\)")

    def test_spirv_has_only_what_the_shader_uses(self):
        self.copy("material.hlsl", "sums.hlsl")  # dxc_test.cpp runs the second.
        shaders = "{a: {source: material.hlsl, stage: frag}, b: {source: sums.hlsl, stage: comp}}"
        self.write("baker.yaml", "compiler: dxc\nshaders: " + shaders)
        self.bake()
        self.assertNotIn("OpFunctionCall", self.assembly("b"))
        self.assertEqual(re.findall(r"Op(?:Capability|Extension) (.*)", self.assembly("a")), ["Shader"])
        reflection = self.reflection("a")
        self.assertEqual(
            [each["name"] for each in reflection["descriptors"]], ["Scene", "albedo", "wrap", "detail"]
        )
        self.assertEqual(picked(reflection["inputs"], "type", "location"), [("vec2", 0)])

    def test_a_struct_with_an_empty_base_is_optimized(self):
        self.write("baker.yaml", "compiler: dxc\nshaders: {a: a.geom.hlsl}")
        self.write(
            "a.geom.hlsl",
            """struct Empty {};
struct Vertex : Empty { float4 position : SV_Position; };
[maxvertexcount(1)] void main(point Vertex given[1], inout PointStream<Vertex> stream) {
  stream.Append(given[0]);
}""",
        )
        self.bake()
        self.assertIn("OpEmitVertex", self.assembly("a"))

    def test_dxc_legalizes_what_baker_cannot(self):
        self.write("baker.yaml", "compiler: dxc\nshaders: {a: a.frag.hlsl}")
        self.write(
            "a.frag.hlsl", "float4 main(float4 c : C) : SV_Target { return EvaluateAttributeCentroid(c); }"
        )
        self.bake()
        self.assertIn("InterpolateAtCentroid", self.assembly("a"))

    def test_options_reach_the_compiler_and_the_key(self):
        self.copy("material.hlsl")
        self.write(
            "baker.yaml",
            """compiler: dxc
shaders:
  plain: {source: material.hlsl, stage: frag}
  rows: {source: material.hlsl, stage: frag, matrix_layout: row_major}
  scalar: {source: material.hlsl, stage: frag, buffer_layout: scalar}
  spaces: {source: material.hlsl, stage: frag, register_shifts_by_space: {0: {t: 10}, 1: {t: 20}}}
  args: {source: material.hlsl, stage: frag, compiler_args: [-fvk-s-shift, "30", "0"]}
""",
        )
        self.assertEqual(self.bake(), 5)

        def members(shader):
            return picked(self.reflection(shader)["structs"][0]["members"][1:], "offset", "row_major")

        def bindings(shader):
            return {each["name"]: each["binding"] for each in self.reflection(shader)["descriptors"]}

        self.assertEqual(members("plain"), [(16, True), (64, None)])
        self.assertEqual(members("rows"), [(16, None), (48, None)])
        self.assertEqual(members("scalar"), [(12, True), (36, None)])
        self.assertEqual(bindings("spaces"), {"Scene": 0, "wrap": 3, "albedo": 11, "detail": 21})
        self.assertEqual(bindings("args")["wrap"], 33)

    def test_the_version_of_hlsl_and_the_extensions_limit_a_shader(self):
        self.write("a.vert.hlsl", "template <class T> T id(T x) { return x; }\nvoid main() { id(1); }")
        self.write("b.frag.hlsl", "uint main() : SV_StencilRef { return 1; }")
        self.write("baker.yaml", "compiler: dxc\nshaders: {a: a.vert.hlsl, b: b.frag.hlsl}")
        self.bake()
        self.edit("baker.yaml", "shaders", "hlsl_version: 2018\nspirv_extensions: [KHR]\nshaders")
        self.bake(status=1)
        self.assertIn("a.vert.hlsl:1:1: error: 'template' is a reserved keyword", self.said)
        self.assertIn("SPV_EXT_shader_stencil_export", self.said)

    def test_a_mesh_shader_is_inverted(self):
        self.write(
            "baker.yaml", "compiler: dxc\ntarget: vulkan1.3\ninvert_y: true\nshaders: {a: a.mesh.hlsl}"
        )
        self.write(
            "a.mesh.hlsl",
            """struct Vertex { float4 position : SV_Position; };
[outputtopology("triangle")] [numthreads(3, 1, 1)]
void main(uint i : SV_GroupIndex, out vertices Vertex corners[3], out indices uint3 faces[1]) {
  SetMeshOutputCounts(3, 1);
  corners[i].position = i;
  faces[0] = uint3(0, 1, 2);
}""",
        )
        self.bake()
        self.assertIn("OpFNegate", self.assembly("a"))

    def test_a_ray_tracing_stage_is_one_entry_and_lib_is_all(self):
        self.copy("rays.hlsl")
        shaders = (
            "{all: {source: rays.hlsl, stage: lib}, miss: {source: rays.hlsl, stage: rmiss, entry: Miss}}"
        )
        for target, extension in [("vulkan1.2", "spv"), ("dxil", "dxil")]:
            self.write("baker.yaml", f"compiler: dxc\ntarget: {target}\nshaders: {shaders}")
            self.bake()
            miss = self.reflection("miss")
            self.assertEqual((miss["stage"], miss["entry"]), ("rmiss", "Miss"))
            self.assertEqual(picked(miss["descriptors"], "name"), [("Sky",)])
            self.assertNotIn(b"Generate", self.read(f"out/miss/0.{extension}"))
            entries = self.reflection("all")["entries"]
            self.assertEqual(
                sorted(picked(entries, "entry", "stage")), [("Generate", "rgen"), ("Miss", "rmiss")]
            )
            for wrong in ["Mis", "Generate"]:
                self.edit("baker.yaml", "entry: Miss", "entry: " + wrong)
                self.bake(status=1)
                self.assertIn(
                    f"no rmiss entry point {wrong}; it has Generate (rgen), Miss (rmiss)", self.said
                )
                self.edit("baker.yaml", "entry: " + wrong, "entry: Miss")

    def test_dxil_is_reflected(self):
        self.copy("resources.hlsl")
        self.write("baker.yaml", "target: dxil\nshaders: {a: {source: resources.hlsl, stage: frag}}")
        self.bake()
        reflection = self.reflection("a")
        self.assertEqual(
            sorted(picked(reflection["descriptors"], "name", "type", "register", "binding", "set", "count")),
            [
                ("Scene", "uniform_buffer", "b", 1, 0, 1),
                ("albedo", "sampled_image", "t", 3, 0, 1),
                ("bytes", "storage_buffer", "u", 6, 0, 1),
                ("masks", "sampled_image", "t", 4, 1, 4),
                ("particles", "storage_buffer", "t", 5, 0, 1),
                ("skies", "sampled_image", "t", 0, 3, 0),
                ("wrap", "sampler", "s", 2, 0, 1),
            ],
        )
        structs = {each["name"]: each["members"] for each in reflection["structs"]}
        self.assertEqual(
            picked(structs["Scene"], "name", "offset", "size"),
            [("view", 0, 64), ("skew", 64, 28), ("gain", 92, 4), ("lights", 96, 32), ("columns", 128, 60)],
        )
        self.assertEqual(picked(structs["Particle"], "offset"), [(0,), (16,), (24,)])
        self.assertEqual(
            picked(reflection["inputs"], "name", "type"), [("TEXCOORD0", "vec2"), ("ID0", "uint")]
        )


class RealDxc(Dxc):
    is_real = True

    def write_all_sources(self, options):
        self.copy("material.hlsl", "resources.hlsl", "rays.hlsl")
        self.write(
            "baker.yaml",
            f"""compiler: dxc
{options}
shaders:
  material: {{source: material.hlsl, stage: frag}}
  resources: {{source: resources.hlsl, stage: frag}}
  rays: {{source: rays.hlsl, stage: lib}}
""",
        )

    def binaries(self):
        return {path.parent.name: path.read_bytes() for path in self.folder.glob("out/*/0.[sd]*")}

    def test_dxil_has_the_bytes_that_dxc_gives_for_the_file(self):
        self.write_all_sources("target: dxil")
        self.bake()
        for name, profile in [("material", "ps_6_0"), ("resources", "ps_6_0"), ("rays", "lib_6_3")]:
            self.run_program(self.program, "-T", profile, "-O3", "-Fo", "theirs", name + ".hlsl")
            self.assertEqual(self.binaries()[name], self.read("theirs"), name)

    def test_the_library_and_the_program_give_the_same_bytes(self):
        wrapper = self.folder / "wrapper"
        install_script(wrapper, f'exec "{self.program}" "$@"')
        for target in ["vulkan1.2", "dxil"]:
            self.write_all_sources("target: " + target)
            baked = []
            for program in [self.program, wrapper]:
                self.environment[self.variable] = program
                self.assertEqual(self.bake(), 3)
                baked.append(self.binaries())
                shutil.rmtree(self.folder / "out")
            self.assertEqual(*baked)

    def test_pruning_leaves_spirv_alone(self):
        self.write_all_sources("target: vulkan1.2")
        self.bake()
        pruned = self.binaries()
        self.edit(
            "baker.yaml", "shaders:", "warnings_as_errors: true\nshaders:"
        )  # So that nothing is pruned.
        self.assertEqual(self.bake(), 3)
        self.assertEqual(self.binaries(), pruned)

    def test_a_pdb_comes_from_the_cache_under_the_name_in_the_binary(self):
        self.write_all_sources("target: dxil\npdb: true")
        self.bake()
        shutil.rmtree(self.folder / "out")
        self.assertEqual(self.bake(), 0)
        self.assertTrue(self.read("out/material/0.pdb").startswith(b"Microsoft C/C++ MSF"))
        name = self.reflection("material")["pdb_name"]
        self.assertRegex(name, r"^[0-9a-f]{32}\.pdb$")
        self.assertIn(name.encode(), self.read("out/material/0.dxil"))


if __name__ == "__main__":
    main()
