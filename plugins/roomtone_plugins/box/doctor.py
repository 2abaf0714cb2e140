"""The line in `roomtone doctor`."""

from roomtone import Host, RoomtoneError
from roomtone_bridge import Connected, find_boards
from roomtone_plugins.box.box import Box


async def check(host: Host) -> str:
    box = host.shared(Box)
    for fault in (await box.catalogue()).faults.values():
        raise RoomtoneError(fault)
    if host.listening_elsewhere:
        return "the running assistant looks after it; see `roomtone box status`"
    state = await box.look()
    if isinstance(state, Connected):
        return state.port if state.up_to_date else f"{state.port}; `roomtone box flash` updates it"
    if box.settings.port or await find_boards():
        raise RoomtoneError(state.reason)
    return "none is plugged in, and none is needed"
