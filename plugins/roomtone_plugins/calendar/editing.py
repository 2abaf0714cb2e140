"""Renames or moves one event of a CalDAV calendar."""

import math
import time
from collections.abc import Awaitable, Callable
from dataclasses import replace
from datetime import datetime
from typing import Annotated

import trio
from pydantic import Field

from roomtone import Ask, Confirm, MissingError, NotFoundError, Result, RoomtoneError, Tool, tool
from roomtone_plugins.calendar import examples
from roomtone_plugins.calendar.adding import Plan, plan_of
from roomtone_plugins.calendar.agenda import Agenda, is_only_a_kind
from roomtone_plugins.calendar.cancelling import one_of
from roomtone_plugins.calendar.documents import LONGEST_TITLE, Event
from roomtone_plugins.calendar.periods import A_TIMING, Timing, bounds_of
from roomtone_plugins.calendar.reading import an_event
from roomtone_plugins.calendar.wording import say_event, say_span


def editing_tool(agenda: Agenda) -> Tool:
    """Only the console's form calls it."""

    @tool(for_model=False)
    async def edit_event(
        event: str,
        title: Annotated[str, Field(min_length=1, max_length=LONGEST_TITLE)],
        when: Annotated[str, Field(max_length=100)] = "",
    ) -> Result:
        """Give the event with this reference a title and, with `when`, another time."""
        found = (await agenda.find(-math.inf, math.inf, event)).events
        if len(found) != 1:
            raise NotFoundError("That event is no longer in your calendar.")
        change = _changing(agenda, found[0])
        return await change(title, _moved(found[0], title, when) if when else None)

    return edit_event


def moving_tool(agenda: Agenda) -> Tool:
    @tool(ability=examples.ABILITY, examples=examples.MOVE, phrase=_phrase)
    async def move_event(
        title: Annotated[str, Field(max_length=100), an_event(agenda)],
        when: Annotated[str, Field(max_length=100), A_TIMING, Ask("To when?")],
    ) -> Confirm:
        """Move or reschedule the calendar event with these words in its title to another time."""
        if is_only_a_kind(title):
            raise MissingError("title", "Which event?")
        found = await agenda.find(*bounds_of(None, time.time()), title)
        if not found.events:
            raise NotFoundError(" ".join(["I see no such event coming up.", *found.doubts]))
        old = one_of(found.events, title, by_series=True)
        change, plan = _changing(agenda, old), _moved(old, old.series.title, when)
        span = say_span(plan.start, plan.end, plan.all_day)
        return Confirm(
            f"move {say_event(old)}, so that it is {span}", lambda: change(plan.title, plan)
        )

    return move_event


def _phrase(title: str, when: str) -> str:
    return f"move {'that event' if title.startswith('record:') else title} to {when}"


def _changing(agenda: Agenda, old: Event) -> Callable[[str, Plan | None], Awaitable[Result]]:
    """It refuses at once what cannot be changed, and later changes only this version."""
    series = old.series
    if series.repeats or series.has_guests:
        raise RoomtoneError("I can't change an event that repeats or has guests.")
    place, etag = agenda.writable(old)

    async def change(title: str, plan: Plan | None) -> Result:
        from roomtone_plugins.calendar.writing import edited

        before = await place.caldav.get(series.href, etag)
        after = await trio.to_thread.run_sync(edited, before, title, plan.span if plan else None)
        new_etag = await place.caldav.put(series.href, after, etag)
        agenda.note_added(place, title)

        async def undo() -> str:
            await place.caldav.put(series.href, before, new_etag)
            place.mirror.want_refresh()
            return f"{series.title} is back as it was."

        return Result(f"It's now {plan or title}.", undo=undo)

    return change


def _moved(old: Event, title: str, when: str) -> Plan:
    """What the new time leaves out stays: the day, the hour and the length."""
    timing = Timing.parse(when)
    if timing and timing.first.repeat:
        raise RoomtoneError("I can't make an event repeat. Add a new one that does.")
    if timing and not timing.first.day and timing.first.seconds is None:
        when = f"{old.day} {when}"
    elif (
        timing
        and timing.first.day
        and not (timing.first.clocks or timing.first.part or timing.all_day)
    ):
        when += " all day" if old.all_day else f" at {datetime.fromtimestamp(old.start):%I:%M %p}"
    keeps_length = timing and not (old.all_day or timing.all_day)
    seconds = round(old.end - old.start) if keeps_length else 0
    return replace(plan_of(title, when, seconds), title=title)
