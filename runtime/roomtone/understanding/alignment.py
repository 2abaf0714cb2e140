"""Gives each word of a sentence its part in a skill: its own wording, a slot's value, or neither.

The cheapest such reading is found by Viterbi's method. Steps that the skill's examples take are
free, and others cost more the less like them they are. The words that get no part are reported,
because acting on part of what someone said is how an assistant does the wrong thing.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any, NamedTuple

from roomtone.language.numbers import is_number_word
from roomtone.language.slots import typed_spans
from roomtone.language.words import DETERMINERS, FUNCTION_WORDS, PRONOUNS, split_words
from roomtone.text import word_set
from roomtone.understanding.skills import Skill
from roomtone.understanding.templates import BEGIN, END, START, States, is_slot

NEW_STEP = 0.7
NEW_STEP_INTO_TEXT = 3.0
NEW_STEP_OUT_OF_TEXT = 1.0
FUNCTION_WORD = 0.4
UNKNOWN_WORD = 1.6
TYPED_WORD = -0.2
TEXT_WORD = 0.6
DETERMINER_IN_TEXT = -0.01  # Of two equal readings, the one that keeps it.
OWN_WORD_IN_TEXT = 1.0
FUNCTION_WORD_IN_NAME = 2.0
DANGLING_WORD = 2.5
BARE_NUMBER_AFTER_TEXT = 4.0
VALUE_IN_TEXT = 4.0
NOT_WHAT_WAS_ASKED = 0.3
TEMPLATE_ADVANTAGE = 1.5
_LEADS_ON = DETERMINERS - PRONOUNS | word_set("at by for from to of and or but")
_MAY_END_TEXT = PRONOUNS | word_set("up down off out on in back over me him her us you is too now")


@dataclass(frozen=True)
class Alignment:
    values: Mapping[str, Any] = field(default_factory=dict)
    symbols: tuple[str, ...] = ()
    """The words outside any value, and each value as "{slot}"."""
    unexplained: tuple[str, ...] = ()
    """The words that mean something, and that neither the examples nor a slot account for."""
    texts: Mapping[str, str] = field(default_factory=dict)
    """What went into each slot of free text, which any words would have fitted."""
    stray: tuple[str, ...] = ()
    """Words of free text in a place where no example has any."""
    cost: float = 0

    @property
    def text_words(self) -> int:
        return sum(len(text.split()) for text in self.texts.values())


class _State(NamedTuple):
    last: str
    filled: frozenset[str]
    writing: str = ""
    """The slot of free text that the last word went into."""
    has_content: bool = False
    within: States | None = None
    """Where it has got to in the templates, for a reading that must keep to one."""


class _Path(NamedTuple):
    cost: float
    before: "_Path | None"
    symbol: str
    start: int
    end: int
    typed: dict[str, Any]


@lru_cache(64)
def align_exactly(skill: Skill, text: str) -> Alignment | None:
    """The reading that follows one of the skill's examples word for word, if there is one.

    Free text fits anything, so a reading that has some must be about as good as any other.
    """
    exact = _Search(skill, text, None, "").best(START)
    is_open = exact and any(not skill.slots[name].recognises for name in exact.texts)
    forced = exact and is_open and exact.cost > align(skill, text).cost + TEMPLATE_ADVANTAGE
    return None if forced else exact


@lru_cache(64)
def align(skill: Skill, text: str) -> Alignment:
    return _Search(skill, text, None, "").best(None) or Alignment()


def align_fragment(skill: Skill, text: str, earlier: Mapping[str, Any], asked: str) -> Alignment:
    """Words that begin and end anywhere, and amend `earlier`. They are likeliest to be `asked`."""
    return _Search(skill, text, earlier, asked).best(None) or Alignment()


class _Search:
    def __init__(
        self, skill: Skill, text: str, earlier: Mapping[str, Any] | None, asked: str
    ) -> None:
        self._skill = skill
        self._sentence = split_words(text)
        self._words, self._steps = skill.templates.words, skill.templates.steps
        self._is_fragment = earlier is not None
        self._asked = asked
        first = "".join(self._sentence.words[:1])
        is_known = first in self._words or first in FUNCTION_WORDS or self._is_fragment
        self._strange_verb = None if is_known else first
        """An unknown first word may be doing the work of any verb that the examples begin with."""
        self._spans = defaultdict[int, list[tuple[str, int, Any]]](list)
        # Of two slots that fit equally, the one that was asked for, or given before, comes first.
        for name in sorted(
            skill.slots,
            key=lambda name: (
                name != asked,
                name not in (earlier or ()),
                name not in skill.required,
            ),
        ):
            slot = skill.slots[name]
            amend = None if earlier is None else partial(slot.amended, earlier.get(name))
            for start, end, value in typed_spans(slot, text, amend):
                self._spans[start].append((name, end, value))

    def best(self, within: States | None) -> Alignment | None:
        count, templates = len(self._sentence.words), self._skill.templates
        reached: list[dict[_State, _Path]] = [{} for _ in range(count + 1)]
        reached[0][_State(BEGIN, frozenset(), within=within)] = _Path(0, None, "", 0, 0, {})
        for index in range(count):
            for state, path in reached[index].items():
                for following, longer in self._moves(index, state, path):
                    if state.within is not None:
                        is_step = longer.symbol and not (
                            state.writing and following.writing == state.writing
                        )
                        within = (
                            templates.after(state.within, longer.symbol)
                            if is_step
                            else state.within
                        )
                        if not within:
                            continue
                        following = following._replace(within=within)
                    rivals = reached[longer.end]
                    if following not in rivals or longer.cost < rivals[following].cost:
                        rivals[following] = longer
        ends = [
            (path.cost + self._leaving(state, count) + self._step(state, END), path)
            for state, path in reached[count].items()
            if (state.has_content or not state.writing)
            and (state.within is None or templates.may_end(state.within))
        ]
        return self._read(*min(ends, key=lambda end: end[0])) if ends else None

    def _moves(self, index: int, state: _State, path: _Path) -> Iterator[tuple[_State, _Path]]:
        skill, word = self._skill, self._sentence.words[index]
        content = word not in FUNCTION_WORDS

        def move(
            cost: float, symbol: str, end: int = index + 1, typed: dict[str, Any] = path.typed
        ) -> _Path:
            return _Path(path.cost + cost, path, symbol, index, end, typed)

        if name := state.writing:
            going_on = _State(state.last, state.filled, name, state.has_content or content)
            yield going_on, move(self._in_text(name, word), state.last)
            if not state.has_content:
                return
        leaving = self._leaving(state, index)

        if word in DETERMINERS:
            yield _State(state.last, state.filled), move(leaving, "")
        else:
            own = 0 if word in self._words else UNKNOWN_WORD if content else FUNCTION_WORD
            yield _State(word, state.filled), move(leaving + own + self._step(state, word), word)

        for name, end, value in self._spans[index]:
            symbol, join = f"{{{name}}}", skill.slots[name].join
            if name in state.filled and (
                not join or (value := join(path.typed[name], value)) is None
            ):
                continue
            cost = leaving + self._step(state, symbol) + TYPED_WORD * (end - index)
            cost += 0.01 * (name in state.filled)  # Of two equal readings, the one in one piece.
            if state.writing and all(map(is_number_word, self._sentence.words[index:end])):
                cost += BARE_NUMBER_AFTER_TEXT
            yield (
                _State(symbol, state.filled | {name}),
                move(cost, symbol, end, path.typed | {name: value}),
            )

        for name in skill.free:
            symbol, again = f"{{{name}}}", name in state.filled
            if name == state.writing or (again and name in skill.names):
                continue
            if word in DETERMINERS and skill.leaves_out(name, "an?|the|my|our|your"):
                continue
            expected = self._expects(state.last, symbol)
            cost = (
                leaving + self._in_text(name, word) + NEW_STEP_INTO_TEXT * (again or not expected)
            )
            cost += VALUE_IN_TEXT * any(
                end > index + 1
                for _, end, _ in self._spans[index]
                if not again and state.last not in FUNCTION_WORDS - {"me", "us"}
            )
            cost += NOT_WHAT_WAS_ASKED * (state.last == BEGIN and name != self._asked)
            yield _State(symbol, state.filled | {name}, name, content), move(cost, symbol)

    def _expects(self, before: str, symbol: str) -> bool:
        if before == self._strange_verb:
            return any(
                (BEGIN, first) in self._steps for first, second in self._steps if second == symbol
            )
        return (before, symbol) in self._steps or (self._is_fragment and before == BEGIN)

    def _step(self, state: _State, symbol: str) -> float:
        at_an_edge = self._is_fragment and (state.last == BEGIN or symbol == END)
        if at_an_edge or (state.last, symbol) in self._steps:
            return 0
        return NEW_STEP_OUT_OF_TEXT if state.writing else NEW_STEP

    def _in_text(self, name: str, word: str) -> float:
        if word not in FUNCTION_WORDS:
            return TEXT_WORD + OWN_WORD_IN_TEXT * (word in self._words)
        if name in self._skill.names:
            return FUNCTION_WORD_IN_NAME
        return DETERMINER_IN_TEXT if word in DETERMINERS else TEXT_WORD

    def _leaving(self, state: _State, index: int) -> float:
        skill, words = self._skill, self._sentence.words
        last = words[index - 1] if state.writing else ""
        if index == len(words) and state.writing in skill.dictated:
            # Dictation may end in "May" or "today". Only the way into a value is left out of it.
            return DANGLING_WORD * (last in _LEADS_ON and len(skill.free) < len(skill.slots))
        return DANGLING_WORD * (last in FUNCTION_WORDS and last not in _MAY_END_TEXT)

    def _read(self, cost: float, last: _Path) -> Alignment:
        skill, path = self._skill, last
        parts: list[tuple[str, int, int]] = []
        while path.before:
            is_text = is_slot(path.symbol) and path.symbol[1:-1] in skill.free
            if is_text and parts and parts[-1][:2] == (path.symbol, path.end):
                parts[-1] = (path.symbol, path.start, parts[-1][2])
            elif path.symbol:
                parts.append((path.symbol, path.start, path.end))
            path = path.before
        parts.reverse()

        values, texts = dict(last.typed), {}
        for name in skill.free:
            slot = skill.slots[name]
            if pieces := [
                self._sentence.written(*part[1:]) for part in parts if part[0] == f"{{{name}}}"
            ]:
                text = (", " if slot.join else " ").join(pieces)
                if skill.leaves_out(name, "that|this"):
                    text = re.sub(r"(?i)^(?:that\b[,:]?|this[,:.]) ", "", text)
                texts[name] = text
                if (value := slot.value(text)) is not None:
                    values[name] = value
        symbols = tuple(part[0] for part in parts)
        unexplained = (
            s for s in symbols if not (is_slot(s) or s in self._words or s in FUNCTION_WORDS)
        )
        stray = [
            word
            for before, (symbol, start, end) in zip((BEGIN, *symbols), parts, strict=False)
            if symbol[1:-1] in texts and is_slot(symbol) and not self._expects(before, symbol)
            for word in self._sentence.words[start:end]
        ]
        return Alignment(values, symbols, tuple(unexplained), texts, tuple(stray), cost)
