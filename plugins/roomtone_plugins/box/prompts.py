"""Questions and progress at the terminal. Both use stderr, and leave stdout to results."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager

import click
from rich.console import Console
from rich.progress import Progress

from roomtone import Command

_YES_OR_NO = {"y": True, "yes": True, "n": False, "no": False}


async def confirm(command: Command, question: str, *, default: bool) -> bool | None:
    """None if the input has ended."""
    hint = "Y/n" if default else "y/N"
    answer = await _ask(command, f"{question} [{hint}]", _YES_OR_NO)
    return None if answer is None else _YES_OR_NO.get(answer, default)


async def pick(command: Command, question: str, choices: Sequence[str], default: str) -> str | None:
    answer = await _ask(command, f"{question} ({', '.join(choices)}) [{default}]", choices)
    return None if answer is None else answer or default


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


async def _ask(command: Command, prompt: str, answers: Collection[str]) -> str | None:
    """Asks until it gets one of the answers or an empty line."""
    while True:
        click.echo(f"{prompt}: ", nl=False, err=True)
        if not (line := await command.read_line()):
            click.echo(err=True)
            return None
        if (answer := " ".join(line.lower().split())) in answers or not answer:
            return answer
