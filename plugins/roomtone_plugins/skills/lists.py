"""Named lists, and notes, which are the list named "notes"."""

import re
from collections.abc import Sequence
from functools import partial
from typing import Annotated

from pydantic import Field

from roomtone import (
    Ask,
    Confirm,
    Effect,
    Host,
    Items,
    MissingError,
    NotFoundError,
    Record,
    Result,
    RoomtoneError,
    SlotType,
    Subject,
    Tool,
    Turn,
    fitting,
    hookimpl,
    is_number_word,
    join_with_and,
    keywords,
    pick,
    tool,
)
from roomtone_plugins.console.api import Section
from roomtone_plugins.skills import list_examples as examples
from roomtone_plugins.skills.groceries import split_things
from roomtone_plugins.skills.list_examples import NOTES
from roomtone_plugins.skills.list_sections import list_sections
from roomtone_plugins.skills.list_store import ListStore, key_of, say_items, subject_of, title_of
from roomtone_plugins.skills.reading import in_parts
from roomtone_plugins.skills.wording import capital

MOST_ITEMS = 1000
ITEMS_A_SENTENCE = 8
"""Speech pauses between sentences, so this is what lets a long list be read in parts."""
ITEMS_AT_ONCE = 96
NOTES_AT_ONCE = 5
_LATEST = {"last", "latest"}
Item = Annotated[str, Field(min_length=1, max_length=1000)]
Name = Annotated[str, Field(max_length=60), SlotType(refers_to="list")]


def _bare(item: str) -> str:
    """A title such as "The Hobbit" keeps its article."""
    return re.sub(r"^(?i:the|some more|some|any|more) (?=[a-z])", "", item)


def _thing(item: str) -> set[str]:
    """The keywords of an item without its amount: "two pints of milk" gives "milk"."""
    return {
        word for word in keywords(re.sub(r"^.{1,30}? of ", "", item)) if not is_number_word(word)
    }


def _names_exactly(words: str, item: Record) -> bool:
    """The word "cream" fits "ice cream", and may not mean it."""
    return words == item.reference or _thing(words) == _thing(item.title)


def _tools(host: Host) -> list[Tool]:
    lists = ListStore(host)
    skill = partial(tool, effect=Effect.OWN_STATE, foreign=False, ability="keep lists and notes")

    @skill(
        examples=examples.ADD,
        counter_examples=examples.OTHERS,
        phrase=lambda items, name: f"add {say_items(items)} to {title_of(name)}",
    )
    async def add_to_list(
        items: Annotated[
            list[Item], Field(min_length=1), Items(split_things), Ask("What shall I add?")
        ],
        name: Name = "",
    ) -> Result:
        """Add items to a list, such as shopping or to do. A note goes on the list "notes"."""
        new, there = list[str](), list[str]()
        async with host.transaction():
            name = await lists.named(name)
            present = await lists.items(name)
            known = {record.title.casefold() for record in present}
            for item in items if name == NOTES else map(_bare, items):
                (there if item.casefold() in known else new).append(item)
                known.add(item.casefold())
            if len(present) + len(new) > MOST_ITEMS:
                raise RoomtoneError(f"A list holds {MOST_ITEMS} items at most.")
            ids = await lists.add(name, new)
        already = (
            f"{say_items(there)} {'are' if there[1:] else 'is'} already"
            f" {'in' if name == NOTES else 'on'} {title_of(name)}."
        )
        said = [capital(already)] * bool(there)
        if not new:
            return Result(said[0], subject_of(name, there))
        undo = lists.table.remover(
            ids,
            "I've deleted that note."
            if name == NOTES
            else f"I've taken {say_items(new)} off {title_of(name)}.",
        )
        added = (
            f"Noted: {' '.join(map(_closed, new))}"
            if name == NOTES
            else f"Added {say_items(new)} to {title_of(name)}."
        )
        note = Subject("note", Record(str(ids[-1]), "").reference) if name == NOTES else None
        return Result(" ".join([added, *said]), note or subject_of(name, new), undo)

    @skill(
        effect=Effect.NONE,
        examples=examples.READ,
        phrase=lambda name, item, every: (
            "name your lists"
            if every
            else f"look for {item} in {title_of(name)}"
            if item
            else f"read {title_of(name)}"
        ),
    )
    async def read_list(turn: Turn, name: Name = "", item: str = "", every: bool = False) -> Result:
        """Read out a list or the notes, or tell if `item` is on it. `every` names the lists."""
        names = [known for known in await lists.names() if known != NOTES]
        if every:
            return Result(
                f"You have {join_with_and(list(map(title_of, names)))}."
                if names
                else "You have no lists.",
                Subject("list"),
            )
        name = (
            await lists.holding(item, name)
            if item
            else await lists.named(name or (names[0] if len(names) == 1 else ""))
        )
        records = await lists.items(name)
        latest = name == NOTES and item.lower() in _LATEST
        fit = records[-1:] if latest else fitting(item, records)
        found = [record.title for record in fit]
        if name == NOTES:
            return Result(
                in_parts(turn, list(map(_closed, found)), NOTES_AT_ONCE, "note")
                or f"There is nothing{f' about {item}' * bool(item)} in your notes.",
                Subject("note", fit[0].reference if len(fit) == 1 else ""),
            )
        if item:
            answer = (
                f"Yes, {title_of(name)} has {say_items(found)}."
                if found
                else f"No, {item} isn't on {title_of(name)}."
            )
            return Result(answer, subject_of(name, found or [item]))
        if not found:
            return Result(f"There is nothing in {title_of(name)}.", subject_of(name, []))
        count = f"{len(found)} things: " * (len(found) > ITEMS_A_SENTENCE)
        read = in_parts(turn, found, ITEMS_AT_ONCE, "thing", _in_sentences)
        return Result(f"{capital(title_of(name))} has {count}{read}", subject_of(name, []))

    @skill(
        examples=examples.REMOVE,
        deletes=True,
        phrase=_removing,
    )
    async def remove_from_list(
        item: Annotated[
            Item, Ask("What shall I take off?"), SlotType(exists=lists.has, names=lists.words)
        ],
        name: Name = "",
    ) -> Result | Confirm:
        """Remove items from a list, or one note."""
        name = await lists.holding(item, name)
        records = await lists.items(name)
        if name == NOTES:
            latest = item.lower() in _LATEST
            note = (
                records[-1]
                if latest and records
                else pick(item, records, parameter="item", none="There is no such note.")
            )
            return await lists.delete(name, [note], f"Deleted the note: {_closed(note.title)}")
        parts = [item] if fitting(item, records) else split_things(item)
        absent = [_bare(part) for part in parts if not fitting(part, records)]
        lacking = [f"There is no {join_with_and(absent, 'or')} on {title_of(name)}."] * bool(absent)
        if len(absent) == len(parts):
            raise NotFoundError(lacking[0])
        if len(parts) > 1 and (unclear := [part for part in parts if fitting(part, records)[1:]]):
            raise MissingError(
                "item", f"More than one thing fits {unclear[0]}. What shall I take off?"
            )
        chosen = {
            pick(part, records, parameter="item", none=""): part
            for part in parts
            if _bare(part) not in absent
        }
        titles = say_items([record.title for record in chosen])
        remove = partial(
            lists.delete, name, list(chosen), " ".join([f"Removed {titles}.", *lacking])
        )
        exact = all(_names_exactly(part, record) for record, part in chosen.items())
        return await remove() if exact else Confirm(f"take {titles} off {title_of(name)}", remove)

    @skill(
        examples=examples.REPLACE,
        for_model=False,
        phrase=lambda item, new, name: f"change {item} to {new} on {title_of(name)}",
    )
    async def replace_on_list(
        item: Annotated[Item, Ask("What shall I change?"), SlotType(exists=lists.has)],
        new: Annotated[Item, Ask("To what?")],
        name: Name = "",
    ) -> Result | Confirm:
        """Put one item in the place of another."""
        name = await lists.holding(item, name)
        new = new if name == NOTES else _bare(new)
        none = f"There is no {_bare(item)} on {title_of(name)}."
        old = pick(item, records := await lists.items(name), parameter="item", none=none)
        if any(new.casefold() == other.title.casefold() for other in records if other != old):
            raise RoomtoneError(f"There is {new} on {title_of(name)} already.")

        async def change() -> Result:
            undo = await lists.table.restorer([int(old.key)], f"It's {old.title} again.")
            await host.sql("UPDATE lists SET item = ? WHERE id = ?", new, int(old.key))
            return Result(f"Changed {old.title} to {_closed(new)}", subject_of(name, [new]), undo)

        if _names_exactly(item, old):
            return await change()
        return Confirm(f"change {old.title} to {new}", change)

    @skill(
        examples=examples.MOVE,
        for_model=False,
        phrase=lambda item, to, name: f"move {item} to {title_of(to)}",
    )
    async def move_to_list(
        item: Annotated[Item, SlotType(exists=lists.has)],
        to: Annotated[Name, Ask("To which list?")],
        name: Name = "",
    ) -> Result:
        """Move an item from one list to another."""
        name, to = await lists.holding(item, name), await lists.named(to)
        none = f"There is no {_bare(item)} on {title_of(name)}."
        moved = pick(item, await lists.items(name), parameter="item", none=none)
        if any(moved.title.casefold() == there.title.casefold() for there in await lists.items(to)):
            raise RoomtoneError(f"There is {moved.title} on {title_of(to)} already.")
        undo = await lists.table.restorer([int(moved.key)], f"It's back on {title_of(name)}.")
        await host.sql("UPDATE lists SET name = ? WHERE id = ?", to, int(moved.key))
        reply = f"Moved {moved.title} to {title_of(to)}."
        return Result(reply, subject_of(to, [moved.title]), undo)

    @skill(
        examples=examples.CLEAR,
        deletes=True,
        risky=True,
        phrase=lambda name: f"clear {title_of(name)}",
    )
    async def clear_list(name: Name = "") -> Result:
        """Empty a whole list, or delete all the notes."""
        name = await lists.named(name)
        if not (records := await lists.items(name)):
            return Result(f"There is nothing in {title_of(name)}.")
        count = f"{len(records)} {'note' if name == NOTES else 'thing'}{'s' * (len(records) > 1)}"
        return await lists.delete(name, records, f"Cleared {title_of(name)} of {count}.")

    return [add_to_list, read_list, remove_from_list, replace_on_list, move_to_list, clear_list]


def _removing(item: str, name: str) -> str:
    if item.startswith("record:"):
        return "delete that note" if key_of(name) == NOTES else f"take that off {title_of(name)}"
    is_note = key_of(name) == NOTES
    return f"delete the note about {item}" if is_note else f"take {item} off {title_of(name)}"


def _in_sentences(items: Sequence[str]) -> str:
    starts = range(0, len(items), ITEMS_A_SENTENCE)
    return " Then ".join(f"{say_items(list(items[i : i + ITEMS_A_SENTENCE]))}." for i in starts)


def _closed(note: str) -> str:
    return note if note.endswith((".", "?", "!")) else f"{note}."


@hookimpl
def register_migrations() -> list[str]:
    return [
        "CREATE TABLE lists (id INTEGER PRIMARY KEY, name TEXT NOT NULL,"
        " item TEXT NOT NULL COLLATE NOCASE, UNIQUE (name, item))",
        # A number is never used again, or an undo could put an item back over another.
        "ALTER TABLE lists RENAME TO lists_with_reused_ids",
        "CREATE TABLE lists (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL,"
        " item TEXT NOT NULL COLLATE NOCASE, UNIQUE (name, item))",
        "INSERT INTO lists SELECT * FROM lists_with_reused_ids",
        "DROP TABLE lists_with_reused_ids",
    ]


@hookimpl
def register_tools(host: Host) -> list[Tool]:
    return _tools(host)


@hookimpl(optionalhook=True)
def register_sections(host: Host) -> list[Section]:
    return list_sections(host)
