"""`roomtone setup`: asks the plugins' questions, and tries each answer before saving it."""

from collections.abc import AsyncIterator, Iterator
from contextlib import aclosing, asynccontextmanager
from dataclasses import replace

import trio

from roomtone.app import App, Mode
from roomtone.audio.pcm import Audio
from roomtone.cli.invocation import Invocation
from roomtone.cli.printing import Printer
from roomtone.errors import MisuseError, RoomtoneError, describe
from roomtone.host import Host
from roomtone.loading.configuration import Configuration
from roomtone.loading.setup_steps import SetupStep
from roomtone.storage.settings import checked_for_saving, store_setting

_FIRST = ("audio", "wake", "tts", "volume", "weather", "llm")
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
    offered = app.call_hook("register_setup", list)
    order = [*(name for name in _FIRST if name in offered), *offered]
    return {f"{name}.{step.key}": step for name in order for step in offered[name]}


async def _settle(invocation: Invocation, setting: str) -> bool:
    """False if the question should be asked again."""
    table, key = setting.split(".")
    async with _app(invocation) as app:
        step = _steps(app)[setting]
        choices = dict(await step.choices()) if step.choices else {}
        if step.present:
            present = await step.present()
        else:
            present = app.configuration.settings[table].model_dump(mode="json")[key]
    labels = {value: label for label, value in choices.items()}
    menu = "".join(f"\n  {number}. {label}" for number, label in enumerate(choices, 1))
    invocation.report("question", f"\n{step.question}{menu}", key=setting, choices=list(choices))
    typed = await _read(invocation, f"[{labels.get(present, present) or 'none'}] ")
    numbered = {str(number): value for number, value in enumerate(choices.values(), 1)}
    if choices and typed.isdigit() and typed not in numbered:
        invocation.report("check", f"Choose from 1 to {len(choices)}.", name=setting, ok=False)
        return False
    answer = numbered.get(typed, typed)
    changes = [f"{setting}={answer}"] if typed and not step.save else []

    try:
        async with _app(invocation, *changes) as app:
            step = _steps(app)[setting]
            if step.save:
                await step.save(answer or present)
            elif changes:
                value = checked_for_saving(app.configuration.settings[table], table, key)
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
        store_setting(invocation.paths.settings, table, key, value)
    return True


async def _try(invocation: Invocation, app: App, setting: str, step: SetupStep) -> bool:
    if not (step.trial or step.sample):
        return True
    if step.before_trial:
        invocation.report("trial", step.before_trial, name=setting)
    try:
        ok, finding = True, await (step.trial() if step.trial else _speak(app, step.sample))
    except Exception as error:
        ok, finding = False, describe(error)
    invocation.report("check", finding, name=setting, ok=ok, text=finding)
    return ok


async def _speak(app: App, words: str) -> str:
    async with aclosing((await app.engines.voice.get()).synthesise(words)) as pieces:
        sound = Audio.joined([piece async for piece in pieces])
    speaker = await app.room.microphone.engines.audio.get()
    with trio.move_on_after(SAMPLE_SECONDS):
        await speaker.write(Audio(sound.samples * app.room.output.gain, sound.rate))
        await speaker.drain()
        return f'It said "{words}"'
    raise RoomtoneError("The speaker did not play it.")


@asynccontextmanager
async def _app(invocation: Invocation, *changes: str) -> AsyncIterator[App]:
    """Plugins read their settings once, so each answer needs an app of its own."""
    configuration = Configuration.load(invocation.paths, [*invocation.overrides, *changes])
    app, printer = (
        App(replace(configuration, warnings=[]), Mode.COMMAND, Host),
        Printer(invocation, dialogue=False),
    )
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
