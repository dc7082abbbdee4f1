#!/usr/bin/env python3
"""Measure filling an empty machine from a remote cache, beside compiling, and the size of an export.

The exit status is 1 when a target is missed. docs/performance.md has the method.
"""

import argparse
import asyncio
import json
import os
import shutil
import statistics
import subprocess
import threading
from collections.abc import Iterator
from pathlib import Path

from figures import Figure, measure_and_exit
from workload import Failure, run, wall_seconds

ROUND_TRIP_SECONDS = 0.05
STORAGE = ["--cache", "cache/cache.db", "--signing-key", "baker.key"]


async def relay(source: asyncio.StreamReader, target: asyncio.StreamWriter) -> None:
    loop = asyncio.get_running_loop()
    while data := await source.read(1 << 20):
        loop.call_later(ROUND_TRIP_SECONDS / 2, target.write, data)
    loop.call_later(ROUND_TRIP_SECONDS, target.close)


def distant_port(port: int) -> int:
    """A port that leads to `port` as over a long line. Connecting takes a round trip too."""

    async def connect(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        await asyncio.sleep(ROUND_TRIP_SECONDS)
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(relay(reader, far_writer), relay(far_reader, writer), return_exceptions=True)

    loop = asyncio.new_event_loop()
    server = loop.run_until_complete(asyncio.start_server(connect, "127.0.0.1", 0))
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return int(server.sockets[0].getsockname()[1])


def bake_empty(baker: Path, *flags: str) -> tuple[float, dict[str, int]]:
    for folder in "out", "cache":
        shutil.rmtree(folder, ignore_errors=True)
    counts: dict[str, int] = {}
    command = ["bake", "-o", "out", "--strict", "--json", *STORAGE, *flags]
    return wall_seconds(lambda: counts.update(json.loads(run(baker, *command)))), counts


def fills(baker: Path, port: int, runs: int) -> Iterator[Figure]:
    near, far = (["--remote", f"http://127.0.0.1:{each}"] for each in (port, distant_port(port)))
    publishing, counts = bake_empty(baker, *far)
    rounds = [[bake_empty(baker), bake_empty(baker, *near), bake_empty(baker, *far)] for _ in range(runs)]
    if any(counts["compiled"] != 0 for each in rounds for _, counts in each[1:]):
        raise Failure("a bake from the remote compiled something")
    cold, filled, distant = (
        statistics.median(seconds for seconds, _ in column) for column in zip(*rounds, strict=True)
    )
    yield Figure(f"cold: {cold:.2f} s")
    yield Figure(f"with an empty remote 50 ms away: {publishing:.2f} s, {counts['uploaded']} uploads")
    yield Figure(f"from a warm remote: {filled:.2f} s, {cold / filled:.1f}x (target 5x)", cold / filled >= 5)
    yield Figure(f"from one 50 ms away: {distant:.2f} s, {cold / distant:.1f}x (target 1x)", cold > distant)


def measure(options: argparse.Namespace) -> Iterator[Figure]:
    os.environ.update(BAKER_TOKEN="bench", BAKER_REMOTE_SECRET="bench", XDG_RUNTIME_DIR=str(Path.cwd()))
    run(options.baker, "keygen")
    Path("server").mkdir()
    command = [options.baker, "serve", "--json", "--cache", "cache.db"]
    with subprocess.Popen(command, cwd="server", stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        assert server.stdout is not None
        try:
            yield from fills(
                options.baker, int(json.loads(server.stdout.readline())["url"].rsplit(":")[-1]), options.runs
            )
        finally:
            server.terminate()
    run(options.baker, "cache", "export", *STORAGE, "-o", "carried")
    run(options.baker, "bake", "-o", "out", *STORAGE, "--pack", "pack", "--compress")
    loose = sum(path.stat().st_size for path in Path("out").rglob("*.spv"))
    export, pack = (loose / Path(name).stat().st_size for name in ("carried", "pack"))
    yield Figure(
        f"smaller than the binaries: an export {export:.0f}x (target 50x), a pack {pack:.0f}x", export >= 50
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    measure_and_exit("sharing", parser, measure)
