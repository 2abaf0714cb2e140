"""Timers. They are kept in the database, and only the listening instance rings them."""

import math
import re
import time
from collections.abc import Awaitable, Callable
from typing import Annotated, Any

import numpy as np
import trio
from pydantic import Field

from roomtone import (
    SAMPLE_RATE,
    Audio,
    Effect,
    Host,
    Intent,
    Priority,
    RoomtoneError,
    Tool,
    events,
    hookimpl,
    tool,
)
from roomtone_plugins.skills.durations import parse_duration, say_duration

LONGEST_SECONDS = 7 * 86_400
MOST_TIMERS = 50
RING_SECONDS = 300
MISSED_AFTER_SECONDS = 60

_NOT_A_NAME = re.compile(
    r"\d|\b(?:a|an|the|my|for|in|to|and|or|not|don't|timers?|all|seconds?|minutes?|hours?|half)\b"
)


def _tools(host: Host) -> list[Tool]:
    @tool(effect=Effect.OWN_STATE, foreign=False)
    async def set_timer(
        seconds: Annotated[int, Field(gt=0)], name: Annotated[str, Field(max_length=60)] = ""
    ) -> str:
        """Start a countdown timer, with a name such as "pizza" if one was given."""
        if seconds > LONGEST_SECONDS:
            raise RoomtoneError(f"A timer can run for {say_duration(LONGEST_SECONDS)} at most.")
        if len(await running()) >= MOST_TIMERS:
            raise RoomtoneError(f"There are {MOST_TIMERS} timers already. Cancel one first.")
        await host.sql(
            "INSERT INTO timers (name, seconds, due) VALUES (?, ?, ?)",
            name.lower(),
            seconds,
            time.time() + seconds,
        )
        return _confirmation(seconds, name)

    @tool(effect=Effect.OWN_STATE, foreign=False)
    async def cancel_timer(name: str = "", every: bool = False) -> str:
        """Cancel the only timer, the one with this name or length, or every timer."""
        timers = await running(name)
        if len(timers) > 1 and not (every or name):
            raise RoomtoneError(
                f"There are {len(timers)} timers. Say which one, or cancel all timers."
            )
        for number, *_ in timers:
            await host.sql("DELETE FROM timers WHERE id = ?", number)
        if not timers:
            return f"There is no {_title(name)} running."
        return "Timer cancelled." if len(timers) == 1 else f"{len(timers)} timers cancelled."

    @tool(effect=Effect.NONE, foreign=False)
    async def timer_status(name: str = "") -> str:
        """Tell how long is left on the timers, or on the one with this name or length."""
        sentences = [
            f"The {_title(label)} has {say_duration(math.ceil(due - time.time()))} left."
            for _, label, _, due in await running(name)
        ]
        return " ".join(sentences) or f"There is no {_title(name)} running."

    async def running(which: str = "") -> list[Any]:
        rows = await host.sql(
            "SELECT id, name, seconds, due FROM timers WHERE due > ? ORDER BY due", time.time()
        )
        return [
            row for row in rows if which.lower() in {"", row[1]} or parse_duration(which) == row[2]
        ]

    return [set_timer, cancel_timer, timer_status]


def _title(name: str) -> str:
    return f"{name} timer".strip()


def _confirmation(seconds: int, name: str = "") -> str:
    return f"{_title(name).capitalize()} set for {say_duration(seconds)}."


def _is_name(words: str) -> bool:
    return len(words.split()) <= 3 and not _NOT_A_NAME.search(words)


def _new_timer(slots: dict[str, str]) -> dict[str, Any] | None:
    seconds, name = parse_duration(slots["duration"]), slots.get("name", "")
    if not seconds or not _is_name(name):
        return None
    return {"seconds": seconds, "name": name} if name else {"seconds": seconds}


def _existing_timer(slots: dict[str, str]) -> dict[str, str] | None:
    name = slots.get("name", "")
    return slots if _is_name(name) or parse_duration(name) else None


def _bell() -> Audio:
    moment = np.arange(SAMPLE_RATE // 3) / SAMPLE_RATE
    strike = (
        0.4 * np.sin(2 * np.pi * 1047 * moment) * np.exp(-14 * moment) * np.minimum(1, 400 * moment)
    )
    return Audio(np.pad(np.tile(strike, 3), (0, 2 * SAMPLE_RATE)).astype(np.float32))


async def _ring(host: Host, name: str, seconds: int, due: float) -> None:
    subject = f"Your {_title(name)}" if name else f"Your timer for {say_duration(seconds)}"
    late = round(time.time() - due)
    missed = late > MISSED_AFTER_SECONDS
    news = (
        f"{subject} ended {say_duration(late // 60 * 60)} ago." if missed else f"{subject} is done."
    )
    host.emit(events.Notice(news))
    bell = _bell()
    rings = [] if missed else [bell] * round(RING_SECONDS / bell.seconds)
    opening = Audio(bell.samples[:SAMPLE_RATE])
    await host.say(opening, news, *rings, priority=Priority.ALARM, expires_in=math.inf)


@hookimpl
def register_migrations() -> list[str]:
    return [
        "CREATE TABLE timers (id INTEGER PRIMARY KEY AUTOINCREMENT,"
        " name TEXT NOT NULL, seconds INTEGER NOT NULL, due REAL NOT NULL)"
    ]


@hookimpl
def register_tools(host: Host) -> list[Tool]:
    return _tools(host)


@hookimpl
def register_intents(host: Host) -> list[Intent]:
    set_timer, cancel_timer, timer_status = _tools(host)
    verb = "(set [(up|me)]|start|create|make|put on|give me|i need|i want)"
    start = f"[{verb}] [(a|an|the|my|another|a new)]"
    called = "(called|named|for [the])"
    one = "[(the|my|that)] (timer [(called|named|for) {name}]|{name} timer)"
    some = f"({one}|[(the|my)] timers)"
    cancel = "(cancel|stop|delete|clear|remove|turn off)"
    new = [
        f"{start} timer [(for|to|of)] {{duration}} [{called} {{name}}]",
        f"{start} {{duration}} timer [{called} {{name}}]",
        f"{start} timer {called} {{name}} for {{duration}}",
        "[(set|start|create)] (a|an|the|my) {name} timer for {duration}",
        "(set|start|create) {name} timer for {duration}",
        "(set|start|create) (a|an) {duration} {name} timer",
    ]
    left = [
        f"how (long|much time|much longer) [is] [(left|remaining)] on {some}",
        f"time (left|remaining) on {some}",
        f"[(what's|what is) the] status of {some}",
        "timer status",
        f"check [on] {some}",
        "how (long|much time) is left",
    ]
    return [
        Intent(set_timer, new, _new_timer),
        Intent(
            cancel_timer, [f"{cancel} (all|both) [of] [(the|my)] timers"], lambda _: {"every": True}
        ),
        Intent(cancel_timer, [f"{cancel} {one}"], _existing_timer),
        Intent(timer_status, left, _existing_timer),
    ]


@hookimpl
def register_phrases() -> list[str]:
    usual = [*(60 * minutes for minutes in (1, 2, 3, 4, 5, 10, 15, 20, 30, 45, 60)), 30]
    return [*map(_confirmation, usual), "Timer cancelled.", "There is no timer running."]


@hookimpl
def register_services(host: Host) -> list[Callable[[], Awaitable[None]]]:
    async def ring_when_due() -> None:
        # Polled against the wall clock: Trio's stops during sleep, and `ask` may add a timer.
        while True:
            due = "SELECT id, name, seconds, due FROM timers WHERE due <= ? ORDER BY due"
            for number, *timer in await host.sql(due, time.time()):
                await _ring(host, *timer)
                await host.sql("DELETE FROM timers WHERE id = ?", number)
            await trio.sleep(1)

    return [ring_when_due] if host.live else []
