"""Was this said to the assistant, and is it whole? No effects: a transcript may be provisional."""

from collections.abc import Sequence

from roomtone import phrases
from roomtone.exchange import Expectation
from roomtone.hearing.commands import Recognise, SpeechKind, Verdict
from roomtone.hearing.judges import Judge, Rejection, Transcript, Utterance, consult
from roomtone.text import plain, split_sentences

LEAST_CONFIDENCE = 0.35
"""Recognisers invent words for noise, but not with conviction."""
INTERRUPTING_CONFIDENCE = 0.55
SHORTEST_SYLLABLE_MS = 128
SHORTEST_WORD_MS = 280
SHORTEST_REQUEST_MS = 450
SHORT_WORD_MS = 900


class Addressing:
    def __init__(self, judges: Sequence[Judge], expectation: Expectation) -> None:
        self._judges = judges
        self._expectation = expectation

    def classify(self, job: Recognise, transcript: Transcript, playback: str = "") -> Verdict:
        text = transcript.text
        a_blip = job.over_output and job.last_speech - job.onset < SHORTEST_SYLLABLE_MS
        if a_blip or phrases.is_wordless(text):
            return Verdict(SpeechKind.NOISE, text, reason="no_words")
        utterance = Utterance(
            text=text,
            confidence=transcript.confidence,
            crowded=job.crowded,
            playback=playback,
            person=job.person,
            outlasted_playback=job.outlasted_playback,
        )
        judged = consult(self._judges, utterance)
        if isinstance(judged, Utterance) and judged.named:
            return self._request(job, judged.text, named=True)
        if job.over_output and self._cancels(job, utterance, judged):
            return Verdict(SpeechKind.CANCEL, text)
        if isinstance(judged, Rejection):
            return Verdict(SpeechKind.NOISE, text, reason=judged.reason)
        return self._nameless(job, judged)

    def _cancels(self, job: Recognise, heard: Utterance, judged: Utterance | Rejection) -> bool:
        words = phrases.cancel_words(heard.text)
        # "Stop the timer" is a request, and a television may say "stop" in any sentence.
        a_sentence = isinstance(judged, Utterance) and self._interrupts(job, judged)
        brief = job.last_speech - job.onset <= 2 * SHORT_WORD_MS
        if brief and not job.crowded and not a_sentence and phrases.mentions_stop(heard.text):
            words.add("stop")
        said = f" {plain(heard.playback)} "
        return any(job.person or f" {word} " not in said for word in words)

    def _interrupts(self, job: Recognise, heard: Utterance) -> bool:
        """It is a request, surely enough to give up a reply for."""
        sayable_in = max(SHORTEST_REQUEST_MS, SHORTEST_SYLLABLE_MS * len(heard.text.split()))
        long_enough = job.last_speech - job.onset >= sayable_in
        sure = long_enough and heard.confidence >= INTERRUPTING_CONFIDENCE
        is_request = sure and phrases.sounds_like_request(heard.text)
        return is_request or self._expectation.is_complete(heard.text)

    def _nameless(self, job: Recognise, utterance: Utterance) -> Verdict:
        text = utterance.text
        if job.over_output:
            if phrases.is_backchannel(text):
                return Verdict(SpeechKind.NOISE, text, reason="backchannel")
            if job.invited and self._interrupts(job, utterance):
                return self._request(job, text, named=False)
            if job.last_speech - job.onset <= SHORT_WORD_MS and not job.crowded:
                return Verdict(SpeechKind.UNCLEAR, text, reason="unclear")
        elif job.invited:
            # Straight after the name, anything as long as a word is the request, however faint.
            expected = job.summoned and job.last_speech - job.onset >= SHORTEST_WORD_MS
            if utterance.confidence < LEAST_CONFIDENCE and not expected:
                return Verdict(SpeechKind.NOISE, text, reason="unclear")
            if not job.crowded:
                return self._request(job, text, named=False)
            if request := next(filter(phrases.sounds_like_request, split_sentences(text)), None):
                return self._request(job, request, named=False)
        return Verdict(SpeechKind.OVERHEARD, text, reason="not_addressed")

    def _request(self, job: Recognise, text: str, *, named: bool) -> Verdict:
        if phrases.is_wordless(text):
            return Verdict(SpeechKind.NAME, named=True)
        opening = split_sentences(text)[0]
        others_follow = job.crowded or job.end == job.last_speech
        if others_follow and self._is_complete(opening):
            kind, text = SpeechKind.COMPLETE, opening
        elif self._is_complete(text):
            kind = SpeechKind.COMPLETE
        elif phrases.is_unfinished(text):
            kind = SpeechKind.UNFINISHED
        else:
            kind = SpeechKind.BRIEF if phrases.is_brief_and_whole(text) else SpeechKind.REQUEST
        return Verdict(kind, text, opening, named)

    def _is_complete(self, text: str) -> bool:
        return phrases.asks_to_stop(text) or self._expectation.is_complete(text)
