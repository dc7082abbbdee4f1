#!/usr/bin/env python3
"""Measure baker-shadermake beside ShaderMake, on a project of ShaderMake's and with one dxc.

After `--` come the project's arguments, without -p and -o. Paths in them are relative to the workload. The
exit status is 1 when a target is missed. docs/performance.md has the method.
"""

import argparse
import json
import os
import shutil
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from figures import Figure, absolute, measure_and_exit
from workload import run, wall_seconds

SETTLING_SECONDS = 2.5  # baker reads a file that is younger than this, since its stamp could hide a write.


def remove_outputs() -> None:
    shutil.rmtree("out", ignore_errors=True)


def remove_cache_and_outputs() -> None:
    remove_outputs()
    for file in Path().glob("cache.db*"):
        file.unlink()


def median_seconds(runs: int, prepare: Callable[[], None], command: list[str | Path]) -> float:
    times = []
    for _ in range(runs):
        prepare()
        times.append(wall_seconds(lambda: run(*command)))
    return statistics.median(times)


def measure_platform(options: argparse.Namespace, words: list[str], platform: str) -> Iterator[Figure]:
    words = [*words, "-p", platform, "-o", "out"]
    ours = [options.baker.with_name("baker-shadermake"), *words, "--json"]
    peer = median_seconds(options.runs, remove_outputs, [options.shadermake, *words])

    def figure(name: str, prepare: Callable[[], None], target: int | None) -> Figure:
        seconds = median_seconds(options.runs, prepare, ours)
        text = f"{platform}, {name}: {seconds:.3f} s against {peer:.2f} s, {peer / seconds:.1f}x"
        return Figure(f"{text} (target {target}x)", peer / seconds >= target) if target else Figure(text)

    def add_comment() -> None:
        options.header.write_bytes(b"// A comment.\n" + options.header.read_bytes())

    def add_comment_and_remove_outputs() -> None:
        add_comment()
        remove_outputs()

    yield figure("cold", remove_cache_and_outputs, 3 if platform == "SPIRV" else 1)
    yield figure("every output from the cache", remove_outputs, 50)
    yield figure("the same after a comment", add_comment_and_remove_outputs, None)
    add_comment()
    compiled = json.loads(run(*ours))["compiled"]
    yield Figure(f"{platform}: {compiled} compiles after a comment (target 0)", compiled == 0)


def measure(options: argparse.Namespace, words: list[str]) -> Iterator[Figure]:
    os.environ["BAKER_CACHE"] = str(Path("cache.db").resolve())
    for platform in options.platform or ["SPIRV", "DXIL"]:
        time.sleep(SETTLING_SECONDS)
        yield from measure_platform(options, words, platform)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shadermake", type=absolute, required=True, help="the path of the peer")
    parser.add_argument("--header", type=Path, required=True, help="the file that gets the comment")
    parser.add_argument("--platform", action="append", choices=["SPIRV", "DXIL"], help="default: both")
    parser.add_argument("--runs", type=int, default=3)
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    sys.argv, project_words = sys.argv[:split], sys.argv[split + 1 :]
    measure_and_exit("shadermake", parser, lambda options: measure(options, project_words))
