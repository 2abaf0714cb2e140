"""`roomtone volume`."""

import click

from roomtone import Command, hookimpl, pass_command


@click.command()
@click.argument("percent", required=False, type=click.IntRange(0, 100))
@pass_command
async def volume(command: Command, percent: int | None) -> None:
    """Show how loud it speaks, or set that at once."""
    if percent is None:
        result = await command.api("GET", "volume")
    else:
        result = await command.api("POST", "volume", {"percent": percent})
    command.report("volume", f"Volume {result['percent']} percent.", **result)


@hookimpl
def register_commands() -> list[click.Command]:
    return [volume]
