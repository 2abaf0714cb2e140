"""Named lists, and notes, which are the list named "notes"."""

import re
from typing import Annotated, Any

from pydantic import Field

from roomtone import Effect, Host, Intent, RoomtoneError, Tool, hookimpl, tool

MOST_ITEMS = 1000
NOTES = "notes"
Item = Annotated[str, Field(min_length=1, max_length=1000)]
Name = Annotated[str, Field(max_length=60)]
_LIST = r"(?:the |my |our )?(?P<name>(?:[\w'-]+ ){0,3}?)list(?:,? please)?[.?!]?"


def _key(name: str) -> str:
    key = re.sub(r"\W+", " ", name.lower().replace("'", "")).strip().removesuffix("list").strip()
    return {"": "shopping", "grocery": "shopping", "todo": "to do"}.get(key, key)


def _title(name: str) -> str:
    return "your notes" if _key(name) == NOTES else f"the {_key(name)} list"


def _in_words(items: list[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else items[0]


def _tools(host: Host) -> list[Tool]:
    async def rows(name: str) -> list[Any]:
        return await host.sql("SELECT id, item FROM lists WHERE name = ? ORDER BY id", _key(name))

    @tool(effect=Effect.OWN_STATE, foreign=False)
    async def add_to_list(
        items: Annotated[list[Item], Field(min_length=1)], name: Name = ""
    ) -> str:
        """Add items to a list, such as shopping or to do. A note goes on the list "notes"."""
        if len(await rows(name)) + len(items) > MOST_ITEMS:
            raise RoomtoneError(f"A list holds {MOST_ITEMS} items at most.")
        for item in items:
            await host.sql(
                "INSERT OR IGNORE INTO lists (name, item) VALUES (?, ?)", _key(name), item
            )
        return "Noted." if _key(name) == NOTES else f"Added {_in_words(items)} to {_title(name)}."

    @tool(effect=Effect.NONE, foreign=False)
    async def read_list(name: Name = "") -> str:
        """Read out a list, such as shopping, or the notes."""
        if not (items := [item for _, item in await rows(name)]):
            return f"There is nothing in {_title(name)}."
        if _key(name) == NOTES:
            return " ".join(f"{item.rstrip('.')}." for item in items)
        return f"{_title(name).capitalize()} has {_in_words(items)}."

    @tool(effect=Effect.OWN_STATE, foreign=False)
    async def remove_from_list(item: Item, name: Name = "") -> str:
        """Remove one item from a list, or one note."""
        wanted = re.sub(r"^(?:the|an?|some) ", "", item.lower())
        fitting = [
            row for row in await rows(name) if re.search(rf"\b{re.escape(wanted)}", row[1], re.I)
        ]
        found = [row for row in fitting if row[1].lower() == wanted] or fitting
        if not found:
            raise RoomtoneError(f"There is no {wanted} in {_title(name)}.")
        if len(found) > 1:
            raise RoomtoneError(f"That fits {_in_words([row[1] for row in found])}. Say which.")
        await host.sql("DELETE FROM lists WHERE id = ?", found[0][0])
        return f"Removed {found[0][1].rstrip('.')}."

    @tool(
        effect=Effect.OWN_STATE,
        foreign=False,
        risky=True,
        phrase=lambda name: f"clear {_title(name)}",
    )
    async def clear_list(name: Name = "") -> str:
        """Empty a whole list, or delete all the notes."""
        await host.sql("DELETE FROM lists WHERE name = ?", _key(name))
        return f"Cleared {_title(name)}."

    return [add_to_list, read_list, remove_from_list, clear_list]


def _on_list(slots: dict[str, str]) -> dict[str, Any] | None:
    """ "That" and "everything" refer to something that only the model can work out."""
    if re.match(r"(it|that|this|these|those|them|every\w*|all)\b", slots.get("item", ""), re.I):
        return None
    return {**slots, "name": _key(slots["name"])}


def _additions(slots: dict[str, str]) -> dict[str, Any] | None:
    items = re.split(r",? and |, ", slots["item"])
    return _on_list(slots) and {"items": items, "name": _key(slots["name"])}


def _said(*patterns: str) -> list[re.Pattern[str]]:
    return [re.compile(pattern, re.IGNORECASE | re.DOTALL) for pattern in patterns]


@hookimpl
def register_migrations() -> list[str]:
    return [
        "CREATE TABLE lists (id INTEGER PRIMARY KEY, name TEXT NOT NULL,"
        " item TEXT NOT NULL COLLATE NOCASE, UNIQUE (name, item))"
    ]


@hookimpl
def register_tools(host: Host) -> list[Tool]:
    return host.shared(_tools)


@hookimpl
def register_intents(host: Host) -> list[Intent]:
    add, read, remove, clear = host.shared(_tools)
    adding = _said(
        rf"(?:add|put) (?P<item>.+?) (?:to|on|onto|in) (?=the |my |our |\w+ list){_LIST}"
    )
    removing = _said(
        rf"(?:remove|delete|take|check off|cross off) (?P<item>.+?) (?:from|off(?: of)?) {_LIST}"
    )
    noting = _said(
        r"(?:(?:make|take|add) a note|note down|note(?= that|:))(?: that)?[:,.]? (?P<note>.+)"
    )
    return [
        Intent(add, adding, _additions),
        Intent(add, noting, lambda slots: {"items": [slots["note"]], "name": NOTES}),
        Intent(read, _said(rf"(?:what(?:.s| is) (?:on|in)|read(?: me| out)?) {_LIST}"), _on_list),
        Intent(read, ["(read [me]|what are) (my|the) notes"], lambda _: {"name": NOTES}),
        Intent(remove, removing, _on_list),
        Intent(remove, ["delete (my|the) note about {item}"], lambda s: {**s, "name": NOTES}),
        Intent(clear, _said(rf"(?:clear|empty) {_LIST}"), _on_list),
        Intent(clear, ["(clear|delete) [all] (my|the) notes"], lambda _: {"name": NOTES}),
    ]
