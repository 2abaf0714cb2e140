"""Puts the kernel and the plugins together, and runs them."""

import weakref
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, closing
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from pathlib import Path
from typing import Any

import trio

from roomtone import events
from roomtone.audio.pcm import Samples
from roomtone.channels.channel import Channel, always
from roomtone.channels.microphone import turned_off
from roomtone.channels.neighbours import Neighbourhood
from roomtone.channels.plan import RoomPlan, plan_rooms
from roomtone.channels.resources import ChannelResources
from roomtone.channels.room import Room
from roomtone.channels.room_handle import RoomHandle
from roomtone.dialogue.manager import DialogueManager
from roomtone.dialogue.turn_state import DialogueResources
from roomtone.dialogue.undo import UndoStack
from roomtone.engines import Engines
from roomtone.errors import ConflictError, NotFoundError, RoomtoneError, keep_secret, ungrouped
from roomtone.exchange import Request
from roomtone.hearing.judges import Stage
from roomtone.hearing.remote import RemoteTranscriber
from roomtone.hearing.transcriber import SecondTranscriber, Transcriber
from roomtone.loading.configuration import Configuration
from roomtone.protocols import AudioDevice, Speaker
from roomtone.running.supervision import Opener, supervise
from roomtone.speech.synthesis import Synthesiser
from roomtone.state.bus import EventBus
from roomtone.state.status import StatusBoard
from roomtone.storage import erasure, switches
from roomtone.storage.documents import spelling
from roomtone.storage.journal import Journal
from roomtone.storage.paths import make_all_private
from roomtone.storage.settings import (
    LogSettings,
    QuietHours,
    ToolSettings,
    VoiceSettings,
    WakeSettings,
)
from roomtone.storage.store import Store, checked_migrations
from roomtone.text import join_with_and
from roomtone.tools.policy import Policy
from roomtone.tools.registry import ToolRegistry
from roomtone.understanding import lessons
from roomtone.understanding.intents import IntentMatcher
from roomtone.understanding.interpreter import Interpreter
from roomtone.understanding.matching import SkillMatcher
from roomtone.understanding.vocabulary import VocabularySource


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
    """`make_host` gives a plugin its view of the app. `speaker` stands in for the first room's."""

    def __init__(
        self,
        configuration: Configuration,
        mode: Mode,
        make_host: Callable[["App", str], object],
        speaker: Speaker | None = None,
    ) -> None:
        self.configuration = configuration
        self.mode = mode
        self.paths = configuration.paths
        self.name = configuration.table("wake", WakeSettings).name
        self.port: int | None = None
        self.shared: dict[object, object] = {}
        self.journal: Journal | None = None
        self.rooms: list[Room] = []
        self.bus = EventBus()
        self.board = StatusBoard(self.name, self.bus, self._questions)
        self._host = partial(make_host, self)
        self._channels = weakref.WeakSet[Channel]()

        plugins = configuration.plugins
        migrations = plugins.call("register_migrations", shape=checked_migrations)
        migrations[switches.OWNER] = switches.MIGRATIONS
        migrations[lessons.OWNER] = lessons.MIGRATIONS
        self.store = Store(self.paths.database, migrations, self.notify)
        self.engines = Engines(plugins, self._host, configuration.settings, self.bus)
        trusted = configuration.table("tools", ToolSettings).trusted
        self.tools = ToolRegistry(Policy(trusted, rehearsal=mode is Mode.REHEARSAL))
        self._intents = IntentMatcher(self.tools)
        self.resources = self._gather_resources()
        for plan in plan_rooms(configuration.rooms, has_audio=bool(self.engines.open_audio)):
            self._add_room(plan, None if self.rooms else speaker)
        self.room = self.rooms[0]
        """The first room, which commands, screens and `Host` use unless they name another."""
        # Added as each plugin answers, so that a clash or a bad template fails only that plugin.
        self.call_hook("register_tools", self.tools.add)
        self.call_hook("register_intents", self._intents.add)

    def call_hook(self, hook: str, shape: Callable[[Any], Any] | None = None) -> dict[str, Any]:
        return self.configuration.plugins.call(hook, self._host, shape)

    def gather(self, hook: str) -> list[Any]:
        return [item for items in self.call_hook(hook, list).values() for item in items]

    def room_of(self, channel: str) -> Room:
        """What is typed, or said in a call, counts as in the first room."""
        return next((room for room in self.rooms if room.name == channel), self.room)

    def rooms_named(self, name: str) -> list[Room]:
        """The room with that name or title, or every room if the name is empty."""
        named = [
            room for room in self.rooms if spelling(name) in {"", room.name, spelling(room.title)}
        ]
        if not named:
            known = join_with_and([room.title or room.name for room in self.rooms])
            raise NotFoundError(f"There is no room called {name}, only {known}.")
        return named

    def open_channel(self, name: str, speaker: Speaker | None = None) -> Channel:
        """It lasts for as long as the caller keeps it."""
        channel = Channel(name, self.resources, always(speaker) if speaker else None)
        self._channels.add(channel)
        return channel

    @asynccontextmanager
    async def running(self) -> AsyncIterator[trio.Nursery]:
        """Run the plugins' services. Engines start when they are first wanted."""
        plugins = [report.name for report in self.configuration.plugins.describe()]
        await trio.to_thread.run_sync(make_all_private, self.paths, plugins)
        services = self.call_hook("register_services", dict)
        for warning in self.configuration.warnings:
            self.notify(warning)
        for name, reason in self.configuration.plugins.failures.items():
            self.bus.emit(events.Health(f"{name} plugin", "failed", reason))
        with closing(self.store), ungrouped():
            async with trio.open_nursery() as nursery:
                for name, own in services.items():
                    for title, service in own.items():
                        # So each has subscribed, or announced its tools, before anything happens.
                        await nursery.start(supervise, f"{name} {title}", service, self.bus)
                for engine in self.engines:
                    nursery.start_soon(engine.run)
                yield nursery
                nursery.cancel_scope.cancel()

    async def live(self) -> None:
        """Listen to the rooms until cancelled."""
        engines_ready = trio.Event()
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._start_engines, engines_ready)
            for room in self.rooms[1:]:
                nursery.start_soon(room.listen, engines_ready)
            await nursery.start(self.room.listen, engines_ready)
            self.bus.emit(events.Ready())

    def stop(self, by: str) -> None:
        """End the speech and the turn under way, on every channel."""
        for channel in self._channels:
            channel.stop()
        self.bus.emit(events.Stopped(by))

    async def confirm(self, confirmation: str, yes: bool) -> str:
        for conversation in self._conversations:
            if (pending := conversation.history.confirmation) and pending.id == confirmation:
                return await conversation.ask(
                    Request(f"(The user pressed {'Yes' if yes else 'No'}.)", pressed=yes)
                )
        raise ConflictError("That question is no longer open.")

    async def erase(self, traces: erasure.Traces) -> None:
        """Leave no copy of something that was deleted."""
        for conversation in self._conversations:
            conversation.history.clear()
        self.resources.synthesiser.forget()
        self.resources.dialogue.changes.clear()
        self.bus.emit(events.Erased())
        texts = traces.texts or [" ".join(traces.words)]
        if copies := await self.resources.dialogue.lessons.remove_copies(texts):
            self.notify("Any taught sentence that repeated it has been removed too.")
            traces = replace(traces, sentences=[*traces.sentences, *(c.sentence for c in copies)])
        await self.store.execute(switches.OWNER, "PRAGMA wal_checkpoint(TRUNCATE)")
        await self._rewrite_logs(partial(erasure.erase, traces=traces))

    async def conceal(self, secret: str) -> None:
        keep_secret(secret)
        await self._rewrite_logs(partial(erasure.blank, secret=secret))

    def notify(self, text: str) -> None:
        self.bus.emit(events.Notice(text))

    @property
    def _conversations(self) -> list[DialogueManager]:
        return [each for channel in self._channels for each in channel.conversations]

    def _add_room(self, plan: RoomPlan, speaker: Speaker | None) -> None:
        engines = self.engines.for_room(plan.channel, self._audio_for(plan))

        async def own_speaker() -> Speaker:
            if not self.mode.live:
                raise RoomtoneError("Only the listening assistant has a speaker.")
            return await engines.audio.get()

        room = Room(plan, self.resources, always(speaker) if speaker else own_speaker, engines)
        self.rooms.append(room)
        self._channels.add(room)

    def _audio_for(self, plan: RoomPlan) -> Opener[AudioDevice] | None:
        def open_devices() -> AbstractAsyncContextManager[AudioDevice]:
            if plan.fault or not (opener := self.engines.room_audio.get(plan.kind)):
                plugin = "satellite" if plan.settings.satellite else "audio"
                raise RoomtoneError(plan.fault or f"The {plugin} plugin is not loaded.")
            return opener(RoomHandle(self.room_of(plan.channel)))

        return self.engines.open_audio if plan.channel == events.FIRST_ROOM else open_devices

    async def _rewrite_logs(self, change: Callable[[Path], None]) -> None:
        if self.journal:
            await trio.to_thread.run_sync(self.journal.rewrite, change)

    def _stop_ringing(self) -> None:
        for room in self.rooms:
            if room.output.is_ringing:
                room.output.stop()

    def _is_busy(self) -> bool:
        return (
            any(channel.output and channel.output.busy for channel in self._channels)
            or any(conversation.busy for conversation in self._conversations)
            or any("Stop" in card.choices for card in self.board.cards.current.values())
        )

    def _questions(self) -> dict[str, str]:
        pending = (conversation.history.confirmation for conversation in self._conversations)
        return {asked.id: asked.question for asked in pending if asked and not asked.expired}

    async def _start_engines(self, ready: trio.Event) -> None:
        engines, resources = self.engines, self.resources
        if not engines.recogniser.enabled:
            self.bus.emit(turned_off(engines.recogniser.part))
        if not any(judge.stage is Stage.WAKE for judge in resources.judges):
            deaf = "It cannot hear its name: wake is turned off."
            self.bus.emit(events.Health("wake", "failed", deaf))
        engines.voice.start()
        await engines.recogniser.settled()
        await engines.voice.settled()
        engines.responder.start()
        engines.model.start()  # Last, because warming it up takes every core it can get.
        async with trio.open_nursery() as nursery:
            nursery.start_soon(resources.synthesiser.prepare, self.gather("register_phrases"))
            if engines.recogniser.enabled:
                await engines.recogniser.wait()
            # The first match compiles every template.
            resources.dialogue.interpreter.exact("hello")
            ready.set()
            nursery.start_soon(resources.dialogue.lessons.prepare)
            nursery.start_soon(resources.synthesiser.watch)
            nursery.start_soon(resources.dialogue.interpreter.matcher.prepare)
            engines.second_recogniser.start()

    def _gather_resources(self) -> ChannelResources:
        engines, bus, table = self.engines, self.bus, self.configuration.table
        judges, log = self.gather("register_judges"), table("log", LogSettings)
        changes = UndoStack()
        matcher = SkillMatcher(self.tools, engines.encoder, patient=not self.mode.live)
        interpreter = Interpreter(self.name, self.tools, self._intents, matcher)
        self.tools.add([changes.tool()])
        filters, context = self.gather("register_speech_filters"), self.gather("register_context")
        pronunciations = self.gather("register_pronunciations")
        cache = table("tts", VoiceSettings).cache

        def keep_audio(samples: Samples) -> None:
            if self.journal and log.audio:
                self.journal.keep_audio(samples)

        return ChannelResources(
            bus=bus,
            board=self.board,
            neighbourhood=Neighbourhood(),
            switches=switches.Switches(self.store),
            quiet_hours=table("quiet", QuietHours),
            dialogue=DialogueResources(
                bus,
                self.tools,
                interpreter,
                lessons.Lessons(self.store, interpreter, bus),
                VocabularySource(self.tools, matcher),
                changes,
                engines.responder,
                engines.model.enabled and engines.responder.enabled,
                filters,
                context,
                self.stop,
                self._stop_ringing,
                self._is_busy,
            ),
            synthesiser=Synthesiser(
                engines.voice, engines.stand_in_voice, pronunciations, bus, cache=cache
            ),
            transcriber=Transcriber(engines.recogniser, bus),
            second_transcriber=SecondTranscriber(
                engines.second_recogniser, bus, patient=not self.mode.live
            ),
            room_files=self.paths.state / "rooms",
            remote=RemoteTranscriber(engines.remote_recogniser, judges, self.name, bus),
            judges=judges,
            keep_audio=keep_audio,
            keep_overheard=log.overheard,
        )
