"""Gets a transcript out of the recogniser, even when it hangs, crashes or goes blank."""

import logging

import trio

from roomtone.audio.pcm import Audio, Samples
from roomtone.bus import EventBus
from roomtone.dialogue.judging import Transcript
from roomtone.errors import describe
from roomtone.events import RecogniserRebuilt
from roomtone.protocols import Recogniser
from roomtone.supervision import Engine

log = logging.getLogger(__name__)

GRACE_SECONDS = 1.0
"""How long past its due time a result may be."""
BLANKS_BEFORE_REBUILD = 3


class Transcriber:
    def __init__(self, engine: Engine[Recogniser], bus: EventBus) -> None:
        self.blanks = 0
        """Stretches of real speech in a row that came back with no words."""
        self._engine = engine
        self._bus = bus
        self._pace = 1.0  # Seconds for a short utterance, learnt from the machine as it is now.

    def maintain(self) -> None:
        """Rebuild a recogniser that answers speech with nothing. Call this only in silence."""
        if self.blanks >= BLANKS_BEFORE_REBUILD:
            self.blanks = 0
            self._rebuild("it returned no words for several stretches of speech")

    async def transcribe(self, samples: Samples, name: str | None) -> Transcript | None:
        audio = Audio(samples)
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
