"""The last part of `roomtone setup`: further rooms, each tried before it is saved."""

from collections.abc import Mapping

from roomtone.cli.doctor import plugin_checks, run_checks
from roomtone.cli.invocation import Invocation
from roomtone.cli.questions import choose, keep_anyway, trial_app
from roomtone.configuring.steps import declared_steps
from roomtone.errors import MisuseError
from roomtone.loading.configuration import Configuration
from roomtone.storage.documents import spelling
from roomtone.storage.settings import ROOMS, store_settings

_DEVICES = {"input": "Which microphone is there?", "output": "Which speaker is there?"}


async def add_rooms(invocation: Invocation) -> None:
    while name := await _ask(invocation, "To add another room, give its name, such as kitchen."):
        try:
            await _add(invocation, spelling(name))
        except MisuseError as error:
            invocation.report("check", str(error), name=ROOMS, ok=False)


async def _add(invocation: Invocation, name: str) -> None:
    table, before = f"{ROOMS}.{name}", _with(invocation, "", {})
    if name in before.rooms:
        raise MisuseError(f"That room is there already. Change [{table}] in the settings file.")
    async with trial_app(invocation, _with(invocation, table, {"area": ""})):
        pass  # A name that cannot be had is refused before any more is asked.
    async with trial_app(invocation, before) as app:
        known, is_named = dict(plugin_checks(app)), bool(app.room.title)
        steps = declared_steps(app).get("audio", {})
        offered = {key: await step.choices() for key, step in steps.items() if step.choices}

    values = await _devices(invocation, offered)
    async with trial_app(invocation, _with(invocation, table, values)) as app:
        checks = [(title, check) for title, check in plugin_checks(app) if title not in known]
        if await run_checks(invocation, checks) and not await keep_anyway(
            invocation, usually=False
        ):
            return
        is_named = is_named or app.room.name == name
    store_settings(invocation.paths.settings, table, values)
    if not is_named:
        await _name_first_room(invocation)


async def _devices(
    invocation: Invocation, offered: Mapping[str, Mapping[str, str]]
) -> dict[str, str]:
    question = "If it has a voice satellite, give the address. For devices here, press Enter."
    if satellite := await _ask(invocation, question):
        key_file = await _ask(invocation, "Which file holds its encryption key, if it has one?")
        return {"satellite": satellite} | ({"key_file": key_file} if key_file else {})
    values = {}
    for key, question in _DEVICES.items():
        named = {label: device for label, device in offered.get(key, {}).items() if device}
        if not (device := await _ask(invocation, question, named)):
            raise MisuseError("A room needs a microphone and a speaker, so it was not added.")
        values[key] = device
    return values


async def _name_first_room(invocation: Invocation) -> None:
    name = spelling(await _ask(invocation, "What is the first room called, for messages to it?"))
    if name and name not in _with(invocation, "", {}).rooms:
        async with trial_app(invocation, _with(invocation, f"{ROOMS}.{name}", {"area": ""})):
            store_settings(invocation.paths.settings, f"{ROOMS}.{name}", {})


async def _ask(
    invocation: Invocation, question: str, choices: Mapping[str, str] | None = None
) -> str:
    while (answer := await choose(invocation, ROOMS, question, choices or {}, "")) is None:
        pass
    return answer.value


def _with(invocation: Invocation, table: str, values: Mapping[str, str]) -> Configuration:
    overrides = [f"{table}.{key}={value}" for key, value in values.items()]
    return Configuration.load(invocation.paths, [*invocation.overrides, *overrides])
