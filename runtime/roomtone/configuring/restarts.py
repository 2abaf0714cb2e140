"""Plugins read their settings once, so the listening process makes a new app for new ones."""

import secrets
from dataclasses import dataclass, field
from typing import Literal

import trio

from roomtone.app import App
from roomtone.configuring.key_files import KeyFiles
from roomtone.configuring.proposals import Proposal
from roomtone.errors import RoomtoneError
from roomtone.storage.paths import Paths
from roomtone.storage.settings import store_settings

STARTING_SECONDS = 120


@dataclass
class Change:
    """Settings that have passed their trial. They are stored only once they have started."""

    proposal: Proposal
    files: KeyFiles
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    state: Literal["starting", "saved", "failed"] = "starting"
    reason: str = ""

    def store(self, paths: Paths) -> None:
        store_settings(paths.settings, self.proposal.table, self.proposal.values)
        self.files.keep(replaced=list(self.proposal.replaced.values()))
        self.files.close()
        self.state = "saved"

    def fail(self, reason: str) -> None:
        self.files.close()
        self.state, self.reason = "failed", reason


class Restarts:
    """Outlives each app, so that the page can ask the next one how its change went."""

    def __init__(self) -> None:
        self.latest: Change | None = None
        self._asked = trio.Event()

    @property
    def pending(self) -> Change | None:
        return self.latest if self.latest and self.latest.state == "starting" else None

    def begin(self, change: Change) -> None:
        self.latest = change
        self._asked.set()

    async def wanted(self) -> None:
        await self._asked.wait()
        self._asked = trio.Event()

    def close(self) -> None:
        if self.pending:
            self.pending.fail("Roomtone was stopped.")


async def wait_until_started(app: App, table: str) -> None:
    """Raises if the plugin that owns this table, or the engine that it chooses, does not start."""
    if failure := app.configuration.plugins.failures.get(table):
        raise RoomtoneError(failure)
    engines = app.engines
    with trio.move_on_after(STARTING_SECONDS):
        for engine in (engines.recogniser, engines.voice, engines.model):
            if engine.part == table and engine.enabled:
                await engine.get()
        return
    raise RoomtoneError(f"It had not started after {STARTING_SECONDS} seconds.")


async def would_be_cut_off(app: App) -> list[str]:
    """A sentence for each thing that a restart would end. Timers carry on."""
    cards = app.board.cards.current.values()
    sentences = [
        f"It will leave the call ({card.title})."
        if card.kind == "call"
        else f'"{card.title}" will be closed.'
        for card in cards
        if card.kind != "timer"
    ]
    for ask in app.gather("register_restart_warnings"):
        sentences += await ask()
    return sentences
