"""Gets a transcript out of the recogniser, even when it hangs, crashes or goes blank."""

import logging

import trio

from roomtone.audio.pcm import Audio, Samples
from roomtone.errors import describe
from roomtone.events import RecogniserRebuilt
from roomtone.hearing.judges import Transcript
from roomtone.protocols import Recogniser
from roomtone.running.supervision import Engine
from roomtone.state.bus import EventBus

log = logging.getLogger(__name__)

GRACE_SECONDS = 1.0
"""How long past its due time a result may be."""
BLANKS_BEFORE_REBUILD = 3
SURELY_WORDS_MS = 1000


class Transcriber:
    def __init__(self, engine: Engine[Recogniser], bus: EventBus) -> None:
        self._blanks = 0
        self._engine = engine
        self._bus = bus
        self._pace = 1.0  # Seconds for a short utterance, learnt from the machine as it is now.

    @property
    def recogniser(self) -> Recogniser | None:
        return self._engine.current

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
        async with self._engine.queue:  # The time limit is the recogniser's, and not the queue's.
            return await self._transcribe(Audio(samples), name)

    async def _transcribe(self, audio: Audio, name: str | None) -> Transcript | None:
        size = max(1.0, audio.seconds / 4)
        for patience in (1, 5):  # The machine may only be busy, so the retry gets longer.
            recogniser = await self._engine.wait()
            started = trio.current_time()
            try:
                with trio.fail_after(patience * (2 * self._pace * size + GRACE_SECONDS)):
                    transcript = await recogniser.transcribe(audio, name)
            except trio.TooSlowError:
                self._rebuild("speech went in and nothing came out")
            except Exception as error:
                log.exception("The recogniser failed")
                self._rebuild(describe(error))
            else:
                pace = (trio.current_time() - started) / size
                self._pace = max(pace, (self._pace + pace) / 2)
                return transcript
        return None

    def _rebuild(self, reason: str) -> None:
        self._bus.emit(RecogniserRebuilt(reason))
        self._engine.rebuild()
