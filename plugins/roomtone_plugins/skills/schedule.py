"""Alarms and reminders as they are stored. They follow the local clock if its zone changes."""

import time
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import lru_cache

from roomtone import (
    Host,
    Moment,
    Record,
    Repeat,
    local_now,
    say_clock,
    say_day,
    say_moment,
    word_set,
)

_JOINING_WORDS = word_set("to about that of for")
_DETERMINERS = word_set("the a an my our your his her their this these those")
_PRONOUNS = word_set("i we you he she it they there")

_DAY_CODES = "repeat"
for _digit, _code in enumerate(("MO", "TU", "WE", "TH", "FR", "SA", "SU")):
    _DAY_CODES = f"replace({_DAY_CODES}, '{_digit}', '{_code},')"

MIGRATIONS = [
    "CREATE TABLE alarms (id INTEGER PRIMARY KEY AUTOINCREMENT, reminder TEXT NOT NULL,"
    " due REAL NOT NULL, repeat TEXT NOT NULL, clock TEXT NOT NULL,"
    " UNIQUE (reminder, due, repeat))",
    "CREATE TABLE alarms_rung"
    " (only_row INTEGER PRIMARY KEY, reminder TEXT NOT NULL, at REAL NOT NULL)",
    "ALTER TABLE alarms RENAME TO alarms_by_weekday",
    "CREATE TABLE alarms (id INTEGER PRIMARY KEY AUTOINCREMENT, reminder TEXT NOT NULL,"
    " name TEXT NOT NULL, due REAL NOT NULL, start TEXT NOT NULL, rule TEXT NOT NULL,"
    " done_until TEXT NOT NULL DEFAULT '', rung_at REAL NOT NULL DEFAULT 0,"
    " skipped TEXT NOT NULL DEFAULT '')",
    "INSERT INTO alarms (id, reminder, name, due, start, rule) SELECT id, reminder, '', due,"
    " iif(repeat = '', '', date(due, 'unixepoch', 'localtime') || 'T' || clock),"
    " CASE repeat WHEN '' THEN '' WHEN '0123456' THEN 'FREQ=DAILY'"
    f" ELSE 'FREQ=WEEKLY;BYDAY=' || rtrim({_DAY_CODES}, ',') END FROM alarms_by_weekday",
    "DROP TABLE alarms_by_weekday",
    "ALTER TABLE alarms ADD COLUMN room TEXT NOT NULL DEFAULT 'room'",
    "ALTER TABLE alarms_rung ADD COLUMN name TEXT NOT NULL DEFAULT ''",
]


@dataclass(frozen=True)
class Alarm:
    id: int
    reminder: str
    name: str
    first_due: float
    start: str
    """`first_due` on the local clock. Empty if it was set by a delay, as "in 20 minutes" is."""
    rule: str
    done_until: str = ""
    rung_at: float = 0
    skipped: str = ""
    """Days on which a series does not ring."""
    room: str = ""

    @property
    def kind(self) -> str:
        return "reminder" if self.reminder else "alarm"

    @property
    def repeat(self) -> Repeat | None:
        return Repeat.from_rule(self.rule) if self.rule else None

    @property
    def due(self) -> float | None:
        """None once a series has run out."""
        if self.rule:
            following = self.ring_after(datetime.fromisoformat(self.done_until or "0001-01-01"))
            return following.timestamp() if following else None
        start = datetime.fromisoformat(self.start) if self.start else None
        moved = start and start != datetime.fromtimestamp(self.first_due)
        return start.timestamp() if start and moved else self.first_due

    @property
    def title(self) -> str:
        if not self.reminder:
            return f"{self.name} alarm".strip()
        return f"reminder {_introduced(self.reminder)}"

    @property
    def record(self) -> Record:
        def fits(words: str) -> bool:
            return (moment := Moment.parse(words)) is not None and self.rings_at(moment)

        name = self.name or self.reminder or self.kind
        return Record(str(self.id), f"the {self}", name, fits, self.due)

    def ring_after(self, moment: datetime) -> datetime | None:
        ring = _after(self.rule, self.start, moment)
        while ring and ring.date().isoformat() in self.skipped:
            ring = _after(self.rule, self.start, ring)
        return ring

    def ring_on(self, day: date) -> datetime | None:
        ring = datetime.fromtimestamp(self.due or 0)
        if self.rule and ring.date() < day:
            ring = (
                self.ring_after(datetime.combine(day, datetime.min.time()) - timedelta(seconds=1))
                or ring
            )
        return ring if ring.date() == day else None

    def day_meant_by(self, moment: Moment) -> date | None:
        """A weekday's name is this week's or, if it does not ring then, next week's."""
        days = [moment.day, moment.day + timedelta(7 * moment.weekday_only)] if moment.day else []
        return next((day for day in days if self.ring_on(day)), None)

    def rings_at(self, moment: Moment) -> bool:
        """Whether its time, day and repeat agree with each of those that `moment` gives."""
        ring = datetime.fromtimestamp(self.due or 0)
        if moment.seconds is not None:
            return abs(ring.timestamp() - time.time() - moment.seconds) < 60
        hours = {"am": range(12), "morning": range(12), "afternoon": range(12, 18)}.get(
            moment.part or "", range(12 if moment.part == "pm" else 17 if moment.part else 0, 24)
        )
        at_that_time = (
            ring.time().replace(second=0, microsecond=0) in moment.clocks
            if moment.clocks
            else ring.hour in hours
        )
        on_that_day = not moment.day or self.day_meant_by(moment)
        return bool(at_that_time and on_that_day and moment.repeat in {None, self.repeat})

    def __str__(self) -> str:
        return f"{self.title} at {say_moment(self.due or 0, self.repeat)}"

    @property
    def next_ring(self) -> str:
        """A sentence that names its next day if a day is skipped, and otherwise nothing."""
        today, day = local_now().date(), datetime.fromtimestamp(self.due or 0).date()
        skips = any(today.isoformat() <= skipped for skipped in self.skipped.split())
        return f" It next rings {say_day(day, today)}." * skips

    @property
    def news(self) -> str:
        clock = (
            ""
            if self.reminder or self.name
            else f"{say_clock(datetime.fromtimestamp(self.due or 0))} "
        )
        return f"This is your {clock}{self.title}."


def _introduced(reminder: str) -> str:
    """With the word that joins it to "remind you": to a task, about a thing, or that a fact."""
    words = reminder.lower().replace("\u2019", "'").split()
    first, _, ending = "".join(words[:1]).partition("'")
    if words[1:] and first in _JOINING_WORDS:
        return reminder
    is_thing = first in _DETERMINERS or (ending == "s" and first != "let")
    if first in _PRONOUNS or (is_thing and not {"is", "are"}.isdisjoint(words)):
        return f"that {reminder}"
    return f"{'about' if is_thing else 'to'} {reminder}"


@lru_cache(512)  # Each is asked for once a second.
def _after(rule: str, start: str, moment: datetime) -> datetime | None:
    return Repeat.from_rule(rule).after(datetime.fromisoformat(start), moment)


async def stored(host: Host) -> list[Alarm]:
    """The next to ring first."""
    alarms = [Alarm(*row) for row in await host.sql("SELECT * FROM alarms")]
    return sorted((alarm for alarm in alarms if alarm.due), key=lambda alarm: alarm.due or 0)


async def find_due(host: Host) -> list[Alarm]:
    alarms, now = await stored(host), time.time()
    if any(alarm.rung_at > now + 60 for alarm in alarms):
        # It last rang in the future, so the clock was wrong and has been put back.
        rewind = "UPDATE alarms SET done_until = ?1, rung_at = ?2 WHERE rung_at > ?2"
        await host.sql(rewind, local_now().isoformat(), now)
    return [alarm for alarm in alarms if (alarm.due or 0) <= now]


async def finish(host: Host, alarm_id: int) -> None:
    now = time.time()
    async with host.transaction():
        note = "REPLACE INTO alarms_rung SELECT 1, reminder, ?, name FROM alarms WHERE id = ?"
        await host.sql(note, now, alarm_id)
        advance = (
            "UPDATE alarms SET done_until = ?, rung_at = ? WHERE id = ? AND rule != '' RETURNING *"
        )
        rows = await host.sql(advance, local_now().isoformat(), now, alarm_id)
        if not rows or Alarm(*rows[0]).due is None:
            await host.sql("DELETE FROM alarms WHERE id = ?", alarm_id)
