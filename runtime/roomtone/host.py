"""What the kernel hands to each plugin."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import AbstractAsyncContextManager, AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, TypeVar, cast

import trio

from roomtone.app import App
from roomtone.audio.pcm import SAMPLE_RATE, Audio
from roomtone.channels.handles import ChannelHandle, Conversation
from roomtone.channels.room_handle import RoomHandle
from roomtone.controls import LocalControls
from roomtone.dialogue.venue import Venue
from roomtone.errors import RoomtoneError
from roomtone.events import Event
from roomtone.hearing.judges import Rejection, Utterance, consult
from roomtone.hearing.transcripts import Transcript
from roomtone.protocols import (
    Controls,
    Encoder,
    Model,
    Recogniser,
    Responder,
    Speaker,
    Voice,
    VoiceDetector,
)
from roomtone.speech.slots import Playback, Priority
from roomtone.state.cards import Card, Showing
from roomtone.state.status import Status
from roomtone.storage import downloads, erasure
from roomtone.storage.instance import Instance
from roomtone.storage.paths import make_private_folder
from roomtone.storage.settings import Settings
from roomtone.tools.tool import Tool

T = TypeVar("T")
S = TypeVar("S", bound=Settings)


class Host:
    """One plugin's view of the assistant. Only the kernel makes these. "The room" is the first."""

    def __init__(self, app: App, plugin: str) -> None:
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
    def listening_elsewhere(self) -> bool:
        """Another process is the listening instance, and so may hold a device."""
        return not self.live and Instance(self._app.paths).is_held()

    @property
    def tools(self) -> list[Tool]:
        return self._app.tools.offered()

    @property
    def folder(self) -> Path:
        """Where the settings file is, and so where a relative path in it begins."""
        return self._app.paths.settings.parent

    @property
    def data_folder(self) -> Path:
        """An owner-only folder for the plugin's own files, beside the database."""
        make_private_folder(self._app.paths.state)
        make_private_folder(folder := self._app.paths.state / self._plugin)
        return folder

    @property
    def port(self) -> int | None:
        """The API's loopback port, once this process serves it."""
        return self._app.port

    @property
    def controls(self) -> Controls:
        """What a person can do at a screen: stop, mute, summon, answer."""
        return LocalControls(self._app)

    def shared(self, make: Callable[["Host"], T]) -> T:
        """`make(host)`, made once for this assistant, so that the plugin's hooks can share it."""
        if (key := (self._plugin, make)) not in self._app.shared:
            self._app.shared[key] = make(self)
        return cast(T, self._app.shared[key])

    def gather(self, hook: str) -> list[Any]:
        """All that plugins offer through a hook that a plugin has declared, each as a list."""
        return self._app.gather(hook)

    @contextmanager
    def offer_tools(self, tools: Sequence[Tool]) -> Iterator[None]:
        """Offer tools that were found at run time, for as long as the block lasts."""
        self._app.tools.add(tools)
        try:
            yield
        finally:
            self._app.tools.remove(tools)

    def finding_tools(self) -> AbstractContextManager[None]:
        """While this block lasts, and for a few seconds at most, the model's turns wait."""
        return self._app.tools.awaiting_more()

    async def settled_tools(self) -> list[Tool]:
        """`tools`, after a short wait for any that plugins are still finding."""
        await self._app.tools.settled()
        return self.tools

    def settings(self, table: type[S]) -> S:
        """The plugin's settings, given the class that its `register_settings` returned."""
        return self._app.configuration.table(self._plugin, table)

    async def sql(self, statement: str, *parameters: object) -> list[Any]:
        """Run one statement on the plugin's tables, durably, and return its rows as tuples."""
        return await self._app.store.execute(self._plugin, statement, *parameters)

    def transaction(self) -> AbstractAsyncContextManager[None]:
        """What this task does with `sql` inside the block is stored whole or, if the block raises,
        not at all. Everyone else's statements wait, so keep other work out of it."""
        return self._app.store.transaction(self._plugin)

    async def erase(
        self,
        words: Collection[str],
        *,
        sentences: Collection[str] = (),
        channel: str = "",
        during: tuple[float, float] = erasure.ALWAYS,
        texts: Collection[str] = (),
    ) -> None:
        """After deleting something private: end every history, empty the database's write-ahead
        log, and take turns out of the logs. Those go that have any of the `words`, or just one of
        the `sentences`, and those of the `channel` between two values of `time.time()`.

        A taught sentence goes if it repeats one of the deleted `texts`, or else all the `words`."""
        await self._app.erase(erasure.Traces(words, sentences, channel, during, texts))

    async def conceal(self, secret: str) -> None:
        """Blank a password in the logs so far, and from now on wherever a key would be."""
        await self._app.conceal(secret)

    @property
    def rooms(self) -> list[RoomHandle]:
        """The first room, then the others. They are there from `register_tools` on."""
        return [RoomHandle(room) for room in self._app.rooms]

    def room(self, channel: str = "") -> RoomHandle:
        """The room of a turn's `channel`. For a channel that is no room, it is the first."""
        return RoomHandle(self._app.room_of(channel))

    def room_named(self, name: str) -> RoomHandle:
        """By a name that a person gave, or the first for none. Raises `NotFoundError`."""
        return RoomHandle(self._app.rooms_named(name)[0])

    def set_gain(self, gain: float) -> None:
        """Scale all that is played in the room."""
        self.room().set_gain(gain)

    def status(self) -> Status:
        return self.room().status()

    def emit(self, event: Event) -> None:
        self._app.bus.emit(event)

    @contextmanager
    def subscribe(self) -> Iterator[trio.MemoryReceiveChannel[Event]]:
        """Events from now on. A subscriber that falls 1,000 behind loses the oldest."""
        with self._app.bus.subscribe() as events:
            yield events

    def show(self, card: Card) -> AbstractContextManager[Showing]:
        """Put a card on every screen, for as long as the block lasts."""
        return self._app.board.cards.show(card)

    async def say(
        self,
        *parts: str | Audio,
        priority: Priority = Priority.NOTICE,
        expires_in: float | None = None,
        character: int = 0,
    ) -> Playback:
        """Speak or play in the room when it is free, if that is within `expires_in` seconds.

        The default is a minute, counted from the end of any call or, for a notice, quiet hours. A
        notice also waits for a pause in the talk.
        """
        return await self.room().say(
            *parts, priority=priority, expires_in=expires_in, character=character
        )

    async def ask(self, question: str, *, expires_in: float = 60, character: int = 0) -> str | None:
        """Say a notice, and return the answer, which needs no name. None if none comes."""
        return await self.room().ask(question, expires_in=expires_in, character=character)

    async def ask_yes_or_no(
        self, question: str, *, risky: bool = False, expires_in: float = 60, character: int = 0
    ) -> bool | None:
        """As `ask`. Anything else that is said is taken as an ordinary request.

        With `risky`, a spoken yes must be a phrase such as "go ahead", said clear of playback.
        """
        return await self.room().ask_yes_or_no(
            question, risky=risky, expires_in=expires_in, character=character
        )

    def hold_room(self) -> AbstractContextManager[None]:
        """While the block lasts, speech in the room is ignored, and announcements wait."""
        return self.room().hold()

    def take_over_room(self, responder: Responder) -> AbstractContextManager[None]:
        """While the block lasts, this answers the room's requests that no skill takes."""
        return self.room().take_over(responder)

    def latch_mute(self, remedy: str) -> AbstractContextManager[None]:
        """While the block lasts, unmuting is refused with this sentence."""
        return self.room().latch_mute(remedy)

    def open_conversation(
        self, channel: str, speaker: Speaker | None = None, venue: Venue | None = None
    ) -> Conversation:
        """A conversation with the owner that has its own history. It speaks if given a speaker."""
        return Conversation(self._app.open_channel(channel, speaker), venue)

    def open_channel(self, name: str, speaker: Speaker) -> ChannelHandle:
        """A place where several people ask, such as a call, each in a conversation of their own."""
        return ChannelHandle(self._app.open_channel(name, speaker))

    def judge(self, utterance: Utterance) -> Utterance | Rejection:
        """Put words from elsewhere to the room's judges, to learn whether they hold the name."""
        return consult(self._app.resources.judges, utterance)

    def open_voice_detector(self) -> AbstractAsyncContextManager[VoiceDetector]:
        """One of the chosen kind, for a stream of the plugin's own."""
        return self._app.room.microphone.engines.detector.open_another()

    async def transcribe(self, audio: Audio) -> Transcript:
        """Recognise up to 30 s of speech, in turn with the rooms, listening out for the name."""
        await self._app.engines.recogniser.get()  # Raises while it is failing to start.
        samples = audio.resampled(SAMPLE_RATE).samples
        if transcript := await self._app.resources.transcriber.transcribe(samples, self.name):
            return transcript
        raise RoomtoneError("The recogniser failed, and is being restarted.")

    async def recogniser(self) -> Recogniser:
        """The chosen engine, once it has started. Ask each time: engines are rebuilt."""
        return await self._app.engines.recogniser.get()

    async def voice(self) -> Voice:
        return await self._app.engines.voice.get()

    @property
    def encoder(self) -> Encoder | None:
        """The sentence encoder, if it has started."""
        return self._app.engines.encoder.current

    async def model(self) -> Model:
        return await self._app.engines.model.get()

    async def fetch_model(self, source: downloads.ModelSource) -> Path:
        """The folder that holds the model. It is downloaded and converted on first use."""
        return await downloads.fetch(source, self._app.paths.models, self.emit)

    def has_model(self, source: downloads.ModelSource) -> bool:
        return downloads.cached_at(source, self._app.paths.models).exists()
