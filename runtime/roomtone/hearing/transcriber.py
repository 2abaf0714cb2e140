"""Gets a transcript out of the recogniser, even when it hangs, crashes or goes blank."""

import logging
import math
from collections.abc import Awaitable, Callable
from typing import TypeVar

import trio

from roomtone.audio.pcm import Audio, Samples
from roomtone.errors import RoomtoneError, describe
from roomtone.events import RecogniserRebuilt
from roomtone.hearing.transcripts import Hints, Hypotheses, Transcript
from roomtone.protocols import Recogniser, Spotter
from roomtone.running.supervision import Engine
from roomtone.state.bus import EventBus

log = logging.getLogger(__name__)

T = TypeVar("T")

GRACE_SECONDS = 1.0
"""How long past its due time a result may be."""
BLANKS_BEFORE_REBUILD = 3
SURELY_WORDS_MS = 1000
LEAST_CONFIDENCE = 0.3
"""A recogniser that is listening for the name also finds it in noise, but without conviction."""


class Transcriber:
    def __init__(self, engine: Engine[Recogniser], bus: EventBus) -> None:
        self._blanks = 0
        self._engine = engine
        self._bus = bus
        self._pace = 1.0  # Seconds for a short utterance, learnt from the machine as it is now.

    def count_blank(self, transcript: Transcript, speech_ms: int) -> None:
        if transcript.text.strip():
            self._blanks = 0
        elif speech_ms >= SURELY_WORDS_MS:
            self._blanks += 1

    def maintain(self) -> None:
        """Rebuild a recogniser that answers speech with nothing. Call this only in silence."""
        if self._blanks >= BLANKS_BEFORE_REBUILD and not self._engine.queue.locked():
            self._blanks = 0
            self._rebuild("it returned no words for several stretches of speech")

    async def transcribe(self, samples: Samples, name: str | None) -> Transcript | None:
        return await self._attempt(Audio(samples), lambda it, audio: it.transcribe(audio, name))

    async def hear(self, samples: Samples, hints: Hints) -> Hypotheses | None:
        return await self._attempt(Audio(samples), lambda it, audio: _hear(it, audio, hints))

    async def _attempt(
        self, audio: Audio, job: Callable[[Recogniser, Audio], Awaitable[T]]
    ) -> T | None:
        async with self._engine.queue:  # The time limit is the recogniser's, and not the queue's.
            return await self._in_time(audio, job)

    async def _open(self) -> Recogniser | None:
        return await self._engine.wait()

    async def _in_time(
        self, audio: Audio, job: Callable[[Recogniser, Audio], Awaitable[T]]
    ) -> T | None:
        size = max(1.0, audio.seconds / 4)
        for patience in (1, 5):  # The machine may only be busy, so the retry gets longer.
            if (recogniser := await self._open()) is None:
                break
            started = trio.current_time()
            try:
                with trio.fail_after(patience * (2 * self._pace * size + GRACE_SECONDS)):
                    result = await job(recogniser, audio)
            except trio.TooSlowError:
                self._rebuild("speech went in and nothing came out")
            except Exception as error:
                log.exception("The recogniser failed")
                self._rebuild(describe(error))
            else:
                pace = (trio.current_time() - started) / size
                self._pace = max(pace, (self._pace + pace) / 2)
                return result
        return None

    def _rebuild(self, reason: str) -> None:
        self._bus.emit(RecogniserRebuilt(reason))
        self._engine.rebuild()


class SecondTranscriber(Transcriber):
    """For second opinions, which are optional. Only a `patient` one waits for the model."""

    def __init__(self, engine: Engine[Recogniser], bus: EventBus, *, patient: bool) -> None:
        super().__init__(engine, bus)
        self._patient = patient

    @property
    def is_available(self) -> bool:
        return self._engine.enabled if self._patient else self._engine.current is not None

    async def _open(self) -> Recogniser | None:
        try:
            return await self._engine.get() if self._patient else self._engine.current
        except RoomtoneError:  # The engine reports its own failure.
            return None


async def _hear(recogniser: Recogniser, audio: Audio, hints: Hints) -> Hypotheses:
    """A recogniser that is no `Spotter` is believed about the name if it is fairly sure."""
    if isinstance(recogniser, Spotter):
        return await recogniser.hear(audio, hints)
    heard = await recogniser.transcribe(audio, hints.name)
    evidence = math.inf if heard.confidence >= LEAST_CONFIDENCE else -math.inf
    return Hypotheses(heard, heard, evidence)
