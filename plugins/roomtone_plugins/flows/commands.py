"""`roomtone flow`."""

from pathlib import Path
from typing import Any

import click

from roomtone import Command, MisuseError, hookimpl, pass_command


@click.group()
def flow() -> None:
    """List, check or run saved flows."""


@flow.command("list")
@pass_command
async def list_(command: Command) -> None:
    """Show the saved flows."""
    listing = await command.api("GET", "flows")
    for saved in listing["flows"]:
        about = saved["problem"] or saved["description"]
        command.report("flow", f"{saved['name']:20} {about}".rstrip(), **saved)
    if not listing["flows"]:
        folder = listing["folder"]
        command.report("no_flows", f"None yet. Save one as NAME.toml in {folder}.", folder=folder)


@flow.command()
@pass_command
async def tools(command: Command) -> None:
    """Show the tools that a step can call."""
    for tool in await command.api("GET", "flows/tools"):
        if "actions" in tool:
            connection = "connected" if tool["connected"] else "not connected"
            lines = [f"{tool['name']}: built in, {connection}. Its actions:"]
            lines += [f"  {_signature(action)}" for action in tool["actions"]]
        else:
            lines = [_signature(tool)]
        command.report("tool", "\n".join(lines), **tool)


@flow.command()
@click.argument("name")
@pass_command
async def check(command: Command, name: str) -> None:
    """Check a saved flow, or a file, without running it."""
    checked = await command.api("POST", "flows/check", {"flow": _name_or_path(name)})
    text = f"The flow {checked['flow']} is sound."
    if checked["advice"]:
        text += f" It cannot run yet: {checked['advice']}"
    command.report("flow_checked", text, **checked)


@flow.command()
@click.argument("name")
@click.option("--tab", type=int, help="A shared tab's id. Otherwise the one looked at last.")
@pass_command
async def run(command: Command, name: str, tab: int | None) -> None:
    """Run a saved flow, or a file."""
    from roomtone_plugins.flows.terminal import run_in_terminal

    await run_in_terminal(command, _name_or_path(name), tab)


def _name_or_path(given: str) -> str:
    """A path is made absolute, because the assistant has another working folder."""
    if not given.strip():
        raise MisuseError("Give a flow's name, or a .toml file.")
    path = Path(given)
    is_path = path.name != given or (path.suffix.lower() == ".toml" and path.exists())
    return str(path.absolute()) if is_path else given


def _signature(tool: dict[str, Any]) -> str:
    summary = next(iter(tool["description"].splitlines()), "")
    return f"{tool['name']}({', '.join(tool['arguments'])}): {summary}"


@hookimpl
def register_commands() -> list[click.Command]:
    return [flow]
