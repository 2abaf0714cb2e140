from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import ExitStack, asynccontextmanager
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

import trio

from roomtone import Host, RoomtoneError, Settings, hookimpl, root_cause
from roomtone_plugins.mcp.config import McpSettings, Server, read_file

if TYPE_CHECKING:
    from roomtone_plugins.mcp.connection import Connection

Entry = Server | RoomtoneError


def _entries(host: Host) -> dict[str, Entry]:
    settings = host.settings(McpSettings)
    file = host.folder / Path(settings.file).expanduser()
    in_use = settings.file and ("file" in settings.model_fields_set or file.exists())
    entries = (read_file(file) if in_use else {}) | settings.servers
    return {name: e for name, e in entries.items() if not (isinstance(e, Server) and e.disabled)}


@asynccontextmanager
async def _connected(name: str, entry: Entry) -> AsyncIterator["Connection"]:
    try:
        if isinstance(entry, RoomtoneError):
            raise entry.with_traceback(None)
        # The SDK takes a second to import, and most people have no server.
        module = await trio.to_thread.run_sync(import_module, "roomtone_plugins.mcp.connection")
        async with module.connect(name, entry) as connection:
            yield connection
    except Exception as error:
        cause = root_cause(error)
        raise RoomtoneError(
            f"The MCP server {name} failed: {str(cause) or type(cause).__name__}"
        ) from error


async def _serve(host: Host, name: str, entry: Entry, tried: set[str]) -> None:
    with ExitStack() as looking:
        if name not in tried:  # A server that keeps failing must not keep holding turns up.
            tried.add(name)
            looking.enter_context(host.finding_tools())
        async with _connected(name, entry) as connection:
            while True:
                await connection.refresh()
                with host.offer_tools(connection.tools({tool.name for tool in host.tools})):
                    looking.close()
                    await connection.wait_for_change()


@hookimpl
def register_settings() -> type[Settings]:
    return McpSettings


@hookimpl
def register_services(host: Host) -> dict[str, Callable[[], Awaitable[None]]]:
    tried: set[str] = set()
    return {name: partial(_serve, host, name, e, tried) for name, e in _entries(host).items()}


@hookimpl
def register_checks(host: Host) -> dict[str, Callable[[], Awaitable[str]]]:
    async def check(name: str, entry: Entry) -> str:
        async with _connected(name, entry) as connection:
            await connection.refresh()
            return ", ".join(tool.name for tool in connection.tools(set())) or "no tools"

    return {f"MCP {name}": partial(check, name, entry) for name, entry in _entries(host).items()}
