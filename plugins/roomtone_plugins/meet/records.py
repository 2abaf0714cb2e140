"""Calls and what was said in them, in the database."""

import json
import math
import time
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto
from typing import Any

from roomtone import Host, NotFoundError
from roomtone_plugins.meet.outcomes import Outcome

MIGRATIONS = [
    "CREATE TABLE meet_calls (id INTEGER PRIMARY KEY AUTOINCREMENT, url TEXT NOT NULL,"
    " owner TEXT NOT NULL, name TEXT NOT NULL, started REAL NOT NULL, ended REAL NOT NULL,"
    " outcome TEXT NOT NULL, text TEXT NOT NULL, participants TEXT NOT NULL DEFAULT '[]',"
    " seconds_heard REAL NOT NULL DEFAULT 0, seconds_spoken REAL NOT NULL DEFAULT 0,"
    " turns INTEGER NOT NULL DEFAULT 0, summary TEXT, action_items TEXT NOT NULL DEFAULT '[]')",
    "CREATE TABLE meet_lines (id INTEGER PRIMARY KEY, call INTEGER NOT NULL, at REAL NOT NULL,"
    " kind TEXT NOT NULL, speaker TEXT NOT NULL, text TEXT NOT NULL)",
    "CREATE INDEX meet_lines_by_call ON meet_lines (call)",
    "CREATE TRIGGER meet_call_deleted AFTER DELETE ON meet_calls"
    " BEGIN DELETE FROM meet_lines WHERE call = old.id; END",
    "CREATE TABLE meet_owner (id INTEGER PRIMARY KEY CHECK (id = 1), name TEXT NOT NULL)",
]
_COLUMNS = (
    "id, url, owner, name, started, ended, outcome, text, seconds_heard, seconds_spoken, turns,"
    " summary, participants, action_items"
)


class Kind(StrEnum):
    TALK = auto()
    REQUEST = auto()
    REPLY = auto()
    REFUSED = auto()
    NOTE = auto()
    ACTION_ITEM = auto()


@dataclass(frozen=True)
class Line:
    at: float
    kind: Kind
    speaker: str
    text: str


@dataclass
class Record:
    id: int
    url: str
    owner: str
    name: str
    """The assistant's, in this call."""
    started: float
    ended: float | None = None
    outcome: Outcome | None = None
    text: str = ""
    """The state or the outcome, in words."""
    seconds_heard: float = 0
    seconds_spoken: float = 0
    turns: int = 0
    summary: str | None = None
    participants: list[str] = field(default_factory=list)
    action_items: list[str] = field(default_factory=list)
    """Those that the model found. The dictated ones are lines."""
    state: str = "over"
    room: str = ""
    """The channel of the room that the owner sits in. This and the rest are not stored."""
    admitted: list[str] = field(default_factory=list)
    """The guests who are admitted now."""
    nearest_to_owner: str = ""
    """While nobody has had the owner's name, the name in the call that is like it."""


class Records:
    def __init__(self, host: Host) -> None:
        self._sql = host.sql

    async def owner(self) -> str:
        return next((name for (name,) in await self._sql("SELECT name FROM meet_owner")), "")

    async def set_owner(self, call: int, owner: str) -> None:
        await self._sql("REPLACE INTO meet_owner VALUES (1, ?)", owner)
        await self._sql("UPDATE meet_calls SET owner = ? WHERE id = ?", owner, call)

    async def begin(self, url: str, owner: str, name: str) -> Record:
        """Until it is saved with an outcome, it reads as a crash would leave it."""
        now, crash = time.time(), Outcome.INTERRUPTED
        await self._sql("REPLACE INTO meet_owner VALUES (1, ?)", owner)
        ((number,),) = await self._sql(
            "INSERT INTO meet_calls (url, owner, name, started, ended, outcome, text)"
            " VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id",
            *(url, owner, name, now, now, crash, crash.explanation),
        )
        return Record(number, url, owner, name, now)

    async def save(self, record: Record) -> None:
        await self._sql(
            "UPDATE meet_calls SET ended = ?, participants = ?, seconds_heard = ?,"
            " seconds_spoken = ?, turns = ?, outcome = coalesce(?, outcome),"
            " text = coalesce(?, text) WHERE id = ?",
            record.ended or time.time(),
            json.dumps(record.participants),
            *(round(record.seconds_heard, 1), round(record.seconds_spoken, 1), record.turns),
            *(record.outcome, record.text if record.outcome else None, record.id),
        )

    async def save_summary(self, call: int, summary: str, action_items: list[str]) -> None:
        update = "UPDATE meet_calls SET summary = ?, action_items = ? WHERE id = ?"
        await self._sql(update, summary, json.dumps(action_items), call)

    async def add(self, call: int, line: Line) -> None:
        insert = "INSERT INTO meet_lines (call, at, kind, speaker, text) VALUES (?, ?, ?, ?, ?)"
        await self._sql(insert, call, line.at, line.kind, line.speaker, line.text)

    async def amend(self, call: int, line: Line, text: str) -> None:
        update = (
            "UPDATE meet_lines SET text = ? WHERE call = ? AND at = ? AND kind = ? AND speaker = ?"
            " RETURNING id"
        )
        if not await self._sql(update, text, call, line.at, line.kind, line.speaker):
            await self.add(call, replace(line, text=text))  # Its first half was never saved.

    async def newest(self, most: int) -> list[Record]:
        select = f"SELECT {_COLUMNS} FROM meet_calls ORDER BY id DESC LIMIT ?"
        return list(map(_record, await self._sql(select, most)))

    async def get(self, call: int) -> Record:
        for row in await self._sql(f"SELECT {_COLUMNS} FROM meet_calls WHERE id = ?", call):
            return _record(row)
        raise NotFoundError(f"There is no call {call}.")

    async def lines(self, call: int, kinds: Collection[Kind] = tuple(Kind)) -> list[Line]:
        """In the order in which they were begun."""
        rows = await self._sql(
            "SELECT at, kind, speaker, text FROM meet_lines WHERE call = ?"
            " AND kind IN (SELECT value FROM json_each(?)) ORDER BY at, id",
            *(call, json.dumps(list(kinds))),
        )
        return [Line(at, Kind(kind), speaker, text) for at, kind, speaker, text in rows]

    async def next_start(self, call: int) -> float:
        """When the call after it began. A crash can leave its own end too early."""
        ((started,),) = await self._sql("SELECT min(started) FROM meet_calls WHERE id > ?", call)
        return started or math.inf

    async def delete(self, call: int) -> None:
        await self._sql("DELETE FROM meet_calls WHERE id = ?", call)


def _record(row: Any) -> Record:
    *plain, participants, action_items = row
    record = Record(*plain)
    record.outcome = record.outcome and Outcome(record.outcome)
    record.participants, record.action_items = json.loads(participants), json.loads(action_items)
    return record
