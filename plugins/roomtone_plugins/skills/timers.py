"""Timers. They are kept in the database, and only the listening instance rings them."""

import math
import time
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from typing import Annotated

from pydantic import Field

from roomtone import Card, Effect, Host, Intent, RoomtoneError, Tool, hookimpl, tool
from roomtone_plugins.skills import timer_sentences
from roomtone_plugins.skills.durations import parse_duration, say_duration
from roomtone_plugins.skills.ringing import Due, ring_when_due

LONGEST_SECONDS = 7 * 86_400
MOST_TIMERS = 50
_TOO_LONG = f"A timer can run for {say_duration(LONGEST_SECONDS)} at most."


@dataclass(frozen=True)
class _Timer:
    id: int
    name: str
    seconds: int
    due: float
    paused_at: float | None

    @property
    def left(self) -> int:
        return math.ceil(self.due - (self.paused_at or time.time()))

    @property
    def title(self) -> str:
        return f"{self.name} timer" if self.name else f"timer for {say_duration(self.seconds)}"

    @property
    def card(self) -> Card:
        title = self.title.capitalize()
        if self.paused_at:
            return Card("timer", title, f"Paused with {say_duration(self.left)} left")
        return Card("timer", title, ends_at=self.due)

    def __str__(self) -> str:
        state = "is paused with" if self.paused_at else "has"
        return f"The {self.title} {state} {say_duration(self.left)} left."


async def _all(host: Host) -> list[_Timer]:
    rows = await host.sql("SELECT id, name, seconds, due, paused_at FROM timers ORDER BY due")
    return [_Timer(*row) for row in rows]


def _tools(host: Host) -> list[Tool]:
    changes = tool(effect=Effect.OWN_STATE, foreign=False)

    async def running(which: str) -> list[_Timer]:
        which = which.lower().removesuffix("timer").strip()
        timers = [timer for timer in await _all(host) if timer.left > 0]
        return [t for t in timers if which in {"", t.name} or parse_duration(which) == t.seconds]

    def only(timers: list[_Timer], name: str, state: str = "running") -> _Timer:
        if not timers:
            raise RoomtoneError(f"There is no {_kind(name)} {state}.")
        if len(timers) > 1 and not name:
            *first, last = (f"the {timer.title}" for timer in timers)
            raise RoomtoneError(
                f"There is {', '.join(first)} and {last}. Ask again, and say which."
            )
        return timers[0]

    @changes
    async def set_timer(
        seconds: Annotated[int, Field(gt=0)], name: Annotated[str, Field(max_length=60)] = ""
    ) -> str:
        """Start a countdown timer, with a name such as "pizza" if one was given."""
        if seconds > LONGEST_SECONDS:
            raise RoomtoneError(_TOO_LONG)
        if len(await running("")) >= MOST_TIMERS:
            raise RoomtoneError(f"There are {MOST_TIMERS} timers already. Cancel one first.")
        insert = "INSERT INTO timers (name, seconds, due) VALUES (?, ?, ?)"
        await host.sql(insert, name.lower(), seconds, time.time() + seconds)
        return _confirmation(seconds, name)

    @changes
    async def change_timer(seconds: int, name: str = "") -> str:
        """Add seconds to a timer, or take them off if negative. `name` may be its length."""
        timer = only(await running(name), name)
        if (left := timer.left + seconds) <= 0:
            raise RoomtoneError(f"It has only {say_duration(timer.left)} left.")
        if left > LONGEST_SECONDS:
            raise RoomtoneError(_TOO_LONG)
        await host.sql("UPDATE timers SET due = due + ? WHERE id = ?", seconds, timer.id)
        return f"That leaves {say_duration(left)}."

    @changes
    async def pause_timer(name: str = "") -> str:
        """Pause a timer. `name` may be its length."""
        timer = only([t for t in await running(name) if not t.paused_at], name)
        await host.sql("UPDATE timers SET paused_at = ? WHERE id = ?", time.time(), timer.id)
        return "Timer paused."

    @changes
    async def resume_timer(name: str = "") -> str:
        """Resume a paused timer. `name` may be its length."""
        timer = only([t for t in await running(name) if t.paused_at], name, "paused")
        resume = "UPDATE timers SET due = ?, paused_at = NULL WHERE id = ?"
        await host.sql(resume, time.time() + timer.left, timer.id)
        return "Timer resumed."

    @changes
    async def cancel_timer(name: str = "", every: bool = False) -> str:
        """Cancel the only timer, the one with this name or length, or every timer."""
        # Asking has already ended the ringing. It must not cancel some other timer instead.
        # In this order, because a timer goes from the one table to the other meanwhile.
        ringing = [timer.name for timer in await _all(host) if timer.left <= 0]
        rang = await host.sql("SELECT name FROM timers_rung WHERE at > ?", time.time() - 3)
        if not every and any(name in {"", its} for its in [*ringing, *(row[0] for row in rang)]):
            return "Timer stopped."
        timers = await running(name)
        if not timers:
            return f"There is no {_kind(name)} running."
        chosen = timers if every else [only(timers, name)]
        for timer in chosen:
            await host.sql("DELETE FROM timers WHERE id = ?", timer.id)
        return "Timer cancelled." if len(chosen) == 1 else f"{len(chosen)} timers cancelled."

    @tool(effect=Effect.NONE, foreign=False)
    async def timer_status(name: str = "") -> str:
        """Tell how long is left on the timers, or on the one with this name or length."""
        said = " ".join(map(str, await running(name)))
        return said or f"There is no {_kind(name)} running."

    return [set_timer, change_timer, pause_timer, resume_timer, cancel_timer, timer_status]


def _kind(name: str) -> str:
    return f"{name} timer".strip()


def _confirmation(seconds: int, name: str = "") -> str:
    return f"{_kind(name).capitalize()} set for {say_duration(seconds)}."


@hookimpl
def register_migrations() -> list[str]:
    return [
        "CREATE TABLE timers (id INTEGER PRIMARY KEY AUTOINCREMENT,"
        " name TEXT NOT NULL, seconds INTEGER NOT NULL, due REAL NOT NULL, paused_at REAL)",
        "CREATE TABLE timers_rung"
        " (only_row INTEGER PRIMARY KEY, name TEXT NOT NULL, at REAL NOT NULL)",
    ]


@hookimpl
def register_tools(host: Host) -> list[Tool]:
    return host.shared(_tools)


@hookimpl
def register_intents(host: Host) -> list[Intent]:
    return timer_sentences.intents({made.name: made for made in host.shared(_tools)})


@hookimpl
def register_phrases() -> list[str]:
    usual = [*(60 * minutes for minutes in (1, 2, 3, 4, 5, 10, 15, 20, 30, 45, 60)), 30]
    fixed = ["Timer cancelled.", "Timer paused.", "Timer resumed.", "There is no timer running."]
    return [*map(_confirmation, usual), *fixed]


@hookimpl
def register_services(host: Host) -> dict[str, Callable[[], Awaitable[None]]]:
    screens = ExitStack()
    shown: list[Card] = []

    async def find() -> list[Due]:
        timers = await _all(host)
        if (cards := [timer.card for timer in timers if timer.left > 0]) != shown:
            shown[:] = cards
            screens.close()
            for card in cards:
                screens.enter_context(host.show(card))
        ended = [timer for timer in timers if timer.left <= 0]
        return [Due(t.id, t.due, f"Your {t.title} is done.", f"your {t.title}") for t in ended]

    async def finish(due: Due) -> None:
        rung = "REPLACE INTO timers_rung SELECT 1, name, ? FROM timers WHERE id = ?"
        await host.sql(rung, time.time(), due.id)
        await host.sql("DELETE FROM timers WHERE id = ?", due.id)

    return {"bell": partial(ring_when_due, host, find, finish)} if host.live else {}
