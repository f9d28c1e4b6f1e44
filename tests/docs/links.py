"""Follows a page's links to other files of the project."""

from pathlib import Path
from urllib.parse import unquote, urlsplit

from markdown_page import Page, read_page


def linked_file(page: Page, link: str) -> Path:
    path = unquote(urlsplit(link).path)
    return (page.path.parent / path if path else page.path).resolve()


def broken_links(page: Page) -> list[str]:
    def is_broken(link: str) -> bool:
        file, anchor = linked_file(page, link), urlsplit(link).fragment
        return not file.exists() or (anchor != "" and anchor not in read_page(file).anchors)

    return [link for link in page.links if not urlsplit(link).scheme and is_broken(link)]
