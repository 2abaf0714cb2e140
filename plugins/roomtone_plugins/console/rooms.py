"""The rooms, on the Home page."""

from functools import partial

from roomtone import Host, RoomHandle, RoomStatus, ToolCall
from roomtone_plugins.console.api import Action, Contents, Input, Row, Section

_STATES = {
    "idle": "Waiting for its name",
    "held": "Ignored during the call",
    "cannot_hear": "Cannot hear",
}
_MESSAGE = Input("message", "Message", example="dinner is ready")


def rooms_section(host: Host) -> Section:
    async def read() -> Contents:
        rooms = (await host.controls.status()).rooms
        can_announce = any(tool.name == "announce" for tool in host.tools)
        return Contents(
            [_row(room, rooms[room.channel], can_announce) for room in host.rooms],
            add=Action("Announce", ToolCall("announce", {}), [_MESSAGE]) if can_announce else None,
        )

    return Section("rooms", "Rooms", read, icon="home", order=80, events=["state", "health"])


def _row(room: RoomHandle, status: RoomStatus, can_announce: bool) -> Row:
    actions = [Action("Unmute" if status.muted else "Mute", partial(_mute, room, not status.muted))]
    if can_announce and room.title:
        call = ToolCall("announce", {"room": room.title})
        actions.append(Action("Send a message", call, [_MESSAGE], icon="chat"))
    state = _STATES.get(status.state, status.state.capitalize())
    title = (room.title or "main room").capitalize()
    return Row(room.channel, title, state, actions, problem=" ".join(status.problems.values()))


async def _mute(room: RoomHandle, muted: bool) -> str:
    await room.mute(muted)
    return f"The {room.title or 'main room'} is {'muted' if muted else 'listening again'}."
