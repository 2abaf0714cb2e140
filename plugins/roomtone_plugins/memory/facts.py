"""The facts, in a full-text index."""

import re
import time
from dataclasses import dataclass

from roomtone import Host, RoomtoneError

LONGEST_FACT = 1000
MOST_FACTS = 10_000
MIGRATIONS = [
    "CREATE TABLE facts"
    " (id INTEGER PRIMARY KEY AUTOINCREMENT, text TEXT NOT NULL, at REAL NOT NULL)",
    "CREATE VIRTUAL TABLE facts_index USING fts5"
    " (text, content = facts, content_rowid = id, tokenize = 'porter unicode61')",
    "CREATE TRIGGER fact_added AFTER INSERT ON facts BEGIN"
    " INSERT INTO facts_index (rowid, text) VALUES (new.id, new.text); END",
]
_COMMON = re.compile(
    r"an?|the|i|me|my|we|our|you|your|he|she|his|her|they|their|it|its|s|m|t|is|are|was|were|am|be"
    r"|do|does|did|have|has|had|to|of|in|on|at|for|from|by|with|about|and|or|that|this|what|where"
    r"|when|who|which|how|why|can|tell|told|please|remember|know"
)


@dataclass(frozen=True)
class Fact:
    id: int
    text: str
    at: float


def telling_words(text: str) -> list[str]:
    return [word for word in re.findall(r"\w+", text.casefold()) if not _COMMON.fullmatch(word)]


class Facts:
    def __init__(self, host: Host) -> None:
        self._host = host

    async def add(self, text: str) -> None:
        if len(text) > LONGEST_FACT:
            raise RoomtoneError(f"That is over the limit of {LONGEST_FACT} characters for a fact.")
        if (await self._host.sql("SELECT count(*) FROM facts"))[0][0] >= MOST_FACTS:
            raise RoomtoneError(f"I already hold {MOST_FACTS} facts. Have me forget some first.")
        await self._host.sql(
            "INSERT INTO facts (text, at) SELECT ?1, ?2"
            " WHERE NOT EXISTS (SELECT 1 FROM facts WHERE text = ?1)",
            text,
            time.time(),
        )

    async def newest_first(self) -> list[Fact]:
        return [Fact(*row) for row in await self._host.sql("SELECT * FROM facts ORDER BY id DESC")]

    async def search(self, text: str, *, every_word: bool = False, most: int = 5) -> list[Fact]:
        words = [f'"{word}"' for word in telling_words(text)[:50]]
        if not words:
            return []
        rows = await self._host.sql(
            "SELECT facts.* FROM facts_index JOIN facts ON facts.id = facts_index.rowid"
            " WHERE facts_index MATCH ? ORDER BY rank, id DESC LIMIT ?",
            (" AND " if every_word else " OR ").join(words),
            most,
        )
        return [Fact(*row) for row in rows]

    async def delete(self, facts: list[Fact]) -> None:
        if facts:
            numbers = str([fact.id for fact in facts])
            await self._host.sql(
                "DELETE FROM facts WHERE id IN (SELECT value FROM json_each(?))", numbers
            )
            # Deleting from the index would only add a note that the words no longer count.
            await self._host.sql("INSERT INTO facts_index (facts_index) VALUES ('rebuild')")
            texts = " ".join(fact.text for fact in facts)
            await self._host.erase(telling_words(texts) or re.findall(r"\w+", texts))
