"""From a segment's audio to a verdict on it."""

import math
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from roomtone.audio.pcm import SAMPLE_RATE, Audio, Samples
from roomtone.hearing.addressing import SHORT_WORD_MS, SHORTEST_SYLLABLE_MS
from roomtone.hearing.commands import Recognise, SpeechKind, Verdict
from roomtone.hearing.judges import Transcript
from roomtone.hearing.transcriber import Transcriber
from roomtone.protocols import Reviser

FAINTER_DB = 7
"""Speech this much quieter than the voice that last said the name may be the room's own."""
LONGEST_MURMUR_MS = 700
SURE = 0.5
STOP_PRE_ROLL_MS = 176
"""More would hold what is left of the echo, and be taken for the first word."""


@dataclass(frozen=True, kw_only=True)
class FirstPass:
    """One voice's speech and its transcript, for a `Reviser`. Times are ms into `samples`."""

    name: str
    samples: Samples
    transcript: Transcript
    onset: int
    last_speech: int
    first_gap: int | None
    """Where a name at the start would have ended."""
    foreground: bool
    """The voice stood out from a crowd, so its soft syllables passed for gaps."""
    transcribe: Callable[[Samples, str | None], Awaitable[Transcript | None]]
    """The recogniser, in its turn among the channels. None if it failed."""
    classify: Callable[[Transcript], Verdict]
    """What would be made of another transcript."""


class Recognition:
    """One channel's use of the shared recogniser."""

    def __init__(self, transcriber: Transcriber, name: str) -> None:
        self._transcriber = transcriber
        self._name = name
        self._caller_db = -math.inf

    async def recognise(
        self, job: Recognise, samples: Samples, classify: Callable[[Transcript], Verdict]
    ) -> Verdict:
        transcriber = self._transcriber
        whole = await transcriber.transcribe(samples, self._name)
        if whole is None:
            return Verdict(SpeechKind.NOISE, reason="recogniser_failed")
        transcriber.count_blank(whole, job.last_speech - job.onset)
        verdict = classify(whole)
        if _may_be_stop(job, verdict):
            skipped = max(job.onset - STOP_PRE_ROLL_MS - job.start, 0) * SAMPLE_RATE // 1000
            again = await transcriber.transcribe(samples[skipped:], "stop")
            if again and (second := classify(again)).kind is SpeechKind.CANCEL:
                return second
        elif _is_one_voice(job) and isinstance(reviser := transcriber.recogniser, Reviser):
            first = FirstPass(
                name=self._name,
                samples=samples,
                transcript=whole,
                onset=job.onset - job.start,
                last_speech=job.last_speech - job.start,
                first_gap=job.first_gap and job.first_gap - job.start,
                foreground=job.foreground,
                transcribe=transcriber.transcribe,
                classify=classify,
            )
            if revised := await reviser.revise(first, verdict):
                verdict = classify(revised)
        level_db = Audio(samples).peak_db
        if verdict.named:
            self._caller_db = level_db
        elif _may_be_murmur(job, whole, verdict) and level_db < self._caller_db - FAINTER_DB:
            return Verdict(SpeechKind.NOISE, whole.text, reason="faint")
        return verdict


def _is_one_voice(job: Recognise) -> bool:
    clear_of_playback = job.outlasted_playback or not job.near_playback
    return clear_of_playback and (job.foreground or not job.crowded)


def _may_be_murmur(job: Recognise, transcript: Transcript, verdict: Verdict) -> bool:
    unsure = job.crowded or (transcript.confidence < SURE and not job.summoned)
    brief = job.last_speech - job.onset < LONGEST_MURMUR_MS
    return verdict.addressed and verdict.kind is not SpeechKind.COMPLETE and (unsure or brief)


def _may_be_stop(job: Recognise, verdict: Verdict) -> bool:
    """Over its own echo, a lone "stop" is misheard two times in five unless it is listened for."""
    ended = job.last_speech < job.end
    brief = ended and SHORTEST_SYLLABLE_MS <= job.last_speech - job.onset <= SHORT_WORD_MS
    understood = verdict.kind in {SpeechKind.CANCEL, SpeechKind.COMPLETE}
    few_words = not verdict.addressed or len(verdict.text.split()) <= 2
    return job.over_output and brief and few_words and not (understood or job.crowded)
