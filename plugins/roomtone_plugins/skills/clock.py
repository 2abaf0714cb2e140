"""The time and the date: here, elsewhere, and on other days."""

import time
from datetime import datetime, tzinfo
from functools import partial
from zoneinfo import ZoneInfo

import trio

from roomtone import (
    Effect,
    Examples,
    MissingError,
    Moment,
    NotFoundError,
    Result,
    Subject,
    Tool,
    hookimpl,
    say_clock,
    say_date,
    say_duration,
    tool,
)
from roomtone_plugins.skills.places import find_place

_PLACE = "{place:Tokyo|London|New York|Sydney|California|Germany|Chicago|India}"
_NOW = "[right now|now|at the moment|currently]"
_TELL_ME = "[tell me|do you know|know]"
_DAY = (
    "{day:tomorrow|in ten days|next Friday|Christmas|the 14th of June|three weeks from"
    " now|yesterday|March 22nd}"
)
_AT = "{at:3 pm|noon|9 in the morning|six thirty pm}"
_SOURCE = "{source:London|Paris|eastern time|Los Angeles}"

_skill = partial(
    tool,
    effect=Effect.NONE,
    foreign=False,
    private=False,
    ability="tell the time and the date anywhere",
)


async def _zone(place: str) -> tuple[tzinfo | None, str]:
    if not place or place.lower() in {"local", "my", "here"}:
        return None, ""
    if not (found := await trio.to_thread.run_sync(find_place, place)):
        raise NotFoundError(f"I don't know where {place} is.")
    return ZoneInfo(found.zone), f" in {found.name}"


def _there(at: float, zone: tzinfo | None) -> datetime:
    return datetime.fromtimestamp(at).astimezone(zone)


@_skill(
    examples=[
        f"{_TELL_ME} what (time|timer) (is it|it is) {_NOW}",  # "Time is" runs into "timer is".
        f"(what is|tell me|give me|say|check|show me|can i (have|get)|i need|know) the"
        f" [current|exact|correct] time {_NOW}",
        "(do you (have|know)|have you got|got) the time",
        "[the] [current] time [now|check]",
        "what (does the clock say|hour is it|time do you (have|make it))",
        "how late is it",
        f"{_TELL_ME} what time (is it|it is) {_NOW} [over] in {_PLACE} {_NOW}",
        f"[what is|tell me|give me] the [current|local] time {_NOW} (in|for) {_PLACE} {_NOW}",
        f"in {_PLACE} what time is it",
        "what time (will it be|is it) {at:in three hours|in 45 minutes}",
        f"what (time is|is|time will it be at) {_AT} [here] in {_PLACE}",
        f"(when|if) it is {_AT} [here|in {_SOURCE}] what time (is it|will it be)"
        f" (in {_PLACE}|here)",
        f"what time (is it|will it be) in {_PLACE} (when|if) it is {_AT} [here|in {_SOURCE}]",
        f"(convert|what is|change) {_AT} [in|from] {_SOURCE} (to|in|into) {_PLACE}",
        f"convert ({_AT}|the time) to {_PLACE}",
        Examples(
            [
                f"(what|which) (time zone|timezone) (is|does) {_PLACE} [in|use|on]",
                f"(what is|tell me|give me|find|know) the (time zone|timezone) (of|for|in)"
                f" {_PLACE}",
                "(what|which) (time zone|timezone) (am i|are we) in",
                f"what is the time difference (with|to|between here and|between {_SOURCE} and)"
                f" {_PLACE}",
                f"how (many hours|far) (ahead|behind) [of us] is {_PLACE}",
            ],
            lambda values: {**values, "zone": True},
        ),
    ],
    counter_examples=[
        "what time does the pharmacy close",
        "what time is the next train",
        "what time is my flight",
        "what time is my meeting",
        "what time does the match start",
        "what time is dinner booked for",
        "when is the best time to visit Japan",
        "what time will my taxi get here",
        "how long is the flight to Rome",
        "what is time",
    ],
)
async def get_time(
    place: str = "", at: Moment | None = None, source: str = "", zone: bool = False
) -> Result:
    """Tell the time here or in a place, and with `zone` its zone. `at` is here or in `source`."""
    (there, where), (origin, whence) = await _zone(place), await _zone(source)
    moment = at.first(time.time()) if at else time.time()
    if moment is None:
        raise MissingError("at", "At what time?")
    if origin and at and at.clocks:
        moment = datetime.fromtimestamp(moment).replace(tzinfo=origin).timestamp()
    ours, theirs = _there(moment, origin), _there(moment, there)
    day = f" on {theirs:%A}" * (theirs.date() != ours.date())
    opening = "That's" if at else "It's"
    said = f"{opening} {say_clock(theirs)}{day}{where}."
    if zone:
        ahead = round((theirs.replace(tzinfo=None) - ours.replace(tzinfo=None)).total_seconds())
        other = whence.removeprefix(" in ") or "here"
        apart = (
            f"{say_duration(abs(ahead))} {'ahead of' if ahead > 0 else 'behind'} {other}"
            if ahead
            else f"the same as {other}"
        )
        offset = f"{theirs:%z}"
        name = (
            f"UTC {'minus' if offset[0] == '-' else 'plus'}"
            f" {int(offset[1:3])}{f':{offset[3:]}' * (offset[3:] != '00')}"
        )
        said += f" That is {name}{f', {apart}' * bool(there)}."
    return Result(said)


@_skill(
    examples=[
        f"{_TELL_ME} (what|which) (day|date|day of the week|day of the month|month|year)"
        f" (is it|it is|is today|are we in|are we on) [today|now] [in {_PLACE}]",
        "(what is|tell me|give me|say|show me|know|i need|can i (have|get))"
        " (the|the current|the full|today's) date [today|for today]",
        "what is (today|the day [today]|the day and date|the month and day)",
        "[today's] date [today]",
        f"(what|which) (day|date|day of the week)"
        f" (is|is it|was|was it|will it be|is it going to be) {_DAY} [on]",
        f"(what|which) day [of the week] (does|will) {_DAY} (fall|land|be) on",
        f"(what is|what was|what will be|tell me|give me) the date [for|of] {_DAY}",
        f"what will the date be {_DAY}",
        "(what is|tell me|what was) {day:tomorrow's|yesterday's|next Monday's} date",
        "{day:in five days|in two weeks} what (day|date) will it be",
        f"how (many days|many weeks|many sleeps|long) [is it|are there|are left|left|to go]"
        f" (until|till|to|before|since) {_DAY}",
        "when is {day:Easter|Christmas|Halloween|Thanksgiving}",
        Examples(["is (it|today) {day:Monday|the 5th|Friday} [today]"], lambda values: {}),
    ],
    counter_examples=[
        "what day is my appointment",
        "when is my card payment due",
        "what date does my passport expire",
        "when is pay day",
        "what day is bin collection",
        "how many days of leave do I have",
        "when was the moon landing",
        "what year did the war end",
        "what happened on this day in history",
        "what have I got on next Friday",
        "how is your day going",
        "find me a date for Saturday",
        "when was my last oil change",
    ],
)
async def get_date(day: Moment | None = None, place: str = "") -> Result:
    """Tell today's date, or that of another day and how far off it is."""
    there, where = await _zone(place)
    today = _there(time.time(), there).date()
    named = day and (day.day or (day.seconds and _there(time.time() + day.seconds, there).date()))
    if not named or named == today:
        return Result(f"It's {say_date(today)}{where}.")
    days = abs(ahead := (named - today).days)
    weeks = (
        f", or {days // 7} weeks{f' and {days % 7} day' * bool(days % 7)}{'s' * (days % 7 > 1)},"
        * (days >= 14)
    )
    distance = f", {days} days{weeks} {'from now' if ahead > 0 else 'ago'}" * (days > 1)
    return Result(f"That's {say_date(named)}{distance}.", Subject("day", words=[named.isoformat()]))


@hookimpl
def register_tools() -> list[Tool]:
    return [get_time, get_date]
