"""What the benchmarks share: workloads, and running and measuring programs.

A workload is a folder with a baker.yaml, and a jobs.tsv that lists the same permutations for glslc:
on each line the output's name and then the arguments, with tabs between them.
"""

import json
import os
import random
import resource
import shlex
import subprocess
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

ROOT = Path(__file__).resolve().parent.parent
CORES = len(os.sched_getaffinity(0))
GLSLC_FLAGS = ("-D", "-I", "--target-env=", "-fshader-stage=", "-fauto-bind-uniforms", "-fauto-map-locations")

T = TypeVar("T")
R = TypeVar("R")


class Failure(Exception):
    """A program did not do its work; the message says which and why."""


@dataclass(frozen=True)
class Job:
    output: str
    arguments: list[str]


def read_jobs(workload: Path) -> list[Job]:
    rows = (line.split("\t") for line in (workload / "jobs.tsv").read_text().splitlines())
    return [Job(row[0], row[1:]) for row in rows]


def sample(items: Sequence[T], count: int) -> list[T]:
    """The same choice in every run, in the order given."""
    chosen = random.Random(1).sample(range(len(items)), min(count, len(items)))
    return [items[index] for index in sorted(chosen)]


def complete(command: Sequence[str | Path], cwd: Path | None) -> subprocess.CompletedProcess[str]:
    try:
        done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, errors="replace")
    except OSError as error:
        raise Failure(f"cannot run {command[0]}: {error.strerror}") from error
    if done.returncode != 0:
        reason = " ".join(done.stderr.split())[:300]
        raise Failure(f"{Path(command[0]).name} exited with {done.returncode}: {reason}")
    return done


def run(*command: str | Path, cwd: Path | None = None) -> str:
    return complete(command, cwd).stdout


def cpu_seconds(*command: str | Path, cwd: Path | None = None) -> float:
    """User and system time. No other program may be started meanwhile."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run(*command, cwd=cwd)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def peak_megabytes(*command: str | Path, cwd: Path | None = None) -> float:
    """Through GNU time, since a child of Python starts with Python's own peak."""
    return int(complete(["time", "-f", "%M", *command], cwd).stderr.split()[-1]) / 1024


def wall_seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def explained_job(baker: Path, name: str, index: int) -> Job:
    """A permutation's command line as baker gives it, less the flags that glslc lacks."""
    words = shlex.split(
        json.loads(run(baker, "explain", "--no-cache", "--json", name, str(index)))["command"]
    )
    *flags, source = words[: words.index("-o")]
    return Job(f"{name}/{index}.spv", [flag for flag in flags if flag.startswith(GLSLC_FLAGS)] + [source])


def family(process: int) -> Iterator[int]:
    yield process
    for children in Path(f"/proc/{process}/task").glob("*/children"):
        for child in children.read_text().split():
            yield from family(int(child))


def in_parallel(function: Callable[[T], R], items: Iterable[T]) -> list[R]:
    with ThreadPoolExecutor(CORES) as pool:
        return list(pool.map(function, items))


def print_table(rows: Sequence[Sequence[str]]) -> None:
    """The first column is aligned left, the others right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, *cells in rows:
        print(name.ljust(widths[0]), *map(str.rjust, cells, widths[1:]), sep="  ")
    print()
