"""`roomtone`: become the listening assistant, or attach to it."""

import gc
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial
from typing import TextIO, cast

import trio

from roomtone.api import client, server
from roomtone.api.routes import build_api
from roomtone.app import App, Mode
from roomtone.cli.invocation import Invocation
from roomtone.cli.startup import make_app
from roomtone.controls import LocalControls
from roomtone.errors import MisuseError, RoomtoneError, describe
from roomtone.events import Ready
from roomtone.loading.stalls import watch_for_stalls
from roomtone.protocols import Controls
from roomtone.running.supervision import supervise
from roomtone.storage.instance import Address, Instance
from roomtone.storage.settings import ServerSettings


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
    with make_app(invocation, Mode.LIVE) as app:
        if invocation.json:
            app.bus.observe(lambda event: invocation.print_record(event.record()))
        async with listening(invocation, app, instance):
            await trio.sleep_forever()


@asynccontextmanager
async def listening(invocation: Invocation, app: App, instance: Instance) -> AsyncIterator[None]:
    """Listen, serve the API and show the view. Quitting the view cancels the block."""
    api = build_api(app)
    port = app.configuration.table("server", ServerSettings).port
    begun = trio.Event()

    async def view(task_status: trio.TaskStatus[None]) -> None:
        task_status.started()  # The caller goes on once the view first waits.
        await _show(invocation, LocalControls(app))
        await begun.wait()  # A block cannot be cancelled before it has begun.
        nursery.cancel_scope.cancel()

    async with trio.open_nursery() as nursery:
        # The view goes first, so that it sees what start-up has to say.
        await nursery.start(view)
        with server.bind(port, app.notify) as listener:
            try:
                serve = partial(server.serve, api, listener, instance.token())
                app.port = listener.getsockname()[1]
                instance.publish(app.port)
                nursery.start_soon(supervise, "api", serve, app.bus)
            except OSError as error:
                app.notify(f"Other commands cannot reach this assistant: {describe(error)}.")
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
    async with client.connect(address) as controls, trio.open_nursery() as nursery:
        nursery.start_soon(_follow, invocation, controls)
        await _show(invocation, controls)
        nursery.cancel_scope.cancel()


async def _follow(invocation: Invocation, controls: Controls) -> None:
    async with controls.events() as records:
        async for record in records:
            if invocation.json:
                invocation.print_record(record)
    raise RoomtoneError("The running assistant has closed.")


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
