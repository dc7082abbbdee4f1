"""A slip of the user's costs no file, and leaves no old binary behind. Usage: slips_test.py BAKER"""

import os
import subprocess

from studio import BAKER, SOURCE, Case, main

GLSLC = ("glslc", "-DGAIN=1", "-DLIT=0")


class Slips(Case):
    def setUp(self):
        self.north = self.studio()
        self.folder = self.north.folder

    def assert_fails(self, words, status, reason, **environment):
        done = self.north.run(*words, **environment)
        self.assertEqual(done.returncode, status, done.stderr)
        self.assertIn(reason, done.stderr)

    def test_no_bundle_takes_the_place_of_an_input_or_of_another(self):
        (self.folder / "common.h").write_text("// Ours.\n")
        self.north.edit(
            "mesh.frag", "layout(location = 0) in", '#include "common.h"\nlayout(location = 0) in'
        )
        for flag, name in ("--header", "common.h"), ("--pack", "./mesh.frag"), ("--embed", "baker.yaml"):
            before = (self.folder / name).read_bytes()
            self.assert_fails(["bake", "-o", "out", flag, name], 1, "is an input of this bake")
            self.assertEqual((self.folder / name).read_bytes(), before)
        self.assert_fails(["bake", "-o", "out", "--pack", "x", "--embed", "./x"], 2, "two outputs")

    def test_a_bundle_goes_through_a_link_or_a_pipe(self):
        (self.folder / "link").symlink_to("game.pack")
        self.north.bake("--pack", "link")
        self.north.edit("mesh.frag", "sin", "cos")
        self.north.bake("--pack", "link")
        self.north.bake("--pack", "plain")
        self.assertEqual((self.folder / "game.pack").read_bytes(), (self.folder / "plain").read_bytes())
        self.assertIn("MeshFrag", self.north.run("bake", "-o", "out", "--header", "/dev/stdout").stdout)
        self.north.edit("mesh.frag", "cos", "undeclared")
        self.north.bake("--pack", "link", status=1)
        self.assertEqual(
            ((self.folder / "link").is_symlink(), (self.folder / "game.pack").exists()), (True, False)
        )

    def test_a_header_that_cannot_be_made_leaves_no_old_pack(self):
        self.north.bake("--pack", "a.pack")
        self.north.edit("baker.yaml", "TWIN: bool", "TWIN: bool, Twin: bool")
        self.north.bake("--pack", "a.pack", "--header", "a.hpp", status=1)
        self.assertFalse((self.folder / "a.pack").exists())

    def test_a_bake_that_writes_anything_is_not_up_to_date(self):
        self.north.bake()
        for flags in ["--reflection"], ["--reflection", "--header", "a.h"]:
            self.assertNotIn("up to date", self.north.run("bake", "-o", "out", *flags).stdout)
            self.assertIn("up to date", self.north.run("bake", "-o", "out", *flags).stdout)

    def test_shards_into_one_folder_add_up_and_keep_nothing_old(self):
        for shard in "0/3", "1/3", "2/3", "1/3":
            self.assertEqual(self.north.bake("--shard", shard)["removed"], 0)
        self.assertTrue(self.north.is_right())
        self.north.edit("mesh.frag", "sin", "cos")
        self.north.bake("--shard", "0/3")
        self.north.run("bake", "-o", "alone", "--shard", "0/3")
        self.assertEqual(self.north.outputs(), self.north.outputs("alone"))

    def test_glslc_does_not_replace_its_input_unasked(self):
        self.north.run(*GLSLC, "-g", "mesh.frag", "-o", "mesh.spv")
        before = (self.folder / "mesh.spv").read_bytes()
        self.assert_fails(["glslc", "-c", "-O", "-fshader-stage=frag", "mesh.spv"], 1, "name another with -o")
        self.assertEqual((self.folder / "mesh.spv").read_bytes(), before)

    def test_limits_from_a_pipe_reach_the_compiler(self):
        call = [BAKER.with_name("baker-glslc"), *GLSLC[1:], "mesh.frag", "-flimit-file", "/dev/stdin"]
        done = subprocess.run(
            call, cwd=self.folder, env=self.north.environment, input=b"Bogus 1", capture_output=True
        )
        self.assertIn(b"invalid resource limit: Bogus", done.stderr)

    def test_no_half_of_a_key_is_replaced(self):
        os.remove(self.folder / "studio.key")
        self.assert_fails(["keygen", "studio"], 1, "studio.pub exists")
        self.assertEqual((self.folder / "studio.pub").read_text().strip(), self.north.key)
        self.assert_fails(["bake", "-o", "out", "--trust", "studoi.pub"], 2, "cannot read studoi.pub")

    def test_a_stage_or_a_profile_is_never_passed_over_in_silence(self):
        self.assert_fails(
            ["get", "mesh.frag", "-o", "a", "--url", "http://127.0.0.1:0", "--profile", "x"], 2, "--profile"
        )
        (self.folder / "mesh.frag").write_text(SOURCE + "#pragma shader_stage(fragment)\n")
        said = self.north.bake()["said"]
        self.assertNotIn("pragma", str(said))
        self.north.edit("mesh.frag", "(fragment)", "(vertex)")
        self.assertIn(
            "is baked as frag, but its #pragma shader_stage says vert", self.north.bake()["said"][0]
        )


if __name__ == "__main__":
    main()
