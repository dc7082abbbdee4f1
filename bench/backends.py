#!/usr/bin/env python3
"""Measure a bake for SPIR-V, Metal, GLSL ES and HLSL beside glslc -O and three calls of spirv-cross.

The workload needs a jobs.tsv, and a manifest without backends. The exit status is 1 when a target is missed.
docs/performance.md has the method.
"""

import argparse
import shutil
import statistics
import time
from collections.abc import Iterator
from pathlib import Path

from figures import Figure, measure_and_exit
from workload import Job, in_parallel, read_jobs, run, sample, wall_seconds

BACKENDS = """
backends:
  vulkan: {format: spirv}
  metal: {format: msl, version: 2.3}
  webgl: {format: essl, version: 300}
  d3d11: {format: hlsl, shader_model: 5.0}
"""
TRANSLATIONS = {
    "metal": ["--msl", "--msl-version", "20300"],
    "glsl": ["--es", "--version", "300"],
    "hlsl": ["--hlsl", "--shader-model", "50", "--hlsl-enable-compat"],
}
COLD_TARGET = 20
NO_OP_RUNS = 40
SETTLING_SECONDS = 2.5  # baker reads a file that is younger than this, since its stamp could hide a write.


def run_peer(job: Job) -> None:
    binary = Path("peer") / job.output.replace("/", "_")
    run("glslc", "-O", *job.arguments, "-o", binary)
    for extension, flags in TRANSLATIONS.items():
        run("spirv-cross", binary, *flags, "--output", f"{binary}.{extension}")


def bake_seconds(baker: Path, name: str) -> float:
    return wall_seconds(lambda: run(baker, "bake", "-m", f"{name}.yaml", "-o", name, "--cache", f"{name}.db"))


def cold_seconds(baker: Path, name: str) -> float:
    shutil.rmtree(name, ignore_errors=True)
    for file in Path().glob(f"{name}.db*"):
        file.unlink()
    return bake_seconds(baker, name)


def measure(options: argparse.Namespace) -> Iterator[Figure]:
    manifest = Path("baker.yaml").read_text()
    Path("one.yaml").write_text(manifest)
    Path("four.yaml").write_text(manifest + BACKENDS)
    Path("peer").mkdir()
    jobs = read_jobs(Path())
    chosen = sample(jobs, options.sample)
    peer = wall_seconds(lambda: in_parallel(run_peer, chosen)) * len(jobs) / len(chosen)
    cold = statistics.median(cold_seconds(options.baker, "four") for _ in range(options.runs))
    text = f"cold: {cold:.2f} s against {peer:.0f} s, {peer / cold:.1f}x (target {COLD_TARGET}x)"
    yield Figure(text, peer / cold >= COLD_TARGET)

    cold_seconds(options.baker, "one")
    time.sleep(SETTLING_SECONDS)
    times = [[bake_seconds(options.baker, name) for name in ("one", "four")] for _ in range(NO_OP_RUNS)]
    one, four = (statistics.median(each) for each in zip(*times, strict=True))
    text = f"nothing to do: {four * 1e3:.1f} ms, and {one * 1e3:.1f} ms with one backend (target: the same)"
    yield Figure(text, four <= 1.2 * one)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3, help="cold bakes to take the median of")
    parser.add_argument(
        "--sample", type=int, default=200, help="permutations that the peer's time is scaled from"
    )
    measure_and_exit("backends", parser, measure)


if __name__ == "__main__":
    main()
