"""The words that the loaded tools and the user's own records make likely, for a recogniser."""

import logging
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

import trio

from roomtone.exchange import Vocabulary
from roomtone.language.words import FUNCTION_WORDS, singular
from roomtone.text import plain
from roomtone.tools.registry import ToolRegistry
from roomtone.tools.tool import Tool
from roomtone.understanding.matching import SkillMatcher

log = logging.getLogger(__name__)

MOST_LIKELY = 110
"""In words. More would slow the recogniser, and thin out the lean toward each."""
MOST_LIKELY_RECORDS = 8
MOST_KNOWN_RECORDS = 300
"""Only this many of the newest records of each kind are used."""
LONGEST_PHRASE = 5
RECORDS_SECONDS = 0.05
"""A plugin that takes longer to name its records is not waited for."""

Names = Callable[[], Awaitable[Sequence[str]]]


class VocabularySource:
    def __init__(self, tools: ToolRegistry, matcher: SkillMatcher) -> None:
        self._tools = tools
        self._matcher = matcher

    async def gather(self, answers: Sequence[str], heard: str) -> Vocabulary:
        """The `answers` to an open question come first, then whatever bears on what was `heard`."""
        tools, said = self._tools.offered(), _content(heard)
        slots = (slot for tool in tools for slot in tool.implementation.slots.values())
        records = await _read({slot.names: None for slot in slots if slot.names})
        menus = sorted(filter(None, map(_menu, tools)), key=len)
        known = [phrase for group in (answers, *records, *menus) for phrase in group]
        skills = self._matcher.skills
        topics = [
            word
            for skill in skills
            for word in skill.tool.name.split("_")
            if word in skill.templates.words
        ]
        groups = [
            answers,
            *([name for name in names if _content(name) & said] for names in records),
            *(menu for menu in menus if len(_content(" ".join(menu)) & said) > 1),
            *(names[:MOST_LIKELY_RECORDS] for names in records),
            topics,
            *menus,
        ]
        return Vocabulary(_within_limit(groups), (*dict.fromkeys([*known, *topics]),))


async def _read(sources: Iterable[Names]) -> list[list[str]]:
    found: dict[Names, list[str]] = {source: [] for source in sources}

    async def read(source: Names) -> None:
        try:
            names = (await source())[::-1][:MOST_KNOWN_RECORDS]
            found[source] = [name for name in names if 0 < len(name.split()) <= LONGEST_PHRASE]
        except Exception:  # The tool reports this when it is called.
            log.debug("Records could not be named", exc_info=True)

    with trio.move_on_after(RECORDS_SECONDS):
        async with trio.open_nursery() as nursery:
            for source in found:
                nursery.start_soon(read, source)
    return list(found.values())


def _within_limit(groups: Iterable[Sequence[str]]) -> tuple[str, ...]:
    """Each group whole or not at all, less the phrases that bring no new word."""
    kept: list[str] = []
    seen: set[str] = set()
    room = MOST_LIKELY
    for group in groups:
        novel, words = [], set(seen)
        for phrase in group:
            if not _content(phrase) <= words:
                novel.append(phrase)
                words |= _content(phrase)
        if (size := sum(len(phrase.split()) for phrase in novel)) <= room:
            kept, seen, room = kept + novel, words, room - size
    return tuple(kept)


@lru_cache(4096)
def _content(text: str) -> frozenset[str]:
    return frozenset(singular(word) for word in plain(text).split() if word not in FUNCTION_WORDS)


@lru_cache(1024)
def _menu(tool: Tool) -> tuple[str, ...]:
    """Its choices, whether its types or its schema give them."""
    typed = [words for slot in tool.implementation.slots.values() for words in slot.choices]
    phrases = (each.replace("_", " ") for each in typed or _enumerated(tool.parameters))
    return tuple(dict.fromkeys(p for p in phrases if 0 < len(p.split()) <= LONGEST_PHRASE))


def _enumerated(schema: Any) -> Iterator[str]:
    if isinstance(schema, Mapping):
        values = schema.get("enum")
        yield from (v for v in values if isinstance(v, str)) if isinstance(values, list) else ()
        schema = list(schema.values())
    for part in schema if isinstance(schema, list) else ():
        yield from _enumerated(part)
