"""`roomtone config`."""

import json
from collections.abc import Iterator
from contextlib import contextmanager

import click

from roomtone.cli.invocation import Invocation, pass_invocation


@click.group(invoke_without_command=True)
@pass_invocation
def config(invocation: Invocation) -> None:
    """Show or change the settings."""
    if click.get_current_context().invoked_subcommand is None:
        _show_all(invocation)


@config.command()
@pass_invocation
def show(invocation: Invocation) -> None:
    """Show every setting, its value and its meaning."""
    _show_all(invocation)


@config.command()
@pass_invocation
def path(invocation: Invocation) -> None:
    """Show where the settings file is."""
    invocation.report("path", str(invocation.paths.settings), path=str(invocation.paths.settings))


@config.command()
@click.argument("key")
@pass_invocation
def get(invocation: Invocation, key: str) -> None:
    """Show one setting, such as wake.name."""
    from roomtone.storage.settings import known_key

    settings = invocation.configuration.settings
    with _pointing_to_command(key):
        table, name = known_key(key, {table: type(values) for table, values in settings.items()})
    value = settings[table].model_dump(mode="json")[name]
    text = value if isinstance(value, str) else json.dumps(value)
    invocation.report("setting", text, key=f"{table}.{name}", value=value)


@config.command("set")
@click.argument("key")
@click.argument("value")
@pass_invocation
def set_(invocation: Invocation, key: str, value: str) -> None:
    """Save a setting. A running assistant takes it up when it is restarted."""
    from roomtone.app import App, Mode
    from roomtone.host import Host
    from roomtone.loading.configuration import Configuration
    from roomtone.storage.settings import checked_for_saving, split_key, store_setting

    with _pointing_to_command(key, value):
        changed = Configuration.load(invocation.paths, [f"{key}={value}"])
    App(changed, Mode.COMMAND, Host)  # Only the app knows which providers there are.
    table, name = split_key(key)
    values = changed.settings.get(table)
    is_declared = values is not None and name in type(values).model_fields
    checked = checked_for_saving(values, table, name) if values and is_declared else value
    store_setting(invocation.paths.settings, table, name, checked)
    _report(invocation, f"{table}.{name}", checked)


@config.command()
@click.argument("key")
@pass_invocation
def unset(invocation: Invocation, key: str) -> None:
    """Remove a setting from the file, so that its default applies."""
    from roomtone.errors import RoomtoneError
    from roomtone.storage.settings import RawSettings, split_key, store_setting

    file = invocation.paths.settings
    table, name = split_key(key)
    if name not in RawSettings.read(file).stored.get(table, {}):
        raise RoomtoneError(f"{key} is not set in {file}.")
    store_setting(file, table, name, None)
    invocation.report("unset", f"Removed {key}.", key=key)


@contextmanager
def _pointing_to_command(key: str, *value: str) -> Iterator[None]:
    """The volume changes while it runs, so it is kept in the database and has its own command."""
    from roomtone.errors import MisuseError
    from roomtone.storage.settings import UnknownSettingError

    try:
        yield
    except UnknownSettingError:
        if "volume" not in key.lower():
            raise
        command = " ".join(["roomtone volume", *value])
        raise MisuseError(f"The volume is not in the settings. Run: {command}") from None


def _show_all(invocation: Invocation) -> None:
    for warning in invocation.configuration.warnings:
        invocation.err.write(f"{warning}\n")
    for table, values in invocation.configuration.settings.items():
        for name, value in values.model_dump(mode="json").items():
            meaning = type(values).model_fields[name].description or ""
            _report(invocation, f"{table}.{name}", value, " ".join(meaning.split()))


def _report(invocation: Invocation, key: str, value: object, meaning: str = "") -> None:
    line = f"{key} = {json.dumps(value, ensure_ascii=False)}"
    invocation.report(
        "setting", f"{line:38} # {meaning}" if meaning else line, key=key, value=value
    )
