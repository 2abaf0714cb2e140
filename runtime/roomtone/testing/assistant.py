"""The real kernel and skills on scripted engines, so that a test reads as a dialogue."""

from collections.abc import AsyncIterator, Callable, Collection
from contextlib import asynccontextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Self

import httpx
import trio

from roomtone.api import server
from roomtone.api.routes import build_api
from roomtone.app import App, Mode
from roomtone.channels.handles import Conversation
from roomtone.controls import LocalControls
from roomtone.hearing.thresholds import Thresholds
from roomtone.hookspecs import hookimpl
from roomtone.host import Host
from roomtone.loading.configuration import Configuration
from roomtone.loading.discovery import discover
from roomtone.protocols import Controls
from roomtone.state.status import Status
from roomtone.storage.instance import Instance
from roomtone.storage.paths import Paths
from roomtone.testing.engines import FakeEngines

Record = dict[str, Any]

_NEED_HARDWARE = {"audio", "box", "llm", "stt", "terminal", "tts", "vad"}


def plugin(**hooks: Callable[..., object]) -> object:
    """A plugin of one function for each hook."""
    members = {name: staticmethod(hookimpl(function)) for name, function in hooks.items()}
    return type("Plugin", (), members)()


class Assistant(FakeEngines):
    """`settings` are as after `--set`. `plugins` are loaded beside the installed ones, by name.

    The built-ins that need a device or a model are left out, unless `real` names them.
    `mode`, `app` and `device` serve Roomtone's own tests, and may change.
    """

    def __init__(
        self,
        home: Path,
        *settings: str,
        mode: Mode = Mode.LIVE,
        real: Collection[str] = (),
        **plugins: object,
    ) -> None:
        super().__init__()
        left_out = _NEED_HARDWARE - set(real)
        paths = Paths.under(home)
        available: dict[str, Callable[[], object]] = {
            name: load for name, load in discover(paths.plugins).items() if name not in left_out
        }
        for name, extra in {"fakes": self, **plugins}.items():
            available[name] = extra if callable(extra) else partial(lambda given: given, extra)
        overrides = ["echo.provider=none", *settings]
        self.app = App(Configuration.load(paths, overrides, available), mode, Host)
        self.controls: Controls = LocalControls(self.app)
        self.events: list[Record] = []
        self.app.bus.observe(lambda event: self.events.append(event.record()))
        self.typed = Conversation(self.app.open_channel("typed"), None)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[Self]:
        async with self.app.running() as self.nursery:
            if self.app.mode.live:
                self.nursery.start_soon(self.app.live)
                await self.until(lambda: self.named("ready"))
                await self.app.engines.encoder.settled()
                if self.app.engines.encoder.current:  # With no network, templates must do.
                    await self.app.resources.dialogue.interpreter.matcher.prepare()
            yield self

    @cached_property
    def api(self) -> httpx.AsyncClient:
        """Calls the routes under /api, with no socket."""
        transport = httpx.ASGITransport(build_api(self.app))
        return httpx.AsyncClient(transport=transport, base_url="http://roomtone/api/")

    @asynccontextmanager
    async def serving(self) -> AsyncIterator[tuple[str, str]]:
        """Serve the API, so that commands and browsers can reach it. Gives its URL and token."""
        instance = Instance(self.app.paths)
        instance.claim()
        try:
            with server.bind(0, self.app.notify) as listener:
                self.app.port = listener.getsockname()[1]
                instance.publish(self.app.port)
                async with trio.open_nursery() as nursery:
                    token = instance.token()
                    nursery.start_soon(server.serve, build_api(self.app), listener, token)
                    yield f"http://127.0.0.1:{self.app.port}", token
                    nursery.cancel_scope.cancel()
        finally:
            instance.release()

    async def hear(self, text: str, then: float = 0) -> None:
        """Speak into the room. A word that begins with * is a sound with no transcript."""
        asked = any(each.history.awaits_answer for each in self.app.room.conversations)
        if asked and self.state != "speaking":
            # Nobody answers the instant that a question ends, so that is taken for its echo.
            await trio.sleep(Thresholds.echo_lingers / 1000)
        self.device.queue_speech(text)
        await self.until(lambda: not self.device.talking, within=600)
        await trio.sleep(then)

    async def exchange(self, text: str) -> str:
        """Speak, and return the answer once it has been played."""
        turns = len(self.named("turn_done"))
        await self.hear(text)
        await self.until(lambda: len(self.named("turn_done")) > turns)
        turn = self.named("turn_done")[-1]["turn"]
        return " ".join(event["text"] for event in self.named("spoken") if event["turn"] == turn)

    async def until(self, condition: Callable[[], object], within: float = 120) -> None:
        with trio.move_on_after(within):
            while not condition():  # noqa: ASYNC110
                await trio.sleep(0.016)
            return
        raise AssertionError(f"It never happened. The latest events: {self.events[-8:]}")

    def named(self, name: str) -> list[Record]:
        return [event for event in self.events if event["event"] == name]

    def texts(self, name: str) -> list[str]:
        return [event["text"] for event in self.named(name)]

    def calls(self) -> list[tuple[str, Any]]:
        return [(event["name"], event["arguments"]) for event in self.named("tool_call")]

    @property
    def status(self) -> Status:
        return self.app.room.status.snapshot()

    @property
    def state(self) -> str:
        return self.status.state
