import importlib
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial
from typing import TYPE_CHECKING

import trio

from roomtone import Host, RoomAudio, RoomHandle, RoomtoneError, hookimpl

if TYPE_CHECKING:
    from roomtone_plugins.satellite.device import Satellite


@hookimpl
def register_room_audio(host: Host) -> dict[str, RoomAudio]:
    return {"satellite": partial(_open, host)}


@hookimpl
def register_checks(host: Host) -> dict[str, Callable[[], Awaitable[str]]]:
    rooms = [room for room in host.rooms if room.settings.satellite]
    return {f"{room.title} satellite": partial(_check, host, room) for room in rooms}


@asynccontextmanager
async def _open(host: Host, room: RoomHandle) -> AsyncIterator["Satellite"]:
    # The client takes long enough to import that the other rooms would stutter.
    await trio.to_thread.run_sync(importlib.import_module, "roomtone_plugins.satellite.device")
    from roomtone_plugins.satellite.device import open_satellite

    async with open_satellite(host, room) as satellite:
        yield satellite


async def _check(host: Host, room: RoomHandle) -> str:
    # Some devices go to whoever connected last, so even a look would take one away.
    if host.listening_elsewhere:
        return "not tried, because the running assistant looks after it; see `roomtone status`"
    if host.live:
        if problem := room.status().problems.get("audio"):
            raise RoomtoneError(problem)
        return room.settings.satellite
    async with _open(host, room) as satellite:
        return satellite.description
