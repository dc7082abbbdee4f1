"""`baker shadermake`, and `baker init` on a config file of ShaderMake's."""

import json
import re
import shutil
import struct

from outcome import main
from studio import BAKER
from workshop import Workshop

CONFIG = """// The lines are in ShaderMake's syntax.
post/tone.hlsl -T ps -D MODE={1,2} -D CURVE=3
#ifdef EXTRAS
post/tone.hlsl -T ps -E flat
#endif
"""
TONE = """#define HEADER "gain.hlsli"
#include HEADER
#ifdef MODE
float4 main() : SV_Target { return MODE * GAIN + CURVE; }
#endif
float4 flat() : SV_Target { return GAIN; }
"""


def entries_of(blob):
    assert blob.startswith(b"NVSP")
    entries, rest = {}, blob[4:]
    while rest:
        key_size, code_size = struct.unpack_from("<II", rest)
        entries[rest[8 : 8 + key_size].decode()] = rest[8 + key_size :][:code_size]
        rest = rest[8 + key_size + code_size :]
    return entries


class ShaderMake(Workshop):
    def setUp(self):
        super().setUp()
        self.write("shaders/all.cfg", CONFIG)
        self.write("shaders/post/tone.hlsl", TONE)
        self.write("include/gain.hlsli", "#define GAIN 2\n")

    def make(self, *flags, status=0):
        """Returns the numbers of compiles and of written files, and leaves the messages in `said`."""
        words = ["-p", "DXIL", "-c", "shaders/all.cfg", "-o", "out", "-I", "../early", "-I", "../include"]
        program = BAKER.with_name("baker-shadermake")
        done = self.run_program(program, *words, "--compiler", self.program, "--json", *flags, status=status)
        self.said = done.stderr
        counts = json.loads(done.stdout or "{}")
        return counts.get("compiled"), counts.get("written")

    def outputs(self):
        out = self.folder / "out"
        return {str(path.relative_to(out)): path.read_bytes() for path in out.rglob("*") if path.is_file()}

    def test_the_outputs_have_the_names_and_formats_of_shadermake(self):
        self.assertEqual(self.make("-b", "--header", "-B", "-H", "-D", "EXTRAS"), (3, 8))
        outputs = self.outputs()
        # ShaderMake gives these names on Linux.
        stems = ["tone", "tone_10888D41", "tone_FD16C00B", "tone_flat"]
        self.assertEqual(set(outputs), {f"post/{stem}.dxil{end}" for stem in stems for end in ["", ".h"]})
        self.assertEqual(
            entries_of(outputs["post/tone.dxil"]),
            {
                "CURVE=3 MODE=1": outputs["post/tone_10888D41.dxil"],
                "CURVE=3 MODE=2": outputs["post/tone_FD16C00B.dxil"],
            },
        )
        for stem in stems:
            head, numbers = outputs[f"post/{stem}.dxil.h"].decode().split("[] = {")
            self.assertTrue(head.endswith(f"const uint8_t g_{stem}_dxil"), head)
            self.assertEqual(bytes(map(int, re.findall(r"\d+", numbers))), outputs[f"post/{stem}.dxil"])

    def test_an_output_is_never_stale(self):
        self.assertEqual(self.make("-B"), (2, 1))
        self.assertEqual(self.make("-B"), (0, 0))
        first = self.outputs()
        self.edit("include/gain.hlsli", "2", "2  // A comment.")
        self.assertEqual(self.make("-B"), (0, 0))
        # ShaderMake misses each of these: a header that a macro names, one that newly hides it, and a flag.
        self.edit("include/gain.hlsli", "2", "3")
        self.assertEqual(self.make("-B"), (2, 1))
        self.assertNotEqual(self.outputs(), first)
        self.write("early/gain.hlsli", "#define GAIN 2\n")
        self.assertEqual(self.make("-B"), (0, 1))
        self.assertEqual(self.outputs(), first)
        self.assertEqual(self.make("-B", "--stripReflection"), (2, 1))
        self.assertEqual(self.make("-B"), (0, 1))
        self.assertEqual(self.outputs(), first)
        self.edit("shaders/all.cfg", "{1,2}", "{1}")
        self.assertEqual(self.make("-B"), (0, 1))
        self.assertEqual(list(entries_of(self.read("out/post/tone.dxil"))), ["CURVE=3 MODE=1"])

    def test_lost_and_damaged_outputs_come_from_the_cache(self):
        self.make("-B", "-H")
        first = self.outputs()
        self.write("out/post/tone.dxil.h", "damaged")
        self.assertEqual(self.make("-B", "-H"), (0, 1))
        shutil.rmtree(self.folder / "out")
        self.assertEqual(self.make("-B", "-H"), (0, 2))
        self.assertEqual(self.outputs(), first)

    def test_a_blob_with_a_failed_permutation_is_removed(self):
        self.make("-B")
        self.edit("shaders/post/tone.hlsl", "#ifdef MODE", "#if MODE == 2\n#error no such mode\n#else")
        for _ in range(2):
            self.make("-B", status=1)
            self.assertRegex(self.said, r"shaders/post/tone.hlsl:4:\d+: error: .*no such mode")
            self.assertEqual(self.outputs(), {})

    def test_bad_input_is_refused_with_its_cause(self):
        for flags, message in [
            (["-B", "-p", "DXBC"], "baker does not run FXC"),
            ([], "one of --binary, --header, --binaryBlob and --headerBlob is required"),
            (["-B", "--flaten"], "--flaten"),
            (["-B", "-X", "-Fo elsewhere"], "it names an output"),
        ]:
            self.make(*flags, status=1)
            self.assertIn(message, self.said)
        for line, message in [
            ("post/tone.hlsl -T ps -D MODE={1,2", "all.cfg:2: error"),
            ("post/tone.hlsl -E main", "all.cfg:2: error"),
            ("post/tone.hlsl -T vs -D MODE=1", "another on line 1 would have the same place"),
        ]:
            self.write("shaders/all.cfg", f"post/tone.hlsl -T ps -D MODE=1\n{line}\n")
            self.make("-B", status=1)
            self.assertIn(message, self.said)
        self.assertEqual(self.outputs(), {})

    def test_a_config_as_other_editors_save_it_gives_the_same(self):
        self.make("-B")
        first = self.outputs()
        for ending in ["\r\n", "\r"]:
            shutil.rmtree(self.folder / "out")
            self.write("shaders/all.cfg", "\ufeff" + CONFIG.replace("\n", ending).replace(" -T", "\t -T"))
            self.assertEqual(self.make("-B"), (0, 1))
            self.assertEqual(self.outputs(), first)

    def test_init_makes_a_manifest_with_the_same_binaries(self):
        self.make("-B")
        theirs = entries_of(self.read("out/post/tone.dxil"))
        shutil.rmtree(self.folder / "out")
        self.baker("init", "shaders/all.cfg", "-I", "include")
        self.bake("--profile", "dxil")
        self.assertEqual([self.read(f"out/post/tone/{at}.dxil") for at in range(2)], list(theirs.values()))


class RealShaderMake(ShaderMake):
    is_real = True

    def test_spirv_has_the_register_shifts_of_shadermake(self):
        self.copy("material.hlsl")
        self.write("shaders/all.cfg", "../material.hlsl -T ps\n")
        later_target = ["--vulkanVersion", "1.1", "-X", "-fspv-target-env=vulkan1.3"]
        self.make("-b", "-p", "SPIRV", "--flatten", "--tRegShift", "7", *later_target)
        assembly = self.run_program("spirv-dis", "out/material.spirv").stdout
        self.assertEqual(sorted(map(int, re.findall(r"Binding (\d+)", assembly))), [8, 8, 103, 300])

    def test_a_pdb_is_where_the_binary_says(self):
        self.make("-b", "--PDB")
        shutil.rmtree(self.folder / "out")
        self.assertEqual(self.make("-b", "--PDB"), (0, 4))
        binaries = b"".join(path.read_bytes() for path in self.folder.glob("out/post/*.dxil"))
        self.assertEqual(
            [pdb.name.encode() in binaries for pdb in self.folder.glob("out/post/PDB/*")], [True] * 2
        )


if __name__ == "__main__":
    main()
