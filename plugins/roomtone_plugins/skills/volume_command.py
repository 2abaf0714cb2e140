"""`roomtone volume`."""

from urllib.parse import urlencode

import click

from roomtone import Command, hookimpl, pass_command


@click.command()
@click.argument("percent", required=False, type=click.IntRange(0, 100))
@click.option("--room", default="", help="A room other than the first.")
@pass_command
async def volume(command: Command, percent: int | None, room: str) -> None:
    """Show how loud it speaks, or set that at once."""
    route = f"volume?{urlencode({'room': room})}"
    if percent is None:
        result = await command.api("GET", route)
    else:
        result = await command.api("POST", route, {"percent": percent})
    command.report("volume", f"Volume {result['percent']} percent.", **result)


@hookimpl
def register_commands() -> list[click.Command]:
    return [volume]
