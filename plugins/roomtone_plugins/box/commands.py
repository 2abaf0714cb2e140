"""`roomtone box`."""

from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import click

from roomtone import Command, MisuseError, hookimpl, pass_command

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_yes = click.option("--yes", "-y", is_flag=True, help="Ask no questions.")


@click.group()
def box() -> None:
    """Flash an ESP32-S3-BOX-3, and choose or preview the face's theme."""


@box.command()
@pass_command
async def status(command: Command) -> None:
    """Show whether a board is connected, what it runs, and the theme."""
    found = await command.api("GET", "box")
    lines = [_describe(found), f"Theme: {found['theme']}", *found["theme_faults"]]
    command.report("box_status", "\n".join(lines), **found)


@box.command()
@click.argument("name", nargs=-1)
@pass_command
async def theme(command: Command, name: tuple[str, ...]) -> None:
    """Change the theme. Without a name, list the themes."""
    if name:
        found = await command.api("POST", "box/theme", {"name": " ".join(name)})
        later = "" if found["connected"] else " A board will get it when it is connected."
        command.report("box_theme", f"The theme is {found['theme']}.{later}", name=found["theme"])
        return
    found = await command.api("GET", "box")
    for each in found["themes"]:
        chosen = each["name"] == found["theme"]
        line = f"{'*' if chosen else ' '} {each['name']:10} {each['description']}"
        command.report("theme", line.rstrip(), chosen=chosen, **each)
    for fault in found["theme_faults"]:
        command.report("notice", fault, text=fault)


@box.command()
@click.option("--theme", "name", default="", metavar="NAME", help="The chosen one by default.")
@click.option("--state", default="idle", help="Such as listening, speaking, timer or invite.")
@click.option("--out", required=True, type=click.Path(dir_okay=False, path_type=Path))
@click.option("--width", default=320, type=click.IntRange(32, 1280))
@pass_command
async def preview(command: Command, name: str, state: str, out: Path, width: int) -> None:
    """Draw the face into a .png file, or six seconds of it into a .gif."""
    import trio

    from roomtone_bridge import Theme
    from roomtone_plugins.box import pictures

    if (kind := out.suffix.lower()) not in (".png", ".gif"):
        raise MisuseError(f"{out} must end in .png or .gif.")
    scenes = pictures.scenes_of(state)
    look = Theme(**await command.api("GET", f"box/theme?{urlencode({'name': name})}"))
    still = kind == ".png"
    picture = pictures.png(scenes[0], look, width) if still else pictures.gif(scenes, look, width)
    await trio.Path(out).write_bytes(picture)
    command.report("preview", f"Wrote {out}.", path=str(out))


@box.command()
@click.option("--image", type=_FILE, help="A MicroPython image, in place of the pinned download.")
@click.option("--backup/--no-backup", default=None, help="Save what is on the board first.")
@_yes
@pass_command
async def flash(command: Command, image: Path | None, backup: bool | None, yes: bool) -> None:
    """Put Roomtone's firmware on the board, or update it."""
    from roomtone_plugins.box.flashing import flash

    await flash(command, image, backup, yes)


@box.command()
@click.argument("file", required=False, type=_FILE)
@_yes
@pass_command
async def restore(command: Command, file: Path | None, yes: bool) -> None:
    """Put back the backup that `flash` made."""
    from roomtone_plugins.box.flashing import restore

    await restore(command, file, yes)


def _describe(found: dict[str, Any]) -> str:
    if not (board := found["board"]):
        return f"Not connected. {found['problem']}"
    age = "up to date" if found["up_to_date"] else "`roomtone box flash` updates it"
    return (
        f"Connected on {found['port']}: {board['panel']} panel, {board['touch']} touch\n"
        f"Firmware: {board['build']} ({age}), on MicroPython {board['micropython']}"
    )


@hookimpl
def register_commands() -> list[click.Command]:
    return [box]
