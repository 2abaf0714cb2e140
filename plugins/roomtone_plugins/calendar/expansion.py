"""From iCalendar text to the times of its events. This runs in a child process.

A large calendar takes seconds of CPU, and a rule can be written so as never to finish.
"""

import _thread
import re
import signal
import threading
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, date, datetime, timedelta, tzinfo
from typing import Any
from zoneinfo import ZoneInfo

import icalendar
import recurring_ical_events
import x_wr_timezone

from roomtone import RoomtoneError
from roomtone_plugins.calendar.documents import Window, line_of

SECONDS_FOR_A_SERIES = 1.5
"""Of CPU time."""
MOST_IN_A_SERIES = 12_000
"""Enough for one that comes every hour."""
MOST_OCCURRENCES = 200_000
_FOLD = re.compile(r"\n[ \t]")
_BEGIN = re.compile(r"(?im)^BEGIN:(VEVENT|VTIMEZONE)$")
_OWN_ZONE = re.compile(r"(?im)^X-WR-TIMEZONE[^:\n]*:(.+)$")
_NEEDED = re.compile(
    r"(?im)^(?:UID|SUMMARY|LOCATION|STATUS|SEQUENCE|DTSTART|DTEND|DURATION|RRULE|RDATE|EXDATE"
    r"|RECURRENCE-ID)[;:].*$"
)
_ALARM = re.compile(r"(?ims)^BEGIN:VALARM$.*?(?:^END:VALARM$|\Z)")
_WORDS = {"SUMMARY", "LOCATION", "UID"}


class _Adapter(recurring_ical_events.EventAdapter):
    def __init__(self, event: icalendar.Event) -> None:
        super().__init__(event)
        self.event = event


class _Series(recurring_ical_events.Series):
    """Its occurrences say which component they come from, without each being given a copy."""

    def occurrence(self, adapter: Any, start: Any = None, end: Any = None) -> Any:
        occurrence: Any = super().occurrence(adapter, start, end)
        occurrence.event = adapter.event
        return occurrence


class Expander:
    def __init__(self, window: Window) -> None:
        # A day more at each end, because the window's days are local and the events' need not be.
        self._span = (window.first - timedelta(1), window.end + timedelta(1))
        self._count = 0
        self._deadline: float | None = None
        self._zones: set[str] = set()
        signal.signal(signal.SIGINT, self._check_time)
        threading.Thread(target=_tick, daemon=True).start()

    def expand(self, texts: Sequence[str]) -> list[tuple[int, str]]:
        """For each text, how many events could not be read, and the lines for the others."""
        return [self._document(text) for text in texts]

    def _document(self, text: str) -> tuple[int, str]:
        """Each event is parsed alone, so that a broken one costs no other."""
        unfolded = _FOLD.sub("", re.sub(r"\r\n?", "\n", text))
        text = "\n".join(filter(None, map(str.strip, unfolded.split("\n"))))
        head, *pieces = _BEGIN.split(text)
        blocks = [
            (kind.upper(), re.split(rf"(?im)^END:{kind}$", body, maxsplit=1)[0])
            for kind, body in zip(pieces[::2], pieces[1::2], strict=True)
        ]
        for body in {body for kind, body in blocks if kind == "VTIMEZONE"} - self._zones:
            self._zones.add(body)
            with suppress(Exception), self._limited():  # Parsing a zone makes it known.
                icalendar.Timezone.from_ical(f"BEGIN:VTIMEZONE{body}END:VTIMEZONE")

        unread, lines, zone = 0, list[str](), _own_zone(head)
        by_uid = defaultdict[str, list[icalendar.Event]](list)
        for number, body in enumerate(body for kind, body in blocks if kind == "VEVENT"):
            try:
                event = _parsed(body, zone)
                by_uid[str(event.get("UID") or number)].append(event)
            except Exception:
                unread += 1
        for uid, events in by_uid.items():
            for group in _groups(events):
                try:
                    with self._limited():
                        lines += list(self._lines(uid, group))
                except Exception:
                    unread += 1
            if self._count > MOST_OCCURRENCES:
                raise RoomtoneError(f"With repeats, it has over {MOST_OCCURRENCES:,} events.")
        return unread, "\n".join(lines)

    def _lines(self, uid: str, events: list[icalendar.Event]) -> Iterator[str]:
        if any(_is_cancelled(event) and "RECURRENCE-ID" not in event for event in events):
            return
        times = defaultdict[int, list[tuple[date, date, date]]](list)
        occurrences: Any = _Series([_Adapter(event) for event in events]).between(*self._span)
        for count, each in enumerate(occurrences):
            if count == MOST_IN_A_SERIES:
                raise ValueError("It repeats too often.")
            original = each.start
            if moved := each.event.get("RECURRENCE-ID"):
                original = moved.dt + (each.start - each.event["DTSTART"].dt)
            times[id(each.event)].append((each.start, each.end, original))
        self._count += sum(map(len, times.values()))
        for event in events:
            if times[id(event)] and not _is_cancelled(event):
                start: Any = event["DTSTART"]
                is_floating = isinstance(start.dt, datetime) and not start.dt.tzinfo
                yield line_of(
                    uid,
                    _text(event, "SUMMARY"),
                    _text(event, "LOCATION"),
                    times[id(event)],
                    repeats=any(name in event for name in ("RRULE", "RDATE", "RECURRENCE-ID")),
                    has_guests=any("X-GUESTS" in each for each in events),
                    odd_zone=is_floating and "TZID" in start.params,
                )

    @contextmanager
    def _limited(self) -> Iterator[None]:
        self._deadline = time.process_time() + SECONDS_FOR_A_SERIES
        try:
            yield
        finally:
            self._deadline = None

    def _check_time(self, *_: object) -> None:
        if self._deadline is not None and time.process_time() > self._deadline:
            self._deadline = None
            raise TimeoutError


def _tick() -> None:
    """Windows has no timer signal."""
    while True:
        time.sleep(0.2)
        _thread.interrupt_main()


def _parsed(body: str, zone: tzinfo | None) -> icalendar.Event:
    """Only what is needed: the rest is most of the text, and holds most of the faults."""
    body = _ALARM.sub("", body)
    lines = _NEEDED.findall(body) + ["X-GUESTS:1"] * bool(re.search(r"(?im)^ATTENDEE[;:]", body))
    event: Any = icalendar.Event.from_ical("\n".join(["BEGIN:VEVENT", *lines, "END:VEVENT"]))
    if "DTSTART" not in event or any(name not in _WORDS for name, _ in event.errors):
        raise ValueError("Its times cannot be read.")
    if zone and not ("TZID" in event["DTSTART"].params and "RECURRENCE-ID" not in event):
        calendar = icalendar.Calendar()
        calendar.add_component(event)
        (event,) = x_wr_timezone.to_standard(calendar, zone).subcomponents
    for rule in event.rrules:
        if {"SECONDLY", "MINUTELY"} & set(rule["FREQ"]):
            raise ValueError("It repeats too often.")
        if "UNTIL" in rule:
            rule["UNTIL"] = [_until(rule["UNTIL"][0], event["DTSTART"].dt)]
    return event  # type: ignore[no-any-return]


def _until(until: date, start: date) -> date:
    """The library drops the last day where UNTIL is not of the same kind as the start."""
    if not isinstance(start, datetime):
        return until
    if not isinstance(until, datetime):
        until = datetime(until.year, until.month, until.day, 23, 59, 59)
    is_local = start.tzinfo and not until.tzinfo and until.year < date.max.year
    return until.replace(tzinfo=start.tzinfo).astimezone(UTC) if is_local else until


def _groups(events: list[icalendar.Event]) -> Iterator[list[icalendar.Event]]:
    """Revisions replace one another. Some exporters also give different events the same UID."""
    changes = [event for event in events if "RECURRENCE-ID" in event]
    whole = [event for event in events if "RECURRENCE-ID" not in event]
    latest = max((event.sequence for event in whole), default=0)
    current = [event for event in whole if event.sequence == latest]
    yield current[:1] + changes
    yield from ([event] for event in current[1:])


def _own_zone(head: str) -> tzinfo | None:
    with suppress(KeyError, ValueError, OSError):
        if found := _OWN_ZONE.search(head):
            return ZoneInfo(found[1].strip())
    return None


def _is_cancelled(event: icalendar.Event) -> bool:
    return _text(event, "STATUS").strip().upper() == "CANCELLED"


def _text(event: icalendar.Event, name: str) -> str:
    value = event.get(name, "")
    return str(value[0] if isinstance(value, list) else value)
