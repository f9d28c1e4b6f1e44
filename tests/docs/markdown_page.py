"""The parts of a Markdown page that can be checked."""

import re
from dataclasses import dataclass
from pathlib import Path

from markdown_it import MarkdownIt


@dataclass(frozen=True)
class Block:
    language: str
    text: str


@dataclass(frozen=True)
class Page:
    path: Path
    blocks: list[Block]
    spans: list[str]  # of inline code
    links: list[str]
    anchors: set[str]


def github_anchor(heading: str) -> str:
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


def read_page(path: Path) -> Page:
    page = Page(path, blocks=[], spans=[], links=[], anchors=set())
    in_heading = False
    for token in MarkdownIt().enable("table").parse(path.read_text(encoding="utf-8")):
        parts = token.children or []
        if token.type in ("fence", "code_block"):
            page.blocks.append(Block(token.info, token.content))
        if in_heading:
            page.anchors.add(github_anchor("".join(part.content for part in parts)))
        in_heading = token.type == "heading_open"
        page.spans.extend(part.content for part in parts if part.type == "code_inline")
        page.links.extend(
            str(part.attrs[key]) for part in parts for key in ("href", "src") if key in part.attrs
        )
    return page
