"""Gets a reading out of the recogniser, even when it hangs, crashes or drops half the words."""

import logging
import math
from collections.abc import Callable

import numpy as np
import trio

from roomtone.audio.pcm import SAMPLE_RATE, Audio, Samples, decibels
from roomtone.bus import EventBus
from roomtone.dialogue import phrases
from roomtone.dialogue.judging import Transcript
from roomtone.dialogue.reading import SHORT_WORD_MS, SHORTEST_WORD_MS, Interpreter
from roomtone.dialogue.vocabulary import Meaning, Reading, Recognise
from roomtone.errors import describe
from roomtone.events import RecogniserRebuilt
from roomtone.protocols import Recogniser
from roomtone.supervision import Engine

log = logging.getLogger(__name__)

LONGEST_NAME_MS = 1300
USUAL_NAME_MS = 700
SHORTEST_NAME_MS = 550
SHORTEST_REQUEST_MS = 450
FAINTER_DB = 7
"""Speech this much quieter than the voice that last said the name may be the room's own."""
SAME_VOICE_DB = 5
LONGEST_MURMUR_MS = 700
SURE = 0.5
GRACE_SECONDS = 1.0
"""How long past its due time a result may be."""
BLANKS_BEFORE_REBUILD = 3


class Recognition:
    def __init__(
        self, engine: Engine[Recogniser], interpreter: Interpreter, name: str, bus: EventBus
    ) -> None:
        self._engine = engine
        self._interpreter = interpreter
        self._name = name
        self._bus = bus
        self._pace = 1.0  # Seconds for a short utterance, learnt from the machine as it is now.
        self._blanks = 0
        self._caller_db = -math.inf

    async def read(self, job: Recognise, samples: Samples, playback: str) -> Reading:
        def interpret(transcript: Transcript) -> Reading:
            return self._interpreter.interpret(job, transcript, playback)

        whole = await self._transcribe(samples, self._name)
        if whole is None:
            return Reading(Meaning.NOISE, reason="recogniser_failed")
        if whole.text.strip():
            self._blanks = 0
        elif job.last_speech - job.onset >= 1000:
            self._blanks += 1
        reading = interpret(whole)
        if _may_be_stop(job, reading):
            again = await self._transcribe(samples, "stop")
            if again and (second := interpret(again)).meaning is Meaning.CANCEL:
                return second
        elif _is_one_voice(job):
            recovered = await self._recover_lost_half(job, samples, whole, reading, interpret)
            reading = recovered or reading
        if reading.named:
            self._caller_db = _peak(samples)
        elif _may_be_murmur(job, whole, reading) and _peak(samples) < self._caller_db - FAINTER_DB:
            return Reading(Meaning.NOISE, whole.text, reason="faint")
        return reading

    def maintain(self) -> None:
        """Rebuild a recogniser that answers speech with nothing. Call this only in silence."""
        if self._blanks >= BLANKS_BEFORE_REBUILD:
            self._blanks = 0
            self._rebuild("it returned no words for several stretches of speech")

    async def _recover_lost_half(
        self,
        job: Recognise,
        samples: Samples,
        whole: Transcript,
        reading: Reading,
        interpret: Callable[[Transcript], Reading],
    ) -> Reading | None:
        """Given a name and then a request, Whisper sometimes writes down only one of them."""
        gap = (
            job.first_gap
            if job.first_gap and job.first_gap - job.onset <= LONGEST_NAME_MS
            else None
        )
        if gap is None and job.last_speech - job.onset <= LONGEST_NAME_MS:
            return None
        split = gap or job.onset + USUAL_NAME_MS
        if job.foreground:
            split = max(split, job.onset + SHORTEST_NAME_MS)
        if job.last_speech - split < (SHORTEST_WORD_MS if gap else SHORTEST_REQUEST_MS):
            return None
        cut = (split - job.start) * SAMPLE_RATE // 1000
        if reading.meaning is Meaning.NAME:
            rest = await self._transcribe(samples[cut:], None)
            if (
                rest
                and _is_request(rest, samples[:cut], samples[cut:])
                and not interpret(rest).named
            ):
                return interpret(Transcript(f"{self._name}, {rest.text}", whole.confidence))
        elif (
            reading.meaning is Meaning.OVERHEARD and gap and phrases.sounds_like_request(whole.text)
        ):
            head = await self._transcribe(samples[:cut], self._name)
            if head and interpret(head).meaning is Meaning.NAME:
                return interpret(Transcript(f"{self._name}, {whole.text}", head.confidence))
        return None

    async def _transcribe(self, samples: Samples, name: str | None) -> Transcript | None:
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


def _is_one_voice(job: Recognise) -> bool:
    clear_of_playback = job.outlasted_playback or not job.near_playback
    return clear_of_playback and (job.foreground or not job.crowded)


def _may_be_murmur(job: Recognise, transcript: Transcript, reading: Reading) -> bool:
    unsure = job.crowded or (transcript.confidence < SURE and not job.summoned)
    brief = job.last_speech - job.onset < LONGEST_MURMUR_MS
    is_request = reading.meaning.addressed and reading.meaning is not Meaning.COMPLETE
    return is_request and (unsure or brief)


def _may_be_stop(job: Recognise, reading: Reading) -> bool:
    """Over its own echo, a lone "stop" is misheard two times in five unless it is listened for."""
    ended = job.last_speech < job.end
    brief = ended and job.last_speech - job.onset <= 2 * SHORT_WORD_MS
    understood = reading.named or reading.meaning in {Meaning.CANCEL, Meaning.COMPLETE}
    few_words = not reading.meaning.addressed or len(reading.text.split()) <= 2
    return job.over_output and brief and few_words and not (understood or job.crowded)


def _is_request(rest: Transcript, name: Samples, after: Samples) -> bool:
    """Or is it the name's reverberation, or the name again, misheard with no prompt?"""
    louder = _peak(after) - _peak(name)
    several_words = len(rest.text.split()) > 1
    audible = louder > -FAINTER_DB or rest.confidence >= SURE
    return abs(louder) < SAME_VOICE_DB or (several_words and audible)


def _peak(samples: Samples) -> float:
    """The level of the loudest quarter of a second, give or take."""
    return max(map(decibels, np.array_split(samples, max(4 * len(samples) // SAMPLE_RATE, 1))))
