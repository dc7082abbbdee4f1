#!/usr/bin/env python3
"""Measure `baker bake` beside glslc, libshaderc and Ninja, and say where its time goes.

Each figure is a ratio to a peer in the same run. The workload is copied and never changed. The targets
are for a project with some thousand permutations; the exit status is 1 when one of them is missed.
docs/performance.md has the method.
"""

import argparse
import importlib
import json
import shutil
import statistics
import subprocess
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from figures import Figure, absolute, print_and_exit
from shaderc import Shaderc
from workload import (
    CORES,
    ROOT,
    Failure,
    Job,
    explained_job,
    family,
    in_parallel,
    read_jobs,
    run,
    sample,
    wall_seconds,
)

EXAMPLE_EDIT = ["lib/brdf.glsl", "max(square(l_dot_h), 1e-3)", "max(square(l_dot_h), 2e-3)"]
COPIES = 10


@dataclass(frozen=True)
class ColdBake:
    seconds: float
    peak_megabytes: float
    permutations: int
    compiled: int


def family_megabytes(process: int) -> float:
    """The peak resident sizes of a process and its workers, added up. Shared pages count in each."""
    try:
        lines = [
            line for each in family(process) for line in Path(f"/proc/{each}/status").read_text().splitlines()
        ]
    except OSError:
        return 0  # One of them has just ended.
    return sum(int(line.split()[1]) for line in lines if line.startswith("VmHWM:")) * 1024 / 1e6


def multiply_permutations() -> None:
    """Gives every shader one more axis, each value of which is another compile and another binary."""
    try:
        yaml = importlib.import_module("yaml")  # Only this measure needs it.
    except ImportError as error:
        raise Failure("the measure `scale` needs PyYAML (Debian's python3-yaml)") from error
    manifest = yaml.load(Path("baker.yaml").read_text(), yaml.BaseLoader)
    sources: set[Path] = set()
    for name, entry in manifest["shaders"].items():
        shader = manifest["shaders"][name] = {"source": entry} if isinstance(entry, str) else entry
        shader.setdefault("permutations", {})["COPY"] = list(range(COPIES))
        shader.setdefault("overrides", []).extend(
            {"when": f"COPY == {n}", "entry": f"main{n}"} for n in range(COPIES)
        )
        sources.update(Path().glob(shader.get("source", name)))
    for source in sources:
        source.write_bytes(source.read_bytes() + b"\nconst int which_copy = COPY;\n")
    Path("baker.yaml").write_text(json.dumps(manifest))


class Bench:
    """Each of `MEASURES` runs in a fresh copy of the workload."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.command = [options.baker, "bake", "-o", "out", "--cache", "cache/cache.db", "--strict", "--json"]

    @cached_property
    def jobs(self) -> list[Job]:
        if Path("jobs.tsv").exists():
            return read_jobs(Path())
        run(self.options.baker, "bake", "--no-cache", "-o", "listed")
        shaders = json.loads(Path("listed/index.json").read_text())["shaders"]
        return [
            explained_job(self.options.baker, name, permutation["index"])
            for name, shader in shaders.items()
            for permutation in shader["permutations"]
        ]

    @cached_property
    def cold(self) -> ColdBake:
        bakes = sorted((self.bake_cold() for _ in range(self.options.runs)), key=lambda each: each.seconds)
        return bakes[len(bakes) // 2]

    def bake(self, *flags: str) -> dict[str, Any]:
        counts: dict[str, Any] = json.loads(run(*self.command, *flags))
        return counts

    def bake_cold(self) -> ColdBake:
        for folder in ("out", "cache"):
            shutil.rmtree(folder, ignore_errors=True)
        peaks = [0.0]

        def watch(process: subprocess.Popen[str]) -> None:
            while process.returncode is None:
                peaks.append(family_megabytes(process.pid))
                time.sleep(0.1)

        start = time.perf_counter()
        process = subprocess.Popen(self.command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        with ThreadPoolExecutor(1) as pool:
            pool.submit(watch, process)
            output, errors = process.communicate()
            seconds = time.perf_counter() - start
        if process.returncode != 0:
            raise Failure(f"the bake failed: {errors[:1000]}")
        counts = json.loads(output)
        return ColdBake(seconds, max(peaks), counts["permutations"], counts["compiled"])

    def beside(self, peer: str, seconds: float, target: int) -> Figure:
        ratio = seconds / self.cold.seconds
        text = (
            f"{ratio:.1f}x faster than {peer} ({self.cold.seconds:.2f} s, {seconds:.1f} s; target {target}x)"
        )
        return Figure(f"cold bake of {self.cold.permutations} permutations {text}", ratio >= target)

    def glslc(self) -> Iterator[Figure]:
        chosen = sample(self.jobs, self.options.sample)
        commands = [["glslc", "-O", *job.arguments, "-o", f"{n}.spv"] for n, job in enumerate(chosen)]
        seconds = wall_seconds(lambda: in_parallel(lambda command: run(*command), commands))
        yield self.beside("glslc -O", seconds * len(self.jobs) / len(chosen), 90)

    def shaderc(self) -> Iterator[Figure]:
        if self.options.libshaderc is None:
            yield Figure("skipped: --libshaderc names no library")
            return
        library = Shaderc(self.options.libshaderc)
        chosen = sample(self.jobs, self.options.sample)
        library.compile(chosen[0])  # Its warm-up is left out, where the bake's is counted.
        seconds = wall_seconds(lambda: in_parallel(library.compile, chosen))
        yield self.beside(
            "libshaderc -O in one process", seconds * len(self.jobs) / len(chosen), self.options.target
        )

    def warm(self) -> Iterator[Figure]:
        folders = {Path(job.arguments[-1]).parent for job in self.jobs}
        # A dozen inputs for each output, as its depfile would list.
        inputs = sorted(str(path) for folder in folders for path in folder.iterdir() if path.is_file())[:12]
        listed = " ".join(path.replace(" ", "$ ") for path in inputs)
        edges = "".join(f"build stamps/{n}: stamp | {listed}\n" for n in range(len(self.jobs)))
        Path("build.ninja").write_text("rule stamp\n  command = touch $out\n" + edges)
        run("ninja")
        self.bake()
        pairs = [(wall_seconds(self.bake), wall_seconds(lambda: run("ninja"))) for _ in range(15)]
        ours, theirs = (statistics.median(times) * 1000 for times in zip(*pairs, strict=True))
        text = f"no-op bake takes {ours / theirs:.2f}x Ninja's ({ours:.1f} ms, {theirs:.1f} ms; target 3x)"
        yield Figure(text, ours <= 3 * theirs)
        shutil.rmtree("out")
        yield Figure(f"an empty folder fills from the cache in {wall_seconds(self.bake):.2f} s")

    def edit(self) -> Iterator[Figure]:
        if self.options.edit is None:
            yield Figure("skipped: --edit names no change")
            return
        name, old, new = self.options.edit
        path = Path(name)
        original = path.read_text()
        if old not in original:
            raise Failure(f"{name} does not contain {old}")
        yield Figure(f"cold: {self.bake()['compiled']} compiles")
        for what, text, compiles_nothing in [
            ("a comment", "// Every line moves down.\n" + original, True),
            ("the edit", original.replace(old, new, 1), False),
            ("going back", original, True),
        ]:
            path.write_text(text)
            start = time.perf_counter()
            compiled = self.bake()["compiled"]
            seconds = time.perf_counter() - start
            is_met = compiled == 0 if compiles_nothing else 0 < compiled <= self.options.max_compiles
            yield Figure(f"after {what}: {compiled} compiles, {seconds:.2f} s", is_met)

    def scale(self) -> Iterator[Figure]:
        small = self.cold
        multiply_permutations()
        large = self.bake_cold()
        before, after = (each.seconds / each.permutations * 1000 for each in (small, large))
        yield Figure(
            f"{large.permutations} permutations ({large.compiled} compiles) take {after:.2f} ms each, "
            f"{small.permutations} take {before:.2f} ms ({after / before - 1:+.0%}; target +20%)",
            after <= 1.2 * before,
        )
        text = (
            f"peak memory {large.peak_megabytes:.0f} MB, from {small.peak_megabytes:.0f} MB (target 512 MB)"
        )
        yield Figure(text, large.peak_megabytes < 512)

    def breakdown(self) -> Iterator[Figure]:
        capacity = wall_seconds(lambda: self.bake("--trace", "trace.json")) * CORES
        slices = [
            event for event in json.loads(Path("trace.json").read_text())["traceEvents"] if "dur" in event
        ]
        own: Counter[str] = Counter()
        enclosing: list[dict[str, Any]] = []
        for event in sorted(slices, key=lambda each: (each["tid"], each["ts"], -each["dur"])):
            enclosing = [
                e for e in enclosing if e["tid"] == event["tid"] and e["ts"] + e["dur"] > event["ts"] + 0.01
            ]
            own[event["name"]] += event["dur"]
            if enclosing:
                own[enclosing[-1]["name"]] -= event["dur"]
            enclosing.append(event)
        own["start, index, idle cores"] = round(capacity * 1e6 - own.total())
        for name, microseconds in own.most_common():
            yield Figure(f"{microseconds / 1e6 / capacity:6.1%} {microseconds / 1e6:6.2f} s  {name}")


MEASURES: dict[str, Callable[[Bench], Iterator[Figure]]] = {
    measure.__name__: measure
    for measure in (Bench.glslc, Bench.shaderc, Bench.warm, Bench.edit, Bench.scale, Bench.breakdown)
}


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "workload", type=absolute, nargs="?", help="a folder with baker.yaml (default: examples)"
    )
    parser.add_argument("--baker", type=absolute, default=ROOT / "build/bin/baker")
    parser.add_argument(
        "--libshaderc", type=absolute, metavar="FILE", help="libshaderc.so, such as conda-forge's"
    )
    parser.add_argument("--edit", nargs=3, metavar=("FILE", "OLD", "NEW"), help="a change to one function")
    parser.add_argument(
        "--target",
        type=int,
        default=20,
        help="how many times faster than libshaderc to be (default: 20, as for pbr; ggml's is 10)",
    )
    parser.add_argument(
        "--max-compiles", type=int, default=160, help="that --edit may cause (default: 160, as for pbr)"
    )
    parser.add_argument("--only", nargs="+", choices=MEASURES, default=list(MEASURES))
    parser.add_argument(
        "--sample", type=int, default=96, help="permutations to time the peers on (default: 96)"
    )
    parser.add_argument("--runs", type=int, default=3, help="cold bakes to take the median of (default: 3)")
    options = parser.parse_args()
    if min(options.sample, options.runs) < 1:
        parser.error("--sample and --runs must be at least 1")
    if options.workload is None:
        options.workload = ROOT / "examples"
        options.edit = options.edit or EXAMPLE_EDIT
    return options


if __name__ == "__main__":
    bench = Bench(parse_options())
    print_and_exit(bench.options, lambda name: MEASURES[name](bench))
