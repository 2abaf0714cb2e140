"""Numbers, in words or figures."""

import re
import unicodedata
from fractions import Fraction
from functools import cache, lru_cache

from text_to_num import alpha2digit

from roomtone.language.caching import cached_if_short
from roomtone.text import plain, spell_number

AMOUNT = r"\d{1,18}(?:\.\d{1,18}|/[1-9]\d{0,5})?"
"""A number as `with_amounts` writes it."""

_PARTS = {"half": 2, "halves": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "eighth": 8}
_PARTS |= {"sixth": 6, "tenth": 10, "3rd": 3, "4th": 4, "5th": 5, "6th": 6, "8th": 8, "10th": 10}
_PART = "|".join(_PARTS)
_SCALES = {"hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9, "dozen": 12}
_FIGURE = re.compile(r"[\d\u00bc-\u00be\u2150-\u215e]")
_SCALE = "|".join(_SCALES)
_PERCENT = re.compile(r" ?(?:%|per ?cent)$")
_NAMED_PERCENTS = {"maximum": 100, "max": 100, "full": 100, "half": 50, "halfway": 50, "minimum": 0}


@cached_if_short
def with_digits(text: str) -> str:
    """In lower case, with "twenty-one" as "21" and "twenty-first" as "21st"."""
    text = re.sub(r"(?<=[a-z])-(?=\w)|(?<=\d)-(?=[a-z])", " ", text.lower().replace("\u2019", "'"))
    text = re.sub(r"(?<=\d),(?=\d{3}\b)", "", re.sub("[\u2212\u2013]", "-", text))
    text = re.sub(rf"\ban? (?=(?:{_SCALE})\b)", "one ", text)
    text = re.sub(rf"\b(\d{{1,9}}(?:\.\d+)?) ({_SCALE})\b", _scaled, text)
    text = alpha2digit(text, "en", threshold=0)
    text = re.sub(r"\b(\d{1,9}) (dozen)\b", _scaled, text)
    text = re.sub(r"(?:(\d+) )?\bpoint (?=\d)", lambda found: f"{found[1] or 0}.", text)
    return re.sub(r"(?<![\w.])\.(?=\d)", "0.", text)


@cached_if_short
def with_amounts(text: str) -> str:
    """As `with_digits`, and with "two and a half" as "5/2". There, "a second" is no ordinal."""
    text = re.sub("[\u00bc-\u00be\u2150-\u215e]", _vulgar, text.lower())
    text = re.sub(r"\bhalf an? dozen\b", "six", re.sub(r"\b(?:a )?couple(?: of)?\b", "two", text))
    # Marked, so that "thirty second" and "twenty fifths" are not read as ordinals.
    text = with_digits(re.sub(rf"\b(second|{_PART})(s?)\b", r"qq\1\2", text)).replace("qq", "")
    text = re.sub(rf"(?:\b(an?|\d{{1,3}}) )?\b({_PART})s?\b", _fraction, text)
    return re.sub(r"\b(\d{1,9}) (?:and )?(\d/[1-9])\b", _mixed, text)


def parse_number(text: str) -> int | float | None:
    """None unless all of `text` is one number."""
    written = re.sub(r"^(?:minus|negative) ", "-", with_amounts(text).strip(" .,?!"))
    if not (found := re.fullmatch(rf"(-?{AMOUNT})(?: of)?(?: an?)?", written)):
        return None
    value = Fraction(found[1])
    return int(value) if value.denominator == 1 else float(value)


def parse_percent(text: str) -> int | None:
    """From 0 to 100, with or without the word "percent"."""
    bare = _PERCENT.sub("", text.lower())
    amount = _NAMED_PERCENTS.get(bare, parse_number(bare))
    return amount if isinstance(amount, int) and 0 <= amount <= 100 else None


def parse_level(text: str) -> int | None:
    """As `parse_percent`, but a bare number under ten is out of ten, as in "volume five"."""
    amount = parse_percent(text)
    return 10 * amount if amount and amount < 10 and not _PERCENT.search(text.lower()) else amount


def is_percent_word(word: str) -> bool:
    return is_number_word(word) or word in {*_NAMED_PERCENTS, "percent", "per", "cent", "a"}


@lru_cache(1024)
def is_number_word(word: str) -> bool:
    """It could be part of a number."""
    return any(part in _number_words() or _FIGURE.search(part) for part in word.split("-"))


def _scaled(found: re.Match[str]) -> str:
    value = Fraction(found[1]) * _SCALES[found[2]]
    return str(int(value) if value.denominator == 1 else float(value))


def _vulgar(found: re.Match[str]) -> str:
    return " " + unicodedata.normalize("NFKD", found[0]).replace("\u2044", "/")


def _fraction(found: re.Match[str]) -> str:
    return f"{found[1] if found[1] and found[1].isdigit() else 1}/{_PARTS[found[2]]}"


def _mixed(found: re.Match[str]) -> str:
    return str(int(found[1]) + Fraction(found[2]))


@cache
def _number_words() -> frozenset[str]:
    numbers = [*range(21), *range(30, 100, 10)]
    spelt = (spell_number(n, form) for n in numbers for form in ("cardinal", "ordinal"))
    parts = (f"{part} {part}s" for part in _PARTS)
    return frozenset(plain(" ".join([*spelt, *parts, *_SCALES, "point couple"])).split())
