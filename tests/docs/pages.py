"""Finds the examples in the README and the manual."""

import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

BLOCK = re.compile(
    r"(?P<fragment>^<!-- fragment: .+ -->\n\n)?"
    r"(?:^```(?P<language>\S*)\n(?P<fenced>(?s:.*?))^```\n|(?<=\n\n)(?P<indented>(?: {4}.*\n)+))",
    re.MULTILINE,
)


@dataclass
class Block:
    place: str
    language: str
    text: str


def blocks():
    """The code blocks that are not marked as fragments."""
    for page in PAGES:
        text = page.read_text()
        for match in BLOCK.finditer(text):
            if not match["fragment"]:
                line = text.count("\n", 0, match.start()) + 1
                code = textwrap.dedent(match["fenced"] or match["indented"])
                yield Block(f"{page.name}:{line}", match["language"] or "", code)


def prose(page):
    return BLOCK.sub("", page.read_text())
