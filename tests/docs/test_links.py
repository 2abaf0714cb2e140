"""Every relative link in the manual leads to a file, and every anchor to a heading."""

import re
from urllib.parse import unquote, urlsplit

import pytest

from tests.docs.manual import CHECKOUT, FENCED

PAGES = [CHECKOUT / "README.md", CHECKOUT / "CHANGELOG.md", *sorted(CHECKOUT.glob("docs/*.md"))]


def prose(page):
    return FENCED.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def resolves(page, link):
    target = page.parent / unquote(link.path) if link.path else page
    return target.exists() and (not link.fragment or link.fragment in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_resolves(page):
    targets = re.findall(r'(?:\]\(|(?:src|href)=")([^)"\s]+)', re.sub(r"`[^`]+`", "", prose(page)))
    links = [link for link in map(urlsplit, targets) if not link.scheme]
    assert [link.geturl() for link in links if not resolves(page, link)] == []


def test_the_readme_links_to_every_page():
    readme = prose(CHECKOUT / "README.md")
    assert [page.name for page in PAGES[1:] if f"{page.name})" not in readme] == []
