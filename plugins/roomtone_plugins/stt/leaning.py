"""Leans Whisper toward the likely words, and takes back what it only imitated.

The words are given as a list that was said just before. Whisper copies such a context when it
cannot hear, and picks up its commas. Where it may have, the result is scored again without it.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from statistics import fmean

from roomtone import plain
from roomtone_plugins.stt.engine import CLEAR, Encoded, Whisper, Word, once_each

COPIED = -4.5
"""A copy's words have less than this mean log-probability without the context."""
IMITATED_COMMA = -1.5


def leaning(
    whisper: Whisper, sound: Encoded, context: str, opening: list[int], watched: Sequence[int]
) -> list[Word]:
    words = whisper.decode(sound, context, opening, watched)
    starts = [0, *accumulate(len(word.tokens) for word in words)]
    free = [
        at for at, word in enumerate(words[:-1]) if starts[at] >= len(opening) and plain(word.text)
    ]
    listed = set(plain(context).split())
    is_mostly_listed = 2 * sum(plain(words[at].text) in listed for at in free) >= len(free)
    may_be_copy = (
        bool(free)
        and is_mostly_listed
        and (not free[1:] or any(words[at].chance < CLEAR for at in free))
    )
    commas = [at for at in free if words[at].text.endswith(",")]
    if not (context and (may_be_copy or commas)):
        return words
    chances = whisper.log_chances(
        sound, "", [token for word in words[:-1] for token in word.tokens]
    )
    if may_be_copy and fmean(once_each((words[at], chances[starts[at]]) for at in free)) < COPIED:
        return whisper.decode(sound, "", opening, watched)
    if may_be_copy and not free[1:]:  # A sneeze is a "snooze", to one who expects that.
        (at,) = free
        words[at].chance = math.sqrt(words[at].chance * math.exp(chances[starts[at]]))
    for at in commas:
        if chances[starts[at + 1] - 1] < IMITATED_COMMA:
            words[at] = replace(words[at], text=words[at].text[:-1] + "." * (at == free[-1]))
    return words
