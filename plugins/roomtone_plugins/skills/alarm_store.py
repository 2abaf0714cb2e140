"""Finding and changing the stored alarms, with the reply and the undo for each change."""

import time
from collections.abc import Awaitable, Callable
from datetime import datetime

from roomtone import (
    Host,
    MissingError,
    Moment,
    Result,
    RoomtoneError,
    Subject,
    fitting,
    join_with_and,
    local_now,
    pick,
    say_day,
    say_moment,
)
from roomtone_plugins.skills import schedule
from roomtone_plugins.skills.ringing import RING_SECONDS, Bell
from roomtone_plugins.skills.rows import Table
from roomtone_plugins.skills.schedule import Alarm
from roomtone_plugins.skills.wording import capital, with_article

MOST_ALARMS = 100
FURTHEST_SECONDS = 366 * 86_400


class AlarmStore:
    def __init__(self, host: Host) -> None:
        self._host = host
        self.table = Table(host, "alarms")

    async def rang(self, within: float) -> list[tuple[str, str]]:
        """The reminder text ("" for an alarm) and name of each that rings or has just rung.

        Those that are ringing are read first, so that one which ends meanwhile is not missed.
        """
        now = time.time()
        ringing = [
            (a.reminder, a.name)
            for a in await schedule.stored(self._host)
            if 0 <= now - (a.due or 0) <= RING_SECONDS
        ]
        recent = "SELECT reminder, name FROM alarms_rung WHERE at > ?"
        rung = await self._host.sql(recent, now - within)
        return [*ringing, *((reminder, name) for reminder, name in rung)]

    async def dismiss(self, kind: str = "") -> None:
        """End the ringing. A request from another room does not interrupt it by itself."""
        stored = await schedule.stored(self._host)
        self._host.shared(Bell).dismiss(alarm.id for alarm in stored if kind in {"", alarm.kind})

    async def matching(self, which: str, when: Moment | None, kind: str) -> list[Alarm]:
        if which.lower() in {"alarm", "reminder"}:
            which, kind = "", which.lower()
        coming = {
            alarm.record: alarm
            for alarm in await schedule.stored(self._host)
            if not 0 <= time.time() - (alarm.due or 0) <= RING_SECONDS
            and kind in {"", alarm.kind}
            and (not when or alarm.rings_at(when))
        }
        if which.lower() == "next":
            return list(coming.values())[:1]
        return [coming[record] for record in fitting(which, list(coming))]

    async def names(self) -> list[str]:
        return [alarm.name for alarm in await schedule.stored(self._host)]

    async def exists(self, which: str) -> bool:
        return bool(await self.matching(which, None, ""))

    async def only(
        self, which: str, when: Moment | None, kind: str, parameter: str = "which"
    ) -> Alarm:
        alarms = {alarm.record: alarm for alarm in await self.matching(which, when, kind)}
        return alarms[pick("", list(alarms), parameter=parameter, none=no_such(kind))]

    async def add(self, reminder: str, name: str, moment: Moment, channel: str) -> Result:
        due, start, rule = timing_of(moment)
        room = self._host.room(channel).channel
        async with self._host.transaction():
            alarms = await schedule.stored(self._host)
            new = Alarm(0, reminder, name, due, start, rule)
            if twin := next(
                (
                    a
                    for a in alarms
                    if (str(a), a.room) == (str(new), room) and moment.seconds is None
                ),
                None,
            ):
                return Result(f"There is already {with_article(twin)}.", subject_of(twin))
            if len(alarms) >= MOST_ALARMS:
                raise RoomtoneError(f"There are {MOST_ALARMS} alarms already. Cancel one first.")
            insert = (
                "INSERT INTO alarms (reminder, name, due, start, rule, room)"
                " VALUES (?, ?, ?, ?, ?, ?) RETURNING *"
            )
            alarm = Alarm(
                *(await self._host.sql(insert, reminder, name, due, start, rule, room))[0]
            )
        said = say_moment(due, moment.repeat)
        reply = (
            f"I'll remind you {alarm.title.removeprefix('reminder ')} at {said}."
            if reminder
            else f"{capital(alarm.title)} set for {said}."
        )
        return Result(
            reply, subject_of(alarm), self.table.remover([alarm.id], f"Cancelled the {alarm}.")
        )

    async def update(
        self, alarm: Alarm, **columns: object
    ) -> tuple[Alarm, Callable[[], Awaitable[str]]]:
        undo = await self.table.restorer([alarm.id], f"The {alarm} is back as it was.")
        change = ", ".join(f"{column} = ?" for column in columns)
        (row,) = await self._host.sql(
            f"UPDATE alarms SET {change} WHERE id = ? RETURNING *", *columns.values(), alarm.id
        )
        return Alarm(*row), undo

    async def delete(self, alarms: list[Alarm]) -> Result:
        ids, named = (
            [alarm.id for alarm in alarms],
            join_with_and([f"the {alarm}" for alarm in alarms]),
        )
        undo = await self.table.restorer(ids, f"I've put back {named}.")
        await self.table.delete(ids)
        return Result(f"Cancelled {named}.", Subject(alarms[0].kind), undo)

    async def skip(self, alarms: list[Alarm], when: Moment | None) -> Result:
        """Skip one ring of each. One that does not repeat is cancelled."""
        undo = await self.table.restorer([alarm.id for alarm in alarms], "It will ring after all.")
        said = []
        for alarm in alarms:
            day = (when and alarm.day_meant_by(when)) or datetime.fromtimestamp(
                alarm.due or 0
            ).date()
            if alarm.rule:
                await self.update(alarm, skipped=f"{alarm.skipped} {day}".strip())
                said.append(f"The {alarm} won't ring {say_day(day, local_now().date())}.")
            else:
                said.append((await self.delete([alarm])).text)
        return Result(" ".join(said), subject_of(alarms[0]), undo)


def timing_of(moment: Moment) -> tuple[float, str, str]:
    now = time.time()
    if (due := moment.first(now)) is None:
        raise MissingError("when", "At what time?")
    if not 0 < due - now < FURTHEST_SECONDS:
        raise RoomtoneError("That time has passed, or is over a year away.")
    by_clock = moment.clocks or moment.repeat
    start = datetime.fromtimestamp(due).isoformat() if by_clock else ""
    return due, start, moment.repeat.rule if moment.repeat else ""


def subject_of(alarm: Alarm) -> Subject:
    return Subject(alarm.kind, alarm.record.reference)


def no_such(kind: str) -> str:
    return f"There is no such {kind or 'alarm or reminder'}."
