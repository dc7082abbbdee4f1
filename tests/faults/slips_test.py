"""A slip of the user's costs no file, and leaves no old binary behind. Usage: slips_test.py BAKER"""

import os
import socket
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
        (self.folder / "y").symlink_to("baker.yaml")
        for flags in (
            ["--pack", "x", "--embed", "./x"],
            ["--pack", "baker.yaml", "--trace", "y"],
            ["--header", "out/index.json"],
            ["--pack", "out/mesh.frag/0.spv"],
        ):
            self.assert_fails(["bake", "-o", "out", *flags], 2, "two outputs")

    def test_a_trace_replaces_only_a_trace(self):
        self.assert_fails(["bake", "-o", "out", "--trace", "mesh.frag"], 2, "mesh.frag is no trace")
        self.assertEqual((self.folder / "mesh.frag").read_text(), SOURCE)
        trace = self.folder / "trace"
        trace.touch()
        self.north.bake("--trace", "trace")
        cold = trace.read_text()
        self.north.bake("--trace", "trace")
        self.assertLess(len(trace.read_text()), len(cold))

    def test_explain_promises_no_compile_that_a_remote_may_save(self):
        explain = ["explain", "mesh.frag", "0"]
        self.assertNotIn("remote", self.north.run(*explain).stdout)
        self.north.write_settings({"remotes": ["http://127.0.0.1:0"]})
        self.assertIn("unless a remote has it", self.north.run(*explain).stdout)

    def test_a_bundle_goes_through_a_link_or_a_pipe(self):
        (self.folder / "link").symlink_to("game.pack")
        self.north.bake("--pack", "link")
        self.north.edit("mesh.frag", "sin", "cos")
        self.north.bake("--pack", "link")
        self.north.bake("--pack", "plain")
        self.assertEqual((self.folder / "game.pack").read_bytes(), (self.folder / "plain").read_bytes())
        piped = self.north.run("bake", "-o", "out", "--header", "/dev/stderr", "--header", "a.hpp").stderr
        self.assertTrue(piped.startswith((self.folder / "a.hpp").read_text()), piped)
        self.north.edit("mesh.frag", "cos", "undeclared")
        self.north.bake("--pack", "link", status=1)
        self.assertEqual(
            ((self.folder / "link").is_symlink(), (self.folder / "game.pack").exists()), (True, False)
        )

    def test_a_header_that_cannot_be_made_leaves_no_old_pack(self):
        self.north.edit("baker.yaml", "TWIN: bool", "TWIN: bool, Twin: bool")
        for header in "names-clash.hpp", "mesh.frag":
            self.north.bake("--pack", "a.pack")
            self.north.bake("--pack", "a.pack", "--header", header, status=1)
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
        self.assertNotIn(
            "none is on record",
            "".join(self.north.run("explain", "mesh.frag", "-o", "out", str(at)).stdout for at in range(12)),
        )
        # With a warning, results are kept under another kind of key.
        self.north.edit("mesh.frag", "450\n", "450\n#extension GL_EXT_unheard_of : enable\n")
        self.north.edit("mesh.frag", "sin", "cos")
        self.north.bake("--shard", "0/3", "--reflection")
        self.north.run("bake", "-o", "alone", "--shard", "0/3", "--reflection")
        self.assertEqual(self.north.outputs(), self.north.outputs("alone"))
        for shard in "1/3", "2/3":
            self.north.bake("--shard", shard, "--reflection")
        self.north.run("bake", "-o", "whole", "--reflection")
        self.assertEqual(self.north.outputs(), self.north.outputs("whole"))

    def test_a_silent_remote_does_not_hold_up_each_bake_with_nothing_to_do(self):
        silent = self.enterContext(socket.create_server(("127.0.0.1", 0)))
        flags = ["--remote", f"http://127.0.0.1:{silent.getsockname()[1]}", "--remote-timeout", "1"]
        asked = ["the remote" in str(self.north.publish(*flags)["said"]) for _ in range(3)]
        self.assertEqual(asked, [True, True, False])

    def test_standard_output_is_never_taken_for_a_folder(self):
        self.north.run(*GLSLC, "mesh.frag", "-o", "a.spv")
        self.assert_fails(["opt", "a.spv", "a.spv", "-o", "-"], 2, "only one module")
        printed = subprocess.check_output([BAKER, "opt", "a.spv", "-o", "-"], cwd=self.folder)
        self.assertEqual(printed[:4], (self.folder / "a.spv").read_bytes()[:4])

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
