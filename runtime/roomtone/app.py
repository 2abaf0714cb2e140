"""Puts the kernel and the plugins together, and runs them."""

import weakref
from collections.abc import AsyncIterator, Awaitable, Callable, Collection
from contextlib import asynccontextmanager, closing
from enum import Enum, auto
from typing import Any

import trio

from roomtone import events
from roomtone.audio.pcm import Samples
from roomtone.bus import EventBus
from roomtone.configuration import Configuration
from roomtone.dialogue.conversation import Conversation
from roomtone.dialogue.intents import IntentMatcher
from roomtone.dialogue.judging import Judge, Stage
from roomtone.dialogue.output import OutputQueue
from roomtone.dialogue.reading import Interpreter
from roomtone.dialogue.recognition import Recognition
from roomtone.dialogue.refining import Refiner
from roomtone.dialogue.synthesis import Synthesiser
from roomtone.dialogue.transcribing import Transcriber
from roomtone.dialogue.turn import Faculties
from roomtone.dialogue.venue import Venue
from roomtone.engines import Engines
from roomtone.errors import ConflictError, RoomtoneError, ungrouped
from roomtone.host import Host
from roomtone.journal import Journal
from roomtone.protocols import Speaker
from roomtone.room import Room
from roomtone.settings import LogSettings, QuietHours, ToolSettings, VoiceSettings, WakeSettings
from roomtone.status import StatusBoard
from roomtone.store import Store
from roomtone.supervision import supervise
from roomtone.tools.policy import Policy
from roomtone.tools.registry import ToolRegistry

_KERNEL = "roomtone"
_MIGRATIONS = ["CREATE TABLE switches (name TEXT PRIMARY KEY, is_on INTEGER NOT NULL)"]


class Mode(Enum):
    LIVE = auto()
    """The one listening instance."""
    COMMAND = auto()
    """A command that works in-process, on the user's real state."""
    REHEARSAL = auto()
    """`replay` and `demo`: no tool with an outside effect runs."""

    @property
    def live(self) -> bool:
        return self is Mode.LIVE


class App:
    def __init__(self, configuration: Configuration, mode: Mode) -> None:
        self.configuration = configuration
        self.mode = mode
        self.paths = configuration.paths
        self.name = configuration.table("wake", WakeSettings).name
        self.log_settings = configuration.table("log", LogSettings)
        self.quiet_hours = configuration.table("quiet", QuietHours)
        self.port: int | None = None
        self.shared: dict[object, object] = {}
        self.mute_latches: list[str] = []
        self.journal: Journal | None = None
        self.ready = False
        self.bus = EventBus()
        self.board = StatusBoard(self.name, self.bus, self._questions)
        self._conversations = weakref.WeakSet[Conversation]()

        plugins = configuration.plugins
        migrations = {**plugins.call("register_migrations", shape=list), _KERNEL: _MIGRATIONS}
        self.store = Store(self.paths.database, migrations, self.notify)
        self.engines = Engines(plugins, self._host, configuration.settings, self.bus)
        self.judges: list[Judge] = self.gather("register_judges")
        self.faculties = self._gather_faculties()
        interpreter = Interpreter(self.judges, self.faculties.intents)
        self.recognition = Recognition(
            Transcriber(self.engines.recogniser, self.bus), interpreter, self.name
        )
        self.refiner = Refiner(self.engines.remote_recogniser, self.judges, self.name, self.bus)
        cache = configuration.table("tts", VoiceSettings).cache
        self.synthesiser = Synthesiser(
            self.engines.voice,
            self.engines.stand_in_voice,
            self.gather("register_pronunciations"),
            self.bus,
            cache=cache,
        )
        self.room = Room(self, self._room_speaker)

    def call_hook(self, hook: str, shape: Callable[[Any], Any] | None = None) -> dict[str, Any]:
        return self.configuration.plugins.call(hook, self._host, shape)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[trio.Nursery]:
        """Run the plugins' services. Engines start when they are first wanted."""
        services = self.call_hook("register_services", dict)
        for warning in self.configuration.warnings:
            self.notify(warning)
        for name, reason in self.configuration.plugins.failures.items():
            self.bus.emit(events.Health(f"{name} plugin", "failed", reason))
        with closing(self.store), ungrouped():
            async with trio.open_nursery() as nursery:
                for engine in self.engines:
                    nursery.start_soon(engine.run)
                for name, own in services.items():
                    for title, service in own.items():
                        nursery.start_soon(supervise, f"{name} {title}", service, self.bus)
                # They subscribe, and announce tools, before the first turn.
                await trio.sleep(0.001)
                yield nursery
                nursery.cancel_scope.cancel()

    async def live(self) -> None:
        """Listen to the room until cancelled."""
        engines = self.engines
        self.board.set(starting=True)
        await self._restore_mute()
        hearing = (engines.audio, engines.detector, engines.recogniser)
        for part in (engine.part for engine in hearing if not engine.enabled):
            self.bus.emit(events.Health(part, "failed", f"It cannot hear: {part} is turned off."))
        if not any(judge.stage is Stage.WAKE for judge in self.judges):
            self.bus.emit(
                events.Health("wake", "failed", "It cannot hear its name: wake is turned off.")
            )
        async with trio.open_nursery() as nursery:
            nursery.start_soon(supervise, "listener", self.room.listen, self.bus)
            needed = [engine for engine in (*hearing, engines.voice) if engine.enabled]
            for engine in needed:
                engine.start()
            for engine in needed:
                await engine.settled()
            engines.responder.start()
            engines.model.start()  # Last, because warming it up takes every core it can get.
            nursery.start_soon(self.synthesiser.prepare, self.gather("register_phrases"))
            for engine in needed:
                if engine is not engines.voice:
                    await engine.wait()
            self.faculties.intents.match("hello")  # The first match compiles every template.
            self.ready = True
            self.board.set(starting=False)
            self.bus.emit(events.Ready())

    def open_conversation(
        self, channel: str, speaker: Speaker | None = None, venue: Venue | None = None
    ) -> Conversation:
        output = OutputQueue(always(speaker), self.synthesiser) if speaker else None
        conversation = Conversation(channel, self.faculties, output, venue or Venue())
        self._conversations.add(conversation)
        return conversation

    def stop(self, by: str) -> None:
        """End the speech and the turn under way, on every channel."""
        self.room.stop()
        for conversation in self._conversations:
            conversation.stop()
        self.bus.emit(events.Stopped(by))

    async def mute(self, muted: bool) -> None:
        """Takes effect at once, and lasts across restarts."""
        if self.mute_latches and not muted:
            raise ConflictError(self.mute_latches[0])
        self.board.set(muted=muted)
        if muted:
            self.room.forget_audio()
        await self.store.execute(_KERNEL, "REPLACE INTO switches VALUES ('mute', ?)", muted)

    async def confirm(self, confirmation: str, yes: bool) -> str:
        for conversation in self._all_conversations:
            if (pending := conversation._history.confirmation) and pending.id == confirmation:
                return await conversation.ask("Go ahead." if yes else "No.")
        raise ConflictError("That question is no longer open.")

    async def erase(self, words: Collection[str], channel: str) -> None:
        """Leave no copy of something that was deleted, whose telling words these are."""
        for conversation in self._all_conversations:
            conversation._history.clear()
        self.synthesiser.forget()
        self.bus.emit(events.Erased())
        await self.store.execute(_KERNEL, "PRAGMA wal_checkpoint(TRUNCATE)")
        if self.journal:
            await trio.to_thread.run_sync(self.journal.erase, words, channel)

    def keep_audio(self, samples: Samples) -> None:
        if self.journal and self.log_settings.audio:
            self.journal.keep_audio(samples)

    def notify(self, text: str) -> None:
        self.bus.emit(events.Notice(text))

    @property
    def _all_conversations(self) -> list[Conversation]:
        return [self.room.conversation, *self._conversations]

    def _questions(self) -> dict[str, str]:
        pending = (conversation._history.confirmation for conversation in self._all_conversations)
        return {asked.id: asked.question for asked in pending if asked and not asked.expired}

    async def _restore_mute(self) -> None:
        try:
            rows = await self.store.execute(
                _KERNEL, "SELECT is_on FROM switches WHERE name = 'mute'"
            )
        except RoomtoneError as error:
            self.notify(f"{error} Nothing can be saved until that is mended.")
        else:
            self.board.set(muted=self.board.muted or rows == [(True,)])

    async def _room_speaker(self) -> Speaker:
        if not self.mode.live:
            raise RoomtoneError("Only the listening assistant has a speaker.")
        return await self.engines.audio.get()

    def _host(self, plugin: str) -> Host:
        return Host(self, plugin)

    def gather(self, hook: str) -> list[Any]:
        return [item for items in self.call_hook(hook, list).values() for item in items]

    def _gather_faculties(self) -> Faculties:
        trusted = self.configuration.table("tools", ToolSettings).trusted
        tools = ToolRegistry(Policy(trusted, rehearsal=self.mode is Mode.REHEARSAL))
        intents = IntentMatcher(tools)
        # Added as each plugin answers, so that a clash or a bad template is laid at its door.
        self.call_hook("register_tools", tools.add)
        self.call_hook("register_intents", intents.add)
        filters = self.gather("register_speech_filters")
        return Faculties(
            self.bus.emit,
            tools,
            intents,
            self.engines.responder,
            filters,
            self.gather("register_context"),
            self.stop,
        )


def always(speaker: Speaker) -> Callable[[], Awaitable[Speaker]]:
    async def get() -> Speaker:
        return speaker

    return get
