"""Keeps a copy of one source up to date, and knows how far that copy can be trusted."""

import logging
import math
import time
from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import trio

from roomtone import Changes, RoomtoneError, describe, local_now, open_worker, root_cause
from roomtone_plugins.calendar.documents import Document, Event, Snapshot, Window, note_check
from roomtone_plugins.calendar.sources import Fetched, Source

log = logging.getLogger(__name__)

REFRESH_SECONDS = 900
LONGEST_REFRESH = 180
PATIENCE_SECONDS = 3
"""How long a question waits to hear from a source of which there is a copy."""
FIRST_PATIENCE_SECONDS = 20
"""How long it waits where there is no copy, or the source is known to have changed."""


@dataclass(frozen=True)
class Index:
    events: list[Event] = field(default_factory=list)
    """By their start."""
    titles: Mapping[str, set[frozenset[str]]] = field(default_factory=dict)
    """For each word, the words of every title that has it."""
    unread: int = 0

    @classmethod
    def of(cls, snapshot: Snapshot) -> "Index":
        documents = snapshot.documents.values()
        events = [event for document in documents for event in document.events]
        events.sort(key=lambda event: event.start)
        titles = defaultdict[str, set[frozenset[str]]](set)
        for words in {event.series.words for event in events}:
            for word in words:
                titles[word].add(words)
        return cls(events, dict(titles), sum(document.unread for document in documents))


class Mirror:
    def __init__(self, source: Source, path: Callable[[], Path]) -> None:
        self.source = source
        self.snapshot: Snapshot | None = None
        self.index = Index()
        self.checked = 0.0
        """When the copy was last known to be right."""
        self.problem = ""
        """Why the last attempt failed."""
        self._path = path
        self._changes = Changes()
        self._wanted = self._answered = 0
        self._is_expanding = False

    @property
    def has_tried(self) -> bool:
        return self._answered > 0

    async def follow(self, *, regularly: bool, report: Callable[[], None]) -> None:
        """Refreshing belongs to this task, so that it outlasts a question that cannot wait."""
        self._wanted += regularly
        while True:
            with trio.move_on_after(REFRESH_SECONDS if regularly else math.inf):
                await self._changes.until(lambda: self._wanted > self._answered)
            wanted = self._wanted
            await self._attempt()
            self._answered = wanted
            self._changes.announce()
            report()

    def want_refresh(self) -> int:
        self._wanted += 1
        self._changes.announce()
        return self._wanted

    async def refreshed(self, patience: float | None = None) -> str:
        """Ask the source for what is new. Returns why the copy may be out of date, if it may."""
        ticket, began = self.want_refresh(), trio.current_time()
        with trio.move_on_after(patience or PATIENCE_SECONDS):
            await self._changes.until(lambda: self._answered >= ticket)
        with trio.move_on_at(began + FIRST_PATIENCE_SECONDS):
            if self._is_expanding or not self.snapshot:
                await self._changes.until(lambda: self._answered >= ticket)
        if self._answered >= ticket:
            return self.problem
        return self.problem or f"I'm still waiting for {self.source.title}."

    async def _attempt(self) -> None:
        try:
            if not self.snapshot and not self.has_tried:
                await self._load()
            with trio.fail_after(LONGEST_REFRESH):
                await self._refresh()
            self.problem = ""
        except Exception as error:
            self.problem = describe(error)
            if not isinstance(cause := root_cause(error), RoomtoneError):
                reason = "it takes too long" if isinstance(cause, trio.TooSlowError) else None
                self.problem = f"I can't read {self.source.title}: {reason or self.problem}."
                log.warning("%s", self.problem, exc_info=not isinstance(cause, OSError))
        finally:
            self._is_expanding = False

    async def _load(self) -> None:
        if loaded := await trio.to_thread.run_sync(Snapshot.load, self._path()):
            self.index = await trio.to_thread.run_sync(Index.of, loaded[0])
            self.snapshot, self.checked = loaded

    async def _refresh(self) -> None:
        began, window, old = time.time(), Window.around(local_now().date()), self.snapshot
        kept = old.documents if old and old.window == window else {}
        known = {href: document.version for href, document in kept.items()}
        fetched = await self.source.fetch(known, window)
        has_news = any(each.ical is not None or each.lines is not None for each in fetched.values())
        if old and old.window == window and not has_news and fetched.keys() == kept.keys():
            self.checked = began
            with suppress(OSError):
                await trio.to_thread.run_sync(note_check, self._path(), began)
            return
        self._is_expanding = True
        expanded = await self._expanded(fetched, window)

        def build() -> tuple[Snapshot, Index]:
            documents = {}
            for href, each in fetched.items():
                unread, lines = expanded.get(href) or (each.unread, each.lines)
                documents[href] = (
                    kept[href]
                    if lines is None
                    else Document.read(href, each.version, unread, lines)
                )
            snapshot = Snapshot(window, documents)
            try:
                snapshot.save(self._path(), began)
            except OSError as error:
                log.warning("No copy of %s was kept: %s", self.source.title, describe(error))
            return snapshot, Index.of(snapshot)

        self.snapshot, self.index = await trio.to_thread.run_sync(build)
        self.checked = began

    async def _expanded(
        self, fetched: Mapping[str, Fetched], window: Window
    ) -> dict[str, tuple[int, str]]:
        texts = {href: each.ical for href, each in fetched.items() if each.ical is not None}
        if not texts:
            return {}
        try:
            async with open_worker(f"{__package__}.expansion:Expander", window) as expander:
                expanded = await expander.call("expand", list(texts.values()))
        except RoomtoneError as error:
            raise RoomtoneError(f"I can't read {self.source.title}. {error}") from None
        return dict(zip(texts, expanded, strict=True))
