"""`roomtone service`: running by itself, under systemd or launchd."""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from roomtone.cli.invocation import Invocation, pass_invocation
from roomtone.cli.service_units import Launchd, Manager, Systemd
from roomtone.errors import MisuseError, RoomtoneError, without_secrets
from roomtone.storage.paths import write_privately

if TYPE_CHECKING:
    from roomtone.loading.configuration import Configuration

_ALWAYS = (
    *("PATH", "ROOMTONE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"),
    *("HF_ENDPOINT", "HF_HUB_OFFLINE"),
)
_PLACEHOLDER = re.compile(r"\$\{(?:env:)?(\w+)")
_VARIABLE = re.compile(r"\b[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+\b")
_LARGEST_FILE = 5_000_000


@click.group()
def service() -> None:
    """Keep it running, from login or from boot."""


@service.command()
@pass_invocation
def install(invocation: Invocation) -> None:
    """Start it now and from then on, with any --set that is given."""
    configuration = invocation.configuration  # Bad settings would fail where nobody sees it.
    if any(without_secrets(override) != override for override in invocation.overrides):
        raise MisuseError(
            "Other users can read a service's command line, and a --set holds a key. "
            "Save it with `roomtone config set`."
        )
    manager = _manager()
    carried = sorted(set(_named_variables(configuration)) & set(os.environ) - set(_ALWAYS))
    variables = {name: os.environ[name] for name in (*_ALWAYS, *carried) if name in os.environ}
    if "ROOMTONE_HOME" in variables:
        variables["ROOMTONE_HOME"] = str(invocation.paths.state)
    file = _variables_file(invocation)
    write_privately(file, "".join(map(_assignment, variables, variables.values())))
    command = [sys.executable, "-P", "-m", "roomtone"]
    advice = manager.install(command + [f"--set={each}" for each in invocation.overrides], file)
    lines = [f"Installed {manager.file}. `roomtone` attaches to it.", advice]
    if carried:
        lines.append(f"It has {', '.join(carried)} from this shell, in {file}, for you alone.")
    invocation.report(
        "service_installed",
        "\n".join(lines),
        path=str(manager.file),
        variables=carried,
        advice=advice,
    )


@service.command()
@pass_invocation
def restart(invocation: Invocation) -> None:
    """Restart it, so that it takes up changed settings."""
    _installed().restart()
    invocation.report("service_restarted", "Restarted.")


@service.command()
@pass_invocation
def uninstall(invocation: Invocation) -> None:
    """Stop it, and no longer start it."""
    (manager := _installed()).uninstall()
    _variables_file(invocation).unlink(missing_ok=True)
    invocation.report("service_removed", f"Removed {manager.file}.", path=str(manager.file))


def _manager() -> Manager:
    managers: dict[str, type[Manager]] = {"linux": Systemd, "darwin": Launchd}
    if kind := managers.get(sys.platform):
        return kind()
    raise RoomtoneError("A service needs systemd or launchd. Start Roomtone at login by hand.")


def _installed() -> Manager:
    if not (manager := _manager()).file.exists():
        raise RoomtoneError("The service is not installed.")
    return manager


def _variables_file(invocation: Invocation) -> Path:
    return invocation.paths.state / "service.env"


def _assignment(name: str, value: str) -> str:
    """systemd and the shell read double quotes alike."""
    escaped = re.sub(r'[\\"$`]', r"\\\g<0>", value)
    return f'{name}="{escaped}"\n'


def _named_variables(configuration: "Configuration") -> Iterator[str]:
    """Each `${NAME}` in the settings and in the files that a `file` setting names, and each
    variable that the description of a table in use mentions. No other key is kept."""
    tables = configuration.settings
    providers = {getattr(values, "provider", "") for values in tables.values()}
    files = [configuration.paths.settings]
    for table, values in tables.items():
        yield from _PLACEHOLDER.findall(str(values.model_dump()))
        if isinstance(name := getattr(values, "file", None), str | Path):
            files.append(configuration.paths.settings.parent / Path(name).expanduser())
        is_in_use = table in providers or values.model_dump(exclude_defaults=True)
        if is_in_use and not getattr(values, "key_file", ""):
            meanings = " ".join(f.description or "" for f in type(values).model_fields.values())
            provider = getattr(values, "provider", "").upper()
            yield from (name for name in _VARIABLE.findall(meanings) if provider in name)
    for file in filter(Path.is_file, files):
        with file.open(encoding="utf-8", errors="replace") as text:
            yield from _PLACEHOLDER.findall(text.read(_LARGEST_FILE))
