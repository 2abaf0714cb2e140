"""What plugins implement, and the controls that a view is handed."""

from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias, TypeVar, runtime_checkable

if TYPE_CHECKING:
    from roomtone.audio.pcm import Audio, Capture, Samples
    from roomtone.dialogue.turn import Turn
    from roomtone.hearing.transcripts import Hints, Hypotheses, Transcript
    from roomtone.messages import Message, ToolCall
    from roomtone.state.status import Status
    from roomtone.tools.tool import Tool

T = TypeVar("T")

Providers: TypeAlias = Mapping[str, Callable[[], AbstractAsyncContextManager[T]]]
"""Engines by provider name. The chosen one is entered when first needed, and again if it fails."""

ContextSource: TypeAlias = Callable[["Turn"], Awaitable[str]]


class Speaker(Protocol):
    async def write(self, audio: "Audio") -> None:
        """Queue audio behind what is playing. Raises `RoomtoneError` if it cannot be played."""

    async def drain(self) -> None:
        """Wait until all that was written has been played."""

    def flush(self) -> float:
        """Fall silent at once. Returns the seconds that were written and will not be played."""


@runtime_checkable
class BufferedSpeaker(Protocol):
    """A speaker may also be this, if it plays a whole reply as one stream and is deaf meanwhile.

    Its `drain` may return early, to be given the next clause in time. It is not given the tone
    that acknowledges the name, which would cost it the start of the request.
    """

    async def finish(self) -> None:
        """No more is coming. Wait until all has been played. Raises as `write` does."""


class AudioDevice(Speaker, Protocol):
    """A microphone and a speaker on one clock."""

    async def capture(self) -> "Capture":
        """The next block, of any length. Waits for as long as there is no microphone."""

    def rouse(self) -> None:
        """Someone is talking, so a speaker that sleeps when idle should get ready."""


class EchoCanceller(Protocol):
    def cancel(self, heard: "Samples", played: "Samples") -> tuple["Samples", "Samples"]:
        """Take `played` out of `heard`, 512 samples at a time, on the event loop.

        Returns the block twice: for the detector, with no echo left even at the cost of the
        person's words; and for the recogniser, with the words whole even if some echo is left.
        """


class VoiceDetector(Protocol):
    def is_speech(self, frame: "Samples") -> bool:
        """Judge the next 512 samples, on the event loop."""

    def reset(self) -> None:
        """Forget the stream so far."""


@runtime_checkable
class MixCanceller(Protocol):
    """An echo canceller that knows other programs' sound from its own. One that does not is given
    `Capture.mixed` in place of `played`."""

    def cancel_mix(self, heard: "Samples", mixed: "Samples") -> tuple["Samples", "Samples"]:
        """In place of `cancel`, while the speaker is shared. `mixed` has a delay of its own."""


@runtime_checkable
class RoomLearner(Protocol):
    """An echo canceller may also be this, to start each run with what it knew of its room."""

    def learnt(self) -> str:
        """What it knows now, or nothing if it has learnt no more since it was last asked."""

    def resume(self, learnt: str) -> None:
        """Raises `ValueError` if it cannot use this."""


class Recogniser(Protocol):
    async def transcribe(self, audio: "Audio", name: str | None) -> "Transcript":
        """Write down up to 30 s of speech. `name` is the assistant's, to listen out for."""


@runtime_checkable
class Spotter(Protocol):
    """A local recogniser may also be this. A room then asks it this in place of `transcribe`."""

    async def hear(self, audio: "Audio", hints: "Hints") -> "Hypotheses":
        """Write the speech down with a lean toward the likely words, and score the name."""


class Voice(Protocol):
    def synthesise(self, text: str, character: int = 0) -> AsyncGenerator["Audio"]:
        """Speak one clause, in as many pieces as it arrives in.

        `character` is 0 for the assistant. Other numbers get other voices, where there are any.
        """


class Model(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def calls_tools(self) -> bool: ...

    @property
    def context_tokens(self) -> int: ...

    @property
    def embedded(self) -> bool:
        """It shares this machine: requests are free, but every new word of a prompt takes time."""

    def stream(
        self, messages: Sequence["Message"], tools: Sequence["Tool"], max_tokens: int
    ) -> AsyncGenerator["str | ToolCall"]:
        """Yield the answer's text as it comes, and each tool call once it is whole."""

    async def compose(
        self,
        messages: Sequence["Message"],
        max_tokens: int,
        schema: Mapping[str, Any] | None = None,
    ) -> str:
        """Write a whole text in the background, held to a JSON Schema if one is given.

        It must not slow `stream` down, nor spoil its prompt cache.
        """


@runtime_checkable
class SizedModel(Protocol):
    """A model may also be this, so that a small one is given less to choose from."""

    @property
    def billions(self) -> float | None:
        """How many parameters it has, if that is known."""


class Encoder(Protocol):
    async def encode(self, sentences: Sequence[str], *, keep: bool = False) -> "Samples":
        """One row of unit length for each sentence, so that alike meanings have a product near 1.

        With `keep` they are examples, and not the user's words, so they may be cached on disk.
        """


class Responder(Protocol):
    async def respond(self, turn: "Turn") -> None:
        """Answer a request that no skill took. Cancelled if the person interrupts.

        It may raise `DeclinedError`, and a skill that was a doubtful match is then offered.
        """


class SpeechFilter(Protocol):
    """Rewrites one reply as it streams. The result must not depend on how it was chunked.

    Screens show what it returns, unless it has the attribute `voice_only = True`.
    """

    def feed(self, text: str) -> str: ...

    def flush(self) -> str: ...


class Controls(Protocol):
    """The listening assistant, in this process or in another."""

    async def status(self) -> "Status": ...

    def events(self) -> AbstractAsyncContextManager[AsyncIterator[dict[str, Any]]]:
        """Events from now on, in their JSON form."""

    async def tell(self, text: str) -> str:
        """Take a typed line as if it were said in the room, and return the answer."""

    async def stop(self, by: str) -> None: ...

    async def mute(self, muted: bool, room: str = "") -> None:
        """The room of that name, or else every room."""

    async def confirm(self, confirmation: str, yes: bool) -> str:
        """Answer one of `Status.confirmations`, and return what it then says."""

    async def choose(self, card: str, choice: str) -> None:
        """Answer one of `Status.cards` with one of its choices."""

    async def summon(self) -> None:
        """Have it listen for a request, as if it had just heard its name."""
