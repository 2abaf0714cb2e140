"""Starts the browser with the bridges in place, and sees that it is gone afterwards."""

import asyncio
import json
import os
import signal
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

import trio
from playwright.async_api import BrowserContext, Page, Playwright, async_playwright

from roomtone import open_asyncio_thread
from roomtone_plugins.meet.chrome import Chrome, can_sandbox, forget_visits, has_display
from roomtone_plugins.meet.landmarks import Landmarks
from roomtone_plugins.meet.outcomes import CallOverError, Outcome
from roomtone_plugins.meet.tab import Tab, first_line

START_SECONDS = 60
CLOSE_SECONDS = 5

_FLAGS = (
    "--lang=en-US",
    "--window-size=1280,800",
    "--mute-audio",
    "--autoplay-policy=no-user-gesture-required",
    # Should a page get past the bridge, there is still no real device to be had.
    "--use-fake-device-for-media-stream",
)
_OUT_OF_SIGHT = "--window-position=-10000,-10000"
_OFFLINE = (
    "--allow-loopback-in-peer-connection",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.*, EXCLUDE ::1",
    "--no-proxy-server",
)


@asynccontextmanager
async def open_tab(
    chrome: Chrome, landmarks: Landmarks, face: dict[str, Any], *, offline: bool, show: bool = False
) -> AsyncIterator[Tab]:
    """An empty tab. An `offline` browser can find no host but this machine."""
    flags = [*_FLAGS, "--window-position=40,40" if show else _OUT_OF_SIGHT]
    flags += _OFFLINE if offline else ()
    given = json.dumps({"selectors": landmarks.selectors, "face": face})
    browser = _Browser()
    with open_asyncio_thread() as thread:
        try:
            try:
                with trio.fail_after(START_SECONDS):
                    page = await thread.run(browser.start(chrome, flags, given))
            except Exception as error:
                detail = f"It did not start: {first_line(error)}"
                raise CallOverError(Outcome.BROWSER_CRASHED, detail) from error
            yield Tab(thread, page, landmarks)
        finally:
            with trio.CancelScope(shield=True):
                await thread.run(browser.stop())
                await trio.to_thread.run_sync(forget_visits, chrome.profile)


class _Browser:
    """Lives on the asyncio thread."""

    def __init__(self) -> None:
        self._driver: asyncio.Task[Playwright] | None = None
        self._context: BrowserContext | None = None
        self._process: int | None = None

    async def start(self, chrome: Chrome, flags: list[str], given: str) -> Page:
        self._driver = asyncio.create_task(async_playwright().start())
        playwright = await asyncio.shield(self._driver)  # Half started, it could not be stopped.
        self._context = context = await playwright.chromium.launch_persistent_context(
            chrome.profile,
            executable_path=chrome.program,
            args=flags,
            headless=not has_display(),
            chromium_sandbox=can_sandbox(),
            locale="en-US",
            no_viewport=True,
            permissions=["microphone", "camera"],
            accept_downloads=False,
            # Ctrl-C reaches the driver too, and must leave time to hang up.
            handle_sigint=False,
        )
        assert context.browser
        session = await context.browser.new_browser_cdp_session()
        processes = (await session.send("SystemInfo.getProcessInfo"))["processInfo"]
        self._process = next(each["id"] for each in processes if each["type"] == "browser")
        await context.add_init_script(_bridges(given))
        return context.pages[0]

    async def stop(self) -> None:
        try:
            if self._context:
                await asyncio.wait_for(self._context.close(), CLOSE_SECONDS)
        except TimeoutError:
            self._kill()
        except Exception:  # The driver is dead, and the browser exits when its pipe closes.
            pass
        if self._driver:
            with suppress(Exception):
                await asyncio.wait_for((await self._driver).stop(), CLOSE_SECONDS)

    def _kill(self) -> None:
        if self._process:
            with suppress(ProcessLookupError):
                os.kill(self._process, getattr(signal, "SIGKILL", signal.SIGTERM))


def _bridges(given: str) -> str:
    scripts = sorted(Path(__file__).with_name("inject").glob("*.js"))
    parts = [script.read_text(encoding="utf-8") for script in scripts]
    return "\n".join([f'window[Symbol.for("roomtone")] = {given};', *parts])
