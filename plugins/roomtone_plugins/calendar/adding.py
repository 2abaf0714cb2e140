"""Adds an event to a CalDAV calendar, once it has been read back and agreed to."""

import re
import time
import uuid
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from typing import Annotated

import trio
from pydantic import Field

from roomtone import (
    Ask,
    Confirm,
    Duration,
    MissingError,
    Repeat,
    Result,
    RoomtoneError,
    Subject,
    Tool,
    keywords,
    local_now,
    printable,
    say_duration,
    tool,
)
from roomtone_plugins.calendar import examples
from roomtone_plugins.calendar.agenda import Agenda, Place
from roomtone_plugins.calendar.documents import LONGEST_TITLE, digest
from roomtone_plugins.calendar.periods import A_TIMING, Timing, start_of
from roomtone_plugins.calendar.sources import Remote
from roomtone_plugins.calendar.wording import capital, say_span

USUAL_SECONDS = 3600
LONGEST_SECONDS = 366 * 86_400
READ_ONLY = "I can only read your calendar. To change it, I need a CalDAV address."
_WHOLE_DAYS = keywords("birthday anniversary holiday vacation trip deadline due leave")
_EVENINGS = keywords("dinner supper drinks party concert gig cinema movie theatre pub night")


@dataclass(frozen=True)
class Plan:
    title: str
    start: datetime
    end: datetime
    all_day: bool
    repeat: Repeat | None

    def __str__(self) -> str:
        said = f"{self.title} {say_span(self.start, self.end, self.all_day)}"
        return f"{said}, repeating {self.repeat}" if self.repeat else said

    @property
    def span(self) -> tuple[date, date]:
        return (self.start.date(), self.end.date()) if self.all_day else (self.start, self.end)

    def text(self, uid: str) -> str:
        from roomtone_plugins.calendar.writing import new_event

        return new_event(uid, self.title, *self.span, self.repeat)


def adding_tool(agenda: Agenda) -> Tool:
    @tool(
        ability=examples.ABILITY,
        examples=examples.ADD,
        phrase=lambda title, when, seconds: (
            f"add {title} {when}{f' for {say_duration(seconds)}' if seconds else ''}"
            " to your calendar"
        ),
    )
    async def add_event(
        title: Annotated[str, Field(max_length=LONGEST_TITLE), Ask("What is the event called?")],
        when: Annotated[str, Field(max_length=100), A_TIMING],
        seconds: Annotated[Duration, Field(ge=0, le=LONGEST_SECONDS)] = 0,
    ) -> Confirm | Result:
        """Add an event, a meeting or an appointment to the user's calendar.

        `when` is like "Friday 3 pm", "tomorrow from 2 to 4 pm", "May 5 all day", "every Monday at
        6 pm" or ISO. It lasts for `seconds`, or else an hour.
        """
        place = await _first_place(agenda)
        plan = plan_of(title, when, seconds)
        found = await agenda.known(plan.start.timestamp(), plan.end.timestamp())
        others = [event for event in found if event.all_day == plan.all_day]
        if not plan.repeat and any(
            (event.series.title.casefold(), event.start, event.end)
            == (plan.title.casefold(), plan.start.timestamp(), plan.end.timestamp())
            for event in others
        ):
            return Result(f"Your calendar already has {plan}.")
        uid = str(uuid.uuid4())
        url = f"{place.collection.url}{uid}.ics"

        async def add() -> Result:
            text = await trio.to_thread.run_sync(plan.text, uid)
            etag = await place.caldav.put(url, text, None)
            agenda.note_added(place, plan.title)

            async def undo() -> str:
                await place.caldav.delete(url, etag)
                place.mirror.want_refresh()
                return f"I've taken {plan.title} out of your calendar."

            clashes = others and not plan.all_day
            clash = f" It overlaps with {others[0].series.title}." if clashes else ""
            subject = Subject("event", f"record:{digest(f'{url} {uid}')}")
            return Result(f"Added {plan}.{clash}", subject, undo)

        name = f"{place.collection.name} " * bool(agenda.places[1:] and place.collection.name)
        return Confirm(f"add {plan}{',' * bool(plan.repeat)} to your {name}calendar", add)

    return add_event


async def _first_place(agenda: Agenda) -> Place:
    """If the first server is down, an event must not land in some other calendar."""
    problems = await agenda.refresh()
    for mirror in agenda.mirrors:
        may_be_caldav = isinstance(mirror.source, Remote) and not mirror.source.is_feed
        if may_be_caldav and mirror.problem:
            raise RoomtoneError(mirror.problem)
        if place := next((each for each in agenda.places if each.mirror is mirror), None):
            return place
        if may_be_caldav and mirror in problems:
            raise RoomtoneError(problems[mirror])
    raise RoomtoneError(READ_ONLY)


def plan_of(title: str, when: str, seconds: int) -> Plan:
    title = re.sub(r"^an? ", "", printable(" ".join(title.split())))
    if not (title := capital(title)):
        raise MissingError("title", "What is the event called?")
    if not (timing := Timing.parse(when)):
        raise RoomtoneError("I couldn't make out that time. Try a day and an hour.")
    first, last, now, words = timing.first, timing.last, local_now(), keywords(title)
    repeat, length = first.repeat, timedelta(seconds=seconds)
    if repeat and repeat.unit in {"minute", "hour"}:
        raise RoomtoneError("An event can repeat once a day at most. Ask for a reminder instead.")
    clock, end_clock = timing.clocks(late=bool(words & _EVENINGS))
    if "breakfast" in words and first.clocks:
        clock = first.clocks[0]
    day = first.day
    if first.seconds is not None:
        at = (now + timedelta(seconds=first.seconds)).replace(second=0, microsecond=0)
        day, clock = at.date(), None if first.seconds % 86_400 == 0 else at.time()

    if clock is None:
        if not (day or repeat):
            raise MissingError("when", "On which day?")
        is_yearly = repeat and repeat.unit == "year"
        is_days = seconds and seconds % 86_400 == 0
        is_whole = timing.all_day or last or is_days or is_yearly or words & _WHOLE_DAYS
        if first.part or not is_whole:
            raise MissingError("when", "At what time, or is it all day?")
        start = start_of(day := _first_day(day or now.date(), repeat))
        days = (last.day - day).days + 1 if last and last.day else max(length.days, 1)
        plan = Plan(title, start, start + timedelta(days), True, repeat)
    else:
        start = datetime.combine(day or now.date(), clock)
        if start < now and not day and not end_clock and first.clocks[-1] > now.time():
            start = datetime.combine(now.date(), first.clocks[-1])  # "At 9", said at noon.
        elif start < now and (first.weekday_only or not day):
            start += timedelta(7 if day else 1)
        start = datetime.combine(_first_day(start.date(), repeat), start.time())
        end = start + (length or timedelta(seconds=USUAL_SECONDS))
        if last and end_clock:
            end = datetime.combine(max(last.day or date.min, start.date()), end_clock)
            end += timedelta(end <= start)
        plan = Plan(title, start, end, False, repeat)
    if plan.end.timestamp() <= time.time():
        raise RoomtoneError("That time has already passed.")
    if repeat and repeat.until and repeat.until < plan.start.date():
        raise RoomtoneError("That would end before it starts.")
    return plan


def _first_day(earliest: date, repeat: Repeat | None) -> date:
    if not repeat:
        return earliest
    start = start_of(earliest)
    first = replace(repeat, interval=1, until=None).after(start, start - timedelta(seconds=1))
    return first.date() if first else earliest
