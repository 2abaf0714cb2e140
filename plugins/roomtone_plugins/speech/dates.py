"""Dates, times of day and years."""

import re

from roomtone import spell_number
from roomtone_plugins.speech.numerals import DASH, END, START, Rule, after, before, ordinal, whole
from roomtone_plugins.speech.units import UNITS, any_of

_MONTHS = (
    "January", "February", "March", "April", "May", "June", "July", "August", "September",
    "October", "November", "December",
)  # fmt: skip
_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_IN_FULL = {name[:length]: name for name in _MONTHS + _DAYS for length in (3, 4, 5, None)}
_MONTH = (
    rf"(?:{'|'.join(_MONTHS)}|(?:Jan|Feb|Mar|Apr|Ju[nl]|Aug|Sept?|Oct|Nov|Dec)\b(?:\.(?= \d))?)"
)
_WEEKDAY = rf"(?:{'|'.join(_DAYS)}|Mon|Tues?|Wed|Thu(?:rs?)?|Fri|Sat|Sun)"
_DAY = r"(3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?"
_YEAR = r"(?:1\d|20)\d\d"
_HALF = r" ?([AaPp])(?:\.[Mm]\.(?= [^A-Z]|,|[-\u2013])|\.?[Mm]\b)"
_CLOCK = r"\d{1,2}(?::\d\d){1,2}|\d{1,2}(?:[:.]\d\d)? ?[AaPp]\.?[Mm]\b\.?"
_PLURAL = r" (?:people|(?!(?:was|is|as|has|its|his|this|thus)\b)[a-z]+s)\b"
_SUM_BEFORE = r"\b(?:equals|times|plus|minus|divided by|answer|total|sum|result|that's)\b[^,;]*"
_SUM_AFTER = r" (?:times|plus|minus|divided|equals) "


def _name(short: str) -> str:
    return _IN_FULL[short.rstrip(".")]


def _year(digits: str) -> str:
    if len(digits) == 2:
        return f"{'oh ' * (digits[0] == '0')}{whole(digits)}"
    if digits[:2] == "10" and digits[2] != "0":
        return f"ten {whole(digits[2:])}"
    return spell_number(int(digits), "year")


def _date(year: str, month: str, day: str) -> str:
    return f"{_MONTHS[int(month) - 1]} {ordinal(day)}, {_year(year)}"


def _numeric_date(found: re.Match[str]) -> str:
    first, mark, second, year = found.groups()
    low, high = sorted((int(first), int(second)))
    is_version = mark == "." and (len(year) == 2 or before(found, r"(?:version|build) "))
    if not (0 < low <= 12 and high <= 31) or is_version or (mark == "-" and len(year) == 2):
        return found[0]
    if low != high <= 12 and mark != ".":  # Either could be the month, so they keep their order.
        return f"{whole(first)}, {whole(second)}, {_year(year)}"
    if int(first) > 12 or (mark == "." and int(second) <= 12):
        return f"the {ordinal(first)} of {_MONTHS[int(second) - 1]}, {_year(year)}"
    return _date(year, first, second)


def _short_date(found: re.Match[str]) -> str:
    is_dated = before(found, r"\b(?:on|due|until|expires|expiry|date)(?: is)?:? ")
    if (is_dated and not after(found, r" (?:of|cup|inch)")) or re.match(r"0\d", found[0]):
        return f"{_year(found[1].zfill(2)).removeprefix('oh ')}, {whole(found[2])}"
    return found[0]


def _month_first(found: re.Match[str]) -> str:
    last = f" to {ordinal(found[3])}" if found[3] else ""
    return f"{_name(found[1])} {ordinal(found[2])}{last}"


def _day_first(found: re.Match[str]) -> str:
    article = "" if before(found, r"\bthe ") else "the "
    last = f" to the {ordinal(found[2])}" if found[2] else ""
    return f"{article}{ordinal(found[1])}{last} of {_name(found[3])}"


def _time(found: re.Match[str]) -> str:
    hour, minute, half = found[1], int(found[2] or 0), (found[3] or "").upper()
    if not (half or minute or int(hour)):
        return "midnight"
    on_the_hour = "" if half else " o'clock" if 0 < int(hour) <= 12 else " hundred"
    minutes = f" {'oh ' * (minute < 10)}{whole(str(minute))}" if minute else on_the_hour
    return f"{whole(hour)}{minutes}{f' {half}M' * bool(half)}"


def _with_seconds(found: re.Match[str]) -> str:
    hours, minutes, seconds = map(int, found.groups())
    if before(found, r"\b(?:at|is|it's|now) ") or after(found, _HALF):
        clock = f"{found[1]}:{found[2]}"
        return f"{clock} and {seconds} sec" if seconds else clock
    return f"{hours} hr, {minutes} min and {seconds} sec"


def _ratio(found: re.Match[str]) -> str:
    is_named = before(found, r"\b(?:ratio|scale|odds)(?: of| is)? ")
    is_ratio = len(found[2]) != 2 or is_named or after(found, r" (?:aspect|ratio)")
    return f"{found[1]} to {found[2]}" if is_ratio else found[0]


def _years(found: re.Match[str]) -> str:
    is_count = after(found, rf"{_PLURAL}| ?{any_of(UNITS)}(?!\w)")
    if is_count and not before(found, r"\b(?:in|during) "):
        return found[0]
    return f"{_year(found[1])} {'and' if before(found, 'between ') else 'to'} {_year(found[2])}"


def _lone_year(found: re.Match[str]) -> str:
    is_dated = before(found, rf"\b(?:in|since|until|year|{_MONTH},?) ")
    is_count = after(found, _PLURAL) or before(found, _SUM_BEFORE) or after(found, _SUM_AFTER)
    if not (is_dated or found[2]) and (is_count or found[1] < "1100"):
        return found[0]
    year = _year(found[1])
    return f"{re.sub('y$', 'ie', year)}s" if found[2] else year


DATES: list[Rule] = [
    (rf"(\d{{4}}-\d\d-\d\d|\d\d?/\d\d?/\d{{4}}){DASH}(?=\d{{4}}-\d\d-|\d\d?/)", r"\1 to "),
    (
        r"(?<=\d{4}-\d\d-\d\d)T(\d\d:\d\d(?::\d\d)?)(Z?)",
        lambda n: f" at {n[1]}{' UTC' * bool(n[2])}",
    ),
    (
        rf"{START}(?<!-)({_YEAR})([-/])(0[1-9]|1[0-2])\2(0[1-9]|[12]\d|3[01])\b(?!-\d)",
        lambda n: _date(n[1], n[3], n[4]),
    ),
    (rf"{START}(?<!-)(\d\d?)([-/.])(\d\d?)\2({_YEAR}|\d\d){END}(?!-\d)", _numeric_date),
    (rf"{START}(\d\d?)/(\d\d?){END}", _short_date),
    (
        rf"\b({_WEEKDAY}|{_MONTH}){DASH}({_WEEKDAY}|{_MONTH})\b",
        lambda n: f"{_name(n[1])} to {_name(n[2])}",
    ),
    (rf"\b({_WEEKDAY})\.?(?=,? (?:{_MONTH} \d|{_DAY} {_MONTH}))", lambda n: _name(n[1])),
    (rf"({_MONTH} \d\d?|\d {_MONTH}){DASH}(?={_MONTH} \d|\d\d? {_MONTH})", r"\1 to "),
    (rf"{START}{_DAY}(?:{DASH}{_DAY})? (?:of )?({_MONTH})(?!\w| \d\d?{END})", _day_first),
    (rf"\b({_MONTH}) {_DAY}(?:{DASH}{_DAY})?{END}(?!{_HALF})", _month_first),
    (rf"\b({_MONTH})(?= {_YEAR}\b)", lambda n: _name(n[1])),
    (rf"{START}(?<!-)({_YEAR})(?:{DASH}|/)({_YEAR}|\d\d){END}(?!-\d)", _years),
]
TIMES: list[Rule] = [
    (rf"{START}({_CLOCK}|\d\d?){DASH}(?={_CLOCK})", r"\1 to "),
    (rf"{START}(\d\d?):([0-5]\d):([0-5]\d){END}", _with_seconds),
    (rf"{START}(\d{{1,3}}):(\d{{1,3}}){END}", _ratio),
    (rf"{START}([01]?\d|2[0-4]):([0-5]\d)(?![\d:])(?:{_HALF})?", _time),
    (rf"{START}(1[0-2]|[1-9])(?:\.([0-5]\d))?{_HALF}", _time),
]
YEARS: list[Rule] = [
    (rf"{START}({_YEAR})('?s)?{END}", _lone_year),
    (r"(?<![\w.])['\u2019]?([2-9]0)'?s\b", lambda n: f"{whole(n[1])[:-1]}ies"),
]
