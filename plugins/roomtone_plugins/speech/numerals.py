"""What the rules share: the shapes of numbers, and their words."""

import re
from collections.abc import Callable

from roomtone import spell_number

Rule = tuple[str, str | Callable[[re.Match[str]], str]]

NUMBER = r"(?:\d{1,3}(?:,\d{3}){1,4}(?:\.\d{1,20})?|\d{1,12}(?:\.\d{1,20})?)"
FRACTION = r"(?:\d{1,3}[ -])?\d{1,3}/\d{1,3}"
START, END = r"(?<![\w/])(?<!\d[.,:])", r"(?![\w/]|[.,:]\d)"
DASH = r"(?:[-\u2013~]| [-\u2013~] )"


def whole(digits: str) -> str:
    return spell_number(int(digits.replace(",", "")))


def ordinal(digits: str) -> str:
    return spell_number(int(digits.replace(",", "")), "ordinal")


def number(text: str) -> str:
    if "/" in text:
        return fraction(text)
    units, point, decimals = text.partition(".")
    return " ".join([whole(units), *(["point", *map(whole, decimals)] if point else [])])


def fraction(text: str) -> str:
    *units, top, bottom = re.split(r"[ /-]", text)
    if not 0 < int(top) < int(bottom):
        return " ".join([*map(whole, units), whole(top), "over", whole(bottom)])
    part = {"2": "half", "4": "quarter"}.get(bottom) or ordinal(bottom).removeprefix("one ")
    if top != "1":
        parts = f"{whole(top)} {part}s"
    else:
        parts = with_article(part) if units else f"one {part}"
    return " and ".join([*map(whole, units), parts])


def with_article(noun: str) -> str:
    return (
        f"{'an' if re.match('[aeio]|hour', noun) and not noun.startswith('euro') else 'a'} {noun}"
    )


def spelled(code: str) -> str:
    """Character by character, with a pause where the code has a gap, and in any long run."""
    groups = []
    for run in re.findall(r"[^\W_]+", code):
        size = 4 if len(run) % 4 == 0 else 3 if len(run) > 5 else 5
        groups += re.findall(rf".{{1,{size}}}(?:.$)?", run)
    said = ", ".join(" ".join(whole(c) if c.isdecimal() else c.upper() for c in g) for g in groups)
    return said.replace("A ", "A, ")  # Without the pause, a voice reads the article.


def before(found: re.Match[str], pattern: str) -> bool:
    """Whether the words just before the match end with the pattern."""
    text = found.string[max(found.start() - 60, 0) : found.start()]
    return bool(re.search(rf"(?:{pattern})$", text, re.IGNORECASE))


def after(found: re.Match[str], pattern: str) -> bool:
    return bool(re.match(pattern, found.string[found.end() : found.end() + 60]))
