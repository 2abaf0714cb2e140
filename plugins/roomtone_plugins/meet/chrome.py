"""The user's own Chrome or Chromium, on a profile that is Roomtone's."""

import os
import shutil
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import trio

from roomtone import Host, MisuseError, RoomtoneError
from roomtone_plugins.meet.settings import MeetSettings

_USUAL = (
    "google-chrome",
    "google-chrome-stable",
    "chromium",
    "chromium-browser",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
)
_SIGN_IN_FILES = (
    "Account",
    "Cookies",
    "Device Bound Sessions",
    "Local State",
    "Login Data",
    "Network",
    "Preferences",
    "Secure Preferences",
    "Singleton",
    "Web Data",
)
"""Prefixes of the files that a profile needs to stay signed in, and of its lock."""
_SIGN_IN_PAGE = "https://accounts.google.com/"


@dataclass(frozen=True)
class Chrome:
    program: str
    profile: Path

    @classmethod
    def find(cls, host: Host) -> "Chrome":
        chosen = host.settings(MeetSettings).browser
        for name in [str(Path(chosen).expanduser())] if chosen else _USUAL:
            if program := shutil.which(name):
                return cls(program, profile_of(host))
        if chosen:
            raise RoomtoneError(f"meet.browser is {chosen}, and there is no such program.")
        raise RoomtoneError(
            "Calls need Chrome or Chromium. Install one, name yours in meet.browser, or put meet "
            "in plugins.disabled."
        )

    async def sign_in(self) -> None:
        """Open Google's sign-in page, with nothing driving the browser, until it is closed."""
        if not has_display():
            raise MisuseError("Signing in needs a screen, and there is none here.")
        flags = [f"--user-data-dir={self.profile}", "--no-first-run", "--no-default-browser-check"]
        # As Playwright starts it. Cookies that were encrypted another way would be unreadable.
        flags += ["--password-store=basic", "--use-mock-keychain"]
        flags += [] if can_sandbox() else ["--no-sandbox"]
        ran = await trio.run_process(
            [self.program, *flags, _SIGN_IN_PAGE],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            check=False,
        )
        if ran.returncode:
            raise RoomtoneError(f"{self.program} failed, with exit code {ran.returncode}.")


def profile_of(host: Host) -> Path:
    return host.data_folder / "profile"


def forget_visits(profile: Path) -> None:
    """A link gets into the history, the caches, the saved tabs and more, so only the sign-in stays.

    The browser must not be running.
    """
    for path in [*profile.glob("*"), *profile.glob("Default/*")]:
        if path.name != "Default" and not path.name.startswith(_SIGN_IN_FILES):
            with suppress(OSError):
                shutil.rmtree(path) if path.is_dir() else path.unlink()


def has_display() -> bool:
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


def can_sandbox() -> bool:
    """Chromium refuses to run its sandbox as root."""
    return sys.platform != "linux" or os.geteuid() != 0
