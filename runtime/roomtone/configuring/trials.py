"""Runs a step's trial on an app that has the new settings."""

from collections.abc import Awaitable, Callable
from contextlib import aclosing

import trio

from roomtone import events
from roomtone.app import App
from roomtone.audio.pcm import Audio
from roomtone.errors import RoomtoneError, TurnedOffError, describe, root_cause
from roomtone.loading.setup_steps import SetupStep

PATIENCE_SECONDS = 300
"""Counted from the last sign of a download."""

Player = Callable[[Audio], Awaitable[bool]]
"""Says whether the sound was played."""


async def try_step(app: App, step: SetupStep, play: Player) -> str:
    """The finding. Any failure is raised as a `RoomtoneError`."""

    async def speak() -> str:
        async with aclosing((await app.engines.voice.get()).synthesise(step.sample)) as pieces:
            sound = Audio.joined([piece async for piece in pieces])
        if await play(sound):
            return f'It said "{step.sample}"'
        return "The voice works, but the room's speaker did not play the sample."

    return await attempt(app, step.trial or speak)


async def attempt(app: App, trial: Callable[[], Awaitable[str]]) -> str:
    scope = trio.move_on_after(PATIENCE_SECONDS)

    def wait_for_downloads(event: events.Event) -> None:
        if isinstance(event, events.Download):
            scope.relative_deadline = PATIENCE_SECONDS

    app.bus.observe(wait_for_downloads)
    with scope:
        try:
            return await trial()
        except Exception as error:
            if isinstance(root_cause(error), TurnedOffError):
                return "It could not be tried, because an engine that the trial needs is off."
            raise RoomtoneError(describe(error)) from None
    raise RoomtoneError(f"There was no answer in {PATIENCE_SECONDS // 60} minutes.")
