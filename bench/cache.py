#!/usr/bin/env python3
"""Measure start-up and look-ups in a cache of a million entries, beside one with only the workload's own.

The exit status is 1 when a target is missed. docs/performance.md has the method.
"""

import argparse
import shutil
import sqlite3
import statistics
import sys
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

from bake import Figure, print_figures, wall_seconds
from workload import ROOT, Failure, run

FILL = """
CREATE TEMP TABLE hashes AS
  WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers LIMIT 1e6)
  SELECT randomblob(16) AS key, randomblob(16) AS hash FROM numbers;
INSERT INTO entries (key, binary, reflection, warnings, unoptimized, shareable, checksum, last_used)
  SELECT key, hash, hash, x'', x'', 1, key, 1 FROM hashes;
INSERT INTO blobs SELECT hash, 64, 1, zeroblob(64) FROM hashes;
"""


def measure(options: argparse.Namespace) -> Iterator[Figure]:
    def bake(name: str) -> str:
        return run(options.baker, "bake", "-o", name, "--cache", f"{name}.db")

    bake("small")
    shutil.copy("small.db", "large.db")
    with closing(sqlite3.connect("large.db")) as database:
        database.executescript("PRAGMA cache_size = -500000;" + FILL)
    for title, empties in ("an empty folder, from the cache", True), ("nothing changed", False):
        times: dict[str, list[float]] = {"small": [], "large": []}
        for name in [*times] * 15:
            if empties:
                shutil.rmtree(name, ignore_errors=True)
            times[name].append(wall_seconds(partial(bake, name)))
        small, large = (1000 * statistics.median(each) for each in times.values())
        yield Figure(f"{title}: {large:.1f} ms against {small:.1f} ms (target 1.5x)", large < 1.5 * small)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "workload", type=lambda path: Path(path).resolve(), nargs="?", default=ROOT / "examples"
    )
    parser.add_argument("--baker", type=lambda path: Path(path).resolve(), default=ROOT / "build/bin/baker")
    options = parser.parse_args(namespace=argparse.Namespace(only=["cache"]))
    sys.exit(print_figures(options, lambda _: measure(options)))


if __name__ == "__main__":
    try:
        main()
    except (Failure, OSError) as error:
        sys.exit(f"bench: {error}")
