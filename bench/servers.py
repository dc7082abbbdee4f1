"""Starts `baker serve` and nginx on loopback, loads them, and reads what they cost."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPResponse
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from workload import CORES, Failure, family, run

TIMEOUT_SECONDS = 120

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


@dataclass(frozen=True)
class Server:
    process: int
    port: int
    token: str = ""

    def open(self, target: str, method: str = "GET") -> HTTPResponse:
        connection = HTTPConnection("127.0.0.1", self.port, timeout=TIMEOUT_SECONDS)
        headers = {"Authorization": f"Bearer {self.token}", "Connection": "close"}
        connection.request(method, target, headers=headers)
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
        with running(command, BAKER_TOKEN=token, XDG_RUNTIME_DIR=state, XDG_CACHE_HOME=state) as process:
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
