"""Lengths of time, as people say them."""

import re
from fractions import Fraction
from functools import lru_cache

from roomtone.language.numbers import AMOUNT, is_number_word, parse_number, with_amounts
from roomtone.text import join_with_and

_UNITS = {"day": 86_400, "hour": 3600, "minute": 60, "second": 1}
_SPELLINGS = {
    "fortnight": 14 * 86_400,
    "week": 7 * 86_400,
    **_UNITS,
    "hr": 3600,
    "h": 3600,
    "min": 60,
    "m": 60,
    "sec": 1,
    "s": 1,
}
_PADDING = r"more|extra|additional|further|about|around|like|maybe|roughly|exactly|full|whole"
_PART = re.compile(rf"(?:and )?({AMOUNT}) ?([a-z]+)(?: and (\d/\d)$)?,? ?")


@lru_cache(1024)
def parse_duration(text: str) -> int | None:
    """Seconds, or None unless all of `text` is one length of time, with its largest unit first."""
    if re.search(r"(?i)(?:minute|hour) one\W*$", text):
        return None  # "A ten minute one" is not a second longer.
    text = re.sub(rf"\b(?:{_PADDING}) ", "", with_amounts(text).strip(" .,?!"))
    text = re.sub(r"^(?:another|an?) (?=\d)|(?<=/\d) (?:of )?an?\b|(?<=/\d) of\b", "", text)
    text = re.sub(r"\b(?:another|an?)\b|^(?=[a-z]+ and \d/)", "1 ", text).replace("  ", " ")
    if text.startswith("and "):
        return None
    total, position, last = Fraction(0), 0, 0
    while part := _PART.match(text, position):
        size = _SPELLINGS.get(part[2]) or _SPELLINGS.get(part[2].removesuffix("s"))
        if not size or (last and size >= last):
            return None
        total += size * (Fraction(part[1]) + Fraction(part[3] or 0))
        position, last = part.end(), size
    # "An hour and ten" is one length, but "five minutes and ten" is more likely two.
    smaller = {3600: r"(?:and )?([1-5]?\d)", 60: r"([1-5]?\d)"}.get(last)
    if smaller and (rest := re.fullmatch(smaller, text[position:])):
        return round(total) + int(rest[1]) * last // 60
    return round(total) if 0 < position == len(text) else None


def amend_duration(seconds: int | None, text: str) -> int | None:
    """A bare number keeps the unit that was used before, or else means minutes."""
    if (number := parse_number(text)) is None:
        return parse_duration(text)
    units = (size for size in (3600, 60) if abs(seconds or 60) % size == 0)
    unit = next(units, 1 if abs(seconds or 0) < 120 else 60)
    return round(number * (60 if unit == 3600 and number > 12 else unit))


def is_unit(word: str) -> bool:
    return word in _SPELLINGS or word.removesuffix("s") in _SPELLINGS


@lru_cache(1024)
def is_duration_word(word: str) -> bool:
    last = word.rpartition("-")[2]
    is_glue = re.fullmatch(rf"{_PADDING}|an?|another|and|of", last)
    return is_number_word(word) or is_unit(last) or bool(is_glue)


def say_duration(seconds: int) -> str:
    parts = []
    for unit, size in _UNITS.items():
        count, seconds = divmod(seconds, size)
        if count:
            parts.append(f"{count} {unit}{'s' if count > 1 else ''}")
    return join_with_and(parts) or "0 seconds"
