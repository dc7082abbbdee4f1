"""Caches on bad disks and under crowds. Usage: storage_test.py BAKER [CLASS...]"""

import random
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from studio import BAKER, COMPILES, MANIFEST, SOURCE, Case, main_in_namespace, wait_until


class Disks(Case):
    def setUp(self):
        self.north = self.studio()
        self.disk = self.north.folder / "disk"
        self.disk.mkdir()
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=1m", "disk", self.disk], check=True)
        self.addCleanup(subprocess.run, ["umount", self.disk], check=True)
        self.cache = self.disk / "cache.db"
        self.north.environment["BAKER_CACHE"] = str(self.cache)

    def fill_disk(self, leaving):
        with open(self.disk / "filler", "wb", buffering=0) as filler:
            filler.truncate(max(0, filler.write(bytes(1 << 23)) - leaving))

    def assert_bakes_with_one_warning(self):
        self.assert_counts(self.north.bake(), warnings=1, failed=0)
        self.assertTrue(self.north.is_right())

    def test_a_disk_that_is_full_or_fills_up(self):
        for leaving in 0, 16 << 10, 48 << 10:
            with self.subTest(leaving=leaving):
                self.fill_disk(leaving)
                self.north.edit("mesh.frag", "return ", "return v + ")
                self.assert_bakes_with_one_warning()
                (self.disk / "filler").unlink()
                self.assert_counts(self.north.bake(), failed=0)
                self.assertEqual(self.north.run("cache", "verify").returncode, 0)

    def test_outputs_on_a_full_disk_fail_and_are_never_cut_short(self):
        self.fill_disk(8 << 10)
        done = self.north.run("bake", "--no-cache", "-o", "disk/out")
        self.assertEqual(done.returncode, 1)
        self.assertIn("No space left", done.stderr)
        self.north.bake("--no-cache")
        self.assertLess(self.north.outputs("disk/out").items(), self.north.outputs().items())

    def test_a_read_only_cache(self):
        self.north.bake()
        subprocess.run(["mount", "-o", "remount,ro", self.disk], check=True)
        self.north.edit("mesh.frag", "sin", "cos")
        self.assert_bakes_with_one_warning()

    def test_a_warm_cache_is_read_from_a_full_or_read_only_disk(self):
        self.north.bake()
        self.fill_disk(0)
        self.assert_counts(self.north.bake("-o", "full"), warnings=1, compiled=0)
        subprocess.run(["mount", "-o", "remount,ro", self.disk], check=True)
        self.assert_counts(self.north.bake("-o", "read-only"), warnings=1, compiled=0)
        self.assertEqual(self.north.run("cache", "verify").returncode, 0)

    def test_collection_frees_a_full_disk_and_keeps_the_rest(self):
        # A slow bake commits more often, and its write-ahead log would fill the small disk by itself.
        subprocess.run(["mount", "-o", "remount,size=8m", self.disk], check=True)
        self.north.edit("baker.yaml", "[1, 2, 3, 4, 5, 6]", "{int: 100}")
        self.north.bake()
        size = self.cache.stat().st_size
        self.fill_disk(0)
        done = self.north.run("cache", "gc", "--max-size", str(size * 3 // 4), "--json")
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        self.assertLessEqual(self.cache.stat().st_size, size * 3 // 4)
        (self.disk / "filler").unlink()
        self.assertEqual(self.north.run("cache", "verify").returncode, 0)
        self.assertLess(self.north.bake("-o", "again")["compiled"], 200)

    def test_a_full_disk_removes_no_output_whose_inputs_are_unchanged(self):
        bake = ["bake", "--no-cache", "-o", "disk/out", "--pack", "disk/pack"]
        self.assertEqual(self.north.run(*bake).returncode, 0)
        before = self.north.outputs("disk")
        self.fill_disk(0)
        done = self.north.run(*bake, "--reflection", "--header", "disk/keys.h")
        self.assertEqual(done.returncode, 1)
        self.assertLess(before.items(), self.north.outputs("disk").items())

    def test_nor_does_an_external_compiler_without_room_for_its_output(self):
        self.north.edit("baker.yaml", "shaders:", "compiler: glslangValidator\nshaders:")
        bake = ["bake", "--no-cache", "-j1", "-o", "out", "--pack", "out/pack"]
        self.assertEqual(self.north.run(*bake).returncode, 0)
        before = self.north.outputs()
        self.fill_disk(4 << 10)
        self.assertIn("is full", self.north.run(*bake, TMPDIR=str(self.disk)).stderr)
        self.assertTrue(self.north.outputs() == before)

    def test_collection_leaves_a_cache_that_is_only_write_protected(self):
        self.north.bake()
        self.cache.chmod(0o444)
        before = self.cache.read_bytes()
        without_override = ["setpriv", "--bounding-set=-dac_override"]
        with self.north.start("cache", "gc", "--max-size", "1K", before=without_override) as collection:
            self.assertEqual(collection.wait(), 1)
        self.assertTrue(self.cache.read_bytes() == before)

    def test_a_cache_on_nfs_is_noticed_and_has_no_write_ahead_log(self):
        self.north.bake()
        nfs = {
            "LD_PRELOAD": str(BAKER.with_name("pretend_nfs.so")),
            "ASAN_OPTIONS": "verify_asan_link_order=0",
        }
        baked = self.north.bake("-o", "again", **nfs)
        self.assert_counts(baked, warnings=1, compiled=0)
        self.assertIn("is on NFS", baked["said"][0])
        with closing(sqlite3.connect(self.cache)) as database:
            self.assertEqual(database.execute("PRAGMA journal_mode").fetchone(), ("delete",))

    def test_flipped_bits(self):
        self.north.bake()
        whole, right = self.cache.read_bytes(), self.north.outputs()
        for seed in range(20):
            with self.subTest(seed=seed):
                damaged, choice = bytearray(whole), random.Random(seed)
                for _ in range(40):
                    damaged[choice.randrange(len(damaged))] ^= 1 << choice.randrange(8)
                self.cache.write_bytes(damaged)
                done = self.north.run("bake", "-o", f"out{seed}")
                self.assertEqual(done.returncode, 0)
                self.assertLessEqual(len(done.stderr.splitlines()), 1, done.stderr)
                self.assertTrue(self.north.outputs(f"out{seed}") == right)

    def test_a_damaged_cache_is_set_aside(self):
        self.north.bake()
        damaged = self.cache.read_bytes()[:100].ljust(self.cache.stat().st_size, b"\xff")
        self.cache.write_bytes(damaged)
        self.assert_bakes_with_one_warning()
        self.assertTrue((self.disk / "cache.db.damaged").read_bytes() == damaged)
        self.assert_counts(self.north.bake(), compiled=0)

    def test_a_file_that_is_no_database_or_from_a_newer_release_is_left(self):
        self.north.bake()
        with closing(sqlite3.connect(self.cache)) as database:
            database.execute("PRAGMA user_version = 99")
        for content in self.cache.read_bytes(), b"Notes on the lighting pass\n" * 100:
            self.cache.write_bytes(content)
            self.assert_bakes_with_one_warning()
            self.north.run("cache", "gc", "--max-size", "1K")
            self.assertTrue(self.cache.read_bytes() == content)


class Crowd(Case):
    def test_no_error_and_no_wrong_byte(self):
        north = self.studio()
        right = []
        for number in range(4):
            (north.folder / f"{number}.frag").write_text(SOURCE.replace("sin(v)", f"sin(v + {number}.5)"))
            manifest = MANIFEST.replace("{permutations", f"{{source: {number}.frag, permutations")
            (north.folder / f"{number}.yaml").write_text(manifest)
            north.bake("--no-cache", "-m", f"{number}.yaml")
            right.append(north.outputs())
        daemon = self.run_during_test(north.start("serve", "-m", "0.yaml", stderr=subprocess.PIPE))
        wait_until(lambda: north.run("get", "mesh.frag", "-m", "0.yaml", "-o", "got").returncode == 0)

        def bake(baker):
            for turn in range(3):
                number = (baker + turn) % 4
                done = north.run("bake", "-m", f"{number}.yaml", "-o", f"out{baker}")
                self.assertEqual((done.returncode, done.stderr), (0, ""))
                self.assertTrue(north.outputs(f"out{baker}") == right[number])

        with ThreadPoolExecutor(16) as pool:
            bakes = [pool.submit(bake, baker) for baker in range(16)]
            turn = 0
            while not all(each.done() for each in bakes):
                done = north.run("cache", "gc", "--max-size", "1K")
                self.assertEqual((done.returncode, done.stderr), (0, ""))
                turn += 1
                gain = turn % (COMPILES // 2)
                fetch = [BAKER, "get", "mesh.frag", f"GAIN={gain + 1}", "-m", "0.yaml"]
                got = subprocess.check_output(fetch, cwd=north.folder, env=north.environment)
                self.assertIn(got, [code for name, code in right[0].items() if name.stem == str(2 * gain)])
            for each in bakes:
                each.result()
        daemon.terminate()
        self.assertNotRegex(daemon.communicate()[1], "warning|error")
        self.assertEqual(north.run("cache", "verify").returncode, 0)


if __name__ == "__main__":
    main_in_namespace(["mount"])
