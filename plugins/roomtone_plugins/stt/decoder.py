"""From audio and hints to hypotheses. Runs in a child process."""

import math
import re
from collections.abc import Iterable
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
from roomtone_plugins.stt.engine import Whisper, Word, tokens_of
from roomtone_plugins.stt.mending import mended
from roomtone_plugins.stt.spotting import LEAST_EVIDENCE, SURE, NameSpotter, Spot, stop_evidence

COPIED = -4.5
"""Whisper copies its context when it cannot hear. Unprompted, it gives a copy less than this, as
the mean log-probability of a token."""
LONGEST_NAME_SECONDS = 1.6
"""With the silence that is kept before and after it."""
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


class _Hearing:
    def __init__(
        self, whisper: Whisper, spotter: NameSpotter | None, samples: Samples, hints: Hints
    ) -> None:
        self._whisper, self._spotter, self._hints = whisper, spotter, hints
        self._sound = whisper.encode(samples)
        self._spot = spotter.at_start(samples, self._sound) if spotter else Spot(-math.inf, [])
        # The name is left out, so that what the spotter sees of it is not the context's doing.
        name = plain(hints.name)
        likely = [each for each in hints.likely if not (name and name in plain(each))]
        self._context = f"{', '.join(likely)}." if likely else ""
        self._words: list[Word] = []

    def draft(self) -> None:
        self._words = self._decode_with_name() if self._spot.evidence >= SURE else self._decode([])

    def finish(self) -> Hypotheses:
        whisper, spotter, words = self._whisper, self._spotter, self._words
        stop = stop_evidence(whisper, self._sound) if self._hints.stop else -math.inf
        if spotter and self._spot.evidence < SURE:
            self._spot = spotter.reconsidered(self._spot, self._sound, words)
        evidence, lead = self._spot
        if not spotter or evidence < LEAST_EVIDENCE:
            return Hypotheses(self._transcript(words, []), None, evidence, stop)
        opening = lead + spotter.tokens
        ends_there = self._must_go_on and len(tokens_of(words)) <= len(opening) + 1
        if tokens_of(words)[: len(opening)] == opening and (
            (evidence >= SURE and not lead) or not ends_there
        ):
            transcript = self._transcript(words, opening)
            return Hypotheses(transcript, transcript, evidence, stop)
        with_name = self._transcript(self._decode_with_name(), opening)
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
        decode = partial(self._whisper.decode, self._sound)
        watched = self._spotter.watched if self._spotter else []
        words = decode(self._context, opening, watched)
        matters = opening or self._hints.awaited
        return decode("", opening, watched) if matters and self._is_copy(words) else words

    def _is_copy(self, words: list[Word]) -> bool:
        leaned, name = set(plain(self._context).split()), plain(self._hints.name).split()
        own = [said for word in words if (said := plain(word.text)) and said not in name]
        if not own or 2 * sum(word in leaned for word in own) < len(own):
            return False
        chances = iter(self._whisper.log_chances(self._sound, "", tokens_of(words)))
        by_word = [(word, [next(chances) for _ in word.tokens]) for word in words[:-1]]
        firsts = _once_each((word, each[0]) for word, each in by_word if plain(word.text) in own)
        return float(np.mean(firsts)) < COPIED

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
        chances = _once_each((word, word.chance + 1e-30) for word in request) or [1.0]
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
        return Transcript(
            _text(words), confidence, min(*chances, words[-1].chance), (*alternatives,)
        )


def _once_each(scores: Iterable[tuple[Word, float]]) -> list[float]:
    """Whisper is sure of a word that it has already written, however little it heard."""
    firsts: dict[str, float] = {}
    for word, score in scores:
        firsts.setdefault(plain(word.text), score)
    return [score for text, score in firsts.items() if text]


def _with_rival(word: Word) -> Word:
    return replace(word, text=word.rival + re.sub(r"^.*\w", "", word.text))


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
