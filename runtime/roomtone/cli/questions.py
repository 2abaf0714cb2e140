"""How `roomtone setup` asks, and the app that it tries an answer on."""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from typing import NamedTuple

from roomtone.app import App, Mode
from roomtone.cli.invocation import Invocation
from roomtone.cli.printing import Printer
from roomtone.host import Host
from roomtone.loading.configuration import Configuration


class Answer(NamedTuple):
    value: str
    is_new: bool
    """Something was typed. An empty value may be one of the choices."""


async def choose(
    invocation: Invocation, key: str, question: str, choices: Mapping[str, str], present: object
) -> Answer | None:
    """A choice by its number, or any other words. None for a number that is not offered."""
    labels: dict[object, str] = {value: label for label, value in choices.items()}
    menu = "".join(f"\n  {number}. {label}" for number, label in enumerate(choices, 1))
    invocation.report("question", f"\n{question}{menu}", key=key, choices=list(choices))
    typed = await _read(invocation, f"[{labels.get(present, present) or 'none'}] ")
    numbered = {str(number): value for number, value in enumerate(choices.values(), 1)}
    if choices and typed.isdigit() and typed not in numbered:
        invocation.report("check", f"Choose from 1 to {len(choices)}.", name=key, ok=False)
        return None
    return Answer(numbered.get(typed, typed), bool(typed))


async def keep_anyway(invocation: Invocation, *, usually: bool) -> bool:
    keys, usual = ("Y/n", "y") if usually else ("y/N", "n")
    return (await _read(invocation, f"Keep it anyway? [{keys}] ") or usual)[0].lower() == "y"


@asynccontextmanager
async def trial_app(invocation: Invocation, configuration: Configuration) -> AsyncIterator[App]:
    """Plugins read their settings once, so each answer needs an app of its own."""
    app = App(configuration, Mode.COMMAND, Host)
    printer = Printer(invocation, dialogue=False)
    app.bus.observe(lambda event: printer.show(event.record()))
    async with app.running():
        yield app


async def _read(invocation: Invocation, prompt: str) -> str:
    """Raises `EOFError` when there are no more answers."""
    if not invocation.json:
        invocation.out.write(prompt)
    if not (line := await invocation.read_line()):
        raise EOFError
    return line.strip()
