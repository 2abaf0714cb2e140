"""What a plugin's subcommand is handed. It does its work through the plugin's own routes."""

import functools
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Any, TypeVar

from roomtone.cli.invocation import Invocation, pass_invocation
from roomtone.errors import RoomtoneError

if TYPE_CHECKING:
    from roomtone.client import Client
    from roomtone.instance import Address
    from roomtone.protocols import Controls
    from roomtone.settings import Settings

S = TypeVar("S", bound="Settings")


class Command:
    """Made by `pass_command`."""

    def __init__(
        self,
        invocation: Invocation,
        client: "Client",
        controls: "Controls",
        address: "Address | None",
    ) -> None:
        self.controls = controls
        self._invocation = invocation
        self._client = client
        self._address = address

    @property
    def attached(self) -> bool:
        """An assistant is listening. Otherwise the plugins run in this process, until it ends."""
        return self._address is not None

    @property
    def json(self) -> bool:
        """`--json` was given, so nothing but `report` may write to stdout."""
        return self._invocation.json

    def settings(self, plugin: str, table: type[S]) -> S:
        """From the file and `--set`. A listening assistant has those that it started with."""
        return self._invocation.configuration.table(plugin, table)

    def link(self, path: str) -> str:
        """The URL of one of the listening assistant's pages. It holds the token, so log none."""
        if self._address is None:
            raise RoomtoneError("Roomtone is not running. Start it with `roomtone`.")
        return f"http://127.0.0.1:{self._address.port}{path}#token={self._address.token}"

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
            async with _command(invocation) as command:
                await function(command, **arguments)

        invocation.run(main)

    return run


@asynccontextmanager
async def _command(invocation: Invocation) -> AsyncIterator[Command]:
    import httpx

    from roomtone.client import Client, connect
    from roomtone.instance import Instance

    if address := Instance(invocation.paths).find():
        async with connect(address) as client:
            yield Command(invocation, client, client, address)
        return

    from roomtone.app import Mode
    from roomtone.cli.startup import make_app
    from roomtone.controls import LocalControls
    from roomtone.routes import build_api

    with make_app(invocation, Mode.COMMAND) as app:
        in_process = httpx.ASGITransport(build_api(app))
        http = httpx.AsyncClient(transport=in_process, base_url="http://roomtone/api/")
        async with app.running(), http:
            yield Command(invocation, Client(http), LocalControls(app), None)
