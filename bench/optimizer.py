#!/usr/bin/env python3
"""Measure `baker opt` beside `spirv-opt -O`. docs/performance.md describes the method.

FOLDER holds unoptimized .spv files at any depth, or is a workload with a jobs.tsv. glslc, spirv-opt
and spirv-val come from PATH.
"""

import argparse
import json
import shutil
import struct
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from large_shader import shader_with_layers
from workload import (
    ROOT,
    Failure,
    cpu_seconds,
    in_parallel,
    peak_megabytes,
    print_table,
    read_jobs,
    run,
    sample,
)

Figures = dict[str, float]
Command = list[str | Path]

SPIRV_OPT: Command = ["spirv-opt", "--skip-validation", "--strip-debug", "-O"]
RADV_FIGURES = ["Instructions", "VGPRs", "SGPRs", "Spilled VGPRs", "Spilled SGPRs", "Scratch size"]
RADV_FIGURES += ["Code size", "Latency", "Inverse Throughput", "Build ms"]
USUAL_LAYERS = 20


@dataclass(frozen=True)
class Shader:
    name: str
    plain: Path

    def version(self, kind: str) -> Path:
        return self.plain.parent.parent / kind / self.plain.name


def attempt(shader: Shader, action: Callable[[], object]) -> bool:
    """For what other programs cannot do: such a shader is named and left out."""
    try:
        action()
    except Failure as failure:
        print(f"left out: {shader.name}: {failure}")
        return False
    return True


def gather(folder: Path, count: int, scratch: Path) -> list[Shader]:
    """Put a sample's unoptimized modules into the scratch folder, and spirv-opt's output beside them."""
    jobs = {job.output: job for job in read_jobs(folder)} if (folder / "jobs.tsv").exists() else {}
    names = list(jobs) or sorted(str(path.relative_to(folder)) for path in folder.rglob("*.spv"))
    shaders = [Shader(name, scratch / "plain" / f"{n}.spv") for n, name in enumerate(sample(names, count))]
    for kind in ("plain", "theirs"):
        (scratch / kind).mkdir()

    def prepare(shader: Shader) -> None:
        if jobs:
            run("glslc", *jobs[shader.name].arguments, "-o", shader.plain, cwd=folder)
        else:
            shutil.copyfile(folder / shader.name, shader.plain)
        run(*SPIRV_OPT, shader.plain, "-o", shader.version("theirs"))

    ready = in_parallel(lambda shader: attempt(shader, lambda: prepare(shader)), shaders)
    if not any(ready):
        raise Failure(f"{folder} has no module that spirv-opt takes")
    return [shader for shader, is_ready in zip(shaders, ready, strict=True) if is_ready]


def print_comparison(title: str, before: dict[str, Figures], after: dict[str, Figures], listed: int) -> None:
    """Totals, and the shaders that gain and lose most in the first figure. Lower is better in all."""

    def change(old: float, new: float) -> str:
        return f"{100 * (new / old - 1):+.2f}%" if old > 0 else ""

    figures = list(next(iter(before.values())))
    totals = [[title, "before", "after", "change", "helped", "hurt"]]
    for figure in figures:
        pairs = [(before[name][figure], after[name][figure]) for name in before]
        old, new = (sum(column) for column in zip(*pairs, strict=True))
        helped, hurt = sum(b < a for a, b in pairs), sum(b > a for a, b in pairs)
        totals.append([figure, f"{old:,.0f}", f"{new:,.0f}", change(old, new), str(helped), str(hurt)])
    print_table(totals)

    ranked = sorted(before, key=lambda name: after[name][figures[0]] / max(before[name][figures[0]], 1))
    shown = ranked if len(ranked) <= 2 * listed else ranked[:listed] + ranked[len(ranked) - listed :]
    columns = [figure for figure in figures if any(before[n][figure] != after[n][figure] for n in shown)]
    if columns:
        rows = [[name, *(f"{before[name][f]:g} > {after[name][f]:g}" for f in columns)] for name in shown]
        print_table([["most helped first", *columns], *rows])


def instruction_count(module: bytes) -> int:
    count, offset = 0, 20
    while offset < len(module):
        offset += 4 * struct.unpack_from("<HH", module, offset)[1]
        count += 1
    return count


def fastest(*command: str | Path) -> float:
    return min(cpu_seconds(*command) for _ in range(3))


class Bench:
    def __init__(self, programs: Path, scratch: Path, listed: int) -> None:
        self.programs, self.scratch, self.listed = programs, scratch, listed
        self.baker_opt: Command = [programs / "baker", "opt", "--strict", "--skip-validation", "-j1"]

    def batch(self, shaders: Sequence[Shader], kind: str, *flags: str) -> Command:
        return [
            *self.baker_opt,
            *flags,
            *(shader.plain for shader in shaders),
            "-o",
            f"{self.scratch / kind}/",
        ]

    def generated(self, layers: int) -> Path:
        source = self.scratch / f"layers{layers}.frag"
        source.write_text(shader_with_layers(layers))
        run("glslc", source, "-o", source.with_suffix(".spv"))
        return source.with_suffix(".spv")

    def timer(self, optimizer: Command) -> Callable[[Path], float]:
        """Milliseconds for a module, less those for an empty shader, which are the program's start-up."""
        output = self.scratch / "timed.spv"
        start_up = fastest(*optimizer, self.generated(0), "-o", output)
        return lambda module: round(1000 * max(fastest(*optimizer, module, "-o", output) - start_up, 0), 1)

    def modules(self, shaders: Sequence[Shader]) -> None:
        batch_seconds = fastest(*self.batch(shaders, "ours"))
        in_parallel(lambda shader: run("spirv-val", shader.version("ours")), shaders)

        def figures(kind: str, optimizer: Command) -> dict[str, Figures]:
            milliseconds = self.timer(optimizer)
            return {
                shader.name: {
                    "Bytes": shader.version(kind).stat().st_size,
                    "Instructions": instruction_count(shader.version(kind).read_bytes()),
                    "CPU ms": milliseconds(shader.plain),
                }
                for shader in shaders
            }

        theirs, ours = figures("theirs", SPIRV_OPT), figures("ours", self.baker_opt)
        print_comparison(f"spirv-opt > baker, {len(shaders)} modules", theirs, ours, self.listed)
        speed = sum(row["CPU ms"] for row in theirs.values()) / (1000 * batch_seconds)
        print(f"All in one process, baker takes {1000 * batch_seconds:.0f} ms: {speed:.1f} times faster.\n")

    def radv(self, shaders: Sequence[Shader]) -> None:
        run(*self.batch(shaders, "ours"))
        run(*self.batch(shaders, "unscheduled", "--skip-pass", "code-motion,schedule"))
        kinds = ["plain", "theirs", "unscheduled", "ours"]
        found: dict[str, dict[str, Figures]] = {kind: {} for kind in kinds}

        def measure(shader: Shader) -> None:
            lines = run(self.programs / "radv-statistics", *map(shader.version, kinds)).splitlines()
            for kind, statistics in zip(kinds, map(json.loads, lines), strict=True):
                found[kind][shader.name] = {figure: round(statistics[figure], 1) for figure in RADV_FIGURES}

        if not any(in_parallel(lambda shader: attempt(shader, lambda: measure(shader)), shaders)):
            raise Failure("RADV compiled none of the shaders")
        count = len(found["ours"])
        print_comparison(
            f"RADV, spirv-opt > baker, {count} shaders", found["theirs"], found["ours"], self.listed
        )
        print_comparison("RADV, unscheduled > scheduled", found["unscheduled"], found["ours"], self.listed)
        print_comparison("RADV, unoptimized > baker", found["plain"], found["ours"], 0)

    def lavapipe(self, shaders: Sequence[Shader]) -> None:
        run(*self.batch(shaders, "ours"))
        kinds = ["plain", "theirs", "ours"]
        found: dict[str, dict[str, Figures]] = {kind: {} for kind in kinds}

        def measure(shader: Shader) -> None:
            lines = run(self.programs / "radv-statistics", "--lavapipe", *map(shader.version, kinds))
            for kind, line in zip(kinds, lines.splitlines(), strict=True):
                found[kind][shader.name] = json.loads(line)

        if not any(in_parallel(lambda shader: attempt(shader, lambda: measure(shader)), shaders)):
            raise Failure("lavapipe compiled none of the shaders")
        count = len(found["ours"])
        print_comparison(f"lavapipe, spirv-opt > baker, {count} shaders", found["theirs"], found["ours"], 0)
        print_comparison("lavapipe, unoptimized > baker", found["plain"], found["ours"], 0)

    def scaling(self) -> None:
        optimizers = [self.baker_opt, SPIRV_OPT]
        timers = [self.timer(optimizer) for optimizer in optimizers]
        rows = [["scaling", "input KB", "baker ms", "baker MB", "spirv-opt ms", "spirv-opt MB"]]
        for factor in (1, 10):
            module = self.generated(factor * USUAL_LAYERS)
            rows.append([f"{factor}x", f"{module.stat().st_size / 1024:.0f}"])
            for optimizer, milliseconds in zip(optimizers, timers, strict=True):
                memory = peak_megabytes(*optimizer, module, "-o", self.scratch / "timed.spv")
                rows[-1] += [f"{milliseconds(module):.1f}", f"{memory:.1f}"]
        print_table(rows)


def main() -> None:
    parts = ["modules", "radv", "lavapipe", "scaling"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--only", choices=parts, action="append", help="may be repeated")
    parser.add_argument("--sample", type=int, default=64, metavar="N", help="modules to take (default 64)")
    parser.add_argument("--list", type=int, default=5, metavar="N", help="shaders to show at each end")
    parser.add_argument("--programs", type=Path, default=ROOT / "build/bin", help="where baker is")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the modules in this new folder")
    options = parser.parse_args()
    parts = options.only or parts

    print(run("spirv-opt", "--version"))
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options.programs.resolve(), Path(scratch), options.list)
        shaders = gather(options.folder, options.sample, Path(scratch)) if parts != ["scaling"] else []
        if "modules" in parts:
            bench.modules(shaders)
        if "radv" in parts:
            bench.radv(shaders)
        if "lavapipe" in parts:
            bench.lavapipe(shaders)
        if "scaling" in parts:
            bench.scaling()
        if options.keep:
            shutil.copytree(scratch, options.keep)
            names = "".join(f"{shader.plain.name}\t{shader.name}\n" for shader in shaders)
            (options.keep / "names.tsv").write_text(names)


if __name__ == "__main__":
    try:
        main()
    except Failure as failure:
        sys.exit(str(failure))
