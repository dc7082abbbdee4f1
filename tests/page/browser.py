"""Headless Chromium, driven through chromedriver with the few WebDriver commands that the tests need."""

import base64
import http.client
import json
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
CHROMEDRIVER = shutil.which("chromedriver")
FLAGS = [
    "--headless",
    "--window-size=1280,1000",
    "--disable-dev-shm-usage",
    "--no-first-run",
    # The browser has no business beyond the daemon.
    "--no-proxy-server",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
# SwiftShader is the renderer for the CPU that comes with Chromium.
WEBGL_FLAGS = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]


class Browser:
    def __init__(self, driver_port: int, profile: str, with_webgl: bool) -> None:
        self.driver_port = driver_port
        self.session = "/session"
        # Chromium cannot start its sandbox as root.
        flags = [*FLAGS, f"--user-data-dir={profile}", *(["--no-sandbox"] if os.geteuid() == 0 else [])]
        flags += WEBGL_FLAGS if with_webgl else ["--disable-gpu"]
        wanted = {
            "goog:chromeOptions": {"binary": CHROMIUM, "args": flags},
            "goog:loggingPrefs": {"browser": "SEVERE"},
        }
        self.session += "/" + self.command("", capabilities={"alwaysMatch": wanted})["sessionId"]

    def command(self, path: str, method: str = "POST", **arguments: object) -> Any:
        connection = http.client.HTTPConnection("127.0.0.1", self.driver_port, timeout=120)
        try:
            connection.request(method, self.session + path, json.dumps(arguments))
            answer = connection.getresponse()
            value = json.load(answer)["value"]
        finally:
            connection.close()
        if answer.status != 200:
            raise RuntimeError(f"{path}: {value['message']}")
        return value

    def open(self, url: str) -> None:
        self.command("/url", url=url)

    def evaluate(self, script: str, *arguments: object) -> Any:
        return self.command("/execute/sync", script=script, args=arguments)

    def texts(self, selector: str) -> list[str]:
        """Of the elements that are shown."""
        script = """return [...document.querySelectorAll(arguments[0])]
                        .filter((each) => each.checkVisibility()).map((each) => each.textContent)"""
        return list(self.evaluate(script, selector))

    def find(self, selector: str) -> str:
        (reference,) = self.command("/element", using="css selector", value=selector).values()
        return f"/element/{reference}"

    def click(self, selector: str) -> None:
        self.command(f"{self.find(selector)}/click")

    def type(self, selector: str, text: str) -> None:
        self.command(f"{self.find(selector)}/value", text=text)

    def hover(self, selector: str, x: int, y: int) -> None:
        """At an offset from the element's top left corner."""
        box = self.evaluate("return document.querySelector(arguments[0]).getBoundingClientRect()", selector)
        move = {"type": "pointerMove", "x": round(box["x"] + x), "y": round(box["y"] + y)}
        self.command("/actions", actions=[{"type": "pointer", "id": "mouse", "actions": [move]}])

    def errors(self) -> list[str]:
        """Exceptions and breaches of the content security policy, since the last call."""
        log = self.command("/se/log", type="browser")
        return [entry["message"] for entry in log if entry["source"] != "network"]

    def screenshot(self) -> bytes:
        return base64.b64decode(self.command("/screenshot", "GET"))


@contextmanager
def running_browser(with_webgl: bool = False) -> Iterator[Browser]:
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile,
        subprocess.Popen([str(CHROMEDRIVER), "--port=0"], stdout=subprocess.PIPE, text=True) as driver,
    ):
        try:
            assert driver.stdout
            ports = (re.search(r"successfully on port (\d+)", line) for line in driver.stdout)
            port = next(filter(None, ports), None)
            if port is None:
                raise RuntimeError("chromedriver did not start")
            browser = Browser(int(port[1]), profile, with_webgl)
            try:
                yield browser
            finally:
                browser.command("", "DELETE")
        finally:
            driver.terminate()
