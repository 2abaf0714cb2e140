"""`roomtone meet`."""

from collections.abc import AsyncIterator
from datetime import datetime
from pathlib import Path
from typing import Any

import click

from roomtone import (
    Command,
    ConflictError,
    MisuseError,
    RoomtoneError,
    hookimpl,
    pass_command,
    pass_listening_command,
)

Record = dict[str, Any]

CALL = click.argument("call", type=click.IntRange(1))


@click.group()
def meet() -> None:
    """Send it into a Google Meet call, and read up on past ones."""


@meet.command()
@click.argument("url")
@click.option("--owner", metavar="NAME", help="Your name as Meet shows it. It is remembered.")
@click.option("--room", metavar="NAME", default="", help="The room that you sit in, of several.")
@click.option("--show", is_flag=True, help="Show the browser's window.")
@click.option("--replace", is_flag=True, help="Leave the present call without asking.")
@pass_listening_command
async def join(
    command: Command, url: str, owner: str | None, room: str, show: bool, replace: bool
) -> None:
    """Join a call. With no assistant running, this stays until the call is over."""
    if owner is None and not (await command.api("GET", "meet"))["owner"]:
        raise MisuseError('Give your name as Meet shows it: --owner "Ada Lovelace".')
    request = {"url": url, "owner": owner, "room": room, "show": show, "replace": replace}
    async with command.controls.events() as events:
        try:
            call = await command.api("POST", "meet/join", request)
        except ConflictError as conflict:
            click.echo(f"{conflict}. Leave that one? [y/N] ", nl=False, err=True)
            if (await command.read_line()).strip().lower() not in {"y", "yes"}:
                raise RoomtoneError("It stays in that call. --replace leaves it.") from None
            call = await command.api("POST", "meet/join", request | {"replace": True})
        await _follow(command, events, call["id"])


@meet.command()
@pass_command
async def leave(command: Command) -> None:
    """Leave the call."""
    call = await command.api("POST", "meet/leave")
    command.report("call", call["text"], **call)


@meet.command()
@pass_command
async def login(command: Command) -> None:
    """Sign its browser in to Google, for meetings that refuse guests."""
    from roomtone_plugins.meet.chrome import Chrome

    if (await command.api("GET", "meet"))["call"]:
        raise ConflictError("Its browser is in a call. Run `roomtone meet leave` first.")
    found = await command.api("GET", "meet/browser")
    advice = (
        "Sign in, and then quit that browser. Give it an account of its own: with yours, it joins "
        "calls under your name."
    )
    command.report("login", advice, **found)
    await Chrome(found["program"], Path(found["profile"])).sign_in()


@meet.command()
@click.option("--limit", type=click.IntRange(1), default=50, show_default=True)
@pass_command
async def calls(command: Command, limit: int) -> None:
    """List calls, the newest first."""
    found = await command.api("GET", f"meet/calls?limit={limit + 1}")
    for call in found[:limit]:
        began = datetime.fromtimestamp(call["started"])
        length = f"{(call['ended'] - call['started']) / 60:.0f} min" if call["ended"] else ""
        state = (call["outcome"] or call["state"]).replace("_", " ")
        line = f"{call['id']:4}  {began:%Y-%m-%d %H:%M}  {length:>7}  {state:16}  {call['url']}"
        command.report("call", line, **call)
    if found[limit:]:
        click.echo("There are older calls. A larger --limit lists them.", err=True)
    if not found:
        command.report("no_calls", "No calls yet.")


@meet.command()
@CALL
@pass_command
async def export(command: Command, call: int) -> None:
    """Print a call's summary, action items, notes and transcript as Markdown."""
    route = f"meet/calls/{call}"
    if (await command.api("GET", route))["outcome"]:
        try:
            await command.api("POST", f"{route}/summary")
        except RoomtoneError as error:
            click.echo(f"roomtone: There is no summary. {error}", err=True)
    document = await command.api("GET", f"{route}/markdown")
    command.report("call", document["markdown"], **await command.api("GET", route), **document)


@meet.command()
@CALL
@pass_command
async def delete(command: Command, call: int) -> None:
    """Delete a call, and every trace of it in the logs and the browser."""
    result = await command.api("DELETE", f"meet/calls/{call}")
    command.report("deleted", f"Deleted call {call}.", **result)


async def _follow(command: Command, events: AsyncIterator[Record], call: int) -> None:
    """Until it is in the call or, if the call lives in this process, until there is none."""
    from roomtone_plugins.meet.outcomes import Outcome

    has_joined = False
    async for event in events:
        if event["event"] != "meet_call" or event["call"] < call:
            if command.json and not command.attached:
                command.report(event["event"], "", **event)
            continue
        has_joined |= event["state"] == "in_call"
        is_over = event["state"] == "over"
        is_last = is_over and (command.attached or not (await command.api("GET", "meet"))["call"])
        has_failed = is_last and (not has_joined or Outcome(event["outcome"]).is_failure)
        if command.json or not has_failed:
            command.report(event["event"], event["text"], **event)
        if has_failed:
            helps = event["outcome"] in {Outcome.BLOCKED, Outcome.SIGN_IN_REQUIRED}
            raise RoomtoneError(event["text"] + "\n`roomtone meet login` signs it in." * helps)
        if is_last or (has_joined and command.attached):
            return
    raise RoomtoneError("The running assistant has closed.")


@hookimpl
def register_commands() -> list[click.Command]:
    return [meet]
