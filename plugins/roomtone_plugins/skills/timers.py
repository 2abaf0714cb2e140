"""Timers. They are kept in the database, and only the listening instance rings them."""

import math
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from typing import Annotated

from pydantic import Field

from roomtone import (
    Ask,
    Card,
    Confirm,
    Duration,
    Effect,
    Host,
    Record,
    Result,
    RoomtoneError,
    SlotType,
    Subject,
    Tool,
    Turn,
    fitting,
    hookimpl,
    join_with_and,
    parse_duration,
    pick,
    say_duration,
    tool,
)
from roomtone_plugins.console.api import Section
from roomtone_plugins.skills import timer_examples as examples
from roomtone_plugins.skills.ringing import Bell, Due, ring_when_due
from roomtone_plugins.skills.rows import Table
from roomtone_plugins.skills.timer_cards import TimerCards
from roomtone_plugins.skills.timer_section import timer_section
from roomtone_plugins.skills.wording import capital, with_article

LONGEST_SECONDS = 7 * 86_400
MOST_TIMERS = 50
_TOO_LONG = f"A timer can run for {say_duration(LONGEST_SECONDS)} at most."
_PLACES = {"first": 0, "second": 1, "third": 2, "last": -1, "latest": -1}


@dataclass(frozen=True)
class _Timer:
    id: int
    name: str
    seconds: int
    due: float
    paused_at: float | None
    room: str

    @property
    def left(self) -> int:
        return math.ceil(self.due - (self.paused_at or time.time()))

    @property
    def title(self) -> str:
        return _title(self.seconds, self.name)

    @property
    def subject(self) -> Subject:
        return Subject("timer", Record(str(self.id), "").reference)

    @property
    def card(self) -> Card:
        title = capital(self.title)
        if self.paused_at:
            text = f"Paused with {say_duration(self.left)} left"
            return Card("timer", title, text, choices=("Resume", "Cancel"), room=self.room)
        return Card("timer", title, ends_at=self.due, choices=("Pause", "Cancel"), room=self.room)

    def __str__(self) -> str:
        state = "is paused with" if self.paused_at else "has"
        return f"The {self.title} {state} {say_duration(self.left)} left."


async def _all(host: Host) -> list[_Timer]:
    rows = await host.sql("SELECT * FROM timers ORDER BY id")
    return [_Timer(*row) for row in rows]


def _cards(timers: list[_Timer]) -> dict[str, Card]:
    return {timer.subject.value: timer.card for timer in timers if timer.left > 0}


async def _read_cards(host: Host) -> dict[str, Card]:
    return _cards(await _all(host))


def _records(timers: list[_Timer]) -> dict[Record, _Timer]:
    def record(timer: _Timer) -> Record:
        def fits(words: str) -> bool:
            if (place := _PLACES.get(words.lower())) is not None:
                return timers[place:][:1] == [timer]
            return parse_duration(words) == timer.seconds

        has_twin = sum(other.title.lower() == timer.title.lower() for other in timers) > 1
        title = f"the {timer.title}{f' with {say_duration(timer.left)} left' * has_twin}"
        return Record(str(timer.id), title, timer.name or "timer", fits, timer.left)

    return {record(timer): timer for timer in timers}


def _tools(host: Host) -> list[Tool]:
    table = Table(host, "timers")
    skill = partial(tool, effect=Effect.OWN_STATE, foreign=False, ability="run timers")

    async def running() -> list[_Timer]:
        return [timer for timer in await _all(host) if timer.left > 0]

    def only(
        timers: list[_Timer], name: str, state: str = "running", parameter: str = "name"
    ) -> _Timer:
        records, none = _records(timers), f"There is no {_kind(name)} {state}."
        return records[pick(_words(name), list(records), parameter=parameter, none=none)]

    def named(timers: list[_Timer], name: str) -> list[_Timer]:
        records = _records(timers)
        return [records[record] for record in fitting(_words(name), list(records))]

    async def exists(name: str) -> bool:
        return bool(named(await running(), name))

    async def names() -> list[str]:
        return [timer.name for timer in await running()]

    a_timer = SlotType(refers_to="timer", exists=exists, names=names)

    async def update(timer: _Timer, reply: str, change: str, *values: object) -> Result:
        undo = await table.restorer([timer.id], f"The {timer.title} is back as it was.")
        await host.sql(f"UPDATE timers SET {change} WHERE id = ?", *values, timer.id)
        return Result(reply, timer.subject, undo)

    @skill(
        examples=examples.SET,
        counter_examples=examples.OTHERS,
        phrase=lambda seconds, name: f"set {with_article(_kind(name))} for {say_duration(seconds)}",
    )
    async def set_timer(
        turn: Turn,
        seconds: Annotated[Duration, Field(gt=0)],
        name: Annotated[str, Field(max_length=60)] = "",
    ) -> Result:
        """Start a countdown timer, with a name such as "pizza" if one was given."""
        if seconds > LONGEST_SECONDS:
            raise RoomtoneError(_TOO_LONG)
        insert = "INSERT INTO timers (name, seconds, due, room) VALUES (?, ?, ?, ?) RETURNING *"
        async with host.transaction():
            if len(await running()) >= MOST_TIMERS:
                raise RoomtoneError(f"There are {MOST_TIMERS} timers already. Cancel one first.")
            due, room = time.time() + seconds, host.room(turn.channel).channel
            timer = _Timer(*(await host.sql(insert, name, seconds, due, room))[0])
        undo = table.remover([timer.id], _cancelled(timer.title))
        return Result(_confirmation(seconds, name), timer.subject, undo)

    @skill(examples=examples.CHANGE, phrase=_changing)
    async def change_timer(
        seconds: Annotated[Duration, Ask("By how much?")],
        name: Annotated[str, a_timer] = "",
        to: bool = False,
    ) -> Result:
        """Add seconds to a timer, or take them off if negative. `name` may be its length.

        With `to`, it starts again with that many seconds, or with its own length for 0.
        """
        timer = only(await running(), name)
        left = (seconds or timer.seconds) if to else timer.left + seconds
        if left <= 0:
            raise RoomtoneError(f"It has only {say_duration(timer.left)} left.")
        if left > LONGEST_SECONDS:
            raise RoomtoneError(_TOO_LONG)
        reply = f"That leaves {say_duration(left)}{f' on the {timer.title}' * bool(timer.name)}."
        length = left if to else timer.seconds
        return await update(timer, reply, "due = due + ?, seconds = ?", left - timer.left, length)

    @skill(examples=examples.PAUSE, phrase=lambda name: f"pause the {_kind(name)}")
    async def pause_timer(name: Annotated[str, a_timer] = "") -> Result:
        """Pause a timer. `name` may be its length."""
        timer = only([timer for timer in await running() if not timer.paused_at], name)
        reply = f"{capital(_kind(timer.name))} paused."
        return await update(timer, reply, "paused_at = ?", time.time())

    @skill(examples=examples.RESUME, phrase=lambda name: f"resume the {_kind(name)}")
    async def resume_timer(name: Annotated[str, a_timer] = "") -> Result:
        """Resume a paused timer. `name` may be its length."""
        timer = only([timer for timer in await running() if timer.paused_at], name, "paused")
        reply = f"{capital(_kind(timer.name))} resumed."
        return await update(timer, reply, "due = ?, paused_at = NULL", time.time() + timer.left)

    @skill(
        examples=examples.CANCEL,
        deletes=True,
        phrase=lambda name, every, keep: (
            f"cancel {'every' if every else 'the'} {_kind(name)}{f' but {keep}' * bool(keep)}"
        ),
    )
    async def cancel_timer(
        name: Annotated[str, a_timer] = "", every: bool = False, keep: str = ""
    ) -> Result | Confirm:
        """Cancel the only timer, the one with this name or length, or every timer but `keep`."""
        # Asking may have ended the ringing already. It must not cancel some other timer instead.
        # In this order, because a timer goes from the one table to the other meanwhile.
        ringing = [(timer.id, timer.name) for timer in await _all(host) if timer.left <= 0]
        rang = await host.sql("SELECT 0, name FROM timers_rung WHERE at > ?", time.time() - 3)
        done = [Record(str(number), its or "timer") for number, its in [*ringing, *rang]]
        if not every and (meant := fitting(_words(name), done)):
            host.shared(Bell).dismiss(int(record.key) for record in meant)
            return Result("Timer stopped.")
        if not (timers := named(await running(), name)):
            return Result(f"There is no {_kind(name)} running.")
        chosen = timers if every else [only(await running(), name)]
        if keep:
            kept = only(await running(), keep, parameter="keep")
            if not (chosen := [timer for timer in chosen if timer != kept]):
                return Result("There is no other timer running.")

        async def cancel() -> Result:
            titles = join_with_and([f"the {timer.title}" for timer in chosen]).removeprefix("the ")
            ids = [timer.id for timer in chosen]
            undo = await table.restorer(ids, f"I've put back the {titles}.")
            await table.delete(ids)
            return Result(_cancelled(titles), Subject("timer"), undo)

        action = f"cancel {'the other' if keep else 'all'} {len(chosen)} timers"
        return Confirm(action, cancel) if chosen[1:] else await cancel()

    @skill(
        effect=Effect.NONE,
        examples=examples.STATUS,
        phrase=lambda name: f"read out the {_kind(name)}",
    )
    async def timer_status(name: Annotated[str, a_timer] = "") -> Result:
        """Tell how long is left on the timers, or on the one with this name or length."""
        if not (timers := named(await running(), name)):
            return Result(f"There is no {_kind(name)} running.")
        subject = Subject("timer") if timers[1:] else timers[0].subject
        return Result(" ".join(map(str, timers)), subject)

    return [set_timer, change_timer, pause_timer, resume_timer, cancel_timer, timer_status]


def _words(name: str) -> str:
    return name.removesuffix("timer").strip()


def _kind(name: str) -> str:
    return "timer" if name.startswith("record:") else f"{_words(name)} timer".strip()


def _title(seconds: int, name: str = "") -> str:
    return _kind(name) if name else f"timer for {say_duration(seconds)}"


def _confirmation(seconds: int, name: str = "") -> str:
    return f"{capital(_kind(name))} set for {say_duration(seconds)}."


def _cancelled(title: str) -> str:
    return f"Cancelled the {title}."


def _changing(seconds: int, name: str, to: bool) -> str:
    length, timer = say_duration(abs(seconds)), f"the {_kind(name)}"
    if to:
        return f"start {timer} again{f' with {length}' * bool(seconds)}"
    return f"add {length} to {timer}" if seconds > 0 else f"take {length} off {timer}"


@hookimpl
def register_migrations() -> list[str]:
    return [
        "CREATE TABLE timers (id INTEGER PRIMARY KEY AUTOINCREMENT,"
        " name TEXT NOT NULL, seconds INTEGER NOT NULL, due REAL NOT NULL, paused_at REAL)",
        "CREATE TABLE timers_rung"
        " (only_row INTEGER PRIMARY KEY, name TEXT NOT NULL, at REAL NOT NULL)",
        "ALTER TABLE timers ADD COLUMN room TEXT NOT NULL DEFAULT 'room'",
    ]


@hookimpl
def register_tools(host: Host) -> list[Tool]:
    return _tools(host)


@hookimpl(optionalhook=True)
def register_sections(host: Host) -> list[Section]:
    return [timer_section(partial(_read_cards, host))]


@hookimpl
def register_phrases() -> list[str]:
    usual = [*(60 * minutes for minutes in (1, 2, 3, 4, 5, 10, 15, 20, 30, 45, 60)), 30]
    fixed = ["Timer paused.", "Timer resumed.", "There is no timer running."]
    return [*map(_confirmation, usual), *fixed, *(_cancelled(_title(s)) for s in usual)]


@hookimpl
def register_services(host: Host) -> dict[str, Callable[[], Awaitable[None]]]:
    cards = TimerCards(host, partial(_read_cards, host))

    async def find() -> list[Due]:
        timers = await _all(host)
        cards.show(_cards(timers))
        ended = [timer for timer in timers if timer.left <= 0]
        return [
            Due(t.id, t.due, f"Your {t.title} is done.", f"your {t.title}", t.room) for t in ended
        ]

    async def finish(due: Due) -> None:
        rung = "REPLACE INTO timers_rung SELECT 1, name, ? FROM timers WHERE id = ?"
        async with host.transaction():
            await host.sql(rung, time.time(), due.id)
            await host.sql("DELETE FROM timers WHERE id = ?", due.id)

    bell = partial(ring_when_due, host, find, finish)
    return {"bell": bell, "cards": cards.keep} if host.live else {}
