"""Example sentences as one automaton over words and slots, so that no wording is spelt out.

It is Glushkov's construction: each word of each example is a state, and knows what may follow it.
"""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from roomtone.language.words import DETERMINERS, split_words
from roomtone.tools.examples import SLOT

BEGIN, END = "^", "$"
States = frozenset[int]
START: States = frozenset([0])
_PIECE = re.compile(r"{[^{}]*}|[][()|]|[^][()|{}\s]+")


class _Part(NamedTuple):
    optional: bool
    first: list[int]
    last: list[int]


class Templates:
    """Determiners are left out, as they make no difference. A slot is the symbol "{name}"."""

    def __init__(self, sentences: Iterable[str]) -> None:
        self._symbols = [BEGIN]
        self._next = defaultdict[int, list[int]](list)
        self._final: set[int] = set()
        for sentence in sentences:
            whole = self._choice(iter(_PIECE.findall(sentence)))
            self._next[0] += whole.first
            self._final.update(whole.last)
        symbols = self._symbols
        self.steps = {(symbols[a], symbols[b]) for a, bs in self._next.items() for b in bs}
        self.steps |= {(symbols[state], END) for state in self._final}
        self.words = {symbol for symbol in symbols[1:] if not is_slot(symbol)}

    def after(self, states: States, symbol: str) -> States:
        return frozenset(b for a in states for b in self._next[a] if self._symbols[b] == symbol)

    def may_end(self, states: States) -> bool:
        return not states.isdisjoint(self._final)

    def may_accept(self, words: Sequence[str]) -> bool:
        """The words would fit if any would do for a slot. Most sentences fail this at once."""
        states = START
        for word in words:
            known = word if word in self.words or word in DETERMINERS else ""
            if not (states := _loosely_after(self, states, known)):
                return False
        return self.may_end(states)

    def loosely_after(self, states: States, word: str) -> States:
        symbols = self._symbols
        stay = (s for s in states if word in DETERMINERS or is_slot(symbols[s]))
        onward = (b for a in states for b in self._next[a])
        return frozenset([*stay, *(s for s in onward if symbols[s] == word or is_slot(symbols[s]))])

    def _choice(self, pieces: Iterator[str]) -> _Part:
        options = [_Part(True, [], [])]
        for piece in pieces:
            if piece in "])":
                break
            if piece == "|":
                options.append(_Part(True, [], []))
            elif piece in "[(":
                inner = self._choice(pieces)
                options[-1] = self._then(
                    options[-1], inner._replace(optional=inner.optional or piece == "[")
                )
            else:
                for symbol in _symbols(piece):
                    state = [len(self._symbols)]
                    self._symbols.append(symbol)
                    options[-1] = self._then(options[-1], _Part(False, state, state))
        return _Part(
            any(option.optional for option in options),
            [state for option in options for state in option.first],
            [state for option in options for state in option.last],
        )

    def _then(self, before: _Part, after: _Part) -> _Part:
        for state in before.last:
            self._next[state] += after.first
        return _Part(
            before.optional and after.optional,
            before.first + after.first * before.optional,
            after.last + before.last * after.optional,
        )


_loosely_after = lru_cache(2048)(Templates.loosely_after)


def is_slot(symbol: str) -> bool:
    return symbol.startswith("{")


def any_wording(sentence: str, chance: random.Random) -> list[str]:
    """The words and slots of one way through an example's choices."""

    def choose(pieces: Iterator[str]) -> list[str]:
        options: list[list[str]] = [[]]
        for piece in pieces:
            if piece in "])":
                break
            if piece == "|":
                options.append([])
            else:
                inner = choose(pieces) if piece in "[(" else [piece]
                options[-1] += inner if piece != "[" or chance.random() < 0.5 else []
        return chance.choice(options)

    return choose(iter(_PIECE.findall(sentence)))


def _symbols(piece: str) -> list[str]:
    if slot := SLOT.fullmatch(piece):
        return [f"{{{slot[1]}}}"]
    return [word for word in split_words(piece).words if word not in DETERMINERS]
