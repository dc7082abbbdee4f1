"""kill -9 in the middle of what writes. Usage: kills_test.py BAKER [CLASS...]"""

import os
import random
import shutil
import signal

from studio import BAKER, Case, main

BAKE = ["bake", "-o", "out", "--pack", "out/all.pack", "--trust", "studio.pub"]


class Kills(Case):
    def setUp(self):
        self.north = self.studio()
        self.north.edit("baker.yaml", "1, 2, 3, 4, 5, 6", "1, 2, 3")

    def bake(self, *flags):
        done = self.north.run(*BAKE, *flags)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return self.north.outputs()

    def forget(self, *names):
        for name in names:
            shutil.rmtree(self.north.folder / name, ignore_errors=True)

    def kill_often(self, command, count):
        """Each time from the folder as it is now."""
        north, start = self.north, self.north.folder.with_name("start")
        shutil.copytree(north.folder, start)
        before = north.outputs()
        self.forget("out")
        clean = self.bake("--no-cache")

        def run(**environment):
            self.forget(".")
            shutil.copytree(start, north.folder)
            environment |= {"ASAN_OPTIONS": "verify_asan_link_order=0"}
            return north.run(*command, LD_PRELOAD=str(BAKER.parent / "kill_at.so"), **environment).returncode

        self.assertEqual(run(CALL_LOG=str(self.root / "calls")), 0)
        calls = range(1, (self.root / "calls").stat().st_size + 1)
        moments = random.Random(int(os.environ.get("BAKER_TEST_SEED", 1))).sample(calls, count)
        killed = 0
        for moment in moments:
            with self.subTest(moment=moment):
                killed += run(KILL_AT=str(moment)) == -signal.SIGKILL
                verified = north.run("cache", "verify")
                self.assertEqual(verified.returncode, 0, verified.stdout + verified.stderr)
                for name, content in north.outputs().items():
                    is_whole = content in (before.get(name), clean.get(name))
                    self.assertTrue(is_whole or name.suffix == ".baker-tmp", name)
                self.assertTrue(self.bake() == clean, sorted(north.outputs()))
        # The number of calls varies a little with the order of threads.
        self.assertGreater(killed, count * 0.7)


class Bake(Kills):
    def test_into_nothing(self):
        self.kill_often(BAKE, 50)

    def test_over_an_older_one(self):
        self.bake()
        self.north.edit("mesh.frag", "sin(v)", "cos(v)")
        self.north.edit("baker.yaml", "1, 2, 3", "1, 2")
        self.kill_often(BAKE, 50)


class Import(Kills):
    def test_into_a_new_cache(self):
        self.bake()
        self.north.run("cache", "export", "-o", "carried", "--signing-key", "studio.key")
        self.forget("out", ".cache")
        self.kill_often(["cache", "import", "carried", "--trust", "studio.pub"], 50)


class Collection(Kills):
    def test_of_older_results(self):
        many = f"GAIN: {list(range(1, 100))}"
        self.north.edit("baker.yaml", "GAIN: [1, 2, 3]", many)
        self.bake()
        self.north.edit("baker.yaml", many, "GAIN: [1, 2, 3]")
        self.bake()
        self.forget("out")
        self.kill_often(["cache", "gc", "--max-size", "100K"], 50)


if __name__ == "__main__":
    main()
