"""The desktop's players, over MPRIS on the session bus."""

import os
import re
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Any

import trio

from roomtone import RoomtoneError
from roomtone_plugins.music.player import Command, State

if TYPE_CHECKING:
    from jeepney.io.trio import DBusConnection, DBusRouter

ANSWER_SECONDS = 2
PREFIX = "org.mpris.MediaPlayer2"
_PATH, _PLAYER = "/org/mpris/MediaPlayer2", f"{PREFIX}.Player"
_PROPERTIES = "org.freedesktop.DBus.Properties"
_METHODS = {"pause": "Pause", "resume": "Play", "next": "Next", "previous": "Previous"}
_PROXIES = {f"{PREFIX}.playerctld"}
"""It only stands for another player."""


def has_session_bus() -> bool:
    address = os.environ.get("DBUS_SESSION_BUS_ADDRESS", "")
    return sys.platform != "win32" and address.startswith("unix:")


class NoBusError(RoomtoneError):
    def __init__(self) -> None:
        super().__init__("The desktop's session bus does not answer.")


async def _connect() -> "DBusConnection":
    from jeepney.io.trio import open_dbus_connection

    try:
        with trio.fail_after(ANSWER_SECONDS):
            return await open_dbus_connection()
    except (OSError, ValueError, RuntimeError, trio.TooSlowError):
        raise NoBusError from None


@asynccontextmanager
async def open_bus() -> AsyncIterator["DBusRouter"]:
    async with await _connect() as connection, connection.router() as router:
        yield router


async def list_players(bus: "DBusRouter") -> list["MprisPlayer"]:
    from jeepney import message_bus

    (names,) = (await bus.send_and_get_reply(message_bus.ListNames())).body
    players = (name for name in sorted(names) if name.startswith(f"{PREFIX}."))
    return [MprisPlayer(bus, name) for name in players if name not in _PROXIES]


async def follow_players(found: Callable[[list["MprisPlayer"]], None]) -> None:
    """Call back now, and whenever a player comes or goes."""
    from jeepney import MatchRule, message_bus

    rule = MatchRule(type="signal", interface="org.freedesktop.DBus", member="NameOwnerChanged")
    rule.add_arg_condition(0, PREFIX, "namespace")
    # On a connection of its own, because jeepney's filters can crash as they close.
    async with await _connect() as changes:
        await changes.send(message_bus.AddMatch(rule))
        try:
            async with open_bus() as bus:
                while True:
                    found(await list_players(bus))
                    await changes.receive()
        except* (trio.EndOfChannel, trio.BrokenResourceError):
            pass  # The desktop's session has ended.


class MprisPlayer:
    def __init__(self, bus: "DBusRouter", key: str) -> None:
        self.key = key
        name = key.removeprefix(f"{PREFIX}.").partition(".")[0]
        self.name = name.upper() if len(name) <= 3 else name.capitalize()
        self._bus = bus

    async def read(self) -> State:
        properties = await self._properties()
        song = _unwrapped(properties.get("Metadata", {}))
        status, volume = properties.get("PlaybackStatus"), properties.get("Volume")
        artists = song.get("xesam:artist", "")
        return State(
            "playing" if status == "Playing" else "paused" if status == "Paused" else "stopped",
            round(100 * volume) if isinstance(volume, float) and 0 <= volume < 10 else None,
            str(song.get("xesam:title", "")),
            " and ".join(map(str, artists)) if isinstance(artists, list) else str(artists),
            str(song.get("xesam:album", "")),
            str(song.get("mpris:trackid", "")),
        )

    async def obey(self, command: Command) -> None:
        if command in _METHODS:
            await self._call(_PLAYER, _METHODS[command])
        elif command == "restart":
            song = _unwrapped((await self._properties()).get("Metadata", {}))
            if not re.fullmatch(r"(?a)(?:/\w+)+", track := str(song.get("mpris:trackid"))):
                raise RoomtoneError(f"{self.name} can't do that.")
            await self._call(_PLAYER, "SetPosition", "ox", track, 0)
        else:
            await self._set("Shuffle", ("b", command == "shuffle"))

    async def set_volume(self, percent: int) -> None:
        # Players that round down would take 0.29 for 28 percent.
        await self._set("Volume", ("d", min(percent / 100 + 1e-9, 1.0)))

    async def _properties(self) -> dict[str, Any]:
        return _unwrapped((await self._call(_PROPERTIES, "GetAll", "s", _PLAYER))[0])

    async def _set(self, name: str, value: tuple[str, object]) -> None:
        await self._call(_PROPERTIES, "Set", "ssv", _PLAYER, name, value)

    async def _call(self, interface: str, method: str, signature: str = "", *body: object) -> Any:
        from jeepney import DBusAddress, MessageFlag, MessageType, new_method_call
        from jeepney.io.common import RouterClosed

        address = DBusAddress(_PATH, self.key, interface)
        message = new_method_call(address, method, signature or None, body)
        message.header.flags |= MessageFlag.no_auto_start  # Never launch one that has quit.
        try:
            with trio.fail_after(ANSWER_SECONDS):
                reply = await self._bus.send_and_get_reply(message)
        except (
            trio.TooSlowError,
            trio.BrokenResourceError,
            trio.ClosedResourceError,
            RouterClosed,
        ):
            raise RoomtoneError(f"{self.name} does not answer.") from None
        if reply.header.message_type is MessageType.error:
            raise RoomtoneError(f"{self.name} can't do that.")
        return reply.body


def _unwrapped(variants: dict[str, tuple[str, Any]]) -> dict[str, Any]:
    return {name: value for name, (_, value) in variants.items()}
