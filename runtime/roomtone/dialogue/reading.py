"""What a transcript means for turn-taking. No I/O, and no effects: it may be provisional."""

from collections.abc import Sequence

from roomtone.dialogue import phrases
from roomtone.dialogue.intents import IntentMatcher
from roomtone.dialogue.judging import Judge, Rejection, Transcript, Utterance, consult
from roomtone.dialogue.vocabulary import Meaning, Reading, Recognise

LEAST_CONFIDENCE = 0.35
"""Recognisers invent words for noise, but not with conviction."""
INTERRUPTING_CONFIDENCE = 0.55
SHORTEST_SYLLABLE_MS = 128
SHORTEST_WORD_MS = 280
SHORTEST_REQUEST_MS = 450
SHORT_WORD_MS = 900


class Interpreter:
    def __init__(self, judges: Sequence[Judge], intents: IntentMatcher) -> None:
        self._judges = judges
        self._intents = intents

    def interpret(self, job: Recognise, transcript: Transcript, playback: str = "") -> Reading:
        text = transcript.text
        a_blip = job.over_output and job.last_speech - job.onset < SHORTEST_SYLLABLE_MS
        if a_blip or phrases.is_wordless(text):
            return Reading(Meaning.NOISE, text, reason="no_words")
        utterance = Utterance(
            text=text,
            confidence=transcript.confidence,
            crowded=job.crowded,
            playback=playback,
            person=job.person,
            outlasted_playback=job.outlasted_playback,
        )
        verdict = consult(self._judges, utterance)
        if isinstance(verdict, Utterance) and verdict.named:
            return self._request(job, verdict.text, named=True)
        if job.over_output and self._cancels(job, utterance, verdict):
            return Reading(Meaning.CANCEL, text)
        if isinstance(verdict, Rejection):
            return Reading(Meaning.NOISE, text, reason=verdict.reason)
        return self._nameless(job, verdict)

    def _cancels(self, job: Recognise, heard: Utterance, verdict: Utterance | Rejection) -> bool:
        words = phrases.cancel_words(heard.text)
        # "Stop the timer" is a request, and a television may say "stop" in any sentence.
        a_sentence = isinstance(verdict, Utterance) and self._interrupts(job, verdict)
        brief = job.last_speech - job.onset <= 2 * SHORT_WORD_MS
        if brief and not job.crowded and not a_sentence and phrases.mentions_stop(heard.text):
            words.add("stop")
        said = f" {phrases.plain(heard.playback)} "
        return any(job.person or f" {word} " not in said for word in words)

    def _interrupts(self, job: Recognise, heard: Utterance) -> bool:
        """It is a request, surely enough to give up a reply for."""
        sayable_in = max(SHORTEST_REQUEST_MS, SHORTEST_SYLLABLE_MS * len(heard.text.split()))
        long_enough = job.last_speech - job.onset >= sayable_in
        sure = long_enough and heard.confidence >= INTERRUPTING_CONFIDENCE
        return bool(
            (sure and phrases.sounds_like_request(heard.text)) or self._intents.match(heard.text)
        )

    def _nameless(self, job: Recognise, utterance: Utterance) -> Reading:
        text = utterance.text
        if job.over_output:
            if phrases.is_backchannel(text):
                return Reading(Meaning.NOISE, text, reason="backchannel")
            if job.invited and self._interrupts(job, utterance):
                return self._request(job, text, named=False)
            if job.last_speech - job.onset <= SHORT_WORD_MS and not job.crowded:
                return Reading(Meaning.UNCLEAR, text, reason="unclear")
        elif job.invited:
            # Straight after the name, anything as long as a word is the request, however faint.
            expected = job.summoned and job.last_speech - job.onset >= SHORTEST_WORD_MS
            if utterance.confidence < LEAST_CONFIDENCE and not expected:
                return Reading(Meaning.NOISE, text, reason="unclear")
            if not job.crowded:
                return self._request(job, text, named=False)
            if request := next(filter(phrases.sounds_like_request, phrases.sentences(text)), None):
                return self._request(job, request, named=False)
        return Reading(Meaning.OVERHEARD, text, reason="not_addressed")

    def _request(self, job: Recognise, text: str, *, named: bool) -> Reading:
        if phrases.is_wordless(text):
            return Reading(Meaning.NAME, named=True)
        opening = phrases.sentences(text)[0]
        others_follow = job.crowded or job.end == job.last_speech
        if others_follow and self._is_complete(opening):
            meaning, text = Meaning.COMPLETE, opening
        elif self._is_complete(text):
            meaning = Meaning.COMPLETE
        elif phrases.is_unfinished(text):
            meaning = Meaning.UNFINISHED
        else:
            meaning = Meaning.BRIEF if phrases.is_brief_and_whole(text) else Meaning.REQUEST
        return Reading(meaning, text, opening, named)

    def _is_complete(self, text: str) -> bool:
        return phrases.asks_to_stop(text) or self._intents.match(text) is not None
