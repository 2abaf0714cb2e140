"""`roomtone voices`."""

import click

from roomtone import Command, hookimpl, pass_command


@click.command()
@pass_command
async def voices(command: Command) -> None:
    """List the voices that tts.voice can name."""
    from roomtone_plugins.tts.voices import VOICES, TtsSettings

    chosen = command.settings("tts", TtsSettings).voice
    listed = VOICES if chosen.lower() in map(str.lower, VOICES) else VOICES | {chosen: ""}
    for name, sound in listed.items():
        is_chosen = name.lower() == chosen.lower()
        line = f"{'*' if is_chosen else ' '} {name:36}{sound}"
        command.report("voice", line, name=name, sound=sound, chosen=is_chosen)
    if not command.json:
        command.report("hint", "`roomtone setup` lets you hear them. Or set tts.voice.")


@hookimpl
def register_commands() -> list[click.Command]:
    return [voices]
