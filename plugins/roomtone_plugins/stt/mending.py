"""Puts a known phrase in place of unclear words that sound like it, if the audio bears that out."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

import jellyfish

from roomtone import plain, sound_distance, sound_of
from roomtone_plugins.stt.engine import Encoded, Whisper, Word, tokens_of

PAST_MENDING = 0.8
"""A word with this chance was heard clearly, and is never changed."""
FOR_BEING_KNOWN = 2.0
FOR_EACH_WORD_HEARD = 3.0
"""In log odds. "Light rose" has one of the words of "light roast" already."""
LEAST_LIKENESS = 0.69
"""The Jaro similarity of the spellings. By consonants alone, "said" would be mended to "set"."""
MOST_TRIES = 4
LONGEST_SPAN = 3


class _Candidate(NamedTuple):
    distance: float
    start: int
    end: int
    phrase: str
    lean: float


def mended(
    whisper: Whisper, sound: Encoded, words: list[Word], known: Sequence[str], first: int
) -> list[Word]:
    """The words, with known phrases put in. Those before the index `first` stay as they are."""
    tried: set[tuple[str, str]] = set()
    log_chance = cache(partial(_log_chance, whisper, sound))
    for _ in range(MOST_TRIES):
        untried = (
            each
            for each in _candidates(words, known, first)
            if (_said(words[each.start : each.end]), each.phrase) not in tried
        )
        if not (best := min(untried, default=None)):
            break
        span = words[best.start : best.end]
        tried.add((_said(span), best.phrase))
        mark = span[-1].closing_mark
        phrase = best.phrase[0].upper() + best.phrase[1:] if not best.start else best.phrase
        new = Word(f" {phrase}{mark}", whisper.tokens(phrase + mark), 1)
        other = [*words[: best.start], new, *words[best.end :]]
        odds = log_chance(*tokens_of(other)) - log_chance(*tokens_of(words)) + best.lean
        if odds > 0:
            other[best.start] = replace(
                new,
                chance=1 / (1 + math.exp(-odds)),
                rival=f" {_said(span)}",
                rival_odds=math.exp(-odds),
            )
            words = other
    return words


def _candidates(words: list[Word], known: Sequence[str], first: int) -> Iterator[_Candidate]:
    phrases = {plain(phrase): phrase for phrase in known if len(phrase.split()) <= LONGEST_SPAN}
    sentence = f" {_said(words)} "
    for start in range(first, len(words) - 1):
        for end in range(start + 1, min(start + LONGEST_SPAN, len(words) - 1) + 1):
            span = words[start:end]
            heard = _said(span)
            if not heard or heard in phrases or min(word.chance for word in span) >= PAST_MENDING:
                continue
            for key, phrase in phrases.items():
                if jellyfish.jaro_similarity(heard, key) < LEAST_LIKENESS or heard == f"{key}s":
                    continue
                shared = [word for word in span if plain(word.text) in key.split()]
                distance = sound_distance(heard, key)
                if distance > len(sound_of(key)) // 3 + len(shared) or f" {key} " in sentence:
                    continue
                if (
                    all(word in shared or word.chance < PAST_MENDING for word in span)
                    and shared != span
                ):
                    lean = FOR_BEING_KNOWN + FOR_EACH_WORD_HEARD * len(shared)
                    yield _Candidate(distance - len(shared), start, end, phrase, lean)


def _said(words: Sequence[Word]) -> str:
    return plain("".join(word.text for word in words))


def _log_chance(whisper: Whisper, sound: Encoded, *tokens: int) -> float:
    return sum(whisper.log_chances(sound, "", tokens))
