"""What the kernel hands to each plugin."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import trio

from roomtone import downloads
from roomtone.audio.pcm import Audio
from roomtone.dialogue.output import Playback, Priority
from roomtone.events import Event
from roomtone.settings import Settings

if TYPE_CHECKING:
    from roomtone.app import App
    from roomtone.dialogue.conversation import Conversation
    from roomtone.protocols import Model, Recogniser, Speaker, Voice
    from roomtone.status import Status
    from roomtone.tools.tool import Tool

S = TypeVar("S", bound=Settings)


class Host:
    """One plugin's view of the assistant. Only the kernel makes these."""

    def __init__(self, app: "App", plugin: str) -> None:
        self._app = app
        self._plugin = plugin

    @property
    def name(self) -> str:
        """What the assistant answers to."""
        return self._app.name

    @property
    def live(self) -> bool:
        """True in the one listening instance; false under `ask`, `replay` and the like."""
        return self._app.mode.live

    @property
    def tools(self) -> list["Tool"]:
        return self._app.faculties.tools.offered()

    @property
    def folder(self) -> Path:
        """Where the settings file is, and so where a relative path in it begins."""
        return self._app.paths.settings.parent

    @contextmanager
    def offer_tools(self, tools: Sequence["Tool"]) -> Iterator[None]:
        """Offer tools that were found at run time, for as long as the block lasts."""
        self._app.faculties.tools.add(tools)
        try:
            yield
        finally:
            self._app.faculties.tools.remove(tools)

    def finding_tools(self) -> AbstractContextManager[None]:
        """While this block lasts, and for a few seconds at most, the model's turns wait."""
        return self._app.faculties.tools.awaiting_more()

    def settings(self, table: type[S]) -> S:
        """The plugin's settings, given the class that its `register_settings` returned."""
        return self._app.configuration.table(self._plugin, table)

    async def sql(self, statement: str, *parameters: object) -> list[Any]:
        """Run one statement on the plugin's tables, durably, and return its rows as tuples."""
        return await self._app.store.execute(self._plugin, statement, *parameters)

    async def erase(self, words: Collection[str]) -> None:
        """After deleting something private: end every history, empty the database's write-ahead
        log, and take each turn that holds any of these words out of the logs."""
        await self._app.erase(words)

    def set_gain(self, gain: float) -> None:
        """Scale all that is played in the room."""
        self._app.room.set_gain(gain)

    def status(self) -> "Status":
        return self._app.board.snapshot()

    def emit(self, event: Event) -> None:
        self._app.bus.emit(event)

    @contextmanager
    def subscribe(self) -> Iterator[trio.MemoryReceiveChannel[Event]]:
        """Events from now on. A subscriber that falls 1,000 behind loses the oldest."""
        with self._app.bus.subscribe() as events:
            yield events

    async def say(
        self, *parts: str | Audio, priority: Priority = Priority.NOTICE, expires_in: float = 60
    ) -> Playback:
        """Speak or play in the room when it is free, if that is within `expires_in` seconds."""
        return await self._app.room.announce(parts, priority, expires_in)

    def open_conversation(self, channel: str, speaker: "Speaker | None" = None) -> "Conversation":
        """A conversation with the owner that has its own history. It speaks if given a speaker."""
        return self._app.open_conversation(channel, speaker)

    async def recogniser(self) -> "Recogniser":
        """The chosen engine, once it has started. Ask each time: engines are rebuilt."""
        return await self._app.engines.recogniser.get()

    async def voice(self) -> "Voice":
        return await self._app.engines.voice.get()

    async def model(self) -> "Model":
        return await self._app.engines.model.get()

    async def fetch_model(self, source: downloads.ModelSource) -> Path:
        """The folder that holds the model. It is downloaded and converted on first use."""
        return await downloads.fetch(source, self._app.paths.models, self.emit)

    def has_model(self, source: downloads.ModelSource) -> bool:
        return source._folder(self._app.paths.models).exists()
