"""Prompts Whisper to listen for the name, and undoes what that and a short window do to it."""

import math
import re

import trio

from roomtone import SAMPLE_RATE, Audio, FirstPass, Transcript, Verdict, Worker, split_sentences
from roomtone_plugins.stt import revision

# Whisper imitates what it is told came before, and on a poor recording copies it outright. So this
# shows the name alone and with more words, and holds no request that would matter if copied.
_FILLER = "my timer and the minutes"
CONTEXT = f"Hey {{name}}. {{name}}. {{name}}, {_FILLER}. {{name}}?"
TOKENS_PER_SECOND = 6
SPARE_TOKENS = 6

LEAST_EVIDENCE = 2.75
"""Prompted, Whisper hears the name with confidence in short sounds and half words. Unprompted, it
finds a real name at least this much likelier than in silence, even where it would misspell it."""
CLEAR_EVIDENCE = 6
# "Stop" is no name. It is said alone, so it is enough that it is a likely first word.
STOP_CONTEXT = "Okay. Stop. Mhm. Yeah. Stop!"
LEAST_STOP_CHANCE = 0.16

_LOOP = re.compile(r"\b(\w+(?: \w+){0,5}?)(?:,? \1\b){2,}[, ]*\w*\W*$", re.IGNORECASE)


class WhisperRecogniser:
    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._lock = trio.Lock()

    async def transcribe(self, audio: Audio, name: str | None) -> Transcript:
        async with self._lock:
            try:
                return await self._transcribe(audio, name)
            except trio.Cancelled:
                # The person has gone on. Checking the name now spares that wait when they finish.
                if name:
                    self._worker.post("evidence", "", name, CLEAR_EVIDENCE)
                raise

    async def revise(self, first: FirstPass, verdict: Verdict) -> Transcript | None:
        return await revision.revise(first, verdict)

    async def _transcribe(self, audio: Audio, name: str | None) -> Transcript:
        # In steps, so that a recognition that is thrown away skips the rest.
        await self._worker.call("encode", audio.resampled(SAMPLE_RATE).samples)
        if not name:
            return await self._decode(audio, "")
        if name == "stop":
            chance = await self._worker.call("opening_chance", STOP_CONTEXT, name)
            return Transcript("Stop." if chance >= LEAST_STOP_CHANCE else "", chance)
        prompted = await self._decode(audio, CONTEXT.format(name=name.title()))
        lead, *rest = re.split(rf"\b{re.escape(name)}\b", prompted.text, flags=re.IGNORECASE)
        if not rest:
            return prompted
        evidence = await self._worker.call("evidence", lead.strip(), name, CLEAR_EVIDENCE)
        if evidence >= CLEAR_EVIDENCE:
            return prompted
        plain = await self._decode(audio, "")
        believed = evidence >= LEAST_EVIDENCE and not _is_other_talk(plain, prompted)
        return prompted if believed else plain

    async def _decode(self, audio: Audio, context: str) -> Transcript:
        most_tokens = SPARE_TOKENS + round(TOKENS_PER_SECOND * audio.seconds)
        text, log_probability = await self._worker.call("decode", context, most_tokens)
        text = re.sub(rf",? ?{_FILLER}", "", text, flags=re.IGNORECASE)
        return Transcript(without_repeats(text), math.exp(log_probability))


def _is_other_talk(plain: Transcript, prompted: Transcript) -> bool:
    """A faint name does not stand in for a whole sentence, or open a long speech."""
    return len(plain.text.split()) > min(len(prompted.text.split()) + 3, 10)


def without_repeats(text: str) -> str:
    """In a short window Whisper can loop, until the limit on tokens cuts it off mid-sentence."""
    kept: dict[str, str] = {}
    for sentence in split_sentences(_LOOP.sub(r"\1.", text)):
        words = re.sub(r"[^\w ]", "", sentence).lower()
        cut_off = not sentence.endswith((".", "?", "!"))
        if not (cut_off and any(earlier.startswith(words) for earlier in kept)):
            kept.setdefault(words, sentence)
    return " ".join(kept.values())
