"""Given a name and then a request, Whisper sometimes writes down only one of them."""

import re

from roomtone import (
    SAMPLE_RATE,
    Audio,
    FirstPass,
    Samples,
    SpeechKind,
    Transcript,
    Verdict,
    plain,
    sounds_like_request,
)

LONGEST_NAME_MS = 1300
USUAL_NAME_MS = 700
SHORTEST_NAME_MS = 550
SHORTEST_WORD_MS = 280
SHORTEST_REQUEST_MS = 450
FAINTER_DB = 7
SAME_VOICE_DB = 5
LEAST_CONFIDENCE = 0.35
SURE = 0.5
_FIRST_WORD = re.compile(r"^(?:hey\W+)?[\w']+\W*", re.IGNORECASE)


async def revise(first: FirstPass, verdict: Verdict) -> Transcript | None:
    if revised := await _recover_lost_half(first, verdict):
        verdict = first.classify(revised)
    if verdict.kind is SpeechKind.NAME and first.last_speech - first.onset > USUAL_NAME_MS:
        return await _recover_brisk_request(first) or revised
    return revised


async def _recover_lost_half(first: FirstPass, verdict: Verdict) -> Transcript | None:
    whole, samples, gap = first.transcript, first.samples, first.first_gap
    if gap and gap - first.onset > LONGEST_NAME_MS:
        gap = None
    if gap is None and first.last_speech - first.onset <= LONGEST_NAME_MS:
        return None
    split = gap or first.onset + USUAL_NAME_MS
    if first.foreground:
        split = max(split, first.onset + SHORTEST_NAME_MS)
    if first.last_speech - split < (SHORTEST_WORD_MS if gap else SHORTEST_REQUEST_MS):
        return None
    cut = split * SAMPLE_RATE // 1000
    before, after = samples[:cut], samples[cut:]
    if verdict.kind is SpeechKind.NAME:
        rest = await first.transcribe(after, None)
        if rest and _is_request(rest, before, after) and not first.classify(rest).named:
            return Transcript(f"{first.name}, {rest.text}", whole.confidence)
    elif verdict.kind is SpeechKind.OVERHEARD and gap and sounds_like_request(whole.text):
        head = await first.transcribe(before, first.name)
        if head and first.classify(head).kind is SpeechKind.NAME:
            return Transcript(f"{first.name}, {whole.text}", head.confidence)
    return None


async def _recover_brisk_request(first: FirstPass) -> Transcript | None:
    """A quick "Jarvis, what time is it?" is as short as a slow name, with no gap to cut at.

    Unprompted, Whisper keeps the request and misspells the name. It also makes a phrase of a bare
    name, so what follows the first word must be a whole command or a sure sentence.
    """
    unprompted = await first.transcribe(first.samples, None)
    if unprompted is None or unprompted.confidence < LEAST_CONFIDENCE:
        return None
    rest = _FIRST_WORD.sub("", unprompted.text)
    revised = Transcript(f"{first.name}, {rest}", unprompted.confidence)
    verdict = first.classify(revised)
    is_sentence = len(set(plain(rest).split())) > 2 and unprompted.confidence >= SURE
    believed = verdict.kind is SpeechKind.COMPLETE or (verdict.named and is_sentence)
    return revised if believed else None


def _is_request(rest: Transcript, name: Samples, after: Samples) -> bool:
    """Or is it the name's reverberation, or the name again, misheard with no prompt?"""
    louder = Audio(after).peak_db - Audio(name).peak_db
    several_words = len(rest.text.split()) > 1
    audible = louder > -FAINTER_DB or rest.confidence >= SURE
    return abs(louder) < SAME_VOICE_DB or (several_words and audible)
