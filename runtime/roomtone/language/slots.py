"""How the words of a sentence become the value of a parameter, going by the parameter's type."""

import re
import types
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from enum import Enum
from functools import lru_cache
from typing import Annotated, Any, Literal, TypeAlias, Union, get_args, get_origin

from roomtone.language.durations import amend_duration, is_duration_word, parse_duration
from roomtone.language.moments import Moment, is_moment_word
from roomtone.language.numbers import is_number_word, parse_number, with_digits
from roomtone.language.words import FUNCTION_WORDS, singular, split_words

LONGEST_VALUE = 20
"""In words, for a slot that is not free text."""
_NEVER_LAST = FUNCTION_WORDS - {"now", "today", "am", "one", "may", "up", "down", "off", "a", "an"}


@dataclass(frozen=True, kw_only=True)
class SlotType:
    """Put one in a parameter's `Annotated` to say how it is heard. What it leaves out stays."""

    parse: Callable[[str], Any] | None = None
    """The value of these words, as JSON could hold it, or None if they are not one."""
    takes: Callable[[str], bool] | None = None
    """Could this lower-case word be part of a value? Without this, the slot is free text."""
    ask: str = ""
    """The question to put when it is missing."""
    join: Callable[[Any, Any], Any] | None = None
    """One value of two that a sentence gives apart, or None if they clash."""
    amend: Callable[[Any, str], Any] | None = None
    """The value after a correction or an answer, given the earlier one or None."""
    refers_to: str = ""
    """It names a record of one of these kinds, so that "it" can stand for it. See `Subject`."""
    exists: Callable[[str], Awaitable[bool | None]] | None = None
    """Do these words name one of the user's records? Then a sentence need not say what kind.
    None, unlike False, does not count against the sentence."""
    recognises: Callable[[str], bool] | None = None
    """These words of free text are plainly a value, so a template needs no more proof. Be quick."""
    names: Callable[[], Awaitable[Sequence[str]]] | None = None
    """What the user's records are called, the newest last. The recogniser leans toward these."""
    choices: tuple[str, ...] = ()
    """The words for each value, where there are only so many. It leans toward these too."""
    samples: tuple[str, ...] = ()
    """For examples that give the slot no words of their own."""

    def value(self, words: str) -> Any:
        return self.parse(words) if self.parse else words

    def amended(self, earlier: Any, words: str) -> Any:
        return self.amend(earlier, words) if self.amend else self.value(words)


def Ask(question: str) -> SlotType:
    """`Annotated[int, Ask("How many plants?")]` words the question for a missing value."""
    return SlotType(ask=question)


def Choices(choices: Mapping[Any, Iterable[str]]) -> SlotType:
    """`Annotated[bool, Choices({True: ["on"], False: ["off"]})]` gives the words for each value."""
    values = {
        _key(spelling): value
        for value, all_words in choices.items()
        for words in all_words
        for spelling in (with_digits(words), words)
    }
    known = {word for key in values for word in key}
    counts = any(word.isdigit() for word in known)
    firsts = tuple(next(iter(words)) for words in choices.values())
    return SlotType(
        parse=lambda words: values.get(_key(words), values.get(_key(with_digits(words)))),
        takes=lambda word: known.issuperset(_key(word)) or (counts and is_number_word(word)),
        choices=firsts,
        samples=firsts,
    )


def split_items(text: str) -> list[str]:
    """The items of a spoken list. There are three in "two and a half lemons, rice and tea"."""
    joint = (
        r"\s*,\s*(?:and,? |plus )?(?<!\d,)|,? (?:and|plus),? (?!an? (?:half|quarter)\b)(?:also )?"
    )
    return [item for item in re.split(joint, text, flags=re.IGNORECASE) if item]


@lru_cache(1024)
def _key(words: str) -> tuple[str, ...]:
    return tuple(map(singular, split_words(re.sub(r"[-_]", " ", words)).words))


def _whole(words: str) -> int | None:
    return number if isinstance(number := parse_number(words), int) else None


def _moment(words: str) -> str | None:
    return words if Moment.parse(words) else None


def _amend_moment(earlier: str | None, words: str) -> str | None:
    before, change = Moment.parse(earlier or ""), Moment.parse(words)
    if shifted := (before or Moment(0)).shifted(words):
        return str(shifted)
    if before and before.seconds and parse_number(words):
        return f"in {amend_duration(before.seconds, words)} seconds"
    minutes = {"half past": 30, "quarter past": 15}.get(words.lower().removeprefix("a "))
    if before and before.hour is not None and minutes:
        return str(replace(before, minute=minutes))
    return str(before.amended(change)) if before and change else _moment(words)


def _amend_text(earlier: str | None, words: str) -> str:
    """A correction replaces the end of the text, from a word that they share or else as many."""
    old, new = (earlier or "").split(), words.split()
    shared = [index for index, word in enumerate(old) if word.lower() == new[0].lower()]
    return " ".join(old[: shared[-1] if shared else max(len(old) - len(new), 0)] + new)


def _amend_items(earlier: list[str] | None, items: list[str]) -> list[str]:
    """One item replaces the one that it shares a word with, or else the last."""
    if not earlier or len(items) > 1:
        return items
    alike = [old for old in earlier if set(_key(old)) & set(_key(items[0]))] or earlier
    return [items[0] if old == alike[-1] else old for old in earlier]


def Items(split: Callable[[str], list[str]] = split_items) -> SlotType:
    """How a `list[str]` is cut into its items."""
    return SlotType(
        parse=lambda words: split(words) or None,
        join=lambda first, second: first + second,
        amend=lambda earlier, words: _amend_items(earlier, split(words)) if split(words) else None,
    )


def _in_number(word: str) -> bool:
    return is_number_word(word) or word in {"a", "an", "and", "of", "minus", "negative"}


Duration: TypeAlias = Annotated[
    int,
    SlotType(
        parse=parse_duration,
        takes=is_duration_word,
        amend=amend_duration,
        ask="For how long?",
        samples=("ten minutes", "5 minutes", "an hour", "30 seconds", "twenty five minutes"),
    ),
]
"""A length of time, in seconds."""

MOMENT = SlotType(
    parse=_moment,
    takes=is_moment_word,
    join=lambda first, second: _moment(f"{first} {second}"),
    amend=_amend_moment,
    ask="When?",
    samples=("tomorrow at 7", "at six pm", "on Friday at noon", "every weekday at 6:30 am"),
)
_BY_TYPE: dict[Any, SlotType] = {
    int: SlotType(parse=_whole, takes=_in_number, samples=("three", "12", "five")),
    float: SlotType(parse=parse_number, takes=_in_number, samples=("two", "3.5", "40")),
    # A recogniser that leans toward "yes" and "no" hears them in any noise.
    bool: replace(Choices({True: ["yes", "on"], False: ["no", "off"]}), choices=()),
    str: SlotType(amend=_amend_text),
    list[str]: Items(),
    Moment: MOMENT,
}


def slot_type(hint: Any) -> SlotType | None:
    """None for a type that no words can give."""
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated:
        slot = slot_type(arguments[0])
        for given in (extra for extra in arguments[1:] if isinstance(extra, SlotType)):
            slot = overlay(slot or SlotType(), given)
        return slot
    if origin in {Union, types.UnionType}:
        return next(filter(None, map(slot_type, arguments)), None)
    if origin is Literal or (isinstance(hint, type) and issubclass(hint, Enum)):
        values = arguments or [member.value for member in hint]
        return Choices({value: [str(value)] for value in values})
    if origin is list and (inner := slot_type(arguments[0])):
        if not inner.takes:
            return Items()
        return replace(
            inner,
            parse=lambda words: None if (value := inner.value(words)) is None else [value],
            join=Items().join,
            amend=None,
        )
    return _BY_TYPE.get(hint)


def typed_spans(
    slot: SlotType, text: str, value_of: Callable[[str], Any] | None = None
) -> Iterator[tuple[int, int, Any]]:
    """Each run of words in `text` that is a value of the slot."""
    sentence = split_words(text)
    taken = [bool(slot.takes and slot.takes(word)) for word in sentence.words]
    for start in range(len(taken)):
        for end in range(start + 1, min(start + LONGEST_VALUE, len(taken)) + 1):
            if not taken[end - 1]:
                break
            if end - start > 1 and sentence.words[end - 1] in _NEVER_LAST:
                continue
            is_pronoun = start and sentence.words[start - 1] not in {"for", "to", "it", "that"}
            if slot.parse is _moment and sentence.words[start:end] == ("one",) and is_pronoun:
                continue  # "The flight one" is not at one o'clock.
            if (value := (value_of or slot.value)(sentence.written(start, end))) is not None:
                yield start, end, value


def overlay(slot: SlotType, given: SlotType) -> SlotType:
    changes: dict[str, Any] = {
        f.name: value for f in fields(given) if (value := getattr(given, f.name))
    }
    if given.parse or given.refers_to or given.exists:
        changes = {"amend": None, "join": None} | changes  # These went with the old way to parse.
    return replace(slot, **changes)
