"""Markdown in which HTML is only ever text, on the screen and in a saved file alike."""

import re
import secrets
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it.token import Token

_CODE = {"code_inline", "code_block", "fence"}
_ESCAPE_LINK_OR_TAG = re.compile(r"\\.|<https?://[^\s<>]*>|(?P<tag><)(?=[A-Za-z/!?])")


def parse(markdown: str) -> list["Token"]:
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    return parser.parse(markdown)


def without_html(markdown: str) -> str:
    """With every tag escaped, but for those in code, which are text already."""
    # Inline tokens have no positions, so each tag is given a label that shows where it ends up.
    label = secrets.token_hex(8)
    labelled = _ESCAPE_LINK_OR_TAG.sub(
        lambda found: f"<{label}{found.start()}x" if found["tag"] else found[0], markdown
    )
    if labelled == markdown:
        return markdown
    in_code = set(map(int, re.findall(rf"{label}(\d+)x", " ".join(_code(parse(labelled))))))
    return _ESCAPE_LINK_OR_TAG.sub(
        lambda found: "&lt;" if found["tag"] and found.start() not in in_code else found[0],
        markdown,
    )


def _code(tokens: Sequence["Token"]) -> Iterator[str]:
    for token in tokens:
        yield from [token.content] if token.type in _CODE else _code(token.children or ())
