"""Prompts Whisper to listen for the name, and undoes what that and a short window do to it."""

import math
import re

import trio

from roomtone import SAMPLE_RATE, Audio, Transcript, Worker

# Whisper imitates what it is told came before, and on a poor recording copies it outright. So this
# shows the name alone and with more words, and holds no request that would matter if copied.
CONTEXT = "Hey {name}. {name}. {name}, my timer and the minutes. {name}?"
TOKENS_PER_SECOND = 6
SPARE_TOKENS = 6

LEAST_EVIDENCE = 2.75
"""Prompted, Whisper hears the name in one short sound in ten, and with confidence. Unprompted, it
finds a real name at least this much likelier than in silence, even where it would misspell it."""
SURE_WORDS = 3
SURE_CONFIDENCE = 0.55
"""That many other words, heard that well, are not an invention and need no second opinion."""

_LOOP = re.compile(r"\b(\w+(?: \w+){0,5}?)(?:,? \1\b){2,}[, ]*\w*\W*$", re.IGNORECASE)


class WhisperRecogniser:
    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._lock = trio.Lock()

    async def transcribe(self, audio: Audio, name: str | None) -> Transcript:
        async with self._lock:
            # In steps, so that a recognition that is thrown away skips the rest.
            await self._worker.call("encode", audio.resampled(SAMPLE_RATE).samples)
            if name:
                prompted = await self._decode(audio, CONTEXT.format(name=name.title()))
                if not await self._invented(name, prompted):
                    return prompted
            return await self._decode(audio, "")

    async def _decode(self, audio: Audio, context: str) -> Transcript:
        most_tokens = SPARE_TOKENS + round(TOKENS_PER_SECOND * audio.seconds)
        text, log_probability = await self._worker.call("decode", context, most_tokens)
        return Transcript(without_repeats(text), math.exp(log_probability))

    async def _invented(self, name: str, transcript: Transcript) -> bool:
        lead, *rest = re.split(rf"\b{re.escape(name)}\b", transcript.text, flags=re.IGNORECASE)
        others = _words(" ".join([lead, *rest])) - {"hey"}
        if not rest or (len(others) >= SURE_WORDS and transcript.confidence >= SURE_CONFIDENCE):
            return False
        return bool(await self._worker.call("evidence", lead.strip(), name) < LEAST_EVIDENCE)


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))


def without_repeats(text: str) -> str:
    """In a short window Whisper can loop, until the limit on tokens cuts it off mid-sentence."""
    kept: dict[str, str] = {}
    for sentence in re.split(r"(?<=[.?!])\s+", _LOOP.sub(r"\1.", text)):
        words = re.sub(r"[^\w ]", "", sentence).lower()
        cut_off = not sentence.endswith((".", "?", "!"))
        if not (cut_off and any(earlier.startswith(words) for earlier in kept)):
            kept.setdefault(words, sentence)
    return " ".join(kept.values())
