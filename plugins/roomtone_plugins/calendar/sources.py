"""The places that events come from. Each gives what has changed since it was last asked."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from pathlib import Path
from typing import Any, Protocol

import trio

from roomtone import RoomtoneError
from roomtone_plugins.calendar.caldav import CalDav, Collection, NotCalDavError
from roomtone_plugins.calendar.documents import LARGEST, Window, digest, line_of, midnight
from roomtone_plugins.calendar.web import Server
from roomtone_plugins.home.api import House

Failure = Callable[[str], RoomtoneError]


@dataclass(frozen=True)
class Fetched:
    """One document. It has neither `ical` nor `lines` if its version is known already."""

    version: str
    ical: str | None = field(default=None, repr=False)
    lines: str | None = field(default=None, repr=False)
    unread: int = 0


class Source(Protocol):
    title: str
    """For the middle of a sentence."""

    async def fetch(self, known: Mapping[str, str], window: Window) -> dict[str, Fetched]:
        """All of its documents, given the version of each that is known."""


class File:
    def __init__(self, path: Path) -> None:
        self.title = f"the calendar file {path.name}"
        self._path = path

    async def fetch(self, known: Mapping[str, str], window: Window) -> dict[str, Fetched]:
        try:
            return await trio.to_thread.run_sync(self._read, known, abandon_on_cancel=True)
        except OSError as error:
            raise self._failure(
                f"cannot be read: {error.strerror}. Check calendar.sources."
            ) from None

    def _read(self, known: Mapping[str, str]) -> dict[str, Fetched]:
        href, status = digest(str(self._path)), self._path.stat()
        version = f"{status.st_mtime_ns} {status.st_ctime_ns} {status.st_size}"
        if known.get(href) == version:
            return {href: Fetched(version)}
        with self._path.open("rb") as file:
            data = file.read(LARGEST + 1)
        if len(data) > LARGEST:
            raise self._failure(f"is over the limit of {LARGEST // 10**6} MB.")
        return {href: Fetched(version, _whole_calendar(data, self._failure))}

    def _failure(self, words: str) -> RoomtoneError:
        return RoomtoneError(f"The calendar file {self._path.name} {words}")


class Remote:
    """An address, which is CalDAV's if it answers as that, and otherwise a feed's."""

    def __init__(self, server: Server) -> None:
        self.title = server.title
        self.caldav = CalDav(server)
        self.collections: list[Collection] = []
        self._server = server
        self.is_feed = server.address.is_feed
        self._listings: dict[tuple[Collection, Window], dict[str, str]] = {}
        self._validator = ("", "")
        """The feed's ETag, and the version that went with it."""

    async def fetch(self, known: Mapping[str, str], window: Window) -> dict[str, Fetched]:
        if not self.is_feed:
            try:
                self.collections = await self.caldav.collections()
                return await self._objects(known, window)
            except NotCalDavError:
                if self.collections:
                    raise
        fetched = await self._feed(known)
        # With a user, it is likelier that a CalDAV server failed once, and gave its export.
        self.is_feed |= not self._server.address.user
        return fetched

    async def _objects(self, known: Mapping[str, str], window: Window) -> dict[str, Fetched]:
        fetched, listings = dict[str, Fetched](), {}
        for collection in self.collections:
            versions = self._listings.get((collection, window)) if collection.version else None
            if versions is None:
                versions = await self.caldav.versions(collection, window)
            listings[collection, window] = versions
            changed = [url for url, etag in versions.items() if not etag or known.get(url) != etag]
            objects = await self.caldav.objects(collection, changed)
            fetched |= await trio.to_thread.run_sync(_as_fetched, versions, changed, objects)
        self._listings = listings
        return fetched

    async def _feed(self, known: Mapping[str, str]) -> dict[str, Fetched]:
        url, (etag, version) = self._server.address.url, self._validator
        href = digest(url)
        headers = {"If-None-Match": etag} if etag and known.get(href) == version else {}
        answer = await self._server.request("GET", url, headers=headers)
        if headers and answer.status == 304:
            return {href: Fetched(version)}
        if not answer.ok:
            raise self._server.refusal(answer.status)
        text = await trio.to_thread.run_sync(_whole_calendar, answer.body, self._server.failure)
        version = await trio.to_thread.run_sync(_version_of, text)
        self._validator = (answer.etag, version)
        return {href: Fetched(version, None if known.get(href) == version else text)}


class HomeAssistant:
    title = "Home Assistant's calendar"

    def __init__(self, house: House) -> None:
        self._house = house

    async def fetch(self, known: Mapping[str, str], window: Window) -> dict[str, Fetched]:
        await self._house.ready()
        start, end = (datetime.fromtimestamp(midnight(day)).astimezone() for day in window)
        fetched, span = {}, {"start": start.isoformat(), "end": end.isoformat()}
        for entity in self._house.entities("calendar"):
            if not entity.available:
                raise RoomtoneError(f"Home Assistant's calendar {entity.name} is unavailable.")
            events = await self._house.get(f"calendars/{entity.id}", span)
            if not isinstance(events, list):
                raise RoomtoneError("Home Assistant gave an answer of the wrong kind.")
            fetched[entity.id] = await trio.to_thread.run_sync(
                _from_home_assistant, events, known.get(entity.id)
            )
        return fetched


def _as_fetched(
    versions: Mapping[str, str], changed: list[str], objects: Mapping[str, tuple[str, str]]
) -> dict[str, Fetched]:
    """An object that was listed and then not given counts as unread, and is asked for again."""
    fetched = {url: Fetched(etag) for url, etag in versions.items()}
    for url in changed:
        etag, text = objects.get(url, ("", ""))
        fetched[url] = Fetched(etag, text) if text else Fetched("", lines="", unread=1)
    return fetched


def _whole_calendar(data: bytes, failure: Failure) -> str:
    """Half of a calendar would make its owner seem free."""
    # Lines are folded by bytes, and so a fold may lie within a character.
    data = re.sub(rb"\r?\n[ \t](?=[\x80-\xbf])", b"", data)
    text = data.decode("utf-8-sig", errors="replace")  # One bad title must not lose the rest.
    if "BEGIN:VCALENDAR" not in text[:2000].upper() or text.lstrip().startswith("<"):
        raise failure("holds no iCalendar text in UTF-8. Check calendar.sources.")
    if "END:VCALENDAR" not in text.rstrip()[-500:].upper():
        raise failure("is cut off before its end.")
    return text


def _version_of(text: str) -> str:
    """Google stamps every event afresh on each download."""
    return digest("".join(part.partition("\n")[2] for part in f"\n{text}".split("\nDTSTAMP")))


def _from_home_assistant(events: list[Any], known: str | None) -> Fetched:
    version = digest("".join([repr(event) for event in events]))
    if version == known:
        return Fetched(version)
    lines = []
    for number, event in enumerate(events):
        try:
            start, end = (_time_of(event[edge]) for edge in ("start", "end"))
            uid, repeats = str(event.get("uid") or number), bool(event.get("rrule"))
            title, place = (str(event.get(name) or "") for name in ("summary", "location"))
        except (KeyError, TypeError, ValueError):
            continue
        lines.append(line_of(uid, title, place, [(start, end, start)], repeats=repeats))
    return Fetched(version, lines="\n".join(lines), unread=len(events) - len(lines))


def _time_of(edge: Mapping[str, str]) -> date:
    if "date" in edge:
        return date.fromisoformat(edge["date"])
    return datetime.fromisoformat(edge["dateTime"])
