"""The facts, in a full-text index."""

import json
import re
import time
from dataclasses import dataclass

from roomtone import Host, RoomtoneError, Samples, plain, search_words

LONGEST_FACT = 1000
MOST_FACTS = 10_000
BY_MEANING = 200
"""How many of the newest facts are compared by meaning, beside those that share a word."""
ALIKE = 0.5
"""The least similarity at which a fact answers a question."""
AS_ALIKE = 0.05
"""How far below the best fact's similarity another may be, and still be given."""
MIGRATIONS = [
    "CREATE TABLE facts"
    " (id INTEGER PRIMARY KEY AUTOINCREMENT, text TEXT NOT NULL, at REAL NOT NULL)",
    "CREATE VIRTUAL TABLE facts_index USING fts5"
    " (text, content = facts, content_rowid = id, tokenize = 'porter unicode61')",
    "CREATE TRIGGER fact_added AFTER INSERT ON facts BEGIN"
    " INSERT INTO facts_index (rowid, text) VALUES (new.id, new.text); END",
    # The index holds each fact's `search_words`, since SQLite folds fewer letters than that does.
    "DROP TRIGGER fact_added",
    "DROP TABLE facts_index",
    "CREATE VIRTUAL TABLE facts_index USING fts5 (words, tokenize = 'porter unicode61')",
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
    return [word for word in search_words(text) if not _COMMON.fullmatch(word)]


class Facts:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._vectors: dict[Fact, Samples] = {}

    async def add(self, text: str) -> Fact | None:
        """None if it is known already, give or take capitals and punctuation."""
        if len(text) > LONGEST_FACT:
            raise RoomtoneError(f"That is over the limit of {LONGEST_FACT} characters for a fact.")
        async with self._host.transaction():
            known = await self.newest_first()
            if plain(text) in {plain(fact.text) for fact in known}:
                return None
            if len(known) >= MOST_FACTS:
                raise RoomtoneError(
                    f"I already hold {MOST_FACTS} facts. Have me forget some first."
                )
            insert = "INSERT INTO facts (text, at) VALUES (?, ?) RETURNING *"
            return Fact(*(await self._host.sql(insert, text, time.time()))[0])

    async def take_outdated(self, new: Fact) -> list[Fact]:
        """A new "the code is now 12" replaces "the code is 34", if that is the only one."""
        if not (change := re.match(r"(.+? (?:is|are)) (?:now |.+ now$)", plain(new.text))):
            return []
        same = [
            f
            for f in await self.newest_first()
            if f != new and plain(f.text).startswith(f"{change[1]} ")
        ]
        await self._remove(outdated := same if len(same) == 1 else [])
        return outdated

    async def answering(self, question: str) -> list[Fact]:
        """The facts that have all of its words, or else are closest to it in meaning."""
        if found := await self.search(question, every_word=True):
            return sorted(found, key=lambda fact: -fact.id)
        newest = await self._host.sql("SELECT * FROM facts ORDER BY id DESC LIMIT ?", BY_MEANING)
        facts = list(
            dict.fromkeys([*await self.search(question, most=20), *(Fact(*row) for row in newest)])
        )
        if not (facts and (encoder := self._host.encoder)):
            return []
        new = [fact for fact in facts if fact not in self._vectors]
        asked, *vectors = await encoder.encode([question, *(fact.text for fact in new)])
        known = self._vectors | dict(zip(new, vectors, strict=True))
        self._vectors = {fact: known[fact] for fact in facts}
        likeness = {fact: float(asked @ known[fact]) for fact in facts}
        least = max(ALIKE, max(likeness.values()) - AS_ALIKE)
        return sorted((f for f in facts if likeness[f] >= least), key=lambda f: -likeness[f])

    async def newest_first(self) -> list[Fact]:
        return [Fact(*row) for row in await self._host.sql("SELECT * FROM facts ORDER BY id DESC")]

    async def search(self, text: str, *, every_word: bool = False, most: int = -1) -> list[Fact]:
        words = [f'"{word}"' for word in telling_words(text)[:50]]
        if not words:
            return []
        await self._index_new()
        rows = await self._host.sql(
            "SELECT facts.* FROM facts_index JOIN facts ON facts.id = facts_index.rowid"
            " WHERE facts_index MATCH ? ORDER BY rank, id DESC LIMIT ?",
            (" AND " if every_word else " OR ").join(words),
            most,
        )
        return [Fact(*row) for row in rows]

    async def delete(self, facts: list[Fact]) -> None:
        if facts:
            await self._remove(facts)
            whole = " ".join(texts := [fact.text for fact in facts])
            await self._host.erase(telling_words(whole) or re.findall(r"\w+", whole), texts=texts)

    async def _index_new(self) -> None:
        unindexed = (
            "SELECT id, text FROM facts WHERE id >"
            " coalesce((SELECT rowid FROM facts_index ORDER BY rowid DESC LIMIT 1), 0)"
        )
        if rows := await self._host.sql(unindexed):
            # Joined, so that a fact which was forgotten meanwhile stays out.
            await self._host.sql(
                "REPLACE INTO facts_index (rowid, words) SELECT facts.id, value"
                " FROM json_each(?) JOIN facts ON facts.id = CAST(key AS INTEGER)",
                json.dumps({number: " ".join(search_words(text)) for number, text in rows}),
            )

    async def _remove(self, facts: list[Fact]) -> None:
        if facts:
            self._vectors.clear()
            among, numbers = "IN (SELECT value FROM json_each(?))", str([fact.id for fact in facts])
            async with self._host.transaction():
                await self._host.sql(f"DELETE FROM facts WHERE id {among}", numbers)
                await self._host.sql(f"DELETE FROM facts_index WHERE rowid {among}", numbers)
                # A deletion only marks the words as gone. Rebuilding takes them off the disk.
                await self._host.sql("INSERT INTO facts_index (facts_index) VALUES ('rebuild')")
