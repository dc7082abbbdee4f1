#!/usr/bin/env python3
"""Measure the costs that limit a farm: planning, a node's work, and collecting.

A stand-in for sbatch runs the tasks here, one after another, so no cluster is needed and none is measured.
"""

import argparse
import json
import os
import time
from collections.abc import Iterator
from pathlib import Path

from figures import Figure, measure_and_exit
from workload import run

SBATCH = """#!/bin/sh
log=$PWD/log
while [ "${1#--}" != "$1" ]; do shift; done
folder=$(dirname "$1")
date +%s.%N >>"$log"; du -sb "$folder" | cut -f1 >>"$log"
SLURM_ARRAY_TASK_ID=0 SLURM_ARRAY_TASK_COUNT=1 sh "$@" >/dev/null || exit
date +%s.%N >>"$log"; du -sb "$folder" | cut -f1 >>"$log"
echo 1
"""


def measure(options: argparse.Namespace) -> Iterator[Figure]:
    Path("slurm").mkdir()
    for name, script in {"sbatch": SBATCH, "squeue": "#!/bin/sh\n", "scancel": "#!/bin/sh\n"}.items():
        Path("slurm", name).write_text(script)
        Path("slurm", name).chmod(0o755)
    os.environ["PATH"] = f"{Path('slurm').resolve()}:{os.environ['PATH']}"
    start = time.time()
    counts = json.loads(
        run(options.baker, "farm", "--staging=staging", "-o", "out", "--cache=c.db", "--json")
    )
    end = time.time()
    submitted, sent, done, staged = map(float, Path("log").read_text().split()[:4])
    compiles = counts["compiled"]
    yield Figure(f"{counts['permutations']} permutations, {compiles} compiles; for each compile:")
    for name, seconds in (
        ("planning", submitted - start),
        ("a core", done - submitted),
        ("collecting", end - done),
    ):
        yield Figure(f"{name}: {1000 * seconds / compiles:.2f} ms")
    yield Figure(
        f"staged: {sent / compiles / 1000:.1f} kB out, {(staged - sent) / compiles / 1000:.1f} kB back"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    measure_and_exit("farm", parser, measure)
