"""Answers questions about the calendar."""

import time
from datetime import date
from typing import Annotated, Literal

from pydantic import Field

from roomtone import Effect, Result, RoomtoneError, SlotType, Tool, join_with_and, tool
from roomtone_plugins.calendar import examples
from roomtone_plugins.calendar.agenda import Agenda, Found, is_only_a_kind
from roomtone_plugins.calendar.documents import Event, first_of_each_series
from roomtone_plugins.calendar.periods import A_PERIOD, Period, bounds_of, period_of
from roomtone_plugins.calendar.wording import (
    capital,
    say_day_of_events,
    say_days_of_events,
    say_event,
    say_when,
    subject_of,
)

MOST_NAMESAKES = 3
TOO_FAR = "I only know your calendar from last month to a year ahead."
Question = Literal["list", "free", "next", "first", "last", "where"]


def an_event(agenda: Agenda) -> SlotType:
    return SlotType(refers_to="event", exists=agenda.has_title, ask="Which event?")


def checked_period(words: str) -> Period | None:
    period = period_of(words) if words else None
    if words and not period:
        raise RoomtoneError("I couldn't make out that time. Try a day, or a week or a month.")
    return period


def reading_tool(agenda: Agenda) -> Tool:
    @tool(
        effect=Effect.NONE,
        ability=examples.ABILITY,
        examples=examples.READ,
        counter_examples=examples.OTHERS,
        phrase=lambda when, title, question: " ".join(
            filter(None, ["look in your calendar", title and f"for {title}", when])
        ),
    )
    async def read_calendar(
        when: Annotated[str, Field(max_length=100), A_PERIOD] = "",
        title: Annotated[str, Field(max_length=100), an_event(agenda)] = "",
        question: Question = "list",
    ) -> Result:
        """Tell which events, meetings and appointments are in the user's calendar.

        `when` is like "tomorrow", "Friday evening", "next week", "from 2 to 4 pm" or an ISO date.
        `title` has words of an event's name, to find that one.
        """
        title = "" if is_only_a_kind(title) else title
        is_open = title or question in {"next", "where"}
        period, now = checked_period(when or ("" if is_open else "today")), time.time()
        start, end = bounds_of(period, now)
        # What is over is left out of a time that is still going on.
        is_partial = start < now < end and question != "first" and not title
        found = await agenda.find(start, end, title)
        if period and not found.covers and not found.events:
            raise RoomtoneError(" ".join([TOO_FAR, *found.doubts]))
        events = [e for e in found.events if not is_partial or max(e.end, e.start + 60) > now]
        if not events:
            text = _nothing(found, period, title, question)
        elif title or question not in {"list", "free"}:
            events = _chosen(events, question, bool(title), now)
            text = _particulars(events, question, bool(title))
        else:
            assert period
            text = _listing(events, period, question, len(events) < len(found.events))
        caveats = [TOO_FAR] * bool(period and not found.covers) + found.doubts
        if found.unread and (not events or question == "free"):
            count = "one event" if found.unread == 1 else f"{found.unread:,} events"
            caveats.append(f"Your calendar has {count} that I can't read.")
        return Result(" ".join([text, *caveats]), subject_of(events) if events else None)

    return read_calendar


def _nothing(found: Found, period: Period | None, title: str, question: Question) -> str:
    """It says "free" only where it has seen everything."""
    when = period.words if period else "coming up"
    if title.startswith("record:"):
        return f"I don't see that event {when} in your calendar."
    if title:
        return f"I see nothing called {title} {when} in your calendar."
    more = " more" * bool(found.events)
    if found.doubts or found.unread:
        return f"I see nothing{more} {when}, but I can't be sure."
    if period and period.end.timestamp() <= time.time():
        return f"There was nothing in your calendar {when}."
    if question == "free":
        return f"You're free {'for the rest of today' if more and when == 'today' else when}."
    return f"There is nothing{more} in your calendar {when}."


def _chosen(events: list[Event], question: Question, is_named: bool, now: float) -> list[Event]:
    if is_named and question in {"list", "free", "where"}:
        return first_of_each_series(events)[:MOST_NAMESAKES]
    if question in {"next", "where"}:
        events = [event for event in events if event.start >= now] or events
    edge = events[-1 if question == "last" else 0]
    # A birthday is not the first appointment of its day.
    timed = [event for event in events if event.day == edge.day and not event.all_day] or [edge]
    start = timed[-1 if question == "last" else 0].start
    return [event for event in timed if event.start == start][:MOST_NAMESAKES]


def _particulars(events: list[Event], question: Question, is_named: bool) -> str:
    if question == "where":
        return " ".join(
            f"{capital(say_event(event))} "
            + (f"is at {event.series.place}." if event.series.place else "has no place given.")
            for event in events
        )
    if is_named:
        return " ".join(
            f"{capital(event.series.title)} is {'next ' * event.series.repeats}"
            f"{say_when(event, with_end=True)}."
            for event in events
        )
    said = join_with_and([say_event(event, with_end=question == "last") for event in events])
    is_on = question == "next" and events[0].start < time.time()
    return f"{'On now' if is_on else question.capitalize()} {'are' if events[1:] else 'is'} {said}."


def _listing(events: list[Event], period: Period, question: Question, some_are_over: bool) -> str:
    first: date = period.start.date()
    with_end = question == "free" or period.is_instant
    is_over = period.end.timestamp() <= time.time()
    have = "had" if is_over else "still have" if some_are_over else "have"
    if period.is_one_day:
        said = say_day_of_events(events, first, with_end=with_end)
        return f"{capital(period.words)} you {have} {said}."
    count = f"{len(events):,} event{'s' * bool(events[1:])}"
    said = say_days_of_events(events, first, with_end=with_end)
    return f"You {have} {count} {period.words}. {said}"
