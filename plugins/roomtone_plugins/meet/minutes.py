"""The record of the call under way: written as it goes, and read back as the model's context."""

import json
import re
import time
from collections import Counter
from collections.abc import Awaitable, Iterable

import trio

from roomtone import Host, RoomtoneError, events, search_words, stem
from roomtone_plugins.meet.events import RecordChanged
from roomtone_plugins.meet.names import identity
from roomtone_plugins.meet.records import Kind, Line, Record, Records

SAVE_EVERY_SECONDS = 10
MOST_PARTICIPANTS = 500
LATEST_LINES = 60
LINES_A_WORD = 5
WORDS_LOOKED_UP = 6
UNKNOWN_SPEAKER = "Someone"

_COMMON = re.compile(
    r"(?:what|when|where|who|how)s?|whom|whose|why|which|whether|did|does|the|and|are|was|were|you"
    r"|our|for|about|that|this|there|with|have|has|can|could|would|will|tell|say|said|please"
)


class Minutes:
    def __init__(self, host: Host, record: Record) -> None:
        self.record = record
        self._host = host
        self._records = Records(host)
        self._is_failing = False
        # Lines are sorted by their time, so a step of the wall clock must not reach them.
        self._epoch = time.time() - trio.current_time()
        self._last_dictated: dict[str, Line] = {}

    def add_participants(self, names: Iterable[str]) -> None:
        known = self.record.participants
        for name in names:
            if name and name not in known and len(known) < MOST_PARTICIPANTS:
                known.append(name)

    async def add(self, kind: Kind, speaker: str, text: str, began: float | None = None) -> bool:
        """Whether it was saved. `began` is on Trio's clock, and is now if not given."""
        at = self._epoch + (trio.current_time() if began is None else began)
        line = Line(at, kind, speaker or UNKNOWN_SPEAKER, text)
        if kind in {Kind.NOTE, Kind.ACTION_ITEM}:
            self._last_dictated[identity(speaker)] = line
        return await self._change_lines(self._records.add(self.record.id, line))

    async def amend(self, speaker: str, text: str) -> bool:
        """Replace the words of what this person last dictated."""
        line = self._last_dictated[identity(speaker)]
        return await self._change_lines(self._records.amend(self.record.id, line, text))

    async def save(self) -> None:
        await self._attempt(self._records.save(self.record))

    async def keep_saving(self) -> None:
        while True:
            await trio.sleep(SAVE_EVERY_SECONDS)
            await self.save()

    async def recall(self, request: str, characters: int, *, with_notes: bool) -> str:
        """Earlier lines that share words with the request, and then the latest, as many as fit.

        Never a request or a reply: those are in the history of whoever is entitled to them.
        """
        kinds = [Kind.TALK, Kind.NOTE, Kind.ACTION_ITEM] if with_notes else [Kind.TALK]
        try:
            lines = await self._records.lines(self.record.id, kinds)
        except RoomtoneError:
            return ""
        latest, relevance = lines[-LATEST_LINES:], Counter[Line]()
        said = {line: " ".join(search_words(line.text)) for line in lines}
        for word in _stems(request):
            relevance.update([line for line in said if word in said[line]][-LINES_A_WORD:])
        relevant = sorted(relevance, key=lambda line: (-relevance[line], -line.at))
        chosen = _fitting(relevant, characters * 2 // 3)
        chosen = _fitting(dict.fromkeys([*chosen, *reversed(latest)]), characters)
        return " ".join(map(_quoted, filter(set(chosen).__contains__, lines)))

    async def _change_lines(self, write: Awaitable[None]) -> bool:
        saved = await self._attempt(write)
        self._host.emit(RecordChanged(self.record.id))
        return saved

    async def _attempt(self, write: Awaitable[None]) -> bool:
        """A full disk costs the record, and not the call."""
        try:
            await write
        except RoomtoneError as error:
            if not self._is_failing:
                self._host.emit(events.Notice(f"The call is not being recorded. {error}"))
            self._is_failing = True
        else:
            self._is_failing = False
        return not self._is_failing


def _stems(request: str) -> list[str]:
    words = [w for w in search_words(request) if w[2:] and not _COMMON.fullmatch(w)]
    telling = sorted(dict.fromkeys(words), key=len, reverse=True)[:WORDS_LOOKED_UP]
    return list(map(stem, telling))


def _fitting(lines: Iterable[Line], characters: int) -> list[Line]:
    chosen = []
    for line in lines:
        if (size := len(_quoted(line)) + 1) <= characters:
            chosen.append(line)
            characters -= size
    return chosen


def _quoted(line: Line) -> str:
    verb = {Kind.NOTE: "noted", Kind.ACTION_ITEM: "gave the action item"}.get(line.kind, "said")
    return f"{line.speaker} {verb} {json.dumps(line.text, ensure_ascii=False)}"
