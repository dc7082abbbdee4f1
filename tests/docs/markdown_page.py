"""Splits a page of the manual into its fenced code blocks and its prose."""

import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FENCED_BLOCK = re.compile(r"^ *```(?P<info>[^\n]*)\n(?P<text>.*?)^ *```$", re.MULTILINE | re.DOTALL)


@dataclass
class Block:
    """A fence of ```c file=a.c has the language "c" and the attributes {"file": "a.c"}."""

    line: int
    language: str
    attributes: dict[str, str]
    text: str


def code_blocks(page):
    text = page.read_text(encoding="utf-8")
    for match in FENCED_BLOCK.finditer(text):
        language, _, rest = match["info"].partition(" ")
        attributes = dict(word.split("=", 1) for word in rest.split())
        yield Block(text.count("\n", 0, match.start()) + 1, language, attributes, match["text"])


def prose(page):
    return FENCED_BLOCK.sub("", page.read_text(encoding="utf-8"))
