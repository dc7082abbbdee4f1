"""Checks the manual's relative links, and the pages that comments and messages name."""

import re
import subprocess
import unittest
from collections import Counter
from functools import cache
from urllib.parse import unquote, urlsplit

from markdown_page import ROOT, prose

from outcome import main

PAGES = [ROOT / "README.md", ROOT / "examples/README.md", *sorted(ROOT.glob("docs/*.md"))]
CODE_SPAN = re.compile(r"`[^`]*`")
LINK_TARGET = re.compile(r"\]\(([^)\s]+)\)")
HEADING = re.compile(r"^#+ +(.*)$", re.MULTILINE)
PAGE_NAME = r"docs/[a-z0-9_-]+\.md(#[a-z0-9_-]+)?"


@cache
def anchors(page):
    """As GitHub makes them: punctuation is dropped, and a repeated heading gets -1, -2 and so on."""
    titles = (LINK_TARGET.sub("", title).lower() for title in HEADING.findall(prose(page)))
    counts = Counter(re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles)
    return {f"{name}-{n}" if n else name for name, count in counts.items() for n in range(count)}


def resolves(target, page):
    """Whether a link on that page leads somewhere. Links to other sites are not followed."""
    url = urlsplit(target)
    if url.scheme:
        return True
    path = page.parent / unquote(url.path) if url.path else page
    if not path.exists():
        return False
    return not url.fragment or path.suffix != ".md" or url.fragment in anchors(path)


class Links(unittest.TestCase):
    def assert_none_broken(self, links):
        """Each link is the file that holds it, its target, and the page that the target is relative to."""
        self.assertTrue(links, "no link was found")
        broken = [f"{file}: {target}" for file, target, page in links if not resolves(target, page)]
        if broken:
            self.fail("\n".join(["these lead nowhere:", *broken]))

    def test_links_in_pages(self):
        self.assert_none_broken(
            [
                (page.relative_to(ROOT), target, page)
                for page in PAGES
                for target in LINK_TARGET.findall(CODE_SPAN.sub("", prose(page)))
            ]
        )

    def test_pages_named_in_sources(self):
        if not (ROOT / ".git").exists():
            self.skipTest("this needs a git checkout")
        found = subprocess.check_output(["git", "grep", "-IoE", PAGE_NAME], cwd=ROOT, text=True)
        self.assert_none_broken([(*line.rsplit(":", 1), ROOT / "README.md") for line in found.splitlines()])

    def test_broken_links_are_noticed(self):
        page = ROOT / "docs/tutorial.md"
        self.assertTrue(resolves("#add-axes", page))
        self.assertFalse(resolves("#no-such-heading", page))
        self.assertFalse(resolves("../README.md#no-such-heading", page))
        self.assertFalse(resolves("no-such-page.md", page))


if __name__ == "__main__":
    main()
