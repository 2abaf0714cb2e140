"""From audio and hints to hypotheses. Runs in a child process."""

import math
import re
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

import numpy as np

from roomtone import (
    Hints,
    Hypotheses,
    Samples,
    Transcript,
    plain,
    return_freed_memory,
    split_sentences,
)
from roomtone_plugins.stt.engine import CLEAR, Whisper, Word, once_each, tokens_of
from roomtone_plugins.stt.leaning import leaning
from roomtone_plugins.stt.mending import mended
from roomtone_plugins.stt.spotting import (
    CERTAIN,
    LEAST_EVIDENCE,
    SURE_EVIDENCE,
    NameSpotter,
    Spot,
    stop_evidence,
)

LONGEST_NAME_SECONDS = 1.6
"""The longest that the name alone lasts, with the silence that is kept before and after it."""
SURE_STOP = 2.0
LONGEST_STOP_SECONDS = 1.0
"""Speech that is no longer than this, and begins with "stop", has no other words in it."""
CLOSE_RIVAL = 0.4
MOST_ALTERNATIVES = 3

_LOOP = re.compile(r"\b(\w+(?: \w+){0,5}?)(?:,? \1\b){2,}[, ]*\w*\W*$", re.IGNORECASE)


class Decoder:
    """`begin`, `draft` and `finish` come in turn, so a hearing that is dropped skips the rest."""

    def __init__(self, folder: Path, shortest_window: float) -> None:
        self._whisper = Whisper(folder, shortest_window)
        self._spotter = lru_cache(2)(partial(NameSpotter, self._whisper))
        return_freed_memory()

    def begin(self, samples: Samples, hints: Hints) -> None:
        spotter = self._spotter(hints.name) if hints.name else None
        self._hearing = _Hearing(self._whisper, spotter, samples, hints)

    def draft(self) -> None:
        self._hearing.draft()

    def finish(self) -> Hypotheses:
        return self._hearing.finish()

    def rest(self) -> None:
        del self._hearing
        return_freed_memory()


class _Hearing:
    def __init__(
        self, whisper: Whisper, spotter: NameSpotter | None, samples: Samples, hints: Hints
    ) -> None:
        self._whisper, self._spotter, self._hints = whisper, spotter, hints
        self._sound = whisper.encode(samples)
        self._stop = stop_evidence(whisper, self._sound) if hints.stop else -math.inf
        is_stop = self._stop >= SURE_STOP and self._sound.seconds <= LONGEST_STOP_SECONDS
        self._is_settled = is_stop or (hints.stop and not (hints.name or hints.awaited))
        self._spot = Spot(CERTAIN if hints.opens_with_name else -math.inf, [])
        if spotter and not (hints.opens_with_name or self._is_settled):
            self._spot = spotter.at_start(samples, self._sound)
        # The name is left out, so that what the spotter sees of it is not the context's doing.
        name = plain(hints.name)
        likely = [each for each in hints.likely if not (name and name in plain(each))]
        self._context = f"{', '.join(likely)}." if likely else ""
        self._words: list[Word] = []

    def draft(self) -> None:
        if not self._is_settled:
            self._words = (
                self._decode_with_name()
                if self._spot.evidence >= SURE_EVIDENCE
                else self._decode([])
            )

    def finish(self) -> Hypotheses:
        spotter, words, stop = self._spotter, self._words, self._stop
        if self._is_settled:
            return Hypotheses(Transcript("Stop." * (stop >= SURE_STOP)), stop_evidence=stop)
        is_forced = self._spot.evidence >= SURE_EVIDENCE
        if spotter and not is_forced:
            self._spot = spotter.reconsidered(self._spot, self._sound, words)
        evidence, lead = self._spot
        if not spotter or evidence < LEAST_EVIDENCE:
            return Hypotheses(self._transcript(words, []), None, evidence, stop)
        opening = lead + spotter.tokens
        ends_there = self._must_go_on and len(tokens_of(words)) <= len(opening) + 1
        if is_forced or (tokens_of(words)[: len(opening)] == opening and not ends_there):
            transcript = self._transcript(words, opening)
            return Hypotheses(transcript, transcript, evidence, stop)
        named = self._decode_with_name()
        evidence -= spotter.against(self._spot, words, named)
        with_name = self._transcript(named, opening)
        return Hypotheses(self._transcript(words, []), with_name, evidence, stop)

    @property
    def _must_go_on(self) -> bool:
        """The name, or a greeting and the name, cannot be all that there is."""
        lead = len(self._spot.lead)
        return lead <= 2 and self._sound.seconds > LONGEST_NAME_SECONDS + 0.4 * bool(lead)

    def _decode_with_name(self) -> list[Word]:
        """Left to itself, Whisper often ends after the name. After a comma it goes on."""
        name = self._whisper.tokens(self._hints.name.title() + "," * self._must_go_on)
        words = self._decode(self._spot.lead + name)
        # Given the name for nothing, it may write it again for the audio.
        is_twice = [plain(word.text) for word in words[:2]] == [plain(self._hints.name)] * 2
        return words[is_twice:]

    def _decode(self, opening: list[int]) -> list[Word]:
        watched = self._spotter.watched if self._spotter else []
        if opening or self._hints.awaited:
            return leaning(self._whisper, self._sound, self._context, opening, watched)
        return self._whisper.decode(self._sound, self._context, opening, watched)

    def _transcript(self, words: list[Word], opening: list[int]) -> Transcript:
        """The name's own chance is the spotter's to give, and is no part of the confidence."""
        ends = np.cumsum([len(word.tokens) for word in words])
        name_end = int(np.searchsorted(ends, len(opening))) + 1 if opening else 0
        name_start = max(name_end - len(self._hints.name.split()), 0)
        words = [
            replace(word, chance=1, rival="") if name_start <= index < name_end else word
            for index, word in enumerate(words)
        ]
        if opening or self._hints.awaited:
            first = name_end if name_start < 2 else 0
            words = mended(self._whisper, self._sound, words, self._hints.known, first)
        request = words[:name_start] + words[name_end:]
        chances = once_each((word, word.chance + 1e-30) for word in request) or [1.0]
        rivals = sorted(
            (at for at, word in enumerate(words) if word.rival and word.rival_odds > CLOSE_RIVAL),
            key=lambda at: -words[at].rival_odds,
        )
        alternatives = (
            _text([*words[:at], _with_rival(words[at]), *words[at + 1 :]])
            for at in rivals[:MOST_ALTERNATIVES]
            if words[at].text
        )
        confidence = math.exp(np.mean(np.log(chances)))
        unclear = (word.text.strip() for word in words if word.chance < CLEAR)
        return Transcript(_text(words), confidence, (*unclear,), (*alternatives,))


def _with_rival(word: Word) -> Word:
    return replace(word, text=word.rival + word.closing_mark)


def _text(words: list[Word]) -> str:
    return without_repeats("".join(word.text for word in words))


def without_repeats(text: str) -> str:
    """In a short window Whisper can loop, until the limit on tokens cuts it off mid-sentence."""
    kept: dict[str, str] = {}
    for sentence in split_sentences(_LOOP.sub(r"\1.", text)):
        words = re.sub(r"[^\w ]", "", sentence).lower()
        cut_off = not sentence.endswith((".", "?", "!"))
        if not (cut_off and any(earlier.startswith(words) for earlier in kept)):
            kept.setdefault(words, sentence)
    return " ".join(kept.values())
