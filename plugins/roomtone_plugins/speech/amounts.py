"""Money, measures, fractions and ranges."""

import re

from roomtone_plugins.speech.numerals import (
    DASH,
    END,
    FRACTION,
    NUMBER,
    START,
    Rule,
    after,
    before,
    fraction,
    number,
    ordinal,
    whole,
    with_article,
)
from roomtone_plugins.speech.units import CURRENCIES, PERIODS, SCALES, UNITS, any_of, inflected

_VALUE = rf"(?:{FRACTION}(?!\d)|{NUMBER})"
_UNIT, _CURRENCY = any_of(UNITS), any_of(CURRENCIES)
_SCALE = rf"(?: (?:thousand|[mb]illion|trillion)|{any_of(SCALES)})\b"
_PER = r"(?:/(?P<per>[A-Za-z]{1,12})(?P<per_power>[²³])?)?"
_POWERS = {
    "²": "square ",
    "2": "square ",
    "sq": "square ",
    "³": "cubic ",
    "3": "cubic ",
    "cu": "cubic ",
}
_MEASURES = (
    "cup|teaspoon|tablespoon|pint|quart|gallon|lit(?:re|er)|pound|ounce|inch|foot|yard|mile|acre"
    "|second|minute|hour|day|stick|tank"
)
_NOT_A_NOUN = "of|a|an|and|or|per|in|to|is|was|for|at|on|if|each|every|from|with|by|ago|away"
_IDIOMS = {"24/7": "twenty-four seven", "9/11": "nine eleven", "20/20": "twenty twenty"}


def _describes_a_noun(found: re.Match[str]) -> bool:
    """As in "a ten kilometre race", where the unit has no plural."""
    return before(found, r"\ban? ") and after(found, rf" (?!(?:{_NOT_A_NOUN})\b)[a-z]")


def _count(value: str, name: str, *, singular: bool = False) -> str:
    top, _, bottom = value.partition("/")
    if bottom and top.isdecimal() and 0 < int(top) < int(bottom):
        one = with_article(inflected(name, plural=False))
        part = fraction(value)
        if part.startswith("one "):
            part = with_article(part.removeprefix("one "))
        return f"half {one}" if value == "1/2" else f"{part} of {one}"
    return f"{number(value)} {inflected(name, plural=value != '1' and not singular)}"


def _per(found: re.Match[str]) -> str:
    if not (symbol := found["per"]):
        return ""
    name = inflected((UNITS | PERIODS).get(symbol, symbol), plural=False)
    return f" per {_POWERS.get(found['per_power'], '')}{name}"


def _from(found: re.Match[str], low: str) -> str:
    joint = "and" if before(found, r"\bbetween ") else "to"
    return f"{low} {joint} "


def _money(found: re.Match[str]) -> str:
    name, amount = CURRENCIES[found["currency"]], found["amount"]
    singular = _describes_a_noun(found)
    units, _, cents = amount.partition(".")
    minor = "penny" if name == "pound" else "cent" if name.endswith(("dollar", "euro")) else ""
    if scale := (found["scale"] or "").strip():
        said = f"{number(amount)} {SCALES.get(scale, scale)} {inflected(name, plural=not singular)}"
    elif len(cents) > 2 or not minor:
        said = _count(amount, name, singular=singular)
    else:
        cents = cents.ljust(2, "0").lstrip("0")
        parts = [_count(units, name, singular=singular)] * (units != "0" or not cents)
        said = " and ".join(parts + ([_count(cents, minor)] if cents else []))
    return said + _per(found)


def _money_range(found: re.Match[str]) -> str:
    currency, low, scale = found[1], found[2], (found[3] or "").strip()
    if "." in low and not (scale or after(found, rf"{NUMBER}{_SCALE}")):
        return _from(found, currency + low) + currency
    return _from(found, f"{number(low)} {SCALES.get(scale, scale)}") + currency


def _measure(found: re.Match[str]) -> str:
    name = _POWERS.get(found["shape"] or found["power"], "") + UNITS[found["unit"]]
    if found["unit"] == "m" and after(found, r" (?:people|users|views|copies|viewers|years)\b"):
        return f"{number(found['value'])} million"
    singular = found["gap"] == "-" or _describes_a_noun(found)
    return _count(found["value"], name, singular=singular) + _per(found)


def _range(found: re.Match[str]) -> str:
    """A score is said in the same way: "3 to 1"."""
    low = found[1]
    if after(found, r"\d{1,2}/\d") and "/" not in low and found[2] == "-":
        return found[0]  # "1-1/2" is one and a half.
    return _from(found, fraction(low) if re.fullmatch(FRACTION, low) else low)


def _slashed(found: re.Match[str]) -> str:
    *units, top, bottom = re.split(r"[ /-]", found[0])
    if found[0] in _IDIOMS:
        return _IDIOMS[found[0]]
    if not units:
        is_split = int(top) + int(bottom) == 100 and int(top) % 5 == 0
        if is_split or after(found, r" time\b"):
            return f"{whole(top)} {whole(bottom)}"
        is_mark = bottom in {"10", "100"} or before(found, r"\b(?:rat|scor)\w+(?: \w+){0,2}:? ")
        if (is_mark and not after(found, " of ")) or after(found, r" stars?\b"):
            return f"{whole(top)} out of {whole(bottom)}"
    return fraction(found[0])


def _inches(found: re.Match[str]) -> str:
    if found.string.count('"', 0, found.start()) % 2 and found[2] == '"':
        return found[0]  # It closes a quotation.
    return _count(found[1], "inch", singular=_describes_a_noun(found))


AMOUNTS: list[Rule] = [
    (
        rf"{START}(\d{{1,3}}(?:\.\d{{3}}){{0,3}}),(\d\d) ?€",
        lambda n: f"€{n[1].replace('.', '')}.{n[2]}",
    ),
    (rf"(?<!\w)({_CURRENCY}) ?({NUMBER})({_SCALE})?{DASH}(?:\1)?(?=\d)", _money_range),
    (
        rf"{START}(?<![-\u2013])({_VALUE}(?: ?{_UNIT}|[kKM]|st|nd|rd|th|s)?)({DASH})"
        rf"(?=(?:minus )?{_VALUE}(?![-\u2013]?\d))",
        _range,
    ),
    (
        rf"(?<!\w)(?P<currency>{_CURRENCY}) ?(?P<amount>{NUMBER})(?!\d)(?P<scale>{_SCALE})?"
        rf"(?: (?:USD|dollars)\b)?{_PER}",
        _money,
    ),
    (
        rf"{START}(?P<amount>{NUMBER})(?P<scale>{_SCALE})? ?(?P<currency>{_CURRENCY})(?!\w){_PER}",
        _money,
    ),
    (rf"{START}(\d{{1,2}})p\b", lambda n: _count(n[1], "penny")),
    (
        rf"{START}(\d)['\u2032\u2019] ?(\d{{1,2}})(?:[\"\u2033\u201d]|''|\b)",
        lambda n: f"{whole(n[1])} foot {whole(n[2])}",
    ),
    (rf"{START}({_VALUE})(\"|\u2033| ?in\.(?= [a-z])|in\b)", _inches),
    (rf"{START}(\d{{1,2}}) ?h ?(\d{{1,2}}) ?m(?:in)?\b", r"\1 h \2 min"),
    (rf"{START}({NUMBER}) s\b(?!')", r"\1 sec"),
    (r"\bfl\.? oz\b", "floz"),
    (
        rf"{START}(?P<value>{_VALUE})(?P<gap>[ -]?)(?:(?P<shape>sq|cu)\.? ?)?(?P<unit>{_UNIT})"
        rf"(?P<power>[²³]|(?<=m)[23])?{_PER}(?![\w'\u2019])",
        _measure,
    ),
    (
        rf"{START}(?<!\d[ -])(\d{{1,2}}/\d{{1,2}})[ -]({_MEASURES})(?:e?s)?\b",
        lambda n: (
            f"{fraction(n[1])} {n[2]}" if before(n, r"\b(?:an?|the) ") else _count(n[1], n[2])
        ),
    ),
    (
        rf"{START}({NUMBER})(?<!401)(k|M|bn)\b",
        lambda n: f"{number(n[1])} {SCALES[n[2]]}",
    ),
    (r"\b(km|m|cm|ft)([²³])", lambda n: _POWERS[n[2]] + inflected(UNITS[n[1]], plural=True)),
    (r"°[CF]\b|\b(?:km/h|m/s|mph)\b", lambda n: f" {inflected(UNITS[n[0]], plural=True)}"),
]
NUMBERS: list[Rule] = [
    (rf"{START}(\d{{1,3}}(?:,\d{{3}})|\d{{1,6}})(?:st|nd|rd|th)\b", lambda n: ordinal(n[1])),
    (rf"{START}(\d+\.\d+)/(5|10|100){END}", r"\1 out of \2"),
    (rf"{START}{FRACTION}(?:(?<=/100)0)?{END}", _slashed),
    (rf"{START}(?=[\d,]{{1,20}}\.\d){NUMBER}{END}", lambda n: number(n[0])),
]
