"""What a plugin's subcommand is handed. It does its work through the plugin's own routes."""

import functools
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from typing import TYPE_CHECKING, Any, TypeVar

from roomtone.cli.invocation import Invocation, pass_invocation
from roomtone.errors import NotRunningError, RoomtoneError

if TYPE_CHECKING:
    from roomtone.api.client import Client
    from roomtone.app import App
    from roomtone.protocols import Controls
    from roomtone.storage.instance import Address
    from roomtone.storage.settings import Settings

S = TypeVar("S", bound="Settings")


class Command:
    """Made by `pass_command`."""

    def __init__(
        self,
        invocation: Invocation,
        client: "Client",
        address: "Address | None",
        own_app: "App | None" = None,
    ) -> None:
        self._invocation = invocation
        self._client = client
        self._address = address
        self._own_app = own_app

    @property
    def controls(self) -> "Controls":
        from roomtone.controls import LocalControls

        return LocalControls(self._own_app) if self._own_app else self._client

    @property
    def attached(self) -> bool:
        """It reached an assistant in another process. Otherwise the plugins end when it does."""
        return self._own_app is None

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
            raise NotRunningError
        return f"http://127.0.0.1:{self._address.port}{path}#token={self._address.token}"

    async def api(self, method: str, route: str, body: object = None) -> Any:
        """Call a route under /api: the running assistant's, or else one in this process."""
        from roomtone.api.client import PATIENT

        answer = await self._client.request(method, route, body, PATIENT)
        if (app := self._own_app) and app.store.damage and not app.mode.live:
            raise RoomtoneError(app.store.damage)  # An empty answer would hide the loss.
        return answer

    async def read_line(self) -> str:
        """A line of standard input, or "" at its end. Ctrl-C ends the wait."""
        return await self._invocation.read_line()

    def report(self, event: str, text: str, /, **fields: object) -> None:
        """Print a result: the fields under `--json`, and otherwise the text."""
        if self._own_app and self._own_app.mode.live and not self.json:
            self._own_app.notify(text)  # The view has the screen.
        else:
            self._invocation.report(event, text, **fields)


def pass_command(function: Callable[..., Awaitable[None]]) -> Callable[..., None]:
    """Put this under `click.command`, on an async function whose first argument is a `Command`.

    It adds `--set` and `--json`, and shows a `RoomtoneError` as one line.
    """
    return _passing(function, must_listen=False)


def pass_listening_command(function: Callable[..., Awaitable[None]]) -> Callable[..., None]:
    """As `pass_command`. If no assistant is listening, this process is one until it returns."""
    return _passing(function, must_listen=True)


def _passing(function: Callable[..., Awaitable[None]], must_listen: bool) -> Callable[..., None]:
    @pass_invocation
    @functools.wraps(function)
    def run(invocation: Invocation, **arguments: Any) -> None:
        async def main(invocation: Invocation) -> None:
            async with _command(invocation, must_listen) as command:
                await function(command, **arguments)

        invocation.run(main)

    return run


@asynccontextmanager
async def _command(invocation: Invocation, must_listen: bool) -> AsyncIterator[Command]:
    import httpx

    from roomtone.api.client import Client, connect
    from roomtone.storage.instance import Address, Instance

    instance = Instance(invocation.paths)
    if address := instance.find():
        async with connect(address) as client:
            yield Command(invocation, client, address)
        return

    from roomtone.api.routes import build_api
    from roomtone.app import Mode
    from roomtone.cli.listen import listening
    from roomtone.cli.startup import make_app

    async with AsyncExitStack() as stack:
        if must_listen and instance.claim():
            stack.callback(instance.release)
            app = stack.enter_context(make_app(invocation, Mode.LIVE))
            await stack.enter_async_context(listening(invocation, app, instance))
            address = Address(app.port, instance.token()) if app.port else None
        else:
            app = stack.enter_context(make_app(invocation, Mode.COMMAND))
            await stack.enter_async_context(app.running())
        in_process = httpx.ASGITransport(build_api(app))
        async with httpx.AsyncClient(transport=in_process, base_url="http://roomtone/api/") as http:
            yield Command(invocation, Client(http), address, app)
