"""Cancels events in a CalDAV calendar, once they have been read back and agreed to."""

import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated

import trio
from pydantic import Field

from roomtone import (
    Confirm,
    MissingError,
    NotFoundError,
    Record,
    Result,
    RoomtoneError,
    Subject,
    Tool,
    fitting,
    join_with_and,
    keywords,
    pick,
    tool,
)
from roomtone_plugins.calendar import examples
from roomtone_plugins.calendar.agenda import Agenda, Place, is_only_a_kind
from roomtone_plugins.calendar.documents import Event, first_of_each_series
from roomtone_plugins.calendar.periods import A_PERIOD, Period, Timing, bounds_of, period_of
from roomtone_plugins.calendar.reading import an_event, checked_period
from roomtone_plugins.calendar.wording import (
    MOST_SAID,
    capital,
    record_of,
    say_event,
    say_when,
)

_ONE = Record("one", "just the next one", "next one once that single occurrence")
_ALL = Record("all", "all of them", "all every whole series good permanently always")

Restore = Callable[[], Awaitable[object]]


@dataclass(frozen=True)
class _Cancellation:
    event: Event
    place: Place
    etag: str
    """Of the version that was read back. No other is changed."""
    is_whole: bool

    def __str__(self) -> str:
        event, series = self.event, self.event.series
        if not series.repeats:
            return say_event(event)
        if self.is_whole:
            return f"the whole series of {series.title}, which is next {say_when(event)}"
        return f"only the {say_event(event)}"

    async def carry_out(self) -> Restore:
        caldav, url = self.place.caldav, self.event.series.href
        before = await caldav.get(url, self.etag)
        after = None if self.is_whole else await trio.to_thread.run_sync(self._without, before)
        etag = None
        if after is None:
            await caldav.delete(url, self.etag)
        else:
            etag = await caldav.put(url, after, self.etag)
        return lambda: caldav.put(url, before, etag)

    def _without(self, text: str) -> str | None:
        from roomtone_plugins.calendar.writing import without_occurrence

        return without_occurrence(text, self.event.recurrence_id)


def cancelling_tool(agenda: Agenda) -> Tool:
    @tool(ability=examples.ABILITY, examples=examples.CANCEL, deletes=True, phrase=_phrase)
    async def cancel_event(
        title: Annotated[str, Field(max_length=100), an_event(agenda)] = "",
        when: Annotated[str, Field(max_length=100), A_PERIOD] = "",
        every: bool = False,
        repeats: str = "",
    ) -> Confirm:
        """Cancel the calendar event with these words in its title, or at this time.

        `every` cancels all that fit. Of an event that repeats, `repeats` may say "next" or "all".
        """
        if period_of(f"{when} {title}") and not await agenda.has_title(title):
            title, when = "", f"{when} {title}"  # "My three o'clock tomorrow".
        title, period = "" if is_only_a_kind(title) else title, checked_period(when)
        if not (title or period or repeats):
            raise MissingError("when", "For which day?") if every else _which()
        start, end = bounds_of(period, time.time())
        found = await agenda.find(start, end, title)
        if period and not found.events and "@" in title:  # "It", on another of its days.
            found = await agenda.find(start, end, title.partition("@")[0])
        events = _starting(found.events, period, when)
        if not events:
            called = f" called {title}" * bool(title and not title.startswith("record:"))
            where = period.words if period else "coming up"
            raise NotFoundError(" ".join([f"I see no event{called} {where}.", *found.doubts]))

        if every and period:
            chosen = [(event, False) for event in events]
        elif every:
            chosen = [(event, True) for event in first_of_each_series(events)]
        elif not (title or period):
            chosen = [(next((e for e in events if e.start >= start), events[0]), False)]
        else:
            event = one_of(events, title, by_series=not period)
            is_one = bool(period) or "@" in title
            chosen = [(event, _means_series(event, repeats, is_one, when))]
        if len(chosen) > MOST_SAID:
            raise RoomtoneError(f"That is {len(chosen):,} events. I cancel {MOST_SAID} at most.")
        return _confirmation([_planned(agenda, event, whole) for event, whole in chosen])

    return cancel_event


def _which() -> MissingError:
    return MissingError("title", "Which event?")


def _starting(events: list[Event], period: Period | None, when: str) -> list[Event]:
    """Prefer the events that start in the period: a week's trip is not one of tomorrow's."""
    if not period:
        return events
    if period.is_instant and Timing.parse(when):
        return [e for e in events if datetime.fromtimestamp(e.start) == period.start]
    return [event for event in events if event.start >= period.start.timestamp()] or events


def one_of(events: list[Event], title: str, *, by_series: bool) -> Event:
    events = first_of_each_series(events) if by_series else events
    events = [event for event in events if event.series.words == keywords(title)] or events
    records = {
        record_of(event, event.series.key if by_series else ""): event
        for event in events[: 5 * MOST_SAID]
    }
    return records[pick("", list(records), parameter="title", none="")]


def _means_series(event: Event, repeats: str, is_one: bool, when: str) -> bool:
    if not event.series.repeats:
        return True
    if repeats and len(scope := fitting(repeats, [_ONE, _ALL])) == 1:
        return scope == [_ALL]
    timing = Timing.parse(when)
    if is_one and not (timing and timing.first.repeat):
        return False
    question = f"{capital(event.series.title)} repeats. Just the next one, or all of them?"
    raise MissingError("repeats", question, [_ONE, _ALL])


def _planned(agenda: Agenda, event: Event, is_whole: bool) -> _Cancellation:
    place, etag = agenda.writable(event)
    return _Cancellation(event, place, etag, is_whole or not event.series.repeats)


def _confirmation(planned: Sequence[_Cancellation]) -> Confirm:
    if len(first_of_each_series([each.event for each in planned])) < len(planned):
        raise RoomtoneError("An event repeats within that time. Cancel one day at a time.")
    said = join_with_and(list(map(str, planned)))
    keeps_some = not all(each.is_whole for each in planned)
    # The server writes to the guests, and that cannot be taken back.
    has_guests = any(each.event.series.has_guests for each in planned)

    async def cancel() -> Result | str:
        restores: list[Restore] = []
        try:
            for each in planned:
                restores.append(await each.carry_out())
            text = f"Cancelled {said}.{' The rest of the series stays.' * keeps_some}"
        except RoomtoneError as error:
            if not restores:
                raise
            done = join_with_and(list(map(str, planned[: len(restores)])))
            text = f"Cancelled {done}, but not {planned[len(restores)].event.series.title}. {error}"
        finally:
            _refresh(planned)

        async def undo() -> str:
            titles = join_with_and([each.event.series.title for each in planned[: len(restores)]])
            try:
                for restore in reversed(restores):
                    await restore()
            finally:
                _refresh(planned)
            return f"I've put {titles} back in your calendar."

        return text if has_guests else Result(text, Subject("event"), undo)

    notes = ", and keep the rest of the series" * keeps_some
    notes += ", which its guests may be told of" * has_guests
    return Confirm(f"cancel {said}{notes}", cancel, risky=has_guests)


def _refresh(planned: Sequence[_Cancellation]) -> None:
    for each in planned:
        each.place.mirror.want_refresh()


def _phrase(title: str, when: str, every: bool, repeats: str) -> str:
    name = "" if title.startswith("record:") else title
    words = ["cancel", "every" if every else "the", name, "event", when, "in your calendar"]
    scope = {_ONE: ", just once", _ALL: ", with all its repeats"}
    fits = fitting(repeats, list(scope)) if repeats else []
    return " ".join(filter(None, words)) + "".join(scope[each] for each in fits[:1])
