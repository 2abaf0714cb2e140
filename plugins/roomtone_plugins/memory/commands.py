"""`roomtone memory`."""

import json
from datetime import datetime
from typing import Any

import click

from roomtone import Command, hookimpl, pass_command


@click.group()
def memory() -> None:
    """List, search, delete or export what it remembers."""


@memory.command("list")
@pass_command
async def list_(command: Command) -> None:
    """Show every fact, the newest first."""
    _show(command, await command.api("GET", "memory"))


@memory.command()
@click.argument("words", nargs=-1, required=True)
@pass_command
async def search(command: Command, words: tuple[str, ...]) -> None:
    """Show the facts that hold any of the words, the best first."""
    _show(command, await command.api("POST", "memory/search", {"words": " ".join(words)}))


@memory.command()
@click.argument("ids", nargs=-1, required=True, type=int)
@pass_command
async def delete(command: Command, ids: tuple[int, ...]) -> None:
    """Delete facts by their numbers, and every trace of them in the logs."""
    result = await command.api("POST", "memory/delete", {"ids": ids})
    command.report("deleted", f"Deleted {result['deleted']}.", **result)


@memory.command()
@pass_command
async def export(command: Command) -> None:
    """Print every fact as one JSON array."""
    facts = await command.api("GET", "memory")
    command.report("facts", json.dumps(facts, indent=2), facts=facts)


def _show(command: Command, facts: list[dict[str, Any]]) -> None:
    for fact in facts:
        day = datetime.fromtimestamp(fact["at"]).date()
        command.report("fact", f"{fact['id']:4}  {day}  {fact['text']}", **fact)
    if not facts:
        command.report("no_facts", "Nothing.")


@hookimpl
def register_commands() -> list[click.Command]:
    return [memory]
