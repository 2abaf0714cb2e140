"""Reads a stretch of speech, with a second look where recognisers are known to go wrong."""

import math
import re
from collections.abc import Callable

import numpy as np

from roomtone.audio.pcm import SAMPLE_RATE, Samples, decibels
from roomtone.dialogue import phrases
from roomtone.dialogue.judging import Transcript
from roomtone.dialogue.reading import (
    LEAST_CONFIDENCE,
    SHORT_WORD_MS,
    SHORTEST_REQUEST_MS,
    SHORTEST_SYLLABLE_MS,
    SHORTEST_WORD_MS,
    Interpreter,
)
from roomtone.dialogue.transcribing import Transcriber
from roomtone.dialogue.vocabulary import Meaning, Reading, Recognise

LONGEST_NAME_MS = 1300
USUAL_NAME_MS = 700
SHORTEST_NAME_MS = 550
FAINTER_DB = 7
"""Speech this much quieter than the voice that last said the name may be the room's own."""
SAME_VOICE_DB = 5
LONGEST_MURMUR_MS = 700
SURE = 0.5
STOP_PRE_ROLL_MS = 176
"""More would hold what is left of the echo, and be taken for the first word."""
_FIRST_WORD = re.compile(r"^(?:hey\W+)?[\w']+\W*", re.IGNORECASE)


class Recognition:
    def __init__(self, transcriber: Transcriber, interpreter: Interpreter, name: str) -> None:
        self.transcriber = transcriber
        self._interpreter = interpreter
        self._name = name
        self._caller_db = -math.inf

    async def read(self, job: Recognise, samples: Samples, playback: str) -> Reading:
        def interpret(transcript: Transcript) -> Reading:
            return self._interpreter.interpret(job, transcript, playback)

        whole = await self.transcriber.transcribe(samples, self._name)
        if whole is None:
            return Reading(Meaning.NOISE, reason="recogniser_failed")
        if whole.text.strip():
            self.transcriber.blanks = 0
        elif job.last_speech - job.onset >= 1000:
            self.transcriber.blanks += 1
        reading = interpret(whole)
        if _may_be_stop(job, reading):
            skipped = max(job.onset - STOP_PRE_ROLL_MS - job.start, 0) * SAMPLE_RATE // 1000
            again = await self.transcriber.transcribe(samples[skipped:], "stop")
            if again and (second := interpret(again)).meaning is Meaning.CANCEL:
                return second
        elif _is_one_voice(job):
            recovered = await self._recover_lost_half(job, samples, whole, reading, interpret)
            reading = recovered or reading
            if reading.meaning is Meaning.NAME and job.last_speech - job.onset > USUAL_NAME_MS:
                reading = await self._recover_brisk_request(samples, interpret) or reading
        if reading.named:
            self._caller_db = _peak(samples)
        elif _may_be_murmur(job, whole, reading) and _peak(samples) < self._caller_db - FAINTER_DB:
            return Reading(Meaning.NOISE, whole.text, reason="faint")
        return reading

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
            rest = await self.transcriber.transcribe(samples[cut:], None)
            if (
                rest
                and _is_request(rest, samples[:cut], samples[cut:])
                and not interpret(rest).named
            ):
                return interpret(Transcript(f"{self._name}, {rest.text}", whole.confidence))
        elif (
            reading.meaning is Meaning.OVERHEARD and gap and phrases.sounds_like_request(whole.text)
        ):
            head = await self.transcriber.transcribe(samples[:cut], self._name)
            if head and interpret(head).meaning is Meaning.NAME:
                return interpret(Transcript(f"{self._name}, {whole.text}", head.confidence))
        return None

    async def _recover_brisk_request(
        self, samples: Samples, interpret: Callable[[Transcript], Reading]
    ) -> Reading | None:
        """A quick "Jarvis, what time is it?" is as short as a slow name, with no gap to cut at.

        Unprompted, Whisper keeps the request and misspells the name. It also makes a phrase of a
        bare name, so what follows the first word must be a whole command or a sure sentence.
        """
        plain = await self.transcriber.transcribe(samples, None)
        if plain is None or plain.confidence < LEAST_CONFIDENCE:
            return None
        rest = _FIRST_WORD.sub("", plain.text)
        reading = interpret(Transcript(f"{self._name}, {rest}", plain.confidence))
        is_sentence = len(set(phrases.plain(rest).split())) > 2 and plain.confidence >= SURE
        believed = reading.meaning is Meaning.COMPLETE or (reading.named and is_sentence)
        return reading if believed else None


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
    brief = ended and SHORTEST_SYLLABLE_MS <= job.last_speech - job.onset <= SHORT_WORD_MS
    understood = reading.meaning in {Meaning.CANCEL, Meaning.COMPLETE}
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
