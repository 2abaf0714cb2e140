"""Which of the user's own records some words mean. One is chosen only if all of the words fit."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from roomtone.language.numbers import with_digits
from roomtone.language.words import FUNCTION_WORDS, singular, split_words
from roomtone.text import fold

_PLACES = {"last": -1, "latter": -1, "former": 0}

_ENDS: dict[str, Callable[[list[float]], float]] = {
    **dict.fromkeys(["earlier", "earliest", "sooner", "shorter", "shortest"], min),
    **dict.fromkeys(["later", "longer", "longest"], max),
}


@dataclass(frozen=True)
class Record:
    key: str
    title: str
    """What it is called in a question: "the pasta timer"."""
    name: str = ""
    """The user's own words for it, where those are not the title."""
    fits: Callable[[str], bool] | None = None
    """For what is known of it beyond its words, such as its length or its time."""

    due: float | None = None
    """Where records have one, "the earlier" and "the longer" choose among them."""

    @property
    def reference(self) -> str:
        """As the value of a parameter, this means it and no other."""
        return f"record:{self.key}"


def keywords(text: str) -> set[str]:
    """The words that tell things apart, ignoring plurals and how numbers are written."""
    words = re.findall(
        r"\w+", " ".join(split_words(with_digits(re.sub(r"(?i) ones?$", "", text))).words)
    )
    return {singular(word) for word in words if word not in FUNCTION_WORDS}


def fitting(words: str, records: Sequence[Record]) -> list[Record]:
    """Those that all of the words fit. A record's exact name beats those that only hold it."""
    if re.match(r"record:\S", words):  # If it has gone, "5 records" must not stand in for it.
        return [record for record in records if words == record.reference]
    wanted = keywords(words)
    dated = [record.due for record in records if record.due is not None]
    if dated[1:] and (end := _ENDS.get(" ".join(wanted))):
        return [record for record in records if record.due == end(dated)]
    tests: list[Callable[[Record], object]] = [
        lambda record: words and fold(words) == fold(record.name or record.title),
        lambda record: wanted and wanted == keywords(record.name or record.title),
        lambda record: (
            not words.strip()
            or (wanted and wanted <= keywords(record.name or record.title))
            or (record.fits and record.fits(words))
        ),
    ]
    return next(filter(None, ([r for r in records if test(r)] for test in tests)), [])


def chosen(answer: str, options: Sequence[Record]) -> list[Record] | None:
    """What an answer to "which one?" picks. None if it leaves that open."""
    words = re.sub(
        r"(?i)\b(?:the|ones?|please|just|only|i meant?|of them|'s)\b|[,.?!]+(?!\w)", " ", answer
    )
    words = " ".join(words.split())
    if not words:
        return None
    if ruled_out := re.fullmatch(r"(?i)not (.+?)(?: other)?", words):
        wrong = chosen(ruled_out[1], options) or options
        return left if len(left := [o for o in options if o not in wrong]) == 1 else None
    shared = set.intersection(*(keywords(option.title) for option in options))
    telling = " ".join(word for word in words.split() if not keywords(word) & shared)
    for attempt in (words, telling, re.sub(r"(?i)^(?:for|at|about|called|to) ", "", telling)):
        if attempt and len(found := fitting(attempt, options)) == 1:
            return found
        wanted = keywords(attempt)
        if wanted and len(found := [o for o in options if wanted <= keywords(o.title)]) == 1:
            return found
    if re.fullmatch(r"both|all|every|each", words.lower()):
        return list(options)
    place = with_digits(telling)
    if numbered := re.fullmatch(r"(?:number (\d)|(\d)(?:st|nd|rd|th))", place):
        number = int(numbered[1] or numbered[2])
        return [options[number - 1]] if 1 <= number <= len(options) else None
    return [options[_PLACES[place]]] if place in _PLACES else None
