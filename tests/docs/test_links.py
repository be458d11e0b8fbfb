"""Whatever points into the manual finds its page and its heading."""

import re

import pytest

from tests.docs.links import ROOT, links, project_files, resolves, target

INDEX = ROOT / "docs/README.md"
# In the code, a page is named by its path from the root. Within a URL, that would be another project's.
NAMED_PAGE = re.compile(rb"(?<![\w/.-])docs/[\w/-]+\.md(?:#[\w-]+)?")


def test_every_link_in_markdown_resolves():
    pages = [path for path in project_files() if path.suffix == ".md"]
    assert ROOT / "README.md" in pages
    broken = [f"{page}: {link}" for page in pages for link in links(page) if not resolves(link, page)]
    assert not broken, "\n".join(broken)


def test_every_page_that_the_code_or_the_deployment_names_exists():
    files = (path for path in project_files() if path.suffix not in (".md", ".safetensors"))
    named = {(path, name.decode()) for path in files for name in NAMED_PAGE.findall(path.read_bytes())}
    assert any(path.name == "rules.yml" for path, _ in named)
    broken = sorted(f"{path}: {name}" for path, name in named if not resolves(name, ROOT / "README.md"))
    assert not broken, "\n".join(broken)


def test_every_page_is_in_the_index():
    pages = {path for path in project_files() if path.suffix == ".md" and path.is_relative_to(INDEX.parent)}
    assert pages - {target(link, INDEX) for link in links(INDEX)} - {INDEX} == set()


@pytest.mark.parametrize(
    ("markdown", "broken"),
    [
        ("[a](other.md) [b](other.md#kafkatls-and---fast) [c](#own) [d](https://example.org/x.md)", []),
        ("[a](other.md#twice) [b](other.md#twice-1) [c](other.md#twice-2)", ["other.md#twice-2"]),
        ("[a](gone.md) ![b](gone.png) [c](#gone)", ["gone.md", "gone.png", "#gone"]),
        ("| a |\n|---|\n| [b][c] |\n\n[c]: gone.md", ["gone.md"]),
        ("`[a](gone.md)` [b](other.md#comment)", ["other.md#comment"]),
    ],
)
def test_broken_links_are_told_from_sound_ones(tmp_path, markdown, broken):
    other = "# `kafka.tls`, and `--fast`\n## Twice\n## Twice\n```sh\n# comment\n```\n"
    (tmp_path / "other.md").write_text(other)
    page = tmp_path / "page.md"
    page.write_text(f"# Own\n\n{markdown}\n")
    assert [link for link in links(page) if not resolves(link, page)] == broken
