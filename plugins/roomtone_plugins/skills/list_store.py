"""Finding the stored lists by the names that people use, and changing them."""

import json
import re

from roomtone import (
    Host,
    Record,
    Result,
    Subject,
    fitting,
    join_with_and,
    keywords,
)
from roomtone_plugins.skills.groceries import split_things
from roomtone_plugins.skills.list_examples import NOTES
from roomtone_plugins.skills.rows import Table

_ALIASES = {
    "": "shopping",
    "grocery": "shopping",
    "groceries": "shopping",
    "todo": "to do",
    "to dos": "to do",
    "note": NOTES,
}


def key_of(name: str) -> str:
    key = re.sub(r"\W+", " ", re.sub("['\u2019]", "", name.lower())).strip()
    key = re.sub(r"^(?:whole|entire|full)\b|\blist$", "", key).strip()
    return _ALIASES.get(key, key)


def title_of(name: str) -> str:
    return "your notes" if key_of(name) == NOTES else f"the {key_of(name)} list"


def say_items(items: list[str]) -> str:
    """Where an item has an "and" of its own, the commas show that it is one."""
    return "; ".join(items) if any(" and " in item for item in items) else join_with_and(items)


def subject_of(name: str, items: list[str]) -> Subject:
    if name == NOTES:
        return Subject("note")
    return Subject("list", name, [join_with_and(items)] * bool(items), is_the_one=True)


class ListStore:
    def __init__(self, host: Host) -> None:
        self._host = host
        self.table = Table(host, "lists")

    async def names(self) -> list[str]:
        return [
            row[0]
            for row in await self._host.sql("SELECT name FROM lists GROUP BY name ORDER BY min(id)")
        ]

    async def words(self) -> list[str]:
        """The items, and then the lists' own names."""
        rows = await self._host.sql("SELECT item FROM lists WHERE name != ? ORDER BY id", NOTES)
        return [
            *(row[0] for row in rows),
            *(f"{name} list" for name in await self.names() if name != NOTES),
        ]

    async def named(self, name: str) -> str:
        """A list that exists keeps its name, however a plural or an apostrophe was heard."""
        key = key_of(name)
        return next(
            (
                known
                for known in await self.names()
                if keywords(known) == keywords(key) and (keywords(key) or known == key)
            ),
            key,
        )

    async def items(self, name: str) -> list[Record]:
        rows = await self._host.sql("SELECT id, item FROM lists WHERE name = ? ORDER BY id", name)
        return [Record(str(number), item) for number, item in rows]

    async def holding(self, item: str, name: str) -> str:
        """With no list named: the shopping list if it has the item, and otherwise any that does."""
        others = [] if name else [known for known in await self.names() if known != NOTES]
        for known in dict.fromkeys([await self.named(name), *others]):
            if fitting(item, items := await self.items(known)) or any(
                fitting(part, items) for part in split_things(item)
            ):
                return known
        return await self.named(name)

    async def has(self, item: str) -> bool:
        records = await self.items(await self.holding(item, ""))
        return any(fitting(part, records) for part in [item, *split_things(item)])

    async def add(self, name: str, items: list[str]) -> list[int]:
        insert = (
            "INSERT OR IGNORE INTO lists (name, item) SELECT ?, value FROM json_each(?) RETURNING"
            " id"
        )
        return [row[0] for row in await self._host.sql(insert, name, json.dumps(items))]

    async def delete(self, name: str, records: list[Record], reply: str) -> Result:
        ids, titles = [int(record.key) for record in records], [record.title for record in records]
        back = (
            "the note"
            if name == NOTES and len(ids) == 1
            else say_items(titles)
            if len(ids) < 5
            else title_of(name)
        )
        undo = await self.table.restorer(ids, f"I've put back {back}.")
        await self.table.delete(ids)
        if name == NOTES:
            await self._host.erase(
                [word for title in titles for word in re.findall(r"\w+", title) if keywords(word)],
                texts=titles,
            )
        return Result(reply, subject_of(name, titles), undo)
