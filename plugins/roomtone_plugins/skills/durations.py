"""Lengths of time, as people say them."""

import re
from fractions import Fraction
from functools import cache

from roomtone import spell_number

_UNITS = {"day": 86_400, "hour": 3600, "minute": 60, "second": 1}
_SHORT_UNITS = {"hr": "hour", "h": "hour", "min": "minute", "sec": "second", "s": "second"}
_FRACTIONS = {
    r"(?:3|three) quarters(?: of)?(?: an?)?": "3/4",
    r"(?:(?:an?|one|1) )?quarter(?: of)?(?: an?)?": "1/4",
    r"(?:(?:an?|one|1) )?half(?: of)?(?: an?)?": "1/2",
    r"a couple(?: of)?": "2",
}
_NUMBER = r"\d{1,6}(?:\.\d+|/[24])?|\.\d+"
_PART = re.compile(
    rf"(?:and )?({_NUMBER})(?: (?:and )?(\d/[24]))? ?([a-z]+)(?: and (\d/[24])$)?(?: |$)"
)


def parse_duration(text: str) -> int | None:
    """Seconds, or None unless all of `text` is a length of time."""
    for phrase, fraction in _FRACTIONS.items():
        text = re.sub(rf"\b{phrase}\b", fraction, text)
    text = re.sub(r"\ban? (?=\d)", "", with_digits(text))
    text = re.sub(r"\ban?\b", "1", text)
    total, position = Fraction(0), 0
    while part := _PART.match(text, position):
        whole, fraction, unit, trailing_fraction = part.groups()
        unit = unit.removesuffix("s") or unit
        if not (size := _UNITS.get(_SHORT_UNITS.get(unit, unit))):
            return None
        total += size * sum(Fraction(n) for n in (whole, fraction, trailing_fraction) if n)
        position = part.end()
    return round(total) if 0 < position == len(text) else None


def say_duration(seconds: int) -> str:
    parts = []
    for unit, size in _UNITS.items():
        count, seconds = divmod(seconds, size)
        if count:
            parts.append(f"{count} {unit}{'s' if count > 1 else ''}")
    *larger, smallest = parts or ["0 seconds"]
    return f"{', '.join(larger)} and {smallest}" if larger else smallest


def with_digits(text: str) -> str:
    numbers, pattern = _number_words()
    text = re.sub(r"\ba hundred\b|^hundred\b", "one hundred", text).replace(
        "hundred and ", "hundred "
    )
    return re.sub(r"(\d) point (\d)", r"\1.\2", pattern.sub(lambda words: numbers[words[0]], text))


@cache
def _number_words() -> tuple[dict[str, str], re.Pattern[str]]:
    numbers = {spell_number(n).replace("-", " "): str(n) for n in range(201)}
    return numbers, re.compile(rf"\b(?:{'|'.join(sorted(numbers, key=len, reverse=True))})\b")
