"""The call's page, from Trio. Any of its methods raises `CallOverError` if the browser is gone."""

import base64
import re
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any, TypeVar

import trio
from playwright.async_api import Error as PageError
from playwright.async_api import Page
from playwright.async_api import TimeoutError as PageTimeoutError

from roomtone import SAMPLE_RATE, AsyncioThread, Audio
from roomtone_plugins.meet.landmarks import Landmarks
from roomtone_plugins.meet.outcomes import CallOverError, Outcome
from roomtone_plugins.meet.view import Control, Row, Tile, View

T = TypeVar("T")

HUNG_SECONDS = 45
LOAD_MS = 40_000
ACT_MS = 3000
VOICE_RATE = 48_000
"""As in inject/devices.js."""

_BRIDGE = '([name, ...given]) => window[Symbol.for("roomtone")]?.[name]?.(...given)'


class Tab:
    def __init__(self, thread: AsyncioThread, page: Page, landmarks: Landmarks) -> None:
        self._thread = thread
        self._page = page
        self._name_field = landmarks.name_field
        self._flushes = 0

    @property
    def browser_version(self) -> str:
        assert self._page.context.browser
        return self._page.context.browser.version

    async def go(self, link: str) -> None:
        async def load() -> int:
            try:
                response = await self._page.goto(link, timeout=LOAD_MS, wait_until="commit")
            except PageError as error:
                if isinstance(error, PageTimeoutError) or "net::" in error.message:
                    raise CallOverError(Outcome.UNREACHABLE, first_line(error)) from error
                raise
            return response.status if response else 200

        if (status := await self._run(load())) == 404:
            raise CallOverError(Outcome.BAD_LINK)
        if status >= 500:
            raise CallOverError(Outcome.UNREACHABLE, f"The server answered {status}.")
        if keys := await self._bridge("badSelectors"):
            raise CallOverError(Outcome.UNRECOGNISED, f"Not a CSS selector: {', '.join(keys)}.")

    async def look(self) -> View:
        if not (seen := await self._bridge("look")):
            return View()
        controls = [Control(**control) for control in seen.pop("controls")]
        tiles, rows = [Tile(**tile) for tile in seen.pop("tiles")], seen.pop("rows")
        return View(controls, tiles=tiles, rows=rows and [Row(**row) for row in rows], **seen)

    async def press(self, control: Control) -> None:
        async def click() -> None:
            call = ["find", control.id, control.label, control.text]
            handle = await self._page.evaluate_handle(_BRIDGE, call)
            try:
                if element := handle.as_element():
                    await element.click(timeout=ACT_MS)
            finally:
                await handle.dispose()

        await self._run(_if_possible(click()))

    async def enter_name(self, name: str) -> None:
        field = self._page.locator(self._name_field).locator("visible=true").first
        await self._run(_if_possible(field.fill(name, timeout=ACT_MS)))

    async def screenshot(self) -> bytes:
        return await self._run(self._page.screenshot())

    async def play(self, audio: Audio) -> float:
        """Queue audio for the microphone. Returns the seconds until all of it will have played."""
        flushes = self._flushes
        pcm = base64.b64encode(audio.resampled(VOICE_RATE).to_pcm16()).decode()
        return float(await self._bridge("play", pcm, flushes) or 0)

    def flush(self) -> None:
        self._flushes += 1
        self._thread.start(self._page.evaluate(_BRIDGE, ["flush", self._flushes]))

    def show_thinking(self, thinking: bool) -> None:
        self._thread.start(self._page.evaluate(_BRIDGE, ["think", thinking]))

    async def hear(self) -> Audio:
        """The others' audio since the last time."""
        return Audio.from_pcm16(base64.b64decode(await self._bridge("hear") or ""), SAMPLE_RATE)

    async def _bridge(self, *call: object) -> Any:
        """None while one document is giving way to another."""

        async def evaluate() -> Any:
            try:
                return await self._page.evaluate(_BRIDGE, list(call))
            except PageError as error:
                if "context was destroyed" not in error.message:
                    raise

        return await self._run(evaluate())

    async def _run(self, work: Coroutine[Any, Any, T]) -> T:
        try:
            with trio.fail_after(HUNG_SECONDS):
                return await self._thread.run(work)
        except CallOverError:
            raise
        except Exception as error:  # A dead driver raises a plain Exception.
            reason = first_line(error)
            is_alive = isinstance(error, PageError) and not re.search("closed|crashed", reason)
            outcome = Outcome.UNRECOGNISED if is_alive else Outcome.BROWSER_CRASHED
            raise CallOverError(outcome, reason) from error


async def _if_possible(action: Coroutine[Any, Any, None]) -> None:
    """The page may have moved on. If the browser has gone, the next look will say so."""
    with suppress(PageError):
        await action


def first_line(error: Exception) -> str:
    """Playwright adds a log to its messages."""
    return str(error).strip().partition("\n")[0] or "It gave no answer."
