"""Events in words."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta
from itertools import groupby

from roomtone import Record, Subject, join_with_and, local_now, say_clock, say_day
from roomtone_plugins.calendar.documents import Event

MOST_SAID = 10


def say_span(start: datetime, end: datetime, all_day: bool, *, day: str | None = None) -> str:
    """As in "on Friday from 3 PM to 4 PM". `day` is said in place of the first day's name."""
    last = (end - timedelta(seconds=1)).date()
    first_day = _day(start.date()) if day is None else day
    if all_day and last > start.date():
        return f"from {_bare(start.date())} to {_bare(last)}"
    if all_day:
        return f"all day {first_day}".strip()
    if end <= start:
        return f"{first_day} at {say_clock(start)}".strip()
    if end - start >= timedelta(1):
        return (
            f"from {say_clock(start)} {_day(start.date())} to {say_clock(end)} {_day(end.date())}"
        )
    return f"{first_day} from {say_clock(start)} to {say_clock(end)}".strip()


def say_when(event: Event, *, with_day: bool = True, with_end: bool = False) -> str:
    start, end = datetime.fromtimestamp(event.start), datetime.fromtimestamp(event.end)
    is_brief = not (with_end or event.all_day) and end - start < timedelta(1)
    said = say_span(start, start if is_brief else end, event.all_day, day=None if with_day else "")
    return f"{said}{' in a time zone that I do not know' * event.series.odd_zone}"


def say_event(event: Event, *, with_day: bool = True, with_end: bool = False) -> str:
    return f"{event.series.title} {say_when(event, with_day=with_day, with_end=with_end)}"


def say_day_of_events(events: Sequence[Event], day: date, *, with_end: bool = False) -> str:
    """One that began on an earlier day is said with that day, and with its end."""
    said = [
        say_event(event, with_day=event.day != day, with_end=with_end or event.day != day)
        for event in events[:MOST_SAID]
    ]
    return join_with_and(said + [f"{len(events) - MOST_SAID:,} more"] * (len(events) > MOST_SAID))


def say_days_of_events(events: Sequence[Event], first: date, *, with_end: bool = False) -> str:
    days = groupby(events[:MOST_SAID], key=lambda event: max(event.day, first))
    said = [
        f"{capital(_day(day))}, {say_day_of_events(list(own), day, with_end=with_end)}."
        for day, own in days
    ]
    more = len(events) - MOST_SAID
    return " ".join(said + [f"There {'are' if more > 1 else 'is'} {more:,} more."] * (more > 0))


def record_of(event: Event, key: str = "") -> Record:
    return Record(key or event.key, say_event(event), event.series.title, due=event.start)


def subject_of(events: Sequence[Event]) -> Subject:
    if len(events) == 1:
        return Subject("event", record_of(events[0]).reference)
    return Subject("event", options=[record_of(event) for event in events[:MOST_SAID]])


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def _day(day: date) -> str:
    return say_day(day, local_now().date())


def _bare(day: date) -> str:
    return _day(day).removeprefix("on ")
