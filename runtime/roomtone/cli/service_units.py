"""What systemd and launchd are given, and the commands that drive them."""

import os
import plistlib
import shlex
import shutil
import subprocess
from abc import ABC, abstractmethod
from pathlib import Path

import platformdirs

from roomtone.errors import RoomtoneError
from roomtone.storage.paths import write_privately

_LABEL = "local.roomtone"
_UNIT = """\
[Unit]
Description=Roomtone, a voice assistant
After=pipewire-pulse.service pulseaudio.service

[Service]
ExecStart={command}
EnvironmentFile={variables}
Restart=on-failure
RestartSec=5
RestartPreventExitStatus=2

[Install]
WantedBy=default.target
"""
# An applet passes no signal on, so its shell ends the assistant when the applet has gone.
_LAUNCHER = """\
exec >/dev/null 2>&1
set -a; . {variables}; set +a
{command} &
assistant=$!
(while kill -0 $assistant; do kill -0 $PPID || kill $assistant; sleep 1; done) &
wait $assistant
"""
_APPLET = """\
repeat
  try
    do shell script "{launcher}"
    exit repeat
  on error number code
    if code is 2 then exit repeat
    delay 5
  end try
end repeat
"""


class Manager(ABC):
    file: Path

    @abstractmethod
    def install(self, command: list[str], variables: Path) -> str:
        """Start it, with the variables in that file. Returns what the user should know."""

    @abstractmethod
    def restart(self) -> None: ...

    @abstractmethod
    def uninstall(self) -> None: ...


class Systemd(Manager):
    def __init__(self) -> None:
        self.file = platformdirs.user_config_path("systemd") / "user" / "roomtone.service"

    def install(self, command: list[str], variables: Path) -> str:
        escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "%": "%%", "\n": "\\n", "\r": "\\r"})
        program, *arguments = (f'"{word.translate(escapes)}"' for word in command)
        start = " ".join([program, *(argument.replace("$", "$$") for argument in arguments)])
        text = _UNIT.format(command=start, variables=str(variables).replace("%", "%%"))
        write_privately(self.file, text)
        _run("systemctl", "--user", "daemon-reload")
        _run("systemctl", "--user", "enable", self.file.name)
        self.restart()
        if os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
            return "It starts at every login."
        return _start_at_boot() + _sound_card_advice()

    def restart(self) -> None:
        _run("systemctl", "--user", "restart", self.file.name)

    def uninstall(self) -> None:
        _attempt("systemctl", "--user", "disable", "--now", self.file.name)
        self.file.unlink()


def _start_at_boot() -> str:
    """Unless a user lingers, their services run only while they are logged in."""
    if _attempt("loginctl", "--no-ask-password", "enable-linger"):
        return "It starts at boot."
    return "It will stop when you log out, until you run: sudo loginctl enable-linger $USER"


def _sound_card_advice() -> str:
    """With nobody at the screen, only a sound card's group may use it."""
    groups = {0, os.getegid(), *os.getgroups()}
    if os.geteuid() and any(
        card.stat().st_gid not in groups for card in Path("/dev/snd").glob("pcm*")
    ):
        return "\nTo let it use the sound card, run `sudo usermod -aG audio $USER`, and reboot."
    return ""


class Launchd(Manager):
    """macOS offers the microphone only to an app that says why it wants it, so one is made."""

    def __init__(self) -> None:
        self.file = Path.home() / f"Library/LaunchAgents/{_LABEL}.plist"
        self._app = Path.home() / "Library/Application Support/roomtone/Roomtone.app"
        self._launcher = self._app.with_name("service.sh")
        self._domain = f"gui/{os.getuid()}"

    def install(self, command: list[str], variables: Path) -> str:
        _attempt("launchctl", "bootout", f"{self._domain}/{_LABEL}")
        script = _LAUNCHER.format(
            variables=shlex.quote(str(variables)), command=shlex.join(command)
        )
        write_privately(self._launcher, script)
        self._make_app()
        agent = {
            "Label": _LABEL,
            "ProgramArguments": [str(self._app / "Contents/MacOS/applet")],
            "RunAtLoad": True,
            "KeepAlive": {"SuccessfulExit": False},
            "ProcessType": "Interactive",
        }
        write_privately(self.file, plistlib.dumps(agent).decode())
        _run("launchctl", "bootstrap", self._domain, str(self.file))
        return "It starts at every login. Allow Roomtone to use the microphone when macOS asks."

    def restart(self) -> None:
        _run("launchctl", "kickstart", "-k", f"{self._domain}/{_LABEL}")

    def uninstall(self) -> None:
        _attempt("launchctl", "bootout", f"{self._domain}/{_LABEL}")
        self.file.unlink()
        self._launcher.unlink(missing_ok=True)
        shutil.rmtree(self._app, ignore_errors=True)

    def _make_app(self) -> None:
        line = f". {shlex.quote(str(self._launcher))}".replace("\\", "\\\\").replace('"', '\\"')
        _run("osacompile", "-o", str(self._app), "-e", _APPLET.format(launcher=line))
        info = self._app / "Contents/Info.plist"
        identity = {
            "CFBundleIdentifier": _LABEL,
            "LSUIElement": True,
            "NSMicrophoneUsageDescription": "Roomtone listens for its name and for what you ask.",
        }
        info.write_bytes(plistlib.dumps(plistlib.loads(info.read_bytes()) | identity))
        _run("codesign", "--force", "--sign", "-", str(self._app))


def _run(*command: str) -> None:
    try:
        subprocess.run(command, capture_output=True, errors="replace", check=True)
    except FileNotFoundError:
        raise RoomtoneError(f"This system has no {command[0]} to run a service.") from None
    except subprocess.CalledProcessError as error:
        raise RoomtoneError(f"`{' '.join(command)}` failed: {error.stderr}") from None


def _attempt(*command: str) -> bool:
    try:
        _run(*command)
    except RoomtoneError:
        return False
    return True
