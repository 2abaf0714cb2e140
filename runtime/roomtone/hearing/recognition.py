"""From a segment's audio to a verdict on it."""

import math
from collections.abc import Sequence
from dataclasses import replace

from roomtone import phrases
from roomtone.audio.pcm import SAMPLE_RATE, Audio, Samples
from roomtone.exchange import Expectation, Vocabulary
from roomtone.hearing.addressing import SURE_NAME, Addressing, may_be_stop
from roomtone.hearing.commands import Doubt, Recognise, SpeechKind, Verdict
from roomtone.hearing.judges import Judge
from roomtone.hearing.opinions import Opinions
from roomtone.hearing.transcriber import SecondTranscriber, Transcriber
from roomtone.hearing.transcripts import Hints, Hypotheses
from roomtone.text import plain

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
        addressing = Addressing(self._name, self._judges, expectation, job, playback)
        verdict = addressing.decide(heard)
        if verdict.doubt is not Doubt.NONE:
            return replace(verdict, first=heard.first)
        if verdict.kind is SpeechKind.CANCEL and phrases.retracts(verdict.text):
            # Only to stop the reply would leave the change made, and unmentioned.
            return await _amending(addressing, expectation, job, verdict.text) or verdict
        if verdict.named:
            self._caller_db = Audio(samples).peak_db
        elif verdict.addressed and self._is_murmur(job, samples, verdict):
            return Verdict(SpeechKind.NOISE, verdict.text, reason="faint")
        elif verdict.addressed and not job.summoned:
            if amended := await _amending(addressing, expectation, job, verdict.text):
                return amended
            if not (job.invited and await expectation.is_meant(verdict.text)):
                return Verdict(SpeechKind.OVERHEARD, verdict.text, reason="not_addressed")
        return verdict

    async def _hear(
        self, job: Recognise, samples: Samples, expectation: Expectation
    ) -> Opinions | None:
        if may_be_stop(job):
            skipped_ms = max(job.onset - STOP_PRE_ROLL_MS - job.start, 0)
            samples = samples[skipped_ms * SAMPLE_RATE // 1000 :]
        if job.doubted and (first := job.doubted.first):
            second = await self._hear_again(job, first, samples, expectation)
            return Opinions(first, second, is_first=False)
        hints = self._hints(job, await expectation.vocabulary(""))
        if (first := await self._first.hear(samples, hints)) is None:
            return None
        self._first.count_blank(first.plain, job.speech_ms)
        return Opinions(first, is_first=self._second.is_available)

    async def _hear_again(
        self, job: Recognise, first: Hypotheses, samples: Samples, expectation: Expectation
    ) -> Hypotheses | None:
        if job.doubted and job.doubted.doubt is Doubt.STOP:
            # Its words are not needed, and the reply is waiting.
            second = await self._second.hear(samples, Hints(awaited=False, stop=True))
            return second and replace(first, stop_evidence=second.stop_evidence)
        hints = self._hints(job, await expectation.vocabulary(first.plain.text))
        named = first.with_name if first.name_evidence >= SURE_NAME else None
        opens = bool(named and plain(named.text).startswith(plain(self._name)))
        return await self._second.hear(samples, replace(hints, opens_with_name=opens))

    def _hints(self, job: Recognise, vocabulary: Vocabulary) -> Hints:
        awaited = job.invited or job.goes_on
        return Hints(self._name, *vocabulary, awaited=awaited, stop=may_be_stop(job))

    def _is_murmur(self, job: Recognise, samples: Samples, verdict: Verdict) -> bool:
        is_slight = job.crowded or job.speech_ms < LONGEST_MURMUR_MS
        is_faint = Audio(samples).peak_db < self._caller_db - FAINTER_DB
        return is_slight and is_faint and verdict.kind is not SpeechKind.COMPLETE


async def _amending(
    addressing: Addressing, expectation: Expectation, job: Recognise, text: str
) -> Verdict | None:
    """The last request and these words as one, if they go on from it."""
    whole = await expectation.continued(text) if job.goes_on else None
    return replace(addressing.request(whole, named=False), amends=True) if whole else None
