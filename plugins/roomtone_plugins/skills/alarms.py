"""Alarms and reminders. A reminder is an alarm with words."""

import re
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import datetime
from datetime import time as Clock
from functools import partial
from typing import Annotated, Any

from pydantic import Field

from roomtone import Effect, Host, Intent, RoomtoneError, Tool, hookimpl, tool
from roomtone_plugins.skills.moments import next_at, parse_moment, say_clock, say_moment
from roomtone_plugins.skills.ringing import Due, ring_when_due

MOST_ALARMS = 100
FURTHEST_SECONDS = 366 * 86_400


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


def _tools(host: Host) -> list[Tool]:
    @tool(effect=Effect.OWN_STATE, foreign=False)
    async def set_alarm(when: str, reminder: Annotated[str, Field(max_length=300)] = "") -> str:
        """Set an alarm to wake the user, or remind them of something.

        `when` is like "7:30 am", "tomorrow 6 pm", "every weekday 7 am", "in 20 minutes" or ISO.
        """
        now = time.time()
        if not (moment := parse_moment(when, now)):
            raise RoomtoneError("I couldn't make out that time.")
        if not now < moment.at < now + FURTHEST_SECONDS:
            raise RoomtoneError("That time has passed, or is over a year away.")
        if len(await _all(host)) >= MOST_ALARMS:
            raise RoomtoneError(f"There are {MOST_ALARMS} alarms already. Cancel one first.")
        insert = "INSERT OR IGNORE INTO alarms (reminder, due, repeat, clock) VALUES (?, ?, ?, ?)"
        await host.sql(insert, reminder, moment.at, moment.repeat, str(moment.clock or ""))
        said = say_moment(moment.at, now, moment.repeat)
        return f"I'll remind you at {said}." if reminder else f"Alarm set for {said}."

    @tool(effect=Effect.OWN_STATE, foreign=False)
    async def cancel_alarm(which: str = "", every: bool = False) -> str:
        """Cancel the alarm or reminder with this time or these words, or every one that fits."""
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

    @tool(effect=Effect.NONE, foreign=False)
    async def list_alarms() -> str:
        """Tell which alarms and reminders are set."""
        return _listed(await _all(host)) or "There are no alarms or reminders."

    return [set_alarm, cancel_alarm, list_alarms]


def _listed(alarms: list[_Alarm]) -> str:
    return " ".join(f"There is {'a' if a.reminder else 'an'} {a}." for a in alarms)


def _alarm(slots: dict[str, str], *, waking: bool = False) -> dict[str, str] | None:
    now, when = time.time(), slots["when"]
    if not (moment := parse_moment(when, now, waking=waking)):
        return None
    return {"when": when if moment == parse_moment(when, now) else f"{when} am"}


def _reminder(slots: dict[str, str]) -> dict[str, str] | None:
    """The time comes first or last, and any of "to", "at" and "in" may also be in the words."""
    words = slots["words"].split()
    for length in range(min(len(words) - 1, 9), 0, -1):
        for when, what in (words[:length], words[length:]), (words[-length:], words[:-length]):
            introduced = re.match(r"(at|in|on|every|each|next|this|to\w+|\w+day)\b", when[0], re.I)
            if introduced and what[0] in {"to", "about", "that"} and len(what) > 1:
                text = " ".join(when).strip(",")
                if parse_moment(text, time.time()):
                    return {"when": text, "reminder": " ".join(what).strip(",")}
    return None


def _timed(when: str) -> dict[str, Any] | None:
    return {"which": when} if parse_moment(when, time.time()) else None


@hookimpl
def register_migrations() -> list[str]:
    return [
        "CREATE TABLE alarms (id INTEGER PRIMARY KEY AUTOINCREMENT, reminder TEXT NOT NULL,"
        " due REAL NOT NULL, repeat TEXT NOT NULL, clock TEXT NOT NULL,"
        " UNIQUE (reminder, due, repeat))"
    ]


@hookimpl
def register_tools(host: Host) -> list[Tool]:
    return _tools(host)


@hookimpl
def register_intents(host: Host) -> list[Intent]:
    set_alarm, cancel_alarm, list_alarms = _tools(host)
    reminding = re.compile(
        r"(?:remind me|set a reminder(?: for)?),? "
        r"(?P<words>.{1,300}?)(?:,? please)?[.?!]?",
        re.IGNORECASE,
    )
    cancel = "(cancel|delete|remove|clear)"
    listing = [
        "what (alarms|reminders) (do i have|are set)",
        "(list|what are|tell me) my (alarms|reminders)",
        "(when|what time) is my [next] alarm [set for]",
    ]
    intents = [
        Intent(set_alarm, ["[(set|create|make)] [(an|the|my|a)] alarm {when}"], _alarm),
        Intent(set_alarm, ["wake me [up] {when}"], partial(_alarm, waking=True)),
        Intent(set_alarm, [reminding], _reminder),
        Intent(list_alarms, listing),
    ]
    for kind in ("alarm", "reminder"):
        one = [
            f"{cancel} [(the|my)] {kind} [((for|at) {{when}}|(to|about) {{which}})]",
            f"{cancel} [(the|my)] {{when}} {kind}",
        ]
        every = [f"{cancel} all [of] [(the|my)] {kind}s"]
        intents += [
            Intent(cancel_alarm, one, partial(_with_default, kind)),
            Intent(cancel_alarm, every, partial(_all_of, kind)),
        ]
    return intents


def _with_default(kind: str, slots: dict[str, str]) -> dict[str, Any] | None:
    return _timed(slots["when"]) if "when" in slots else {"which": slots.get("which", kind)}


def _all_of(kind: str, slots: dict[str, str]) -> dict[str, Any]:
    return {"which": kind, "every": True}


@hookimpl
def register_services(host: Host) -> dict[str, Callable[[], Awaitable[None]]]:
    def as_due(alarm: _Alarm) -> Due:
        clock = say_clock(datetime.fromtimestamp(alarm.due))
        news = f"This is your {alarm.title}." if alarm.reminder else f"This is your {clock} alarm."
        return Due(alarm.id, alarm.due, news, f"your {alarm.title}")

    async def find() -> list[Due]:
        return [as_due(alarm) for alarm in await _all(host) if alarm.due <= time.time()]

    async def finish(due: Due) -> None:
        for alarm in await _all(host):
            if alarm.id == due.id and alarm.repeat:
                again = next_at(Clock.fromisoformat(alarm.clock), time.time(), alarm.repeat)
                await host.sql("UPDATE OR REPLACE alarms SET due = ? WHERE id = ?", again, due.id)
        await host.sql("DELETE FROM alarms WHERE id = ? AND repeat = ''", due.id)

    return {"bell": partial(ring_when_due, host, find, finish)} if host.live else {}
