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

# WebDriver's codes for keys.
BACKSPACE, TAB, ENTER, CONTROL, ESCAPE = "\ue003", "\ue004", "\ue007", "\ue009", "\ue00c"
PAGE_UP, PAGE_DOWN, END, HOME = "\ue00e", "\ue00f", "\ue010", "\ue011"
LEFT, UP, RIGHT, DOWN = "\ue012", "\ue013", "\ue014", "\ue015"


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

    def press(self, *keys: str) -> None:
        """Holds them down together, wherever the focus is."""
        steps = [{"type": "keyDown", "value": key} for key in keys]
        steps += [{"type": "keyUp", "value": key} for key in reversed(keys)]
        self.command("/actions", actions=[{"type": "key", "id": "keyboard", "actions": steps}])

    def box(self, selector: str) -> dict[str, float]:
        return dict(
            self.evaluate("return document.querySelector(arguments[0]).getBoundingClientRect()", selector)
        )

    def move_to(self, selector: str, x: int, y: int) -> dict[str, object]:
        """An action, for an offset from the element's top left corner."""
        box = self.box(selector)
        return {"type": "pointerMove", "x": round(box["x"] + x), "y": round(box["y"] + y)}

    def hover(self, selector: str, x: int, y: int) -> None:
        mouse = {"type": "pointer", "id": "mouse", "actions": [self.move_to(selector, x, y)]}
        self.command("/actions", actions=[mouse])

    def touch(self, selector: str, *path: tuple[int, int]) -> None:
        """A tap at one offset, or a drag through several."""
        first, *rest = (self.move_to(selector, x, y) for x, y in path)
        steps = [first, {"type": "pointerDown", "button": 0}, *rest, {"type": "pointerUp", "button": 0}]
        finger = {"type": "pointer", "id": "finger", "parameters": {"pointerType": "touch"}, "actions": steps}
        self.command("/actions", actions=[finger])

    def accessible(self, selector: str) -> tuple[str, str]:
        """The role and the name that the browser gives to a screen reader."""
        found = self.find(selector)
        return self.command(f"{found}/computedrole", "GET"), self.command(f"{found}/computedlabel", "GET")

    @contextmanager
    def as_phone(self, width: int, height: int) -> Iterator[None]:
        """With a touch screen of that size."""

        def emulate(name: str, **parameters: object) -> None:
            self.command("/goog/cdp/execute", cmd=f"Emulation.{name}", params=parameters)

        emulate("setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=2, mobile=True)
        emulate("setTouchEmulationEnabled", enabled=True)
        try:
            yield
        finally:
            emulate("setTouchEmulationEnabled", enabled=False)
            emulate("clearDeviceMetricsOverride")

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
