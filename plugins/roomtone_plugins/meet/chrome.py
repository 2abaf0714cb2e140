"""The user's own Chrome or Chromium, on a profile that is Roomtone's."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import trio

from roomtone import Host, RoomtoneError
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
                return cls(program, host.data_folder / "profile")
        if chosen:
            raise RoomtoneError(f"meet.browser is {chosen}, and there is no such program.")
        raise RoomtoneError(
            "Calls need Chrome or Chromium. Install one, name yours in meet.browser, or put meet "
            "in plugins.disabled."
        )

    async def sign_in(self) -> None:
        """Open Google's sign-in page, with nothing driving the browser, until it is closed."""
        if not has_display():
            raise RoomtoneError("Signing in needs a screen, and there is none here.")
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


def has_display() -> bool:
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


def can_sandbox() -> bool:
    """Chromium refuses to run its sandbox as root."""
    return sys.platform != "linux" or os.geteuid() != 0
