"""Runs the relay while there is a pairing, and knows who is connected to it."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import trio
from pydantic import Field

from roomtone import Changes, ConflictError, Host, Settings, describe, events, root_cause
from roomtone_plugins.companion.pairing import Pairing
from roomtone_plugins.companion.refusals import BrowserError
from roomtone_plugins.companion.status import CompanionChanged, CompanionRefused

if TYPE_CHECKING:
    from roomtone_plugins.companion.link import Link

RETRY_SECONDS = 5


class CompanionSettings(Settings):
    port: int = Field(7667, ge=1, le=65535)
    """The browser relay's loopback port. It is part of the pairing code."""


class RelayService:
    def __init__(
        self, host: Host, *, warm_up: Callable[[], object], changed: Callable[[], None]
    ) -> None:
        """`warm_up` runs in a thread before the relay starts, and `changed` within each change."""
        self.port = host.settings(CompanionSettings).port
        self.link: Link | None = None
        self.problem = ""
        self.refused = ""
        self.changes = Changes()
        self._host = host
        self._warm_up = warm_up
        self._changed = changed
        self._listening = False
        self._one_at_a_time = trio.StrictFIFOLock()

    @property
    def paired(self) -> bool:
        return self._secret_file.exists()

    @property
    def state(self) -> Literal["off", "stopped", "running", "failed"]:
        if self._listening:
            return "running"
        if not self.paired:
            return "off"
        return "failed" if self.problem else "stopped"

    @property
    def console_port(self) -> int | None:
        return self._host.port

    def pairing(self) -> Pairing:
        return Pairing.read(self.port, self._secret_file)

    def code(self) -> str:
        return Pairing.read_to_show(self.port, self._secret_file).code

    def require_link(self) -> "Link":
        """Raises with the first thing that is missing."""
        match self.state:
            case "off":
                raise BrowserError("relay_off")
            case "stopped" | "failed":
                why = self.problem or "Start Roomtone with `roomtone`."
                raise BrowserError("relay_down", f"The browser relay is not running. {why}")
        if self.link is None:
            raise BrowserError("extension_disconnected")
        return self.link

    async def pair(self) -> None:
        """An existing pairing is kept."""
        async with self._one_at_a_time:
            if not self.paired:
                await self._renew_secret()
            await self._start()

    async def rotate(self) -> None:
        async with self._one_at_a_time:
            if not self.paired:
                raise ConflictError("Nothing is paired. Run `roomtone companion pair`.")
            await self._renew_secret()
            await self._replace_link(None, "secret_rotated")
            await self._start()

    async def unpair(self) -> None:
        async with self._one_at_a_time:
            await self._replace_link(None, "unpaired")
            self._secret_file.unlink(missing_ok=True)
            self.refused = ""
            self._report("")
            await self.changes.until(lambda: not self._listening)

    async def serve(self) -> None:
        while True:
            await self.changes.until(lambda: self.paired)
            try:
                await self._listen()
            except Exception as error:
                self._report(self._explain(error))
                with trio.move_on_after(RETRY_SECONDS):
                    await self.changes.until(lambda: not self.problem)

    async def attend(self, link: "Link") -> None:
        self.refused = ""
        try:
            await self._replace_link(link, "replaced")
            await link.listen(self.announce)
        finally:
            if self.link is link:
                self.link = None
                self.announce()

    def note_refusal(self, reason: str) -> None:
        if reason != self.refused:  # A page that keeps knocking must not fill the log.
            self.refused = reason
            self._host.emit(CompanionRefused(reason))
            self.announce()

    def announce(self) -> None:
        self._changed()
        self.changes.announce()
        self._host.emit(CompanionChanged())

    @property
    def _secret_file(self) -> Path:
        return self._host.data_folder / "secret"

    async def _listen(self) -> None:
        self.pairing()  # With a damaged secret it could only refuse everyone.
        relay = await trio.to_thread.run_sync(import_module, "roomtone_plugins.companion.relay")
        await trio.to_thread.run_sync(self._warm_up)
        try:
            async with relay.Relay(self).listening(self.port):
                self._listening = True
                self._report("")
                await self.changes.until(lambda: not self.paired)
        finally:
            self._listening = False
            self.changes.announce()

    async def _renew_secret(self) -> None:
        await trio.to_thread.run_sync(Pairing.create, self.port, self._secret_file)

    async def _start(self) -> None:
        """Returns once the relay is running, or has failed anew."""
        self._report("")
        if self._host.live:
            await self.changes.until(lambda: self.state != "stopped")

    async def _replace_link(self, link: "Link | None", reason: str) -> None:
        old, self.link = self.link, link
        self.announce()
        if old:
            await old.dismiss(reason)

    def _explain(self, error: Exception) -> str:
        if isinstance(cause := root_cause(error), OSError) and not cause.filename:
            return f"Port {self.port} cannot be used: {describe(cause)}. Set companion.port."
        return describe(error)

    def _report(self, problem: str) -> None:
        if problem != self.problem:
            self.problem = problem
            self._host.emit(events.Health("browser relay", "failed" if problem else "ok", problem))
        self.announce()
