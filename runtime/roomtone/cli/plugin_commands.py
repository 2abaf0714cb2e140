"""What a plugin's subcommand is handed. It does its work through the plugin's own routes."""

import functools
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Any

from roomtone.cli.invocation import Invocation, pass_invocation

if TYPE_CHECKING:
    from roomtone.client import Client


class Command:
    """Made by `pass_command`."""

    def __init__(self, invocation: Invocation, client: "Client") -> None:
        self._invocation = invocation
        self._client = client

    async def api(self, method: str, route: str, body: object = None) -> Any:
        """Call a route under /api: the running assistant's, or else one in this process."""
        from roomtone.client import PATIENT

        return await self._client.request(method, route, body, PATIENT)

    def report(self, event: str, text: str, /, **fields: object) -> None:
        """Print a result: the fields under `--json`, and otherwise the text."""
        self._invocation.report(event, text, **fields)


def pass_command(function: Callable[..., Awaitable[None]]) -> Callable[..., None]:
    """Put this under `click.command`, on an async function whose first argument is a `Command`.

    It adds `--set` and `--json`, and shows a `RoomtoneError` as one line.
    """

    @pass_invocation
    @functools.wraps(function)
    def run(invocation: Invocation, **arguments: Any) -> None:
        async def main(invocation: Invocation) -> None:
            async with _client(invocation) as client:
                await function(Command(invocation, client), **arguments)

        invocation.run(main)

    return run


@asynccontextmanager
async def _client(invocation: Invocation) -> AsyncIterator["Client"]:
    import httpx

    from roomtone.client import Client, connect
    from roomtone.instance import Instance

    if address := Instance(invocation.paths).find():
        async with connect(address) as client:
            yield client
        return

    from roomtone.app import Mode
    from roomtone.cli.startup import make_app
    from roomtone.routes import build_api

    with make_app(invocation, Mode.COMMAND) as app:
        in_process = httpx.ASGITransport(build_api(app))
        http = httpx.AsyncClient(transport=in_process, base_url="http://roomtone/api/")
        async with app.running(), http:
            yield Client(http)
