"""What is known of one source: its documents, with their repeats spelt out, and the copy on disk.

A document is a whole file or feed, or one object on a CalDAV server. Its events travel and are
stored as lines of JSON, one for each series, so that a thread can read them a little at a time.
"""

import hashlib
import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import NamedTuple, Self

from roomtone import keywords, printable, write_privately

FORMAT = 1
"""A copy in another format is fetched afresh."""
LARGEST = 20_000_000
"""In bytes, for a file, a feed or one answer from a CalDAV server."""
LONGEST_TITLE = 100


class Window(NamedTuple):
    """The days for which repeats are spelt out. It moves once a month."""

    first: date
    end: date

    @classmethod
    def around(cls, today: date) -> Self:
        month = today.replace(day=1)
        end = (month.replace(year=month.year + 1) + timedelta(62)).replace(day=1)
        return cls((month - timedelta(1)).replace(day=1), end)


@dataclass(frozen=True, slots=True, eq=False)
class Series:
    """What the occurrences of an event share. One that was changed has a series of its own."""

    key: str
    """The same for every occurrence, changed or not."""
    href: str
    title: str
    place: str
    words: frozenset[str]
    repeats: bool
    has_guests: bool
    odd_zone: bool
    """Its time zone is unknown, so its times are as they were written."""


class Event(NamedTuple):
    start: float
    end: float
    all_day: bool
    series: Series
    recurrence_id: str
    """In ISO form: when its series has it start, before any move."""

    @property
    def key(self) -> str:
        return f"{self.series.key}@{self.start:.0f}"

    @property
    def day(self) -> date:
        return date.fromtimestamp(self.start)


@dataclass(frozen=True)
class Document:
    version: str
    unread: int
    """How many of its events could not be read."""
    lines: str = field(repr=False)
    events: tuple[Event, ...] = field(repr=False)

    @classmethod
    def read(cls, href: str, version: str, unread: int, lines: str) -> Self:
        events: list[Event] = []
        for line in lines.splitlines():
            uid, title, place, words, flags, times = json.loads(line)
            key = digest(f"{href} {uid}")
            series = Series(key, href, title, place, frozenset(words), *flags)
            events += (
                Event(_instant(start), _instant(end), "T" not in start, series, original or start)
                for start, end, original in times
            )
        return cls(version, unread, lines, tuple(events))


def line_of(
    uid: str,
    title: str,
    place: str,
    times: Iterable[tuple[date, date, date]],
    *,
    repeats: bool = False,
    has_guests: bool = False,
    odd_zone: bool = False,
) -> str:
    """`times` has the start, the end and the recurrence id of each occurrence."""
    title, place = _tidy(title) or "An event with no name", _tidy(place)
    written = [
        (start.isoformat(), end.isoformat(), "" if original == start else original.isoformat())
        for start, end, original in times
    ]
    flags = [repeats, has_guests, odd_zone]
    return json.dumps([uid, title, place, sorted(keywords(title)), flags, written])


@dataclass(frozen=True)
class Snapshot:
    window: Window
    documents: Mapping[str, Document]
    """By address."""

    def save(self, path: Path, checked: float) -> None:
        header = json.dumps([FORMAT, *map(str, self.window)])
        parts = (
            f"{json.dumps([href, document.version, document.unread])}\n{document.lines}".strip()
            for href, document in self.documents.items()
        )
        write_privately(path, "\n\n".join([header, *parts]))
        note_check(path, checked)

    @classmethod
    def load(cls, path: Path) -> tuple[Self, float] | None:
        """With when it was last known to be right. None if there is no usable copy."""
        try:
            header, *parts = path.read_text("utf-8").split("\n\n")
            stored_format, *days = json.loads(header)
            if stored_format != FORMAT:
                return None
            documents = {}
            for part in parts:
                first, _, lines = part.partition("\n")
                href, version, unread = json.loads(first)
                documents[href] = Document.read(href, version, unread, lines)
            return cls(Window(*map(date.fromisoformat, days)), documents), path.stat().st_mtime
        except (OSError, ValueError, TypeError):
            return None


def first_of_each_series(events: Iterable[Event]) -> list[Event]:
    firsts: dict[str, Event] = {}
    for event in events:
        firsts.setdefault(event.series.key, event)
    return list(firsts.values())


def note_check(path: Path, checked: float) -> None:
    os.utime(path, (checked, checked))


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def midnight(day: date) -> float:
    return datetime.combine(day, time()).timestamp()


def _instant(written: str) -> float:
    """A day, or a time with no zone, goes by the local clock."""
    return datetime.fromisoformat(written).timestamp()


def _tidy(text: str) -> str:
    text = printable(" ".join(text[: 10 * LONGEST_TITLE].split()))
    return text[:LONGEST_TITLE].rsplit(" ", 1)[0] if text[LONGEST_TITLE:] else text
