"""`roomtone setup`: asks the plugins' questions, and tries each answer before saving it."""

from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from functools import partial
from typing import Any

import trio

from roomtone.app import App, Mode
from roomtone.audio.pcm import Audio
from roomtone.cli.invocation import Invocation
from roomtone.cli.printing import Printer
from roomtone.configuring.steps import declared_steps, is_wanted
from roomtone.configuring.trials import try_step
from roomtone.configuring.values import as_stored, with_values
from roomtone.errors import MisuseError, RoomtoneError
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
        if step.show_item and isinstance(present, list):
            present = ", ".join(map(step.show_item, present))
    labels = {value: label for label, value in choices.items()}
    menu = "".join(f"\n  {number}. {label}" for number, label in enumerate(choices, 1))
    invocation.report("question", f"\n{step.question}{menu}", key=setting, choices=list(choices))
    typed = await _read(invocation, f"[{labels.get(present, present) or 'none'}] ")
    numbered = {str(number): value for number, value in enumerate(choices.values(), 1)}
    if choices and typed.isdigit() and typed not in numbered:
        invocation.report("check", f"Choose from 1 to {len(choices)}.", name=setting, ok=False)
        return False
    answer = numbered.get(typed, typed)
    changes = {key: answer} if typed and not step.save else {}

    try:
        async with _app(invocation, table, changes) as app:
            step = _steps(app)[setting]
            if step.save:
                await step.save(answer or present)
            worked = await _try(invocation, app, setting, step)
    except MisuseError as error:
        invocation.report("check", str(error), name=setting, ok=False)
        return False
    if not worked:
        # Enter alone must get past a device that is missing, and must not save a new fault.
        keys, usual = ("y/N", "n") if changes else ("Y/n", "y")
        if (await _read(invocation, f"Keep it anyway? [{keys}] ") or usual)[0].lower() != "y":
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


@asynccontextmanager
async def _app(invocation: Invocation, table: str, changes: dict[str, str]) -> AsyncIterator[App]:
    """Plugins read their settings once, so each answer needs an app of its own."""
    configuration = Configuration.load(invocation.paths, invocation.overrides)
    app = App(with_values(configuration, table, changes), Mode.COMMAND, Host)
    printer = Printer(invocation, dialogue=False)
    app.bus.observe(lambda event: printer.show(event.record()))
    async with app.running():
        yield app


async def _read(invocation: Invocation, prompt: str) -> str:
    if not invocation.json:
        invocation.out.write(prompt)
    line = await invocation.read_line()
    if not line:
        raise EOFError
    return line.strip()
