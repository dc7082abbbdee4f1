"""The base of the tests that point a real browser at a real daemon."""

import json
import os
import subprocess
import sys
import tempfile
import time
import unittest
from collections.abc import Callable
from pathlib import Path

from browser import CHROMEDRIVER, CHROMIUM, Browser, running_browser

from outcome import exit_skipped, main

TOKEN = "a+token/with=100%#"
TIMEOUT_SECONDS = 60


class ServedCase(unittest.TestCase):
    baker = Path(sys.argv[1]).absolute()
    browser: Browser
    needs_webgl = False

    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = cls.enterClassContext(running_browser(with_webgl=cls.needs_webgl))

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def tearDown(self) -> None:
        self.browser.open("about:blank")
        self.assertEqual(self.browser.errors(), [])

    def save(self, name: str, text: str) -> None:
        (self.folder / "saving").write_text(text)
        (self.folder / "saving").replace(self.folder / name)

    def serve(self, *flags: str, token: str = TOKEN) -> None:
        state = str(self.folder / "run")
        self.daemon = subprocess.Popen(
            [self.baker, "serve", "--json", "-j2", "--cache", "cache/cache.db", *flags],
            cwd=self.folder,
            env={**os.environ, "BAKER_TOKEN": token, "XDG_RUNTIME_DIR": state, "XDG_CACHE_HOME": state},
            stdout=subprocess.PIPE,
        )
        self.enterContext(self.daemon)
        self.addCleanup(self.daemon.terminate)
        assert self.daemon.stdout
        self.url: str = json.loads(self.daemon.stdout.readline())["url"]

    def stop(self) -> None:
        self.daemon.terminate()
        self.assertEqual(self.daemon.wait(TIMEOUT_SECONDS), 0)

    def eventually(self, read: Callable[[], object], wanted: object) -> None:
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while (found := read()) != wanted and time.monotonic() < deadline:
            time.sleep(0.05)
        self.assertEqual(found, wanted)

    def expect(self, selector: str, *texts: str) -> None:
        self.eventually(lambda: self.browser.texts(selector), list(texts))


def main_with_browser() -> None:
    if not (CHROMIUM and CHROMEDRIVER):
        exit_skipped("chromium or chromedriver is not on PATH")
    main()
