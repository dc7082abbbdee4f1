#!/usr/bin/env python3
"""Measure start-up and look-ups in a cache of a million entries, beside one with only the workload's own.

The exit status is 1 when a target is missed. docs/performance.md has the method.
"""

import argparse
import shutil
import sqlite3
import statistics
from collections.abc import Iterator
from contextlib import closing
from functools import partial

from figures import Figure, measure_and_exit
from workload import run, wall_seconds

FILL = """
CREATE TEMP TABLE hashes AS
  WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers LIMIT 1e6)
  SELECT randomblob(16) AS key, randomblob(16) AS hash FROM numbers;
INSERT INTO entries (key, warnings, unoptimized, shareable, signer, microseconds, checksum, last_used)
  SELECT key, x'', x'', 1, x'', 0, key, 1 FROM hashes;
INSERT INTO artifacts (key, position, format, hash) SELECT key, 0, 'spirv', hash FROM hashes;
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


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    measure_and_exit("cache", parser, measure)
