"""The one decision on a stretch of speech: was it said to the assistant, and is it whole?

It has no effects, because a transcript may be provisional. Where one hearing leaves doubt, the
verdict says so, and the decision is made again once there is a second opinion.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from roomtone import phrases
from roomtone.exchange import Awaited, Expectation
from roomtone.hearing.commands import Doubt, Recognise, SpeechKind, Verdict
from roomtone.hearing.judges import Judge, Rejection, Utterance, consult
from roomtone.hearing.opinions import Opinions
from roomtone.hearing.transcripts import Transcript
from roomtone.language.words import is_request
from roomtone.text import plain, split_sentences


class Bar(NamedTuple):
    """The evidence that is needed, and between what bounds one opinion is not enough."""

    hopeless: float
    needed: float
    sure: float


# Lower bars would find the missed names, but talk that sounds like the name gets as much evidence.
SURE_NAME = 5.0
# Talk that only sounds like the name seldom goes on as a request does.
NAME_BEFORE_A_SKILL = Bar(-3.5, -1.5, 2.5)
NAME_ALONE = Bar(-2.5, -0.5, 3.5)
NAME_BEFORE_NOISE = Bar(-2.0, 0.0, 4.0)
NAME_BEFORE_A_REQUEST = Bar(-1.0, 1.0, 4.0)
NAME_BEFORE_ANYTHING = Bar(1.0, 3.0, SURE_NAME)
STOP = Bar(-2.0, -0.5, 2.0)
"""Any lower, and more sneezes end replies."""
A_LITTLE_LIKE_STOP = -1.5
WITHOUT_SECOND_OPINION = 1.0
"""This much more evidence is needed when there is no second recogniser."""

LEAST_CONFIDENCE = 0.35
"""Recognisers invent words for noise, but not with conviction."""
SURE_WORDS = 0.55
LONGEST_SLIGHT = 3
SHORTEST_SYLLABLE_MS = 128
LONGEST_NAME_MS = 1100
SHORTEST_REQUEST_MS = 450
SHORT_WORD_MS = 900


def may_be_stop(job: Recognise) -> bool:
    return job.over_output and not job.crowded and job.speech_ms <= 2 * SHORT_WORD_MS


class Addressing:
    def __init__(
        self,
        name: str,
        judges: Sequence[Judge],
        expectation: Expectation,
        job: Recognise,
        playback: str,
    ) -> None:
        self._opening_name = re.compile(rf"(?i)^({re.escape(name)}) ")
        self._judges = judges
        self._expectation = expectation
        self._job = job
        self._playback = playback

    def decide(self, heard: Opinions) -> Verdict:
        job = self._job
        if job.over_output and job.speech_ms < SHORTEST_SYLLABLE_MS:
            return Verdict(SpeechKind.NOISE, heard.plain.text, reason="no_words")
        return self._by_name(heard) or self._stopping(heard) or self._nameless(heard)

    def request(self, text: str, *, named: bool) -> Verdict:
        job = self._job
        trails_off = phrases.is_unfinished(text) and not self._is_complete(text)
        opening = split_sentences(text)[0]
        others_follow = job.crowded or job.end == job.last_speech
        if others_follow and self._is_complete(opening):
            kind, text = SpeechKind.COMPLETE, opening
        elif trails_off or self._expectation.cannot_amend(text):
            kind = SpeechKind.UNFINISHED
        elif self._is_complete(text):
            kind = SpeechKind.COMPLETE
        else:
            kind = SpeechKind.BRIEF if phrases.is_brief_and_whole(text) else SpeechKind.REQUEST
        return Verdict(kind, text, opening, named)

    def _by_name(self, heard: Opinions) -> Verdict | None:
        transcript = heard.with_name
        if transcript and self._job.opens_with_pause and heard.name_evidence >= NAME_ALONE.sure:
            # A recogniser leaves the comma out if the rest, as misheard, could be about it.
            transcript = replace(transcript, text=self._opening_name.sub(r"\1, ", transcript.text))
        judged = transcript and self._judged(transcript)
        if not (transcript and isinstance(judged, Utterance)):
            return None
        if not judged.named:
            # It seems to be talk about the assistant, but one misheard word could make it so.
            is_open = heard.is_first and heard.name_evidence >= NAME_BEFORE_ANYTHING.needed
            unclear = Verdict(SpeechKind.OVERHEARD, transcript.text, doubt=Doubt.WORDS)
            return unclear if is_open and transcript.unclear else None
        if phrases.is_wordless(judged.text):
            verdict, bar = Verdict(SpeechKind.NAME, named=True), NAME_ALONE
        elif transcript.confidence < LEAST_CONFIDENCE:
            verdict, bar = self.request(judged.text, named=True), NAME_BEFORE_NOISE
        else:
            verdict = self.request(judged.text, named=True)
            bar = self._bar_for(verdict)
        if not (doubt := _weigh(heard, heard.name_evidence, bar)):
            return None
        if doubt is Doubt.NAME:
            return replace(verdict, doubt=doubt)
        if verdict.kind is SpeechKind.NAME:
            is_long = self._job.speech_ms > LONGEST_NAME_MS
            return replace(verdict, doubt=Doubt.WORDS) if is_long and heard.is_first else verdict
        worded = self._worded(verdict, heard, transcript)
        return worded or Verdict(SpeechKind.NAME, named=True)

    def _bar_for(self, verdict: Verdict) -> Bar:
        if self._is_complete(verdict.opening) or self._is_complete(verdict.text):
            return NAME_BEFORE_A_SKILL
        return NAME_BEFORE_A_REQUEST if is_request(verdict.text) else NAME_BEFORE_ANYTHING

    def _worded(self, verdict: Verdict, heard: Opinions, transcript: Transcript) -> Verdict | None:
        """The verdict with its alternatives and doubt, or None if its words came from noise."""
        others = (self._judged(Transcript(text)) for text in heard.alternatives(transcript))
        texts = (other.text for other in others if isinstance(other, Utterance))
        verdict = replace(verdict, alternatives=tuple(texts))
        is_slight = self._is_slight(verdict)
        if heard.is_first and (is_slight or self._is_doubtful(verdict, transcript)):
            return replace(verdict, doubt=Doubt.WORDS)
        if is_slight and heard.second:
            first = (verdict.named and heard.first.with_name) or heard.first.plain
            if not heard.agree or min(first.confidence, transcript.confidence) < SURE_WORDS:
                return None
        is_sure = transcript.confidence >= (LEAST_CONFIDENCE if heard.agree else SURE_WORDS)
        return verdict if is_sure else None

    def _is_slight(self, verdict: Verdict) -> bool:
        """A few words that no skill knows, which is how a sneeze after the name is written down."""
        is_called = verdict.named or self._job.summoned
        is_few = len(verdict.text.split()) <= LONGEST_SLIGHT
        is_due = self._expectation.awaited is Awaited.ANSWER
        return is_called and is_few and not (is_due or verdict.kind is SpeechKind.COMPLETE)

    def _is_doubtful(self, verdict: Verdict, transcript: Transcript) -> bool:
        """What fits a skill word for word is seldom misheard, unless in a value."""
        if transcript.confidence < SURE_WORDS:
            return True
        if verdict.kind is not SpeechKind.COMPLETE:
            return bool(transcript.unclear)
        return self._expectation.hinges_on(verdict.text, transcript.unclear, verdict.alternatives)

    def _stopping(self, heard: Opinions) -> Verdict | None:
        job, transcript = self._job, heard.plain
        if not job.over_output:
            return None
        judged, words = self._judged(transcript), phrases.cancel_words(transcript.text)
        # "Stop the timer" is a request, and a television may say "stop" in any sentence.
        is_sentence = isinstance(judged, Utterance) and self._interrupts(judged)
        doubt: Doubt | None = Doubt.NONE
        if heard.stop_evidence > -math.inf and not is_sentence:
            words.discard("stop")
            if transcript.confidence < LEAST_CONFIDENCE:
                words.clear()
            if not words and (doubt := _weigh(heard, heard.stop_evidence, STOP)):
                words.add("stop")
        said = f" {plain(self._playback)} "
        if doubt and any(job.person or f" {word} " not in said for word in words):
            doubt = Doubt.NONE if doubt is Doubt.NONE else Doubt.STOP
            return Verdict(SpeechKind.CANCEL, transcript.text, doubt=doubt)
        return None

    def _nameless(self, heard: Opinions) -> Verdict:
        job, transcript = self._job, heard.plain
        if phrases.is_wordless(transcript.text):
            return Verdict(SpeechKind.NOISE, transcript.text, reason="no_words")
        judged = self._judged(transcript)
        if isinstance(judged, Rejection):
            return Verdict(SpeechKind.NOISE, transcript.text, reason=judged.reason)
        text, request = judged.text, None
        if job.over_output:
            if phrases.is_backchannel(text):
                return Verdict(SpeechKind.NOISE, text, reason="backchannel")
            if job.goes_on or (job.invited and self._interrupts(judged)):
                request = text
            elif job.speech_ms <= SHORT_WORD_MS and not job.crowded:
                is_unlike = -math.inf < heard.stop_evidence < A_LITTLE_LIKE_STOP
                return Verdict(
                    SpeechKind.NOISE if is_unlike else SpeechKind.UNCLEAR, text, reason="unclear"
                )
        elif job.invited or job.goes_on:
            sentences = (s for s in split_sentences(text) if is_request(s) or self._is_complete(s))
            request = next(sentences, None) if job.crowded else text
        if request is None:
            return Verdict(SpeechKind.OVERHEARD, transcript.text, reason="not_addressed")
        worded = self._worded(self.request(request, named=False), heard, transcript)
        return worded or Verdict(SpeechKind.NOISE, text, reason="unclear")

    def _judged(self, transcript: Transcript) -> Utterance | Rejection:
        utterance = Utterance(
            text=transcript.text,
            confidence=transcript.confidence,
            crowded=self._job.crowded,
            playback=self._playback,
            person=self._job.person,
            outlasted_playback=self._job.outlasted_playback,
        )
        return consult(self._judges, utterance)

    def _interrupts(self, heard: Utterance) -> bool:
        """It is a request, surely enough to give up a reply for."""
        sayable_in = max(SHORTEST_REQUEST_MS, SHORTEST_SYLLABLE_MS * len(heard.text.split()))
        sure = self._job.speech_ms >= sayable_in and heard.confidence >= SURE_WORDS
        is_likely = sure and phrases.sounds_like_request(heard.text)
        return is_likely or self._expectation.is_complete(heard.text)

    def _is_complete(self, text: str) -> bool:
        return phrases.asks_to_stop(text) or self._expectation.is_complete(text)


def _weigh(heard: Opinions, evidence: float, bar: Bar) -> Doubt | None:
    """The doubt that the evidence leaves, or None if it falls short."""
    if heard.is_first and bar.hopeless < evidence < bar.sure:
        return Doubt.NAME
    needed = bar.needed + (0 if heard.second else WITHOUT_SECOND_OPINION)
    return Doubt.NONE if evidence >= needed else None
