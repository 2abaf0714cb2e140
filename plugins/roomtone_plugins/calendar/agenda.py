"""All of the user's calendars as one, with what may be missing from it."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import trio

from roomtone import Host, RoomtoneError, events, keywords, say_duration
from roomtone_plugins.calendar.caldav import CalDav, Collection
from roomtone_plugins.calendar.documents import Event, digest, midnight
from roomtone_plugins.calendar.mirror import LONGEST_REFRESH, Mirror
from roomtone_plugins.calendar.settings import Address, CalendarSettings
from roomtone_plugins.calendar.sources import File, HomeAssistant, Remote, Source
from roomtone_plugins.calendar.web import Server
from roomtone_plugins.calendar.wording import capital
from roomtone_plugins.console.api import SectionChanged

SECTION = "calendar"
NO_CALENDAR = (
    "I have no calendar to read. Set calendar.sources, or expose one to Assist in Home Assistant."
)
_KINDS = keywords("appointment meeting event entry booking calendar session visit")


@dataclass(frozen=True)
class Found:
    events: list[Event]
    doubts: list[str]
    """A sentence for each source that is missing or out of date."""
    unread: int
    covers: bool
    """Every source is known for all of the time that was asked about."""


@dataclass(frozen=True)
class Place:
    """A calendar that can be changed."""

    mirror: Mirror
    caldav: CalDav
    collection: Collection


class Agenda:
    def __init__(self, host: Host) -> None:
        self._host = host
        settings = host.settings(CalendarSettings)
        key_file = settings.key_file and str(host.folder / Path(settings.key_file).expanduser())
        sources: dict[str, Source] = {}
        for source in settings.sources:
            if address := Address.parse(source):
                sources[f"{address.user} {address.url}"] = Remote(Server(address, key_file))
            else:
                path = host.folder / Path(source).expanduser()
                sources[str(path)] = File(path)
        self._has_own_sources = bool(sources)
        for house in host.gather("find_house"):
            sources["home"] = HomeAssistant(house)
        self.copies = [f"{digest(name)}.jsonl" for name in sources]
        self.mirrors = [
            Mirror(source, partial(self._path, copy))
            for source, copy in zip(sources.values(), self.copies, strict=True)
        ]
        self._reported = ""
        self._just_added: set[str] = set()

    @property
    def places(self) -> list[Place]:
        return [
            Place(mirror, mirror.source.caldav, collection)
            for mirror in self.mirrors
            if isinstance(mirror.source, Remote)
            for collection in mirror.source.collections
            if collection.is_writable
        ]

    def place_of(self, event: Event) -> Place | None:
        href = event.series.href
        return next((each for each in self.places if href.startswith(each.collection.url)), None)

    def writable(self, event: Event) -> tuple[Place, str]:
        """Where the event can be changed, and the ETag of the version that is known."""
        href = event.series.href
        owner = next(m for m in self.mirrors if m.snapshot and href in m.snapshot.documents)
        if owner.problem:
            raise RoomtoneError(owner.problem)
        if not (place := self.place_of(event)):
            raise RoomtoneError(
                f"{capital(event.series.title)} is in {owner.source.title}, which I can only read."
            )
        assert owner.snapshot
        return place, owner.snapshot.documents[href].version

    async def follow(self) -> None:
        async with trio.open_nursery() as nursery:
            for mirror in self.mirrors:
                nursery.start_soon(
                    partial(mirror.follow, regularly=self._host.live, report=self._report)
                )

    async def refresh(self, patience: float | None = None) -> dict[Mirror, str]:
        """Why each source that matters is not up to date."""
        problems = {}

        async def refresh(mirror: Mirror) -> None:
            problems[mirror] = await mirror.refreshed(patience)

        async with trio.open_nursery() as nursery:
            for mirror in self.mirrors:
                nursery.start_soon(refresh, mirror)
        return {mirror: problems[mirror] for mirror in self._relevant() if problems[mirror]}

    async def find(self, start: float, end: float, words: str = "") -> Found:
        """The events that overlap this time, and whose titles have these words."""
        problems = await self.refresh()
        if not any(mirror.snapshot for mirror in self._relevant()):
            raise RoomtoneError(" ".join(problems.values()) or NO_CALENDAR)
        found = await self.known(start, end, words)
        windows = [mirror.snapshot.window for mirror in self._relevant() if mirror.snapshot]
        return Found(
            found,
            [f"{problem} {_age(mirror)}" for mirror, problem in problems.items()],
            sum(mirror.index.unread for mirror in self.mirrors),
            all(midnight(each.first) <= start and end <= midnight(each.end) for each in windows),
        )

    async def known(self, start: float, end: float, words: str = "") -> list[Event]:
        """As `find`, from the copies as they are."""
        return await trio.to_thread.run_sync(self._search, start, end, words)

    def note_added(self, place: Place, title: str) -> None:
        """The next sentence may name it before the copy has caught up."""
        self._just_added = keywords(title)
        place.mirror.want_refresh()

    async def has_title(self, words: str) -> bool:
        """This is asked while a sentence is being understood, so it goes by the copies."""
        if not self._host.live and not all(mirror.has_tried for mirror in self.mirrors):
            await self.refresh()
        wanted = keywords(words)
        return self._is_in_a_title(wanted - _KINDS or wanted)

    async def check(self) -> str:
        """What each source holds. Raises if any cannot be read."""
        if problems := await self.refresh(LONGEST_REFRESH):
            raise RoomtoneError(" ".join(problems.values()))
        findings = [
            f"Read {len(mirror.index.events):,} events from {mirror.source.title}"
            + f", and left out {mirror.index.unread:,} that cannot be read"
            * bool(mirror.index.unread)
            + "."
            for mirror in self._relevant()
        ]
        if not findings:
            return "Home Assistant exposes no calendar to Assist."
        name = self.places and (self.places[0].collection.name or "the first")
        ending = f"New events go in {name}." if name else "Adding events needs a CalDAV address."
        return " ".join([*findings, ending])

    def _relevant(self) -> list[Mirror]:
        """Home Assistant counts only while it has, or for all we know may have, a calendar."""
        return [
            mirror
            for mirror in self.mirrors
            if not isinstance(mirror.source, HomeAssistant)
            or not mirror.snapshot
            or mirror.snapshot.documents
        ]

    def _is_in_a_title(self, wanted: set[str]) -> bool:
        rarest = (
            min((mirror.index.titles.get(word, set()) for word in wanted), key=len, default=set())
            for mirror in self.mirrors
        )
        is_new = bool(wanted) and wanted <= self._just_added
        return is_new or any(wanted <= title for titles in rarest for title in titles)

    def _search(self, start: float, end: float, words: str) -> list[Event]:
        within = [
            event
            for mirror in self.mirrors
            for event in mirror.index.events
            if event.start < end and (event.end > start or event.start >= start)
        ]
        if words and not words.startswith("record:"):
            wanted = keywords(words)
            # "The dentist appointment" is the event called "Dentist".
            within = _titled(within, wanted) or _titled(within, wanted - _KINDS)
        elif key := words.removeprefix("record:"):
            within = [event for event in within if key in {event.series.key, event.key}]
        # An event that two sources have is told once, and from the one that can be changed.
        urls = tuple(place.collection.url for place in self.places)
        within.sort(key=lambda event: not event.series.href.startswith(urls))
        unique: dict[object, Event] = {}
        for event in within:
            unique.setdefault((event.start, event.end, event.series.title), event)
        return sorted(unique.values(), key=lambda e: (e.start, not e.all_day, e.series.title))

    def _path(self, name: str) -> Path:
        return self._host.data_folder / name

    def _report(self) -> None:
        if self._host.live:
            self._host.emit(SectionChanged(SECTION))
        # The home plugin reports its own connection.
        own = (m for m in self.mirrors if not isinstance(m.source, HomeAssistant))
        reason = " ".join(mirror.problem for mirror in own if mirror.problem)
        if (state := reason or "ok") != self._reported and self._has_own_sources:
            self._reported = state
            self._host.emit(events.Health("calendar", "failed" if reason else "ok", reason))


def is_only_a_kind(words: str) -> bool:
    """Whether the words name no particular event, like "my appointments"."""
    return not words.startswith("record:") and keywords(words) <= _KINDS


def _titled(events: Sequence[Event], wanted: set[str]) -> list[Event]:
    return [event for event in events if wanted and wanted <= event.series.words]


def _age(mirror: Mirror) -> str:
    if not mirror.snapshot:
        return "Its events are missing from this answer."
    seconds = max(time.time() - mirror.checked, 0)
    unit = next(unit for unit in (86_400, 3600, 60) if seconds >= 2 * unit or unit == 60)
    age = say_duration(int(seconds // unit * unit)) if seconds >= 60 else "less than a minute"
    return f"What I know of it is {age} old."
