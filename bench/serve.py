#!/usr/bin/env python3
"""Measure `baker serve`: from a save to the new binary beside glslc, and its rate beside nginx.

Each speed is a ratio to a peer in the same run. The workload is copied and never changed. The exit status
is 1 when a target is missed or a binary is stale. docs/performance.md has the method.
"""

import argparse
import json
import math
import os
import secrets
import select
import shlex
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException, HTTPResponse
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

from bake import Figure, explained_job, family, print_figures, wall_seconds
from workload import CORES, ROOT, Failure, run, sample

EXAMPLE_EDIT = ["lib/math.glsl", "PI = 3.14159265", "PI = 3.1{}"]
PATIENCE_SECONDS = 120
BETWEEN_SAVES_SECONDS = 0.2  # Time for the background to take up the save before.

NGINX_SETTINGS = """
daemon off; pid nginx.pid; worker_processes auto; events {}
http {
  access_log off; sendfile on; tcp_nopush on; keepalive_requests 100000000;
  client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
  uwsgi_temp_path temp; scgi_temp_path temp;
  server { listen 127.0.0.1:%d; root files; }
}
"""

# Asks for the lines of targets.txt in turn. It has no response(), with which wrk would be the slowest part.
WRK_SCRIPT = """
local requests, at = {}, 0
function init()
  for target in io.lines("targets.txt") do table.insert(requests, wrk.format(nil, target)) end
end
function request()
  at = at % #requests + 1
  return requests[at]
end
function done(summary)
  local e = summary.errors
  print(summary.requests, summary.duration, e.connect + e.read + e.write + e.status + e.timeout)
end
"""

TINY_SHADER = """#version 450
layout(binding = 0) buffer Result { uint result; };
void main() { result = %du; }
"""


@dataclass(frozen=True)
class Permutation:
    shader: str
    index: int
    size: int
    target: str


@dataclass(frozen=True)
class Server:
    process: int
    port: int
    token: str = ""

    def open(self, target: str) -> HTTPResponse:
        connection = HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_SECONDS)
        headers = {"Authorization": f"Bearer {self.token}", "Connection": "close"}
        connection.request("GET", target, headers=headers)
        answer = connection.getresponse()
        if answer.status != 200:
            raise Failure(f"{target} got {answer.status}: {answer.read(500).decode(errors='replace')}")
        return answer

    def get(self, target: str) -> bytes:
        with self.open(target) as answer:
            return answer.read()

    def json(self, target: str) -> Any:
        return json.loads(self.get(target))


@contextmanager
def running(command: Sequence[str | Path], **settings: str) -> Iterator[subprocess.Popen[bytes]]:
    """What it says goes to a file, and is shown if it ends by itself."""
    with (
        tempfile.TemporaryFile("w+", errors="replace") as log,
        subprocess.Popen(command, env=os.environ | settings, stdout=subprocess.PIPE, stderr=log) as process,
    ):
        try:
            yield process
        finally:
            if process.poll() is not None:
                log.seek(0)
                raise Failure(f"{Path(command[0]).name} ended with {process.returncode}: {log.read()[-500:]}")
            process.terminate()


@contextmanager
def baked_daemon(baker: Path) -> Iterator[Server]:
    """A daemon for the current folder, whose first bake is over."""
    token = secrets.token_hex(16)
    # Its cache lies outside the project, as a user's does.
    with tempfile.TemporaryDirectory() as state:
        command: list[str | Path] = [baker, "serve", "--json", "--strict", "--cache", f"{state}/cache.db"]
        with running(command, BAKER_TOKEN=token, XDG_RUNTIME_DIR=state) as process:
            assert process.stdout
            if not (announcement := process.stdout.readline()):
                process.wait()
            daemon = Server(process.pid, urlsplit(json.loads(announcement)["url"]).port or 0, token)
            while (status := daemon.json("/v1/status"))["state"] != "idle" or not status["permutations"]:
                time.sleep(0.2)
            if status["failed"]:
                raise Failure(f"{status['failed']} permutations fail: {status['diagnostics'][0]['message']}")
            yield daemon


@contextmanager
def nginx_with(files: dict[str, bytes]) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "files").mkdir()
        for target, content in files.items():
            (folder / f"files{target}").write_bytes(content)
        for path in (folder, *folder.rglob("*")):
            path.chmod(0o755)  # Started by root, its workers run as another user.
        (folder / "nginx.conf").write_text(NGINX_SETTINGS % port)
        program = shutil.which("nginx") or "/usr/sbin/nginx"
        with running([program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
            # It writes this file once it listens.
            while process.poll() is None and not (folder / "nginx.pid").exists():
                time.sleep(0.02)
            if process.poll() is not None:
                raise Failure("nginx did not start")
            yield Server(process.pid, port)


def permutations_of(daemon: Server) -> Iterator[Permutation]:
    for shader in daemon.json("/v1/shaders")["shaders"]:
        name = quote(shader["name"])
        for each in daemon.json(f"/v1/permutations/{name}")["permutations"]:
            rest, values = each["index"], {}
            for axis in shader["axes"]:
                rest, position = divmod(rest, len(axis["values"]))
                values[axis["name"]] = axis["values"][position]
            target = f"/v1/shaders/{name}?{urlencode(values, quote_via=quote)}".rstrip("?")
            yield Permutation(shader["name"], each["index"], each["bytes"], target)


def await_change(stream: HTTPResponse, wanted: Permutation) -> str:
    """Returns the permutation's new tag."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline and (line := stream.readline()):
        if line == b"event: changed\n":
            change = json.loads(stream.readline().removeprefix(b"data:"))
            if (change["shader"], change["index"]) == (wanted.shader, wanted.index):
                return str(change["etag"])
    raise Failure("no `changed` event followed a save")


def has_ended(stream: HTTPResponse) -> bool:
    poll = select.poll()
    poll.register(stream, select.POLLRDHUP)
    return bool(poll.poll(0))


def requests_per_second(server: Server, targets: Sequence[str], seconds: int) -> float:
    Path("targets.txt").write_text("".join(f"{target}\n" for target in targets))
    Path("targets.lua").write_text(WRK_SCRIPT)
    flags = [f"-t{max(1, CORES // 2)}", f"-c{16 * CORES}", f"-d{seconds}s", "-s", "targets.lua"]
    output = run(
        "wrk", *flags, "-H", f"Authorization: Bearer {server.token}", f"http://127.0.0.1:{server.port}"
    )
    requests, microseconds, errors = map(float, output.splitlines()[-1].split())
    if errors or not requests:
        raise Failure(f"{errors:.0f} errors in {requests:.0f} requests, such as {targets[0]}")
    return requests / microseconds * 1e6


def status_total(tasks: Sequence[Path], *fields: str) -> int:
    """The sum of some fields of /proc's `status` over some processes or threads."""
    rows = (line.split() for task in tasks for line in (task / "status").read_text().splitlines())
    return sum(int(row[1]) for row in rows if row[0].removesuffix(":") in fields)


def processes_of(daemon: Server) -> list[Path]:
    """The daemon comes first."""
    return [Path(f"/proc/{process}") for process in family(daemon.process)]


def ticks_and_switches(daemon: Server) -> tuple[int, int]:
    processes = processes_of(daemon)
    # After the name, fields 11 to 14 are user and system time: the process's own, and its ended children's.
    ticks = (
        field for each in processes for field in (each / "stat").read_text().split(")")[-1].split()[11:15]
    )
    threads = [thread for each in processes for thread in each.glob("task/*")]
    return sum(map(int, ticks)), status_total(
        threads, "voluntary_ctxt_switches", "nonvoluntary_ctxt_switches"
    )


def median_and_tail(seconds: Sequence[float]) -> tuple[float, float]:
    """In milliseconds. The tail is the 99th percentile, by nearest rank."""
    return statistics.median(seconds) * 1000, sorted(seconds)[math.ceil(0.99 * len(seconds)) - 1] * 1000


class Header:
    """The file that is edited. Each version is a program that no cache has seen."""

    def __init__(self, name: str, old: str, new: str) -> None:
        self.path, self.old, self.new = Path(name), old.encode(), new
        self.original = self.path.read_bytes()
        if self.old not in self.original:
            raise Failure(f"{name} does not contain {old}")

    def save(self, version: int) -> None:
        new = self.new.replace("{}", f"{version:04}").encode()
        self.path.write_bytes(self.original.replace(self.old, new, 1))


def reload(options: argparse.Namespace) -> Iterator[Figure]:
    if options.edit is None:
        yield Figure("skipped: --edit names no change")
        return
    header = Header(*options.edit)
    binaries: dict[int, bytes] = {}
    to_binary: list[float] = []
    to_event: list[float] = []
    while_baking = 0
    with baked_daemon(options.baker) as daemon:
        heavy = max(permutations_of(daemon), key=lambda each: each.size)
        daemon.get(heavy.target)
        header.save(0)
        for version in range(1, options.saves + 1):
            time.sleep(BETWEEN_SAVES_SECONDS)
            while_baking += daemon.json("/v1/status")["state"] == "baking"
            start = time.perf_counter()
            header.save(version)
            binaries[version] = daemon.get(heavy.target)
            to_binary.append(time.perf_counter() - start)
        if len(set(binaries.values())) < len(binaries):
            raise Failure(f"two saves gave one binary of {heavy.target}: it is stale, or the edit misses it")

        with daemon.open("/v1/events") as stream:
            for version in range(options.saves + 1, options.saves + math.ceil(options.saves / 4) + 1):
                time.sleep(BETWEEN_SAVES_SECONDS)
                start = time.perf_counter()
                header.save(version)
                tag = await_change(stream, heavy)
                to_event.append(time.perf_counter() - start)
                with daemon.open(heavy.target) as answer:
                    binaries[version] = answer.read()
                    if answer.headers["ETag"] != tag:
                        raise Failure("a `changed` event named a binary that is not the current one")

    # The daemon has ended, so the peer has the machine to itself.
    job = explained_job(options.baker, heavy.shader, heavy.index)
    peer = [wall_seconds(lambda: run("glslc", "-O", *job.arguments, "-o", "peer.spv")) for _ in to_event]
    (ours, tail), theirs = median_and_tail(to_binary), statistics.median(peer) * 1000
    yield Figure(f"{heavy.shader}/{heavy.index}.spv, {while_baking} of {options.saves} saves during a bake")
    yield Figure(
        f"save to binary {theirs / ours:.1f}x faster than glslc -O "
        f"(median {ours:.1f} ms, 99th percentile {tail:.1f} ms, glslc {theirs:.0f} ms; target 8x)",
        theirs >= 8 * ours,
    )
    yield Figure(
        "save to event: median {:.1f} ms, 99th percentile {:.1f} ms".format(*median_and_tail(to_event))
    )

    explained = json.loads(
        run(options.baker, "explain", "--no-cache", "--json", heavy.shader, str(heavy.index))
    )
    words = shlex.split(explained["command"])  # baker glslc --no-cache ...
    stale = 0
    for version, binary in binaries.items():
        header.save(version)
        run(options.baker, *words[1 : words.index("-o")], "-o", "alone.spv")
        stale += binary != Path("alone.spv").read_bytes()
    yield Figure(
        f"{stale} of {len(binaries)} binaries differ from an uncached compile (target 0)", stale == 0
    )


def rate(options: argparse.Namespace) -> Iterator[Figure]:
    time.sleep(2)  # A file that has just been written is read again for every request.
    with baked_daemon(options.baker) as daemon, ExitStack() as stack:
        targets = [each.target for each in sample(list(permutations_of(daemon)), options.sample)]
        files = {f"/{number}.spv": daemon.get(target) for number, target in enumerate(targets)}
        nginx = stack.enter_context(nginx_with(files))
        if any(nginx.get(target) != content for target, content in files.items()):
            raise Failure("nginx serves other bytes")
        streams = [stack.enter_context(closing(daemon.open("/v1/events"))) for _ in range(options.streams)]
        rounds = [
            (
                requests_per_second(daemon, targets, options.seconds),
                requests_per_second(nginx, list(files), options.seconds),
            )
            for _ in range(options.runs)
        ]
        if any(map(has_ended, streams)):
            raise Failure("the daemon closed an event stream")
    ours, theirs = (statistics.median(rates) for rates in zip(*rounds, strict=True))
    kilobytes = statistics.mean(map(len, files.values())) / 1000
    yield Figure(f"{len(files)} binaries of {kilobytes:.1f} kB on average, {len(streams)} event streams open")
    text = f"{ours / theirs:.2f}x nginx's rate ({ours:.0f} and {theirs:.0f} requests a second; target 0.25x)"
    yield Figure(text, ours >= theirs / 4)


def idle(options: argparse.Namespace) -> Iterator[Figure]:
    with baked_daemon(options.baker) as daemon:
        time.sleep(2)
        before = ticks_and_switches(daemon)
        time.sleep(options.seconds)
        ticks, switches = (now - then for now, then in zip(ticks_and_switches(daemon), before, strict=True))
        text = f"{len(processes_of(daemon))} processes in {options.seconds} s"
    yield Figure(f"{text}: {ticks} CPU ticks (target 0), {switches} context switches", ticks == 0)


def memory(options: argparse.Namespace) -> Iterator[Figure]:
    first = 0x5EED0000  # No other word of the binary is near it.
    Path("baker.yaml").write_text("version: 1\nshaders: {tiny: tiny.comp}\n")
    Path("tiny.comp").write_text(TINY_SHADER % first)
    marks = {options.edits * fifth // 5 for fifth in range(1, 6)}
    totals: list[float] = []
    with baked_daemon(options.baker) as daemon:
        for edit in range(1, options.edits + 1):
            Path("tiny.comp").write_text(TINY_SHADER % (first + edit))
            if (first + edit).to_bytes(4, sys.byteorder) not in daemon.get("/v1/shaders/tiny"):
                raise Failure(f"the binary after edit {edit} is stale")
            if edit in marks:
                own, *workers = (status_total([each], "VmRSS") * 1024 / 1e6 for each in processes_of(daemon))
                totals.append(own + sum(workers))
                text = f"daemon {own:.1f} MB, its {len(workers)} other processes {sum(workers):.1f} MB"
                yield Figure(f"after {edit} edits: {text}")
    growth = totals[-1] / totals[0] - 1
    yield Figure(f"{growth:+.1%} after the first fifth (target +5%)", growth <= 0.05)


MEASURES: dict[str, Callable[[argparse.Namespace], Iterator[Figure]]] = {
    measure.__name__: measure for measure in (reload, rate, idle, memory)
}


def parse_options() -> argparse.Namespace:
    def absolute(text: str) -> Path:
        return Path(text).absolute()

    def count(text: str) -> int:
        if int(text) < 1:
            raise argparse.ArgumentTypeError("must be at least 1")
        return int(text)

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "workload", type=absolute, nargs="?", help="a folder with baker.yaml (default: examples)"
    )
    parser.add_argument("--baker", type=absolute, default=ROOT / "build/bin/baker")
    parser.add_argument(
        "--edit",
        nargs=3,
        metavar=("FILE", "OLD", "NEW"),
        help="a change to a common header; {} in NEW stands for four digits that differ in each save",
    )
    parser.add_argument("--only", nargs="+", choices=MEASURES, default=list(MEASURES))
    for flag, default, meaning in [
        ("--saves", 200, "saves to time in `reload`"),
        ("--sample", 96, "permutations to ask for in `rate`"),
        ("--streams", 500, "event streams to hold open in `rate`"),
        ("--runs", 3, "runs of wrk on each server"),
        ("--seconds", 10, "length of a run of wrk, and of `idle`"),
        ("--edits", 10_000, "edits in `memory`"),
    ]:
        parser.add_argument(flag, type=count, default=default, help=f"{meaning} (default: {default})")
    options = parser.parse_args()
    if options.edit and "{}" not in options.edit[2]:
        parser.error("the NEW of --edit must contain {}")
    if options.edits < 5:
        parser.error("--edits must be at least 5")
    if options.workload is None:
        options.workload = ROOT / "examples"
        options.edit = options.edit or EXAMPLE_EDIT
    return options


def main() -> None:
    options = parse_options()
    sys.exit(print_figures(options, lambda name: MEASURES[name](options)))


if __name__ == "__main__":
    try:
        main()
    except (Failure, HTTPException, OSError) as error:
        sys.exit(f"bench: {error}")
