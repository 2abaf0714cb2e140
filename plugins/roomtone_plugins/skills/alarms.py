"""Alarms and reminders. A reminder is an alarm with words."""

import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import datetime
from datetime import time as Clock
from functools import partial
from typing import Annotated

from pydantic import Field

from roomtone import Effect, Host, Intent, RoomtoneError, Tool, hookimpl, tool
from roomtone_plugins.skills import alarm_sentences
from roomtone_plugins.skills.durations import say_duration
from roomtone_plugins.skills.moments import Moment, next_at, parse_moment, say_clock, say_moment
from roomtone_plugins.skills.ringing import RING_SECONDS, Due, ring_when_due

MOST_ALARMS = 100
FURTHEST_SECONDS = 366 * 86_400
SNOOZE_SECONDS = 600
JUST_RANG_SECONDS = 30


@dataclass(frozen=True)
class _Alarm:
    id: int
    reminder: str
    due: float
    repeat: str
    clock: str

    @property
    def title(self) -> str:
        return f"reminder {_joined(self.reminder)}" if self.reminder else "alarm"

    def __str__(self) -> str:
        return f"{self.title} at {say_moment(self.due, time.time(), self.repeat)}"

    def is_meant_by(self, which: str) -> bool:
        moment = parse_moment(which, time.time())
        if moment:
            return _half_day(moment.at) == _half_day(self.due)
        return which.lower() in self.title.lower()


def _half_day(at: float) -> str:
    return say_clock(datetime.fromtimestamp(at)).split()[0]


def _joined(reminder: str) -> str:
    return reminder if reminder.startswith(("to ", "about ", "that ")) else f"to {reminder}"


async def _all(host: Host) -> list[_Alarm]:
    rows = await host.sql("SELECT id, reminder, due, repeat, clock FROM alarms ORDER BY due")
    return [_Alarm(*row) for row in rows]


async def _rang(host: Host, within: float) -> list[str]:
    """The words of each that rings or lately did. One query, as the ringing may end meanwhile."""
    query = (
        "SELECT reminder FROM alarms WHERE due BETWEEN ?1 - ?2 AND ?1"
        " UNION ALL SELECT reminder FROM alarms_rung WHERE at > ?1 - ?3"
    )
    return [row[0] for row in await host.sql(query, time.time(), RING_SECONDS, within)]


def _tools(host: Host) -> list[Tool]:
    async def add(reminder: str, moment: Moment) -> None:
        if not 0 < moment.at - time.time() < FURTHEST_SECONDS:
            raise RoomtoneError("That time has passed, or is over a year away.")
        if len(await _all(host)) >= MOST_ALARMS:
            raise RoomtoneError(f"There are {MOST_ALARMS} alarms already. Cancel one first.")
        insert = "INSERT OR IGNORE INTO alarms (reminder, due, repeat, clock) VALUES (?, ?, ?, ?)"
        await host.sql(insert, reminder, moment.at, moment.repeat, str(moment.clock or ""))

    @tool(effect=Effect.OWN_STATE, foreign=False)
    async def set_alarm(when: str, reminder: Annotated[str, Field(max_length=300)] = "") -> str:
        """Set an alarm to wake the user, or remind them of something.

        `when` is like "7:30 am", "tomorrow 6 pm", "every weekday 7 am", "in 20 minutes" or ISO.
        """
        now = time.time()
        if not (moment := parse_moment(when, now)):
            raise RoomtoneError("I couldn't make out that time.")
        await add(reminder, moment)
        said = say_moment(moment.at, now, moment.repeat)
        return f"I'll remind you at {said}." if reminder else f"Alarm set for {said}."

    @tool(effect=Effect.OWN_STATE, foreign=False)
    async def cancel_alarm(which: str = "", every: bool = False) -> str:
        """Cancel the alarm or reminder with this time or these words, or every one that fits."""
        # Asking has already ended the ringing. It must not cancel tomorrow's alarm instead.
        for reminder in [] if every else await _rang(host, JUST_RANG_SECONDS):
            if which.lower() in {"", kind := "reminder" if reminder else "alarm"}:
                return f"{kind.capitalize()} stopped."
        coming = [alarm for alarm in await _all(host) if alarm.due > time.time()]
        chosen = [alarm for alarm in coming if alarm.is_meant_by(which)]
        if not chosen:
            raise RoomtoneError("There is no such alarm or reminder.")
        if len(chosen) > 1 and not every:
            raise RoomtoneError(f"{_listed(chosen)} Ask again, and say which.")
        for alarm in chosen:
            await host.sql("DELETE FROM alarms WHERE id = ?", alarm.id)
        return (
            f"Cancelled the {chosen[0]}." if len(chosen) == 1 else f"Cancelled all {len(chosen)}."
        )

    @tool(effect=Effect.OWN_STATE, foreign=False, for_model=False)
    async def snooze_alarm(seconds: int = SNOOZE_SECONDS) -> str:
        """Make the alarm or reminder that has just rung ring again."""
        if not (rang := await _rang(host, RING_SECONDS)):
            raise RoomtoneError("No alarm or reminder has just rung.")
        await add(rang[0], Moment(time.time() + seconds))
        return f"Snoozing for {say_duration(seconds)}."

    @tool(effect=Effect.NONE, foreign=False)
    async def list_alarms() -> str:
        """Tell which alarms and reminders are set."""
        return _listed(await _all(host)) or "There are no alarms or reminders."

    return [set_alarm, cancel_alarm, snooze_alarm, list_alarms]


def _listed(alarms: list[_Alarm]) -> str:
    return " ".join(f"There is {'a' if a.reminder else 'an'} {a}." for a in alarms)


@hookimpl
def register_migrations() -> list[str]:
    return [
        "CREATE TABLE alarms (id INTEGER PRIMARY KEY AUTOINCREMENT, reminder TEXT NOT NULL,"
        " due REAL NOT NULL, repeat TEXT NOT NULL, clock TEXT NOT NULL,"
        " UNIQUE (reminder, due, repeat))",
        "CREATE TABLE alarms_rung"
        " (only_row INTEGER PRIMARY KEY, reminder TEXT NOT NULL, at REAL NOT NULL)",
    ]


@hookimpl
def register_tools(host: Host) -> list[Tool]:
    return host.shared(_tools)


@hookimpl
def register_intents(host: Host) -> list[Intent]:
    return alarm_sentences.intents(*host.shared(_tools))


@hookimpl
def register_services(host: Host) -> dict[str, Callable[[], Awaitable[None]]]:
    def as_due(alarm: _Alarm) -> Due:
        clock = say_clock(datetime.fromtimestamp(alarm.due))
        news = f"This is your {alarm.title}." if alarm.reminder else f"This is your {clock} alarm."
        return Due(alarm.id, alarm.due, news, f"your {alarm.title}")

    async def find() -> list[Due]:
        return [as_due(alarm) for alarm in await _all(host) if alarm.due <= time.time()]

    async def finish(due: Due) -> None:
        rung = "REPLACE INTO alarms_rung SELECT 1, reminder, ? FROM alarms WHERE id = ?"
        await host.sql(rung, time.time(), due.id)
        for alarm in await _all(host):
            if alarm.id == due.id and alarm.repeat:
                again = next_at(Clock.fromisoformat(alarm.clock), time.time(), alarm.repeat)
                await host.sql("UPDATE OR REPLACE alarms SET due = ? WHERE id = ?", again, due.id)
        await host.sql("DELETE FROM alarms WHERE id = ? AND repeat = ''", due.id)

    return {"bell": partial(ring_when_due, host, find, finish)} if host.live else {}
