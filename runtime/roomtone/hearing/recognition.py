"""From a segment's audio to a verdict on it."""

import math
from collections.abc import Sequence
from dataclasses import replace

from roomtone.audio.pcm import SAMPLE_RATE, Audio, Samples
from roomtone.exchange import Expectation
from roomtone.hearing.addressing import Addressing, may_be_stop
from roomtone.hearing.commands import Doubt, Recognise, SpeechKind, Verdict
from roomtone.hearing.judges import Judge
from roomtone.hearing.opinions import Opinions
from roomtone.hearing.transcriber import SecondTranscriber, Transcriber
from roomtone.hearing.transcripts import Hints

FAINTER_DB = 7
"""Speech this much quieter than the voice that last said the name may be the room's own."""
LONGEST_MURMUR_MS = 700
STOP_PRE_ROLL_MS = 224
"""More would hold what is left of the echo, and be taken for the first word."""


class Recognition:
    """One channel's use of the shared recognisers."""

    def __init__(
        self, first: Transcriber, second: SecondTranscriber, judges: Sequence[Judge], name: str
    ) -> None:
        self._first, self._second = first, second
        self._judges = judges
        self._name = name
        self._caller_db = -math.inf

    async def recognise(
        self, job: Recognise, samples: Samples, expectation: Expectation, playback: str
    ) -> Verdict:
        if (heard := await self._hear(job, samples, expectation)) is None:
            return Verdict(SpeechKind.NOISE, reason="recogniser_failed")
        addressing = Addressing(self._judges, expectation, job, playback)
        verdict = addressing.decide(heard)
        if verdict.doubt is not Doubt.NONE:
            return replace(verdict, first=heard.first)
        if verdict.named:
            self._caller_db = Audio(samples).peak_db
        elif verdict.addressed and self._is_murmur(job, samples, verdict):
            return Verdict(SpeechKind.NOISE, verdict.text, reason="faint")
        elif verdict.addressed and not job.summoned:
            if job.goes_on and (whole := await expectation.continued(verdict.text)):
                return replace(addressing.request(whole, named=False), amends=True)
            if not (job.invited and await expectation.is_meant(verdict.text)):
                return Verdict(SpeechKind.OVERHEARD, verdict.text, reason="not_addressed")
        return verdict

    async def _hear(
        self, job: Recognise, samples: Samples, expectation: Expectation
    ) -> Opinions | None:
        vocabulary = await expectation.vocabulary(job.first.plain.text if job.first else "")
        awaited = job.invited or job.goes_on
        hints = Hints(self._name, vocabulary.likely, vocabulary.known, awaited, may_be_stop(job))
        if hints.stop:
            samples = samples[
                max(job.onset - STOP_PRE_ROLL_MS - job.start, 0) * SAMPLE_RATE // 1000 :
            ]
        if job.first:
            return Opinions(job.first, await self._second.hear(samples, hints), is_first=False)
        if (first := await self._first.hear(samples, hints)) is None:
            return None
        self._first.count_blank(first.plain, job.speech_ms)
        return Opinions(first, is_first=self._second.is_available)

    def _is_murmur(self, job: Recognise, samples: Samples, verdict: Verdict) -> bool:
        is_slight = job.crowded or job.speech_ms < LONGEST_MURMUR_MS
        is_faint = Audio(samples).peak_db < self._caller_db - FAINTER_DB
        return is_slight and is_faint and verdict.kind is not SpeechKind.COMPLETE
