"""Lists and notes on the console's Home page."""

from roomtone import Host, Record, ToolCall
from roomtone_plugins.console.api import Action, Contents, Input, Row, Section
from roomtone_plugins.skills.groceries import split_things
from roomtone_plugins.skills.list_examples import NOTES
from roomtone_plugins.skills.list_store import ListStore

_ITEMS = Input("items", "Items", example="milk, eggs", parse=split_things)
_NOTE = Input("items", "Note", example="Bins go out on Monday", parse=lambda note: [note])


def list_sections(host: Host) -> list[Section]:
    store = ListStore(host)

    async def lists() -> Contents:
        names, rows = [name for name in await store.names() if name != NOTES], list[Row]()
        for name in names:
            clear = Action("Clear", ToolCall("clear_list", {"name": name}))
            rows.append(Row(f"list:{name}", name.capitalize(), "", [clear], heading=True))
            others = [other for other in names if other != name]
            rows += [_item(name, item, others) for item in await store.items(name)]
        which = Input("name", "List", example="shopping", optional=True, suggestions=names)
        add = Action("Add", ToolCall("add_to_list", {}), [_ITEMS, which])
        return Contents(rows, empty="There is nothing on any list.", add=add)

    async def notes() -> Contents:
        rows = [
            Row(note.key, note.title, "", [_change(NOTES, note, "Note"), _remove(NOTES, note)])
            for note in await store.items(NOTES)
        ]
        add = Action("Add", ToolCall("add_to_list", {"name": NOTES}), [_NOTE])
        return Contents(rows, empty="There are no notes.", add=add)

    return [
        Section("lists", "Lists", lists, icon="list", order=40),
        Section("notes", "Notes", notes, icon="file", order=50),
    ]


def _item(name: str, item: Record, other_lists: list[str]) -> Row:
    to = Input("to", "To the list", example="to do", suggestions=other_lists)
    move = Action("Move", _call("move_to_list", name, item), [to], icon="forward")
    return Row(item.key, item.title, "", [_change(name, item, "Item"), move, _remove(name, item)])


def _change(name: str, item: Record, label: str) -> Action:
    new = Input("new", label, value=item.title)
    return Action("Change", _call("replace_on_list", name, item), [new], icon="pencil")


def _remove(name: str, item: Record) -> Action:
    return Action("Remove", _call("remove_from_list", name, item), icon="trash")


def _call(tool: str, name: str, item: Record) -> ToolCall:
    return ToolCall(tool, {"name": name, "item": item.reference})
