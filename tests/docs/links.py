"""The links and anchors of Markdown files, as GitHub renders them."""

import re
import subprocess
from collections import Counter
from functools import cache
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
_PARSER = MarkdownIt("commonmark").enable("table")


def project_files():
    """All that git tracks or would track."""
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    names = subprocess.check_output(command, cwd=ROOT, text=True).split("\0")
    return [path for name in names if (path := ROOT / name).is_file()]


def links(page):
    """The address of each link and image that stays within the project."""
    for block in _PARSER.parse(page.read_text("utf-8")):
        for token in block.children or ():
            address = token.attrs.get("href") or token.attrs.get("src")
            if address and not urlsplit(address).scheme:
                yield unquote(address)


@cache
def anchors(page):
    """A heading's anchor is its words with hyphens for spaces. One that is repeated gets a number."""
    tokens, seen = _PARSER.parse(page.read_text("utf-8")), Counter()
    for opening, heading in pairwise(tokens):
        if opening.type == "heading_open":
            words = "".join(each.content for each in heading.children if each.type in ("text", "code_inline"))
            seen[re.sub(r"[^\w -]", "", words.lower()).replace(" ", "-")] += 1
    return {*seen, *(f"{anchor}-{number}" for anchor, times in seen.items() for number in range(1, times))}


def target(address, page):
    path = address.partition("#")[0]
    return (page.parent / path).resolve() if path else page


def resolves(address, page):
    path, anchor = target(address, page), address.partition("#")[2]
    return path.exists() and not (anchor and path.suffix == ".md" and anchor not in anchors(path))
