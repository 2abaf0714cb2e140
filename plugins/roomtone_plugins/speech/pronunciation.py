"""Rewrites a clause as a person would read it out. Voices read plain numbers well by themselves."""

import re

from roomtone_plugins.speech import amounts, codes, dates, signs

# A rule turns what it recognises into words, which no later rule touches. So the shapes that are
# surest come first: a date before a telephone number, and that before a range.
_RULES = [
    *signs.SPELLINGS,
    *codes.ADDRESSES,
    *dates.DATES,
    *codes.CODES,
    *dates.TIMES,
    *signs.ARITHMETIC,
    *amounts.AMOUNTS,
    *dates.YEARS,
    *amounts.NUMBERS,
    *signs.LEFT_OVER,
]


def as_said(text: str) -> str:
    for pattern, replacement in _RULES:
        text = re.sub(pattern, replacement, text)
    return re.sub(r" (?=[,.](?: |$))", "", " ".join(text.split()))
