"""`debug: full` and `spirv_version` with each compiler, and `baker opt -g` on what they make."""

import os
import re
import shlex
import shutil
import struct

from outcome import main
from studio import install_script
from workshop import Workshop

GLSL = """#version 450
#extension GL_GOOGLE_include_directive : enable
#include "../lib/light.h"
layout(binding = 0) uniform sampler2D image;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
float brightness = 2.0;
void main() {
  vec4 sum = vec4(brightness);
  for (int tap = 0; tap < TAPS; ++tap) {
    vec4 part = lit(image, uv);
    sum += part;
  }
  color = sum;
}
"""
GLSL_LIGHT = """// A café's light.
#include "gain.h"
vec4 lit(sampler2D from, vec2 at) {
  vec4 texel = texture(from, at);
  return texel * GAIN;
}
"""
HLSL = """#include "../lib/light.h"
[[vk::binding(0)]] Texture2D image;
[[vk::binding(1)]] SamplerState nearest;
static float brightness = 2;
float4 main(float2 uv : TEXCOORD0) : SV_Target {
  float4 sum = brightness;
  for (int tap = 0; tap < TAPS; ++tap) {
    float4 part = lit(image, uv);
    sum += part;
  }
  return sum;
}
"""
HLSL_LIGHT = """// A café's light.
#include "gain.h"
float4 lit(Texture2D from, float2 at) {
  float4 texel = from.Load(int3((int2)at, 0));
  return texel * GAIN;
}
"""

# The numbers of SPIR-V's opcodes, and of the instructions of NonSemantic.Shader.DebugInfo.100.
SOURCE_CONTINUED, SOURCE, STRING, IMPORT, EXT_INST, CONSTANT = 2, 3, 7, 11, 12, 43
GLOBAL, FUNCTION, SCOPE, INLINED_AT, LOCAL, DECLARE, VALUE, DEBUG_SOURCE = 18, 20, 23, 25, 26, 28, 29, 35
DEBUG_SOURCE_CONTINUED, LINE, ENTRY_POINT = 102, 103, 107


def text_in(words):
    return struct.pack(f"{len(words)}I", *words).split(b"\0")[0].decode(errors="replace")


class Module:
    """What a debugger reads from a module."""

    def __init__(self, data):
        words = struct.unpack(f"{len(data) // 4}I", data)
        self.version = f"1.{words[1] >> 8 & 0xFF}"
        self.values = {}  # Strings, integers and the names of instruction sets, by id.
        self.debug = {}  # The number and the operands of each debug instruction, by id.
        self.files = {}  # The embedded text, by the file's name.
        at = 5
        while at < len(words):
            self.read(words[at] & 0xFFFF, words[at + 1 : at + (words[at] >> 16)])
            at += words[at] >> 16

    def read(self, opcode, operands):
        if opcode in (STRING, IMPORT):
            self.values[operands[0]] = text_in(operands[1:])
        elif opcode == CONSTANT:
            self.values[operands[1]] = operands[2]
        elif opcode == SOURCE and len(operands) > 3:
            self.add_file(self.values[operands[2]], text_in(operands[3:]))
        elif opcode == SOURCE_CONTINUED:
            self.files[self.latest_file] += text_in(operands)
        elif opcode == EXT_INST and self.values[operands[2]] == "NonSemantic.Shader.DebugInfo.100":
            number, rest = operands[3], operands[4:]
            self.debug[operands[1]] = (number, rest)
            if number == DEBUG_SOURCE and len(rest) > 1:
                self.add_file(self.values[rest[0]], self.values[rest[1]])
            if number == DEBUG_SOURCE_CONTINUED:
                self.files[self.latest_file] += self.values[rest[0]]

    def add_file(self, name, text):
        self.latest_file = name
        self.files[name] = text

    def all(self, *numbers):
        return [operands for number, operands in self.debug.values() if number in numbers]

    def name(self, id):
        """The first operand of a source, a function or a variable."""
        return self.values[self.debug[id][1][0]]

    def variables(self):
        """The names of the variables that have a value."""
        tracked = {self.name(each[0]) for each in self.all(DECLARE, VALUE)}
        return tracked | {self.values[each[0]] for each in self.all(GLOBAL)}

    def lines(self):
        """The text of each line that a debugger can stop at."""
        places = [(self.name(each[0]), self.values[each[1]]) for each in self.all(LINE)]
        return {self.files[name].splitlines()[line - 1].strip() for name, line in places}

    def arguments(self):
        return shlex.split(self.values[self.all(ENTRY_POINT)[0][3]])


class Shaders(Workshop):
    """The tests that every compiler must pass."""

    name = "hlsl"
    shader, light = HLSL, HLSL_LIGHT
    chosen = ""

    def make_project(self, options, axes=""):
        self.source = f"src/a.frag.{self.name}"
        self.write(self.source, self.shader)
        self.write("lib/light.h", self.light)
        self.write("lib/gain.h", "#define GAIN 3.0\n")
        shaders = f"shaders: {{a: {{source: {self.source}, permutations: {{{axes}}}}}}}"
        self.write("baker.yaml", f"{self.chosen}\ndefines: {{TAPS: 3}}\n{options}\n{shaders}\n")

    def module(self, path="out/a/0.spv"):
        self.run_program("spirv-val", path)
        return Module(self.read(path))

    def has_oldest_toolchain(self):
        return "glslang 12." in self.baker("--version").stdout

    def user_files(self):
        return {name: self.read(name).decode() for name in [self.source, "lib/light.h", "lib/gain.h"]}

    def test_full_has_variables_lines_files_and_macros(self):
        self.make_project("debug: full")
        self.bake()
        self.assertEqual(self.said, "")
        module = self.module()
        self.assertLessEqual({"sum", "tap", "part", "texel"}, module.variables())
        self.assertLessEqual(
            {"main", "lit"}, {module.values[each[0]].lstrip("@") for each in module.all(FUNCTION)}
        )
        self.assertGreater(len({each[0] for each in module.all(SCOPE)}), 1)
        self.assertEqual(module.files, self.user_files())
        self.assertLessEqual({"sum += part;", "return texel * GAIN;"}, module.lines())
        self.assertIn("-DTAPS=3", module.arguments())
        strings = [each for each in module.values.values() if isinstance(each, str)]
        self.assertEqual([each for each in strings if re.search(r'(^|[ "]|-I)/\w|@up', each)], [])

    def test_a_comment_and_an_unread_macro_reach_the_binary(self):
        self.make_project("debug: full", "UNREAD: [7, 8]")
        self.assertEqual(self.bake(), 2)
        self.assertIn("-DUNREAD=7", self.module("out/a/0.spv").arguments())
        self.assertIn("-DUNREAD=8", self.module("out/a/1.spv").arguments())
        self.edit("lib/light.h", "café", "bistro")
        self.assertEqual(self.bake(), 2)
        self.assertEqual(self.module().files, self.user_files())

    def test_the_command_from_explain_gives_the_same_bytes(self):
        self.make_project("debug: full\ntarget: vulkan1.1\nspirv_version: 1.4")
        self.bake()
        command = re.search(r"baker (glslc .*)", self.baker("explain", "a").stdout)[1]
        self.baker(*shlex.split(command))
        self.assertEqual(self.read("0.spv"), self.read("out/a/0.spv"))

    def test_opt_keeps_the_source_text(self):
        self.make_project("debug: full")
        self.bake()
        self.baker("opt", "--strict", "-g", "out/a/0.spv", "-o", "small.spv")
        self.assertEqual(self.module("small.spv").files, self.user_files())
        self.assertEqual(self.module("small.spv").debug, {})
        self.baker("opt", "--strict", "-g", "-O0", "out/a/0.spv", "-o", "same.spv")
        self.assertEqual(self.module("same.spv").variables(), self.module().variables())
        self.baker("opt", "--strict", "out/a/0.spv", "-o", "bare.spv")
        self.assertEqual(self.module("bare.spv").files, {})

    def test_the_version_of_spirv_may_be_above_or_below_that_of_the_target(self):
        for target, version in [("vulkan1.1", "1.4"), ("vulkan1.3", "1.3")]:
            self.make_project(f"target: {target}\nspirv_version: {version}")
            self.assertEqual(self.bake(), 1)
            self.assertEqual(self.module().version, version)


class BuiltInGlslang(Shaders):
    def setUp(self):
        super().setUp()
        if self.has_oldest_toolchain():
            self.make_project("debug: full")
            self.bake()
            self.assertIn("glslang 12 cannot describe scopes", self.said)
            self.assertEqual(self.module().files, self.user_files())
            self.skipTest("glslang 12 has no full debug information")


class Hlsl(BuiltInGlslang):
    def test_an_inlined_function_knows_the_line_of_its_call(self):
        self.make_project("debug: full")
        self.bake()
        self.assertNotIn("OpFunctionCall", self.assembly("a"))
        module = self.module()
        calls = {module.values[module.debug[each[1]][1][0]] for each in module.all(SCOPE) if len(each) > 1}
        self.assertIn(HLSL.splitlines().index("    float4 part = lit(image, uv);") + 1, calls)

    def test_a_choice_of_texture_that_needs_constant_propagation_keeps_the_scopes(self):
        self.make_project("debug: full")
        choice = "int which = 1; Texture2D chosen = other; if (which == 1) chosen = image;\n  float4 sum"
        self.edit(self.source, "float4 sum", choice)
        self.edit(self.source, "lit(image", "lit(chosen")
        self.edit(self.source, "static", "[[vk::binding(2)]] Texture2D other;\nstatic")
        self.bake()
        self.assertEqual(self.said, "")
        self.assertIn("return texel * GAIN;", self.module().lines())


class Glsl(BuiltInGlslang):
    name = "glsl"
    shader, light = GLSL, GLSL_LIGHT

    def test_debug_keeps_its_other_spellings_and_the_last_one_wins(self):
        self.make_project("debug: full\nprofiles: {a: {debug: yes}, b: {debug: off}}")
        self.bake("--profile", "a")
        self.assertEqual((self.module().files, self.module().debug), (self.user_files(), {}))
        self.assertNotIn("OpFunctionCall", self.assembly("a"))
        self.bake("--profile", "b")
        self.assertEqual(self.module().files, {})
        self.make_project("debug: ful")
        self.assertIn("expected true, false or full, found 'ful'", self.baker("check", status=2).stderr)

    def test_a_long_file_is_whole_in_each_kind_of_debug_information(self):
        self.make_project("")
        self.write("lib/light.h", GLSL_LIGHT + "// é\n" * 100_000)
        for flag in ["-g", "-gVS"]:
            self.baker("glslc", flag, "-fshader-stage=frag", "-DTAPS=3", self.source, "-o", "long.spv")
            self.assertEqual(self.module("long.spv").files, self.user_files())
            self.baker("opt", "--strict", "-g", "long.spv", "-o", "small.spv")
            self.assertEqual(self.module("small.spv").files, self.user_files())

    def test_macros_and_a_struct_from_a_longer_file_give_valid_places(self):
        self.make_project("debug: full")
        structs = (
            "#define WIDE vec4 first, second, third; vec4 last\n" + "\n" * 50 + "struct Wide { WIDE; };\n"
        )
        self.write("lib/light.h", GLSL_LIGHT + structs)
        self.edit(self.source, "color = sum;", "Wide wide; wide.last = sum; color = wide.last;")
        self.bake()
        self.assertEqual(self.said, "")
        self.assertIn("wide", self.module().variables())

    def test_absolute_paths_give_the_bytes_of_another_checkout(self):
        self.make_project("")
        shutil.copytree(self.folder, self.folder.with_name("other"))
        for name, root in [("a.spv", self.folder), ("b.spv", self.folder.with_name("other"))]:
            self.baker(
                "glslc", "-O", "-gVS", "-fshader-stage=frag", "-DTAPS=3", root / self.source, "-o", name
            )
        self.assertEqual(self.read("a.spv"), self.read("b.spv"))
        self.assertEqual(self.module("a.spv").files, self.user_files())
        self.assertIn("brightness", self.module("a.spv").variables())

    def test_constant_axes_and_lowerings_apply(self):
        self.make_project("debug: full\nlower: [all]", "COUNT: {values: [77], constant_id: 0}")
        self.edit(self.source, "void main", "layout(constant_id = 0) const int count = 1;\nvoid main")
        self.edit(self.source, "< TAPS", "< count")
        self.bake()
        self.assertNotIn("OpSpecConstant", self.assembly("a"))
        self.assertIn(77, self.module().values.values())
        self.assertIn("part", self.module().variables())

    def test_a_linked_group_and_a_translation_take_both_options(self):
        vertex = "layout(location = 0) out vec2 uv; layout(location = 1) out float unread;"
        self.write(
            "a.vert", f"#version 450\n{vertex}\nvoid main() {{ uv = vec2(gl_VertexIndex); unread = uv.x; }}"
        )
        self.make_project("target: vulkan1.1\nspirv_version: 1.4\nprofiles: {step: {debug: full}}")
        self.edit(
            "baker.yaml", "shaders: {", "groups: {g: {stages: [v, a], link: true}}\nshaders: {v: a.vert, "
        )
        self.edit("baker.yaml", "groups", "backends: {vk: {format: spirv}, mac: {format: msl}}\ngroups")
        self.bake()
        self.run_program("spirv-val", "--target-env", "vulkan1.1spv1.4", "out/vk/v/0.spv")
        self.assertEqual(self.module("out/vk/v/0.spv").version, "1.4")
        self.assertNotIn("Location 1", self.assembly("vk/v"))
        self.bake("--profile", "step")
        self.assertIn("unread", self.module("out/vk/v/0.spv").variables())
        self.assertIn(b"lit(", self.read("out/mac/a/0.metal"))

    def test_a_later_version_is_still_validated_for_vulkan(self):
        module = 'OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint Fragment %main "main"\n'
        module += "OpExecutionMode %main OriginUpperLeft\n%void = OpTypeVoid\n%type = OpTypeFunction %void\n"
        module += "%main = OpFunction %void None %type\n%start = OpLabel\nOpReturn\nOpFunctionEnd\n"
        self.write("a.frag.spvasm", module)
        self.write("baker.yaml", "target: vulkan1.1\nspirv_version: 1.4\nshaders: {a: a.frag.spvasm}")
        self.bake()
        self.assertEqual(self.module().version, "1.4")
        self.edit("a.frag.spvasm", "OriginUpperLeft", "OriginLowerLeft")
        self.bake(status=1)
        self.assertIn("OriginLowerLeft", self.said)


class GlslangValidator(Shaders):
    name = "glsl"
    shader, light = GLSL, GLSL_LIGHT
    chosen = "compiler: glslangValidator"

    def setUp(self):
        super().setUp()
        self.validator = os.environ.get("BAKER_GLSLANG_VALIDATOR") or shutil.which("glslangValidator")
        if not self.validator:
            self.skipTest("glslangValidator is not installed")

    def test_opt_keeps_the_source_text_that_the_program_embeds(self):
        self.make_project("")
        for flag, lines in [("-g", 30_000), ("-gVS", 3)]:
            self.write("lib/light.h", GLSL_LIGHT.replace("é", "e") + "// padding\n" * lines)
            self.run_program(self.validator, "-V", flag, "-S", "frag", "-DTAPS=3", self.source, "-o", "a.spv")
            self.baker("opt", "--strict", "--skip-validation", "-g", "a.spv", "-o", "small.spv")
            self.assertIn(self.read("lib/light.h").decode(), self.module("small.spv").files.values())

    def test_a_shader_that_fails_only_with_full_information_gets_lines_and_a_warning(self):
        wrapper = self.folder.with_name("glslangValidator")
        failure = 'case "$*" in *-gVS*) echo "ERROR: a:1: no debug type"; exit 2;; esac'
        install_script(wrapper, f'{failure}\nexec {shlex.quote(self.validator)} "$@"')
        self.environment["BAKER_GLSLANG_VALIDATOR"] = wrapper
        self.make_project("debug: full")
        self.bake()
        self.assertRegex(self.said, "warning: this shader has lines but no scopes .*no debug type")
        self.assertIn(b"sum += part;", self.read("out/a/0.spv"))
        self.make_project("debug: full\nwarnings_as_errors: true")
        self.bake(status=1)


class Dxc(Shaders):
    chosen = "compiler: dxc"

    def test_opt_keeps_the_source_text_that_the_program_embeds(self):
        self.write("a.hlsl", "// A comment.\nfloat4 main(float4 c : C) : SV_Target { return c; }\n")
        for flag in ["-Zi", "-fspv-debug=vulkan-with-source"]:
            self.run_program(self.program, "-T", "ps_6_0", "-spirv", flag, "a.hlsl", "-Fo", "a.spv")
            self.baker("opt", "--strict", "-g", "a.spv", "-o", "small.spv")
            self.assertEqual(self.module("small.spv").files, {"a.hlsl": self.read("a.hlsl").decode()})
            for name in ["a.spv", "small.spv"]:  # The stand-in reads every file of the folder as text.
                (self.folder / name).unlink()

    def test_a_version_that_dxc_lacks_is_an_error(self):
        self.make_project("spirv_version: 1.2")
        self.bake(status=1)
        self.assertIn("dxc cannot write SPIR-V 1.2", self.said)

    def test_a_list_of_extensions_need_not_name_the_one_for_debugging(self):
        self.make_project("debug: full\nspirv_extensions: [SPV_EXT_descriptor_indexing]")
        self.bake()
        self.assertEqual(self.said, "")
        self.assertIn("part", self.module().variables())


class Slangc(Shaders):
    compiler = "slangc"
    name = "slang"

    def setUp(self):
        super().setUp()
        if self.has_oldest_toolchain():
            self.skipTest("Debian 12's SPIRV-Headers do not list Slang as a source language")

    def test_plain_debug_information_has_the_files_and_no_temporary_folder(self):
        self.make_project("debug: true")
        self.bake()
        self.assertEqual(self.module().files, self.user_files())


class RealDxc(Dxc):
    is_real = True


class RealSlangc(Slangc):
    is_real = True


if __name__ == "__main__":
    main()
