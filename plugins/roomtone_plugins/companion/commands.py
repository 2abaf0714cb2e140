"""`roomtone companion`."""

from typing import Any

import click

from roomtone import Command, RoomtoneError, hookimpl, pass_command

Record = dict[str, Any]

_RELAY = {
    "off": "off. Run `roomtone companion pair`",
    "stopped": "not running. It starts with Roomtone",
    "running": "running on 127.0.0.1:{port}",
    "failed": "failed. {problem}",
}
_HOW_TO_PAIR = """\
1. In Chrome, open chrome://extensions, turn on Developer mode, and choose "Load unpacked":
   {folder}
2. Click the Roomtone button in the toolbar, and paste this code. Keep it to yourself:
   {code}"""


@click.group()
def companion() -> None:
    """Pair a browser, so that it can work in tabs that you share."""


@companion.command()
@pass_command
async def pair(command: Command) -> None:
    """Turn the relay on, and show the code to paste into the extension."""
    paired = await command.api("POST", "companion/pair")
    folder = paired["status"]["extension_folder"]
    _show_code(command, paired, _HOW_TO_PAIR.format(folder=folder, code=paired["code"]))


@companion.command()
@pass_command
async def rotate(command: Command) -> None:
    """Replace the code. The browser must be paired again."""
    paired = await command.api("POST", "companion/rotate")
    text = f"The old code no longer works. Paste this into the extension:\n{paired['code']}"
    _show_code(command, paired, text)


@companion.command()
@pass_command
async def unpair(command: Command) -> None:
    """Delete the code, unshare every tab, and turn the relay off."""
    state = await command.api("POST", "companion/unpair")
    command.report("unpaired", "Unpaired. The relay is off.", **state)


@companion.command()
@pass_command
async def status(command: Command) -> None:
    """Show the relay, the extension and the shared tabs."""
    state = await command.api("GET", "companion")
    connection = "connected" if state["connected"] else "not connected"
    lines = [_relay_line(state), f"Extension: {connection} ({state['extension_id']})"]
    if state["refused"]:
        lines.append(f"Last refused: {state['refused']}")
    command.report("companion_status", "\n".join(lines + _tab_lines(state)), **state)


def _show_code(command: Command, paired: Record, text: str) -> None:
    state = paired["status"]
    command.report("paired", f"{text}\n{_relay_line(state)}", code=paired["code"], **state)
    if state["problem"]:
        raise RoomtoneError("The relay is not running, so the extension cannot connect yet.")


def _relay_line(state: Record) -> str:
    return f"Relay: {_RELAY[state['relay']].format_map(state)}"


def _tab_lines(state: Record) -> list[str]:
    lines = [
        f"{'*' if tab['id'] == state['chosen'] else ' '} tab {tab['id']}, window {tab['window']}: "
        f"{tab['title']} <{tab['url']}>"
        for tab in state["tabs"]
    ]
    lines += [
        f"{'*' if tab['id'] == state['chosen'] else ' '} tab {tab['id']} is paused: "
        "it is on a site that is not shared."
        for tab in state["paused"]
    ]
    return lines or ["No tab is shared."]


@hookimpl
def register_commands() -> list[click.Command]:
    return [companion]
