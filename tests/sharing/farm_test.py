"""`baker farm` on a throw-away Slurm cluster. Usage: farm_test.py BAKER [Farm.test_NAME...]"""

import json
import os
import shutil
import signal
import subprocess
import unittest
from pathlib import Path

from studio import BACKENDS, BAKER, COMPILES, LONG_SOURCE, Case, main_in_namespace, wait_until

NODES = ["n1", "n2", "n3"]
CLUSTER = """ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=16817
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket={0}/munge.sock,cred_expire=10
StateSaveLocation={0}
SlurmdSpoolDir={0}/%n
SlurmctldPidFile={0}/controller.pid
SlurmdPidFile={0}/%n.pid
SlurmctldLogFile={0}/controller.log
SlurmdLogFile={0}/%n.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SlurmdTimeout=10
ReturnToService=2
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1
NodeName=n[1-3] NodeHostname=localhost NodeAddr=127.0.0.1 Port=[17001-17003] CPUs=1
PartitionName=all Nodes=ALL Default=YES State=UP MaxTime=60
"""


def output_of(*words):
    return subprocess.run(words, capture_output=True, text=True).stdout.strip()


class Farm(Case):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        root = cls.root
        os.environ["SLURM_CONF"] = str(root / "slurm.conf")
        (root / "slurm.conf").write_text(CLUSTER.format(root))
        (root / "cgroup.conf").write_text("CgroupPlugin=cgroup/v1\n")
        subprocess.run(["mungekey", "-c", "-k", root / "munge.key"], check=True)
        cls.start(
            "munged",
            "-F",
            f"--socket={root}/munge.sock",
            *(f"--{kind}-file={root}/munge.{kind}" for kind in ["key", "pid", "seed"]),
        )
        wait_until((root / "munge.sock").exists)
        cls.start("slurmctld", "-D")
        cls.nodes = {name: cls.start_node(name) for name in NODES}

    @classmethod
    def start(cls, *words):
        return cls.keep_running(subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))

    @classmethod
    def start_node(cls, name):
        (cls.root / name).mkdir(exist_ok=True)
        return cls.start("slurmd", "-D", "-N", name)

    def setUp(self):
        wait_until(lambda: output_of("sinfo", "-h", "-t", "idle", "-o", "%D") == "3")
        self.home = self.studio()
        self.home.environment["SLURM_CONF"] = os.environ["SLURM_CONF"]
        self.staging = self.home.folder.parent / "the farm's"
        self.flags = ["--staging", str(self.staging), "--shard-seconds", "0", "--max-tasks", "3"]

    def on_nodes(self, script):
        """Has each task run this first. It may use the folder in $NOTES."""
        path = self.home.folder.parent / "node.sh"
        path.write_text(f'#!/bin/sh\nNOTES="{path.parent}"\n{script}\nexec "{BAKER}" "$@"\n')
        path.chmod(0o755)
        self.flags += ["--node-baker", str(path)]
        return path.parent

    def start_farm(self, *flags):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        farm = self.enterContext(self.home.start("farm", "-o", "out", "--json", *self.flags, *flags, **pipes))
        self.addCleanup(farm.terminate)
        return farm

    def test_diagnostics_and_outputs_are_those_of_a_local_bake(self):
        self.home.edit(
            "mesh.frag",
            "#if TWIN",
            "#if GAIN == 2\n  wrong;\n#elif GAIN == 3\n"
            "#extension GL_EXT_no_such_thing : enable\n#endif\n#if TWIN",
        )
        self.home.edit("mesh.frag", "void main", "void unused() {}\nvoid main")
        notes = self.on_nodes('env > "$NOTES/environment"')
        farmed = self.home.bake(*self.flags, command="farm", status=1, BAKER_REMOTE_SECRET="hush")
        local = self.home.run("bake", "--no-cache", "-o", "fresh", "--json")
        self.assertEqual(self.home.outputs(), self.home.outputs("fresh"))
        for name in "diagnostics", "compiled", "failed":
            self.assertEqual(farmed[name], json.loads(local.stdout)[name])
        self.assertEqual(list(self.staging.iterdir()), [])
        self.assertNotIn("hush", (notes / "environment").read_text())

    def test_translations_go_to_the_nodes_after_their_compiles(self):
        self.home.edit("baker.yaml", "shaders:", BACKENDS + "shaders:")
        baked = self.home.bake(*self.flags, command="farm")
        self.assert_counts(baked, warnings=2, compiled=COMPILES, translated=2 * COMPILES)
        self.assertIn(f"{2 * COMPILES} translations", baked["said"][1])
        self.assertTrue(self.home.is_right())

    def test_only_what_the_shared_cache_lacks_goes_out(self):
        other = self.studio()
        server = self.enterContext(
            other.start(
                "serve", "--json", "--on-demand", "--signing-key", "studio.key", stdout=subprocess.PIPE
            )
        )
        self.addCleanup(server.terminate)
        address = json.loads(Path(json.loads(server.stdout.readline())["address_file"]).read_text())
        other.bake("--shard", "0/3")
        flags = ["--remote", address["url"], "--trust", other.key, "--signing-key", "studio.key"]
        baked = self.home.bake(*self.flags, *flags, command="farm", BAKER_REMOTE_SECRET=address["token"])
        self.assert_counts(baked, warnings=1, remote_hits=4, compiled=8, uploaded=8)
        self.assertTrue(self.home.is_right())

    def test_a_node_with_another_toolchain_is_refused_by_name(self):
        # The fourth argument is the submitter's toolchain, which the node compares with its own.
        self.on_nodes('[ "$SLURMD_NODENAME" = n2 ] && set -- "$1" "$2" "$3" "another $4"; sleep 1')
        baked = self.home.bake(*self.flags, command="farm")
        self.assertEqual(
            sum("the node n2 is refused: it has glslang" in line for line in baked["said"]), 1, baked
        )
        self.assertTrue(self.home.is_right())

    def test_tasks_that_cannot_start_are_reported(self):
        self.on_nodes("echo no licence; exit 1")
        done = self.home.run("farm", "-o", "out", *self.flags)
        self.assertEqual(done.returncode, 1)
        self.assertIn("one printed: no licence", done.stderr)

    def test_tasks_that_never_start_are_explained_and_cancelled(self):
        for flag, reason in [
            ("--hold", "it is held until `scontrol release` (JobHeldUser)"),
            ("--time=2-0", "more time than the partition allows (PartitionTimeLimit)"),
            ("--begin=now+1hour", "its start time has not come (BeginTime)"),
        ]:
            done = self.home.run("farm", "-o", "out", *self.flags, "--sbatch=" + flag, "--queue-timeout", "4")
            self.assertEqual(done.returncode, 1)
            self.assertIn("has run no task for 4 s", done.stderr.splitlines()[-1])
            self.assertIn(reason, done.stderr.splitlines()[-1])
            wait_until(lambda: output_of("squeue", "-h") == "")

    def test_a_held_array_goes_on_when_it_is_released(self):
        self.home.environment["SQUEUE_STATES"] = "RUNNING"
        farm = self.start_farm("--sbatch=--hold", "--queue-timeout", "0")
        job = farm.stderr.readline().split()[3]
        self.assertIn(f"job {job} is waiting: it is held", farm.stderr.readline())
        subprocess.run(["scontrol", "release", job], check=True)
        self.assertEqual(json.loads(farm.communicate(timeout=300)[0])["compiled"], COMPILES)

    def test_a_throttled_array_runs_one_task_at_a_time(self):
        notes = self.on_nodes(
            f'echo start >> "$NOTES/log"; sleep 1; "{BAKER}" "$@"; echo end >> "$NOTES/log"; exit'
        )
        self.assertEqual(
            self.home.bake(*self.flags, "--max-running", "1", command="farm")["compiled"], COMPILES
        )
        self.assertEqual((notes / "log").read_text().split()[:5], ["start", "end", "start", "end", "start"])

    def test_a_job_on_another_cluster_is_polled_and_cancelled_there(self):
        # Slurm finds other clusters through a database. These wrappers take its place, and like Slurm's own
        # commands they name the cluster. A command for the local cluster is only logged.
        folder = self.home.folder.parent
        for name, output in {
            "sbatch": '"$said;far"',
            "squeue": '"CLUSTER: far" "$said"',
            "scancel": "",
        }.items():
            (folder / name).write_text(f"""#!/bin/sh
                for word; do shift; [ "$word" = --clusters=far ] && far=1 || set -- "$@" "$word"; done
                [ "$far" ] || {{ echo {name} >> "{folder}/local"; exit; }}
                said=$({shutil.which(name)} "$@") && printf '%s\\n' {output}\n""")
            (folder / name).chmod(0o755)
        flags = [*self.flags, "--sbatch=--clusters=far", "--sbatch=--hold", "--queue-timeout", "1"]
        done = self.home.run("farm", "-o", "out", *flags, PATH=f"{folder}:{os.environ['PATH']}")
        self.assertIn("on the cluster far has run no task for 1 s: it is held", done.stderr)
        self.assertFalse((folder / "local").exists())
        wait_until(lambda: output_of("squeue", "-h") == "")

    def test_ctrl_c_cancels_the_array_and_a_rerun_resumes(self):
        notes = self.on_nodes('[ "$SLURM_ARRAY_TASK_ID" = 0 ] || [ -e "$NOTES/go" ] || exec sleep 600')
        farm = self.start_farm()
        wait_until(lambda: len(list(self.staging.glob("*/*.results"))) == COMPILES // 3)
        farm.send_signal(signal.SIGINT)
        self.assertEqual(farm.wait(), -signal.SIGINT)
        wait_until(lambda: output_of("squeue", "-h") == "")
        self.assertEqual(list(self.staging.glob("*/*.jobs")), [])
        (notes / "go").touch()
        self.assertEqual(self.home.bake(*self.flags, command="farm")["compiled"], COMPILES - COMPILES // 3)
        self.assertTrue(self.home.is_right())

    @unittest.skipIf(os.environ.get("BAKER_SANITIZERS"), "sanitizers cannot run under a cap on memory")
    def test_a_rerun_tries_again_what_passed_a_limit(self):
        self.home.edit("baker.yaml", "GAIN: [1, 2, 3, 4, 5, 6]", "GAIN: [1]")
        (self.home.folder / "mesh.frag").write_text(LONG_SOURCE)
        notes = self.on_nodes('[ "$SLURM_ARRAY_TASK_ID" = 0 ] || [ -e "$NOTES/go" ] || exec sleep 600')
        farm = self.start_farm("--job-memory", "32")
        wait_until(lambda: list(self.staging.glob("*/*.results")))
        farm.send_signal(signal.SIGINT)
        farm.wait()
        wait_until(lambda: output_of("squeue", "-h") == "")
        (notes / "go").touch()
        self.assertEqual(self.home.bake(*self.flags, command="farm")["compiled"], 2)

    def test_with_a_node_killed_in_mid_job_the_outputs_are_the_same(self):
        hang = 'echo $PPID $$ > "$NOTES/new"; mv "$NOTES/new" "$NOTES/victims"; exec sleep 600'
        notes = self.on_nodes(f'if [ "$SLURMD_NODENAME" = n3 ]; then {hang}; fi; sleep 1')
        farm = self.start_farm()
        wait_until((notes / "victims").exists)
        self.nodes["n3"].kill()
        for process in (notes / "victims").read_text().split():
            os.kill(int(process), signal.SIGKILL)
        counts, said = farm.communicate(timeout=300)
        self.assertEqual(json.loads(counts)["compiled"], COMPILES, said)
        self.assertEqual(said.count("Slurm's job"), 1, "Slurm did the requeueing")
        self.assertTrue(self.home.is_right())
        self.nodes["n3"] = self.start_node("n3")


if __name__ == "__main__":
    main_in_namespace(["mungekey", "munged", "slurmctld", "slurmd", "sbatch"])
