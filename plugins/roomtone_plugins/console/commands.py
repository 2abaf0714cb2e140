"""`roomtone console`."""

import click

from roomtone import Command, hookimpl, pass_command


@click.command()
@click.option("--print", "only_print", is_flag=True, help="Print its URL, which holds the token.")
@pass_command
async def console(command: Command, only_print: bool) -> None:
    """Open the running assistant's console in a browser."""
    from roomtone_plugins.console.opening import open_in_browser

    url = command.link("/console/")
    await command.api("GET", "console/panels")  # Fails here, not in a tab, if it is turned off.
    if only_print:
        command.report("console", url, url=url)
    else:
        await open_in_browser(url)
        command.report("console_opened", "The console is open in your browser.")


@hookimpl
def register_commands() -> list[click.Command]:
    return [console]
