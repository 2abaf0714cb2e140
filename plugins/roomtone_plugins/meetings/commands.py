"""`roomtone build`."""

from datetime import datetime
from pathlib import Path

import click

from roomtone import Command, hookimpl, pass_command


@click.group()
def build() -> None:
    """Run a plan's tasks, with agents who call meetings along the way."""


@build.command()
@click.argument("plan", type=click.Path(dir_okay=False, path_type=Path), default="plan.toml")
@pass_command
async def run(command: Command, plan: Path) -> None:
    """Run the tasks of PLAN, a TOML file. The default is plan.toml."""
    from roomtone_plugins.meetings import runner

    await runner.run(command, plan)


@build.command("list")
@pass_command
async def list_(command: Command) -> None:
    """Show the builds that are kept, the newest first."""
    sessions = await command.api("GET", "sessions")
    for session in sessions:
        began = datetime.fromtimestamp(session["created_at"])
        line = "{id}  {began:%Y-%m-%d %H:%M}  {state:12}  {tasks_done}/{tasks_total}  {goal}"
        state = "lost contact" if session["status"] == "lost" else session["status"]
        command.report("session", line.format(began=began, state=state, **session), **session)
    if not sessions:
        command.report("no_sessions", "No builds yet. Try `roomtone build run plan.toml`.")


@hookimpl
def register_commands() -> list[click.Command]:
    return [build]
