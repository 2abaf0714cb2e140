"""Markdown and source code as flat lists of text, from which the page builds its elements."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

import trio
from fastapi import APIRouter, Body

from roomtone_plugins.meetings import markup

if TYPE_CHECKING:
    from markdown_it.token import Token

LONGEST_TEXT = 200_000

Text = Annotated[str, Body(embed=True, max_length=LONGEST_TEXT)]


@dataclass(frozen=True)
class Mark:
    tag: str
    """Empty for plain text."""
    nesting: int
    """1 opens an element, -1 closes one, and 0 is a whole one that holds `text`."""
    text: str = ""
    href: str = ""


def router() -> APIRouter:
    routes = APIRouter(prefix="/views")

    @routes.post("/markdown")
    async def markdown(text: Text) -> list[Mark]:
        return await trio.to_thread.run_sync(lambda: list(_marks(markup.parse(text))))

    @routes.post("/highlight")
    async def highlight(path: Text, text: Text) -> list[list[tuple[str, str]]]:
        """Each line as pairs of a kind of token, such as `keyword`, and its text."""
        return await trio.to_thread.run_sync(_highlight, path, text)

    return routes


def _marks(tokens: Sequence["Token"]) -> Iterator[Mark]:
    for token in tokens:
        if token.type in {"inline", "image"}:  # An image shows as its words: nothing is fetched.
            yield from _marks(token.children or ())
        elif token.type == "softbreak":
            yield Mark("", 0, " ")
        elif token.type in {"fence", "code_block"}:
            yield Mark("pre", 0, token.content)
        elif not token.hidden:
            yield Mark(token.tag, token.nesting, token.content, str(token.attrs.get("href", "")))


def _highlight(path: str, text: str) -> list[list[tuple[str, str]]]:
    from pygments.lexers import find_lexer_class_for_filename
    from pygments.lexers.special import TextLexer

    lexer = find_lexer_class_for_filename(path) or TextLexer
    lines: list[list[tuple[str, str]]] = [[]]
    for kind, words in lexer(stripnl=False).get_tokens(text):
        first, *rest = ((" ".join(kind).lower(), part) for part in words.split("\n"))
        lines[-1].append(first)
        lines += ([piece] for piece in rest)
    return [[piece for piece in line if piece[1]] for line in lines[:-1]]
