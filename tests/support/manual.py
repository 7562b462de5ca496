"""The README and the pages under docs/, and the fenced blocks in them."""

import re
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCED = r"^```(?P<language>[^\n]*)\n(?P<text>.*?)^```$"


class Block(NamedTuple):
    """`section` is its page and the heading above it, as a link would name them."""

    section: str
    language: str
    text: str


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def blocks(text, language):
    return [body for found, body in re.findall(FENCED, text, re.MULTILINE | re.DOTALL) if found == language]


def _headings_and_blocks(path):
    pattern = rf"{FENCED}|^#+ (?P<heading>[^\n]*)"
    for found in re.finditer(pattern, path.read_text("utf-8"), re.MULTILINE | re.DOTALL):
        if found["heading"]:
            anchor = re.sub(r"[^\w -]", "", found["heading"].lower()).replace(" ", "-")
        yield Block(f"{path.name}#{anchor}", found["language"], found["text"])


_PARTS = [part for path in PAGES for part in _headings_and_blocks(path)]
SECTIONS = {part.section for part in _PARTS}
BLOCKS = [part for part in _PARTS if part.text is not None]


def toml_in(section):
    (text,) = (block.text for block in BLOCKS if (block.section, block.language) == (section, "toml"))
    return text
