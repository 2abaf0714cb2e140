"""`roomtone setup`: asks the plugins' questions, and tries each answer before saving it."""

from collections.abc import Iterator
from contextlib import AbstractAsyncContextManager
from functools import partial
from typing import Any

import trio

from roomtone.app import App, Mode
from roomtone.audio.pcm import Audio
from roomtone.cli.invocation import Invocation
from roomtone.cli.questions import choose, keep_anyway, trial_app
from roomtone.cli.setup_rooms import add_rooms
from roomtone.configuring.steps import declared_steps, is_wanted
from roomtone.configuring.trials import try_step
from roomtone.configuring.values import as_stored, with_values
from roomtone.errors import MisuseError, RoomtoneError, without_secrets
from roomtone.host import Host
from roomtone.loading.configuration import Configuration
from roomtone.loading.setup_steps import SetupStep
from roomtone.storage.settings import store_setting

SAMPLE_SECONDS = 20


async def setup(invocation: Invocation) -> None:
    invocation.report("setup", "Press Enter to keep what is in brackets.")
    try:
        for setting in _settings(invocation):
            while not await _settle(invocation, setting):
                pass
        await add_rooms(invocation)
    except EOFError:
        invocation.report("setup_done", "\nThere were no more answers. The rest is as it was.")
    else:
        invocation.report("setup_done", "\nDone. Start it, or restart it, with `roomtone`.")


def _settings(invocation: Invocation) -> Iterator[str]:
    """An answer can bring up further questions, as an address does one about its key."""
    asked: set[str] = set()
    while True:
        configuration = Configuration.load(invocation.paths, invocation.overrides)
        steps = _steps(App(configuration, Mode.COMMAND, Host))
        if not (setting := next((step for step in steps if step not in asked), "")):
            return
        asked.add(setting)
        yield setting


def _steps(app: App) -> dict[str, SetupStep]:
    return {
        f"{table}.{key}": step
        for table, steps in declared_steps(app).items()
        for key, step in steps.items()
        if is_wanted(step)
    }


async def _settle(invocation: Invocation, setting: str) -> bool:
    """False if the question should be asked again."""
    table, key = setting.rsplit(".", 1)
    async with _app(invocation, table, {}) as app:
        step = _steps(app)[setting]
        choices = dict(await step.choices()) if step.choices else {}
        present: Any
        if step.present:
            present = await step.present()
        else:
            present = as_stored(app.configuration, table)[key]
        if isinstance(present, list):
            present = without_secrets(", ".join(map(step.show_item or str, present)))
    if (answer := await choose(invocation, setting, step.question, choices, present)) is None:
        return False
    changes = {key: answer.value} if answer.is_new and not step.save else {}

    try:
        async with _app(invocation, table, changes) as app:
            step = _steps(app)[setting]
            if step.save:
                await step.save(answer.value or present)
            worked = await _try(invocation, app, setting, step)
    except MisuseError as error:
        invocation.report("check", str(error), name=setting, ok=False)
        return False
    # Enter alone must get past a device that is missing, and must not save a new fault.
    if not (worked or await keep_anyway(invocation, usually=not changes)):
        return False
    if changes:
        value = as_stored(app.configuration, table)[key]
        store_setting(invocation.paths.settings, table, key, value)
    return True


async def _try(invocation: Invocation, app: App, setting: str, step: SetupStep) -> bool:
    if not (step.trial or step.sample):
        return True
    if step.before_trial:
        invocation.report("trial", step.before_trial, name=setting)
    try:
        ok, finding = True, await try_step(app, step, partial(_play, app))
    except RoomtoneError as error:
        ok, finding = False, str(error)
    invocation.report("check", finding, name=setting, ok=ok, text=finding)
    return ok


async def _play(app: App, sound: Audio) -> bool:
    speaker = await app.room.microphone.engines.audio.get()
    with trio.move_on_after(SAMPLE_SECONDS):
        await speaker.write(Audio(sound.samples * app.room.output.gain, sound.rate))
        await speaker.drain()
        return True
    raise RoomtoneError("The speaker did not play it.")


def _app(
    invocation: Invocation, table: str, changes: dict[str, str]
) -> AbstractAsyncContextManager[App]:
    configuration = Configuration.load(invocation.paths, invocation.overrides)
    return trial_app(invocation, with_values(configuration, table, changes))
