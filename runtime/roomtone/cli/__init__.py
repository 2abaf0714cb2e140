"""The `roomtone` command. Private.

Each command imports what it needs when it runs, so that `--help` and `stop` start quickly.
"""

import os
import sys
from collections.abc import Callable, Collection, Mapping
from pathlib import Path

import click

from roomtone.cli.config import config
from roomtone.cli.invocation import Invocation, common_options, pass_invocation, report_failures
from roomtone.cli.plugin import plugin
from roomtone.cli.service import service
from roomtone.running.child import QUIET_LIBRARIES
from roomtone.running.memory import share_one_heap
from roomtone.storage.paths import Paths


class _Commands(click.Group):
    """Loads the plugins' commands only when a built-in one will not do."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        from roomtone.loading.discovery import installed

        self._add_commands(installed("roomtone.commands"))  # Settings would slow `--help` down.
        return list(self.commands)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.commands:
            from roomtone.loading.discovery import discover, installed
            from roomtone.storage.settings import RawSettings

            paths = Paths.of_user()
            disabled = RawSettings.read(paths.settings).disabled_plugins
            self._add_commands(installed("roomtone.commands"), disabled)
            if cmd_name not in self.commands:
                self._add_commands(discover(paths.plugins), disabled)
        return super().get_command(ctx, cmd_name)

    def _add_commands(
        self, available: Mapping[str, Callable[[], object]], disabled: Collection[str] = ()
    ) -> None:
        from roomtone.loading.plugins import Plugins

        for commands in Plugins(available, disabled).call("register_commands", shape=list).values():
            for command in commands:
                self.commands.setdefault(str(command.name), command)


@click.group(
    cls=_Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="roomtone")
@common_options
@click.pass_context
def cli(context: click.Context) -> None:
    """A voice assistant for a room microphone and open speakers.

    With no command it listens, or attaches to the assistant that is already listening.
    """
    if context.invoked_subcommand is None:
        from roomtone.cli.listen import listen

        listen(context.ensure_object(Invocation))


@cli.command()
@click.argument("text", nargs=-1)
@pass_invocation
def ask(invocation: Invocation, text: tuple[str, ...]) -> None:
    """Ask in writing, and print the answer.

    Without TEXT, each line of standard input is a turn of one conversation.
    """
    from roomtone.cli.ask import ask

    invocation.run(ask, " ".join(text) if text else None)


@cli.command()
@click.argument("text", nargs=-1)
@pass_invocation
def explain(invocation: Invocation, text: tuple[str, ...]) -> None:
    """Show how a sentence would be understood, and why. It runs nothing.

    Without TEXT, it explains each line of standard input.
    """
    from roomtone.cli.explain import explain

    invocation.run(explain, " ".join(text) if text else None)


@cli.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(readable=False))
@click.option("--out", type=click.Path(path_type=Path), help="Keep what it said in this WAV file.")
@pass_invocation
def replay(invocation: Invocation, files: tuple[str, ...], out: Path | None) -> None:
    """Put audio files through the live pipeline, faster than real time."""
    from roomtone.cli.rehearse import replay

    invocation.run(replay, files, out)


@cli.command()
@click.option("--out", type=click.Path(path_type=Path), help="Keep the exchange in this WAV file.")
@pass_invocation
def demo(invocation: Invocation, out: Path | None) -> None:
    """Speak a question into a simulated room, and answer it."""
    from roomtone.cli.rehearse import demo

    invocation.run(demo, out)


@cli.command()
@pass_invocation
def stop(invocation: Invocation) -> None:
    """Stop the speech and the turn under way."""
    from roomtone.cli.remote import stop

    invocation.run(stop)


@cli.command()
@click.argument("room", default="")
@pass_invocation
def mute(invocation: Invocation, room: str) -> None:
    """Stop listening, everywhere or in one room, until unmuted. It outlasts a restart."""
    from roomtone.cli.remote import mute

    invocation.run(mute, True, room)


@cli.command()
@click.argument("room", default="")
@pass_invocation
def unmute(invocation: Invocation, room: str) -> None:
    """Listen again, everywhere or in one room."""
    from roomtone.cli.remote import mute

    invocation.run(mute, False, room)


@cli.command()
@pass_invocation
def status(invocation: Invocation) -> None:
    """Show what the running assistant is doing."""
    from roomtone.cli.remote import status

    invocation.run(status)


@cli.command()
@pass_invocation
def doctor(invocation: Invocation) -> None:
    """Check the devices, models and providers."""
    from roomtone.cli.doctor import doctor

    invocation.run(doctor)


@cli.command()
@click.option(
    "-n", "--lines", default=40, type=click.IntRange(min=1), help="How many entries to show."
)
@pass_invocation
def log(invocation: Invocation, lines: int) -> None:
    """Show the latest turns, timings and faults."""
    from roomtone.cli.log import show_log

    show_log(invocation, lines)


@cli.command()
@pass_invocation
def setup(invocation: Invocation) -> None:
    """Choose and try the microphone, speaker, name, voice, volume, place and model."""
    from roomtone.cli.setup import setup

    invocation.run(setup)


for group in (config, plugin, service):
    cli.add_command(group)


def _use_utf8_console() -> None:
    """We read and write UTF-8 bytes, which a Windows console would take for its own code page."""
    if sys.platform == "win32":
        import atexit
        import ctypes

        kernel, utf8 = ctypes.windll.kernel32, 65001
        atexit.register(kernel.SetConsoleCP, kernel.GetConsoleCP())
        atexit.register(kernel.SetConsoleOutputCP, kernel.GetConsoleOutputCP())
        kernel.SetConsoleCP(utf8)
        kernel.SetConsoleOutputCP(utf8)


def main() -> None:
    os.environ.update(QUIET_LIBRARIES)
    share_one_heap()
    _use_utf8_console()
    sys.exit(report_failures(cli))
