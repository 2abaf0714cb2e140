"""Renames or moves one event of a CalDAV calendar. Only the console's form calls it."""

import math
from dataclasses import replace
from typing import Annotated

import trio
from pydantic import Field

from roomtone import NotFoundError, Result, RoomtoneError, Tool, tool
from roomtone_plugins.calendar.adding import Plan, plan_of
from roomtone_plugins.calendar.agenda import Agenda
from roomtone_plugins.calendar.documents import LONGEST_TITLE, Event
from roomtone_plugins.calendar.periods import Timing


def editing_tool(agenda: Agenda) -> Tool:
    @tool(for_model=False)
    async def edit_event(
        event: str,
        title: Annotated[str, Field(min_length=1, max_length=LONGEST_TITLE)],
        when: Annotated[str, Field(max_length=100)] = "",
    ) -> Result:
        """Give the event with this reference a title and, with `when`, another time."""
        from roomtone_plugins.calendar.writing import edited

        found = (await agenda.find(-math.inf, math.inf, event)).events
        if len(found) != 1:
            raise NotFoundError("That event is no longer in your calendar.")
        old, series = found[0], found[0].series
        if series.repeats or series.has_guests:
            raise RoomtoneError("I can't change an event that repeats or has guests.")
        place, etag = agenda.writable(old)
        plan = _moved(old, title, when) if when else None
        before = await place.caldav.get(series.href, etag)
        after = await trio.to_thread.run_sync(edited, before, title, plan.span if plan else None)
        new_etag = await place.caldav.put(series.href, after, etag)
        agenda.note_added(place, title)

        async def undo() -> str:
            await place.caldav.put(series.href, before, new_etag)
            place.mirror.want_refresh()
            return f"{series.title} is back as it was."

        return Result(f"It's now {plan or title}.", undo=undo)

    return edit_event


def _moved(old: Event, title: str, when: str) -> Plan:
    """What the new time leaves out stays: the day and the length."""
    timing = Timing.parse(when)
    if timing and timing.first.repeat:
        raise RoomtoneError("I can't make an event repeat. Add a new one that does.")
    if timing and not timing.first.day and timing.first.seconds is None:
        when = f"{old.day} {when}"
    keeps_length = timing and not (old.all_day or timing.all_day)
    seconds = round(old.end - old.start) if keeps_length else 0
    return replace(plan_of(title, when, seconds), title=title)
