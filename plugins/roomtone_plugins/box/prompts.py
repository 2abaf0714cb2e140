"""Questions and progress at the terminal. Both use stderr, and leave stdout to results."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

import click
import trio
from rich.console import Console
from rich.progress import Progress

from roomtone import Command

T = TypeVar("T")


async def confirm(question: str, *, default: bool) -> bool | None:
    """None if the input has ended."""
    return await _ask(partial(click.confirm, question, default, err=True))


async def pick(question: str, choices: Sequence[str], default: str) -> str | None:
    among = click.Choice(choices, case_sensitive=False)
    return await _ask(partial(click.prompt, question, default, type=among, err=True))


@contextmanager
def progress(command: Command, title: str) -> Iterator[Callable[[float], None]]:
    """A bar that appears when it is first told of any progress. Under `--json`, events."""
    bar = Progress(console=Console(stderr=True), redirect_stdout=False, redirect_stderr=False)
    task, reported = bar.add_task(title, total=100), -1

    def advance(share: float) -> None:
        nonlocal reported
        if (percent := int(100 * share)) <= reported:
            return
        reported = percent
        if command.json:
            command.report("progress", "", step=title, percent=percent)
        else:
            bar.update(task, completed=percent)
            bar.start()

    try:
        yield advance
    finally:
        if bar.live.is_started:
            bar.stop()


async def _ask(prompt: Callable[[], T]) -> T | None:
    try:
        return await trio.to_thread.run_sync(prompt, abandon_on_cancel=True)
    except click.Abort:
        click.echo(err=True)
        return None
