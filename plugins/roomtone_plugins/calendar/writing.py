"""The iCalendar text of a new or changed event, and of a series with one occurrence left out."""

from contextlib import suppress
from datetime import UTC, date, datetime, time
from typing import Any
from zoneinfo import ZoneInfo

import icalendar
import tzlocal

from roomtone import Repeat, RoomtoneError, local_now

_UNREADABLE = "I can't read that event well enough to change it."


def new_event(uid: str, title: str, start: date, end: date, repeat: Repeat | None) -> str:
    """`start` and `end` are days, or times by the local clock."""
    calendar, event = icalendar.Calendar(), icalendar.Event()
    calendar.add("VERSION", "2.0")
    calendar.add("PRODID", "-//Roomtone//EN")
    # Only a named zone keeps a series at its hour when the clocks change.
    zone = _local_zone() if repeat else None
    for name, value in {"DTSTART": start, "DTEND": end}.items():
        if isinstance(value, datetime):
            value = value.replace(tzinfo=zone) if repeat else value.astimezone(UTC)
        event.add(name, value)
    event.add("UID", uid)
    event.add("SUMMARY", title)
    event.add("DTSTAMP", local_now().astimezone(UTC))
    if repeat:
        rule: Any = icalendar.vRecur.from_ical(repeat.rule)
        if repeat.until and not isinstance(start, datetime):
            rule["UNTIL"] = [repeat.until]
        elif repeat.until and zone:
            rule["UNTIL"] = [datetime.combine(repeat.until, time(23, 59)).astimezone(UTC)]
        event.add("RRULE", rule)
    calendar.add_component(event)
    calendar.add_missing_timezones(first_date=date(start.year - 1, 1, 1))
    calendar.subcomponents.reverse()  # Some servers want the zone first.
    return bytes(calendar.to_ical()).decode()


def edited(text: str, title: str, span: tuple[date, date] | None) -> str:
    """All else that the event holds stays, such as its place and its alerts."""
    try:
        calendar: Any = icalendar.Calendar.from_ical(text)
        (event,) = calendar.events
        changes = {"SUMMARY": title, "SEQUENCE": event.sequence + 1, "DTSTAMP": local_now()}
        if span:
            event.pop("DURATION", None)
            changes |= {"DTSTART": span[0], "DTEND": span[1]}
        for name, value in changes.items():
            event.pop(name, None)
            event.add(name, value.astimezone(UTC) if isinstance(value, datetime) else value)
        return bytes(calendar.to_ical()).decode()
    except (ValueError, KeyError, OverflowError):
        raise RoomtoneError(_UNREADABLE) from None


def without_occurrence(text: str, recurrence_id: str) -> str | None:
    """None if that leaves nothing."""
    try:
        calendar: Any = icalendar.Calendar.from_ical(text)
        target = (datetime if "T" in recurrence_id else date).fromisoformat(recurrence_id)
        for event in calendar.events:
            if (moved := event.get("RECURRENCE-ID")) is None:
                event.add("EXDATE", _like(event["DTSTART"].dt, target), _zone_of(event["DTSTART"]))
                event["SEQUENCE"] = icalendar.vInt(event.sequence + 1)
                event["DTSTAMP"] = icalendar.vDDDTypes(local_now().astimezone(UTC))
            # One with a RANGE also moves all that follow it, so it stays.
            elif moved.dt == _like(moved.dt, target) and "RANGE" not in moved.params:
                calendar.subcomponents.remove(event)
        return bytes(calendar.to_ical()).decode() if calendar.events else None
    except (ValueError, KeyError, OverflowError):
        raise RoomtoneError(_UNREADABLE) from None


def _like(model: date, target: date) -> date:
    """An exception must be of the same kind as the start of its series."""
    if not isinstance(model, datetime):
        return date(target.year, target.month, target.day)
    if not isinstance(target, datetime):
        return datetime.combine(target, model.timetz())
    if model.tzinfo and target.tzinfo:
        return target.astimezone(model.tzinfo)
    return target.replace(tzinfo=model.tzinfo)


def _zone_of(start: Any) -> dict[str, str]:
    if not isinstance(start.dt, datetime):
        return {"VALUE": "DATE"}
    return {"TZID": start.params["TZID"]} if "TZID" in start.params else {}


def _local_zone() -> ZoneInfo | None:
    """Without one, the times are written with no zone, which is local time wherever one is."""
    with suppress(KeyError, ValueError, OSError):
        tzlocal.reload_localzone()
        return ZoneInfo(tzlocal.get_localzone_name() or "")
    return None
