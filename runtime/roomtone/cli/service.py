"""`roomtone service`: running from login, under systemd or launchd."""

import os
import plistlib
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import click
import platformdirs

from roomtone.cli.invocation import Invocation, pass_invocation
from roomtone.errors import RoomtoneError
from roomtone.storage.paths import write_privately

_LABEL = "local.roomtone"
# Never a key: the file would hold it for good. `llm.key_file` and the like are for that.
_CARRIED = ("PATH", "ROOMTONE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME")
_UNIT = """\
[Unit]
Description=Roomtone, a voice assistant
After=pipewire-pulse.service pulseaudio.service

[Service]
ExecStart={command}
Environment={environment}
Restart=on-failure
RestartSec=5
RestartPreventExitStatus=2

[Install]
WantedBy=default.target
"""


@dataclass(frozen=True)
class _Service:
    file: Path
    text: str
    start: list[list[str]]
    stop: list[str]


@click.group()
def service() -> None:
    """Keep it running from login."""


@service.command()
@pass_invocation
def install(invocation: Invocation) -> None:
    """Start it now and at every login, with any --set that is given."""
    invocation.configuration  # noqa: B018 - bad settings would fail where nobody sees it
    wanted = _for_this_system(invocation)
    write_privately(wanted.file, wanted.text)
    _manage(wanted.stop, must_work=False)
    for command in wanted.start:
        _manage(command)
    text = f"Installed {wanted.file}. `roomtone` attaches to it."
    invocation.report("service_installed", text, path=str(wanted.file))


@service.command()
@pass_invocation
def uninstall(invocation: Invocation) -> None:
    """Stop it, and no longer start it at login."""
    installed = _for_this_system(invocation)
    if not installed.file.exists():
        raise RoomtoneError("The service is not installed.")
    _manage(installed.stop, must_work=False)
    installed.file.unlink()
    invocation.report("service_removed", f"Removed {installed.file}.", path=str(installed.file))


def _for_this_system(invocation: Invocation) -> _Service:
    command = [sys.executable, "-P", "-m", "roomtone"]
    command += [f"--set={override}" for override in invocation.overrides]
    environment = {name: os.environ[name] for name in _CARRIED if name in os.environ}
    if "ROOMTONE_HOME" in environment:
        environment["ROOMTONE_HOME"] = str(invocation.paths.state)
    if maker := {"linux": _systemd, "darwin": _launchd}.get(sys.platform):
        return maker(command, environment)
    raise RoomtoneError("A service needs systemd or launchd. Start Roomtone at login by hand.")


def _systemd(command: list[str], environment: dict[str, str]) -> _Service:
    def quoted(text: str) -> str:
        escapes = {"\\": "\\\\", '"': '\\"', "%": "%%", "\n": "\\n", "\r": "\\r"}
        return f'"{text.translate(str.maketrans(escapes))}"'

    program, *arguments = map(quoted, command)
    text = _UNIT.format(
        command=" ".join([program, *(argument.replace("$", "$$") for argument in arguments)]),
        environment=" ".join(quoted(f"{name}={value}") for name, value in environment.items()),
    )
    control = ["systemctl", "--user"]
    return _Service(
        platformdirs.user_config_path("systemd") / "user" / "roomtone.service",
        text,
        start=[[*control, "daemon-reload"], [*control, "enable", "--now", "roomtone.service"]],
        stop=[*control, "disable", "--now", "roomtone.service"],
    )


def _launchd(command: list[str], environment: dict[str, str]) -> _Service:
    agent = {
        "Label": _LABEL,
        "ProgramArguments": command,
        "EnvironmentVariables": environment,
        "RunAtLoad": True,
        "KeepAlive": {"SuccessfulExit": False},
        "ProcessType": "Interactive",
    }
    file, domain = Path.home() / f"Library/LaunchAgents/{_LABEL}.plist", f"gui/{os.getuid()}"
    return _Service(
        file,
        plistlib.dumps(agent).decode(),
        start=[["launchctl", "bootstrap", domain, str(file)]],
        stop=["launchctl", "bootout", f"{domain}/{_LABEL}"],
    )


def _manage(command: list[str], *, must_work: bool = True) -> None:
    try:
        subprocess.run(command, capture_output=True, errors="replace", check=must_work)
    except FileNotFoundError:
        if must_work:
            raise RoomtoneError(f"This system has no {command[0]} to run a service.") from None
    except subprocess.CalledProcessError as error:
        raise RoomtoneError(f"`{' '.join(command)}` failed: {error.stderr}") from None
