"""Money, times, years and units as they are said. Voices read plain numbers well by themselves."""

import re
from collections.abc import Callable

from roomtone import spell_number

_CURRENCIES = {"$": ("dollar", "cent"), "\u00a3": ("pound", "penny"), "\u20ac": ("euro", "cent")}
_SCALES = {"k": "thousand", "m": "million", "b": "billion", "bn": "billion"}
_UNITS = {
    "\u00b0C": "degree| Celsius", "\u00b0F": "degree| Fahrenheit", "\u00b0": "degree",
    "km/h": "kilometre| an hour", "mph": "mile| an hour", "m/s": "metre| a second",
    "km": "kilometre", "cm": "centimetre", "mm": "millimetre", "m": "metre", "mi": "mile",
    "ft": "foot", "kg": "kilogram", "mg": "milligram", "g": "gram", "lbs": "pound", "lb": "pound",
    "oz": "ounce", "ml": "millilitre", "mL": "millilitre", "L": "litre", "tsp": "teaspoon",
    "tbsp": "tablespoon", "kWh": "kilowatt hour", "kW": "kilowatt", "TB": "terabyte",
    "GB": "gigabyte", "MB": "megabyte", "ms": "millisecond", "min": "minute", "hrs": "hour",
    "hr": "hour", "%": "percent",
}  # fmt: skip
_PLURALS = {"penny": "pence", "foot": "feet", "percent": "percent"}
_MONTHS = "January February March April May June July August September October November December"
_NUMBER = r"\d{1,3}(?:,\d{3}){1,4}(?:\.\d+)?|\d{1,12}(?:\.\d+)?"
_START, _END = r"(?<![\w.,:/])", r"(?![\w/]|[.,:]\d)"


def _whole(digits: str) -> str:
    return spell_number(int(digits.replace(",", "")))


def _number(digits: str) -> str:
    whole, point, decimals = digits.partition(".")
    return " ".join([_whole(whole), *(["point", *map(_whole, decimals)] if point else [])])


def _count(digits: str, noun: str) -> str:
    noun, _, rest = noun.partition("|")
    return f"{_number(digits)} {noun if digits == '1' else _PLURALS.get(noun, f'{noun}s')}{rest}"


def _money(found: re.Match[str]) -> str:
    (major, minor), amount, scale = (
        _CURRENCIES[found[1]],
        found[2],
        (found[3] or "").strip().lower(),
    )
    whole, _, cents = amount.partition(".")
    if scale:
        return f"{_number(amount)} {_SCALES.get(scale, scale)} {major}s"
    if len(cents) > 2:
        return _count(amount, major)
    cents = cents.ljust(2, "0").lstrip("0")
    parts = [_count(whole, major)] * (whole != "0" or not cents)
    return " and ".join(parts + ([_count(cents, minor)] if cents else []))


def _time(found: re.Match[str]) -> str:
    hour, minute, half = found[1], int(found[2] or 0), (found[3] or "").upper()
    on_the_hour = "" if half else " o'clock" if 0 < int(hour) <= 12 else " hundred"
    minutes = f" {'oh ' * (minute < 10)}{_whole(str(minute))}" if minute else on_the_hour
    return f"{_whole(hour)}{minutes}{f' {half}M' * bool(half)}"


def _date(found: re.Match[str]) -> str:
    day = spell_number(int(found[3]), "ordinal")
    return f"{_MONTHS.split()[int(found[2]) - 1]} {day}, {found[1]}"


def _year(found: re.Match[str]) -> str:
    year = spell_number(int(found[1]), "year")
    return f"{re.sub('y$', 'ie', year)}s" if found[2] else year


_HALF = r" ?([AaPp])(?:\.[Mm]\.(?= |,)|\.?[Mm]\b)"
_RULES: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (rf"{_START}(\d{{4}})-(0[1-9]|1[0-2])-([0-3]\d)\b", _date),
    (r"(?<![\w.)])[-\u2010-\u2013\u2212](?=[$\u00a3\u20ac]?\d)", "minus "),
    (r"(?<![\d-])(\d{1,2}|\d{4}(?=.\d{4}))[-\u2013](?=(?:\d{1,3}|[12]\d{3})(?![\d-]))", r"\1 to "),
    (
        rf"([$\u00a3\u20ac])({_NUMBER})( (?:thousand|[mb]illion|trillion)\b|(?:[kKmMB]|bn)\b)?",
        _money,
    ),
    (rf"{_START}([01]?\d|2[0-3]):([0-5]\d)(?![\d:])(?:{_HALF})?", _time),
    (rf"{_START}(1[0-2]|[1-9])(){_HALF}", _time),
    (
        rf"{_START}({_NUMBER}) ?({'|'.join(map(re.escape, _UNITS))})(?![\w/'])",
        lambda found: _count(found[1], _UNITS[found[2]]),
    ),
    (rf"{_START}(\d{{1,6}})(?:st|nd|rd|th)\b", lambda n: spell_number(int(n[1]), "ordinal")),
    # Before a plural it is a count: "1500 people".
    (rf"{_START}(1[1-9]\d\d|20\d\d)(s)?{_END}(?! (?:people|(?!was|is|as|has)[a-z]+s)\b)", _year),
    (rf"{_START}(\d{{1,12}}\.\d+){_END}", lambda found: _number(found[1])),
    (rf"(?<=\d) 1/2{_END}", " and a half"),
    (rf"{_START}([13])/([24]){_END}", lambda n: _count(n[1], "half" if n[2] == "2" else "quarter")),
    (r" & ", " and "),
]


def as_said(text: str) -> str:
    for pattern, replacement in _RULES:
        text = re.sub(pattern, replacement, text)
    return text
