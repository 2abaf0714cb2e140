"""`roomtone`: become the listening assistant, or attach to it."""

import gc
import socket
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, closing, suppress
from functools import partial
from typing import TextIO, cast

import httpx
import trio
from starlette.types import ASGIApp

from roomtone.api import client, server
from roomtone.api.routes import build_api
from roomtone.app import App, Mode
from roomtone.cli.invocation import Invocation
from roomtone.cli.startup import make_app
from roomtone.configuring.restarts import Change, Restarts, wait_until_started
from roomtone.configuring.values import with_values
from roomtone.controls import LocalControls
from roomtone.errors import MisuseError, RoomtoneError, describe
from roomtone.events import Ready, Restarting
from roomtone.loading.configuration import Configuration
from roomtone.loading.stalls import watch_for_stalls
from roomtone.protocols import Controls
from roomtone.running.supervision import supervise
from roomtone.storage.instance import Address, Instance
from roomtone.storage.settings import ServerSettings

FAREWELL_SECONDS = 0.2
"""For the news of a restart to reach the clients."""


def listen(invocation: Invocation) -> None:
    invocation.runs_until_told = True
    instance = Instance(invocation.paths)
    if instance.claim():
        try:
            invocation.run(_run_assistant, instance)
        finally:
            instance.release()
    elif address := instance.find():
        invocation.run(_attach, address)
    else:
        raise RoomtoneError("Another Roomtone was just closing. Try again.")


async def _run_assistant(invocation: Invocation, instance: Instance) -> None:
    """One app after another on one port, for as long as the Settings page asks for another."""
    restarts = Restarts()
    with closing(_Port(instance)) as port, closing(restarts):
        while True:
            working, change = invocation.configuration, restarts.pending
            try:
                if change:
                    invocation.configuration = _changed(invocation, change)
                if not await _run_app(invocation, port, restarts):
                    return
            except Exception as error:
                if not (change and change.state == "starting"):
                    raise
                change.fail(describe(error))
                invocation.configuration = working


def _changed(invocation: Invocation, change: Change) -> Configuration:
    loaded = Configuration.load(invocation.paths, invocation.overrides)
    return with_values(loaded, change.proposal.table, change.proposal.values)


async def _run_app(invocation: Invocation, port: "_Port", restarts: Restarts) -> bool:
    """True if it is to be started again, and false if the user quit."""
    is_restarting = False
    with make_app(invocation, Mode.LIVE) as app:
        if invocation.json:
            app.bus.observe(lambda event: invocation.print_record(event.record()))
        async with _listening(invocation, app, port, restarts):
            if change := restarts.pending:
                await wait_until_started(app, change.proposal.table)
                change.store(app.paths)
            await restarts.wanted()
            app.bus.emit(Restarting())
            await trio.sleep(FAREWELL_SECONDS)
            is_restarting = True
    return is_restarting


class _Port:
    """Bound once, so that a client that calls during a restart only waits."""

    def __init__(self, instance: Instance) -> None:
        self._instance = instance
        self._listener: socket.socket | None = None

    def serve(self, app: App, api: ASGIApp, nursery: trio.Nursery) -> None:
        wanted = app.configuration.table("server", ServerSettings).port
        listener = self._listener = self._listener or server.bind(wanted, app.notify)
        try:
            serve = partial(server.serve, api, listener, self._instance.token())
            app.port = listener.getsockname()[1]
            self._instance.publish(app.port)
            nursery.start_soon(supervise, "api", serve, app.bus)
        except OSError as error:
            app.notify(f"Other commands cannot reach this assistant: {describe(error)}.")

    def close(self) -> None:
        if self._listener:
            self._listener.close()


@asynccontextmanager
async def listening(invocation: Invocation, app: App, instance: Instance) -> AsyncIterator[None]:
    """For a command that holds on to its app, which therefore cannot be restarted."""
    with closing(_Port(instance)) as port:
        async with _listening(invocation, app, port, None):
            yield


@asynccontextmanager
async def _listening(
    invocation: Invocation, app: App, port: _Port, restarts: Restarts | None
) -> AsyncIterator[None]:
    """Listen, serve the API and show the view. Quitting the view cancels the block."""
    api = build_api(app, invocation.overrides, restarts)
    begun = trio.Event()

    async def view(task_status: trio.TaskStatus[None]) -> None:
        task_status.started()  # The caller goes on once the view first waits.
        await _show(invocation, LocalControls(app))
        await begun.wait()  # A block cannot be cancelled before it has begun.
        nursery.cancel_scope.cancel()

    async with trio.open_nursery() as nursery:
        # The view goes first, so that it sees what start-up has to say.
        await nursery.start(view)
        port.serve(app, api, nursery)
        async with app.running() as services:
            services.start_soon(_guard_against_stalls, app)
            services.start_soon(app.live)
            begun.set()
            yield
        nursery.cancel_scope.cancel()


async def _guard_against_stalls(app: App) -> None:
    with app.bus.subscribe() as events:
        async for event in events:
            if isinstance(event, Ready):  # Until then, imports block and nobody is listening.
                break
    gc.freeze()  # Searching the imports for garbage stops every thread for a tenth of a second.
    try:
        await watch_for_stalls(app.configuration.plugins.owner_of)
    finally:
        gc.unfreeze()  # Or native libraries report what was frozen as leaks, at exit.


async def _attach(invocation: Invocation, address: Address) -> None:
    note = " Its own settings apply, not --set." if invocation.overrides else ""
    invocation.err.write(f"Attached to the assistant that is already running.{note}\n")
    while await _stay_attached(invocation, address):
        pass


async def _stay_attached(invocation: Invocation, address: Address) -> bool:
    """True if the assistant is restarting, and false if the user quit."""
    is_restarting = False

    async def follow() -> None:
        nonlocal is_restarting
        async with controls.events() as records:
            async for record in records:
                if invocation.json:
                    invocation.print_record(record)
                if is_restarting := record["event"] == Restarting.event:
                    nursery.cancel_scope.cancel()
                    with trio.CancelScope(shield=True), suppress(httpx.TransportError):
                        async for _ in records:  # Until the old app has gone.
                            pass
                    return
        raise RoomtoneError("The running assistant has closed.")

    async with client.connect(address) as controls, trio.open_nursery() as nursery:
        await controls.request("GET", "status", patience=client.PATIENT)
        nursery.start_soon(follow)
        await _show(invocation, controls)
        nursery.cancel_scope.cancel()
    return is_restarting


async def _show(invocation: Invocation, controls: Controls) -> None:
    """Returns when the user quits."""
    views: dict[str, Callable[[Controls, TextIO | None], Awaitable[None]]]
    views = invocation.configuration.plugins.call("register_view")
    if len(views) > 1:
        raise MisuseError(
            f"Only one view can run. Put all but one in plugins.disabled: {', '.join(views)}."
        )
    if not views:
        await trio.sleep_forever()
    (view,) = views.values()
    await view(controls, None if invocation.json else cast(TextIO, invocation.out))
