"""Days, as people name them. Text comes here as `with_digits` writes it."""

import re
from calendar import monthrange
from collections.abc import Callable
from contextlib import suppress
from datetime import date, timedelta

from dateutil.easter import easter
from dateutil.relativedelta import TH, relativedelta

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
WEEKDAY = "|".join(WEEKDAYS)
NTH = r"(\d\d?)(?:st|nd|rd|th)"

_MONTH = "|".join(f"{month[:3]}(?:{month[3:]}|t)?" for month in MONTHS)
_YEAR = r"(?:,? (19\d\d|20\d\d|(?:19|20) \d\d)\b(?! ?[ap]m))?"
_SPAN = r"(an?|\d{1,5}) (day|week|fortnight|month|year)s?"
_NEAR = {"yesterday": -1, "today": 0, "tomorrow": 1}
_FEASTS: dict[str, Callable[[int], date]] = {
    "christmas eve": lambda year: date(year, 12, 24),
    "christmas(?: day)?": lambda year: date(year, 12, 25),
    "boxing day": lambda year: date(year, 12, 26),
    "new years? eve": lambda year: date(year, 12, 31),
    "new years?(?: day)?": lambda year: date(year, 1, 1),
    "valentines?(?: day)?": lambda year: date(year, 2, 14),
    "st patricks?(?: day)?": lambda year: date(year, 3, 17),
    "halloween": lambda year: date(year, 10, 31),
    "easter(?: sunday)?": easter,
    "thanksgiving": lambda year: date(year, 11, 1) + relativedelta(weekday=TH(4)),
}
DAY_WORDS = re.compile(
    rf"(?:{_MONTH}|{WEEKDAY}|{'|'.join(_NEAR)}|day|week|fortnight|month|year|valentine|patrick)s?"
    r"|christmas|eve|boxing|new|st|halloween|easter|thanksgiving"
    r"|this|coming|next|last|after|before|from|ago|now|time|end"
)


def take_day(text: str, today: date) -> tuple[date | None, str]:
    """The day that `text` names, and the rest of it. The 30th of February is a `ValueError`."""
    day, text = _take_named_day(text, today)
    if found := re.search(rf"\b{_SPAN} (ago|before)\b", text):
        return (day or today) - _span(found), _without(found)
    ahead = rf"\b(?:in )?{_SPAN}(?: time| from now| from| after| on)?\b"
    if found := re.search(ahead, text):
        return (day or today) + _span(found), _without(found)
    if day and (found := re.search(r"\bday (after|before)\b", text)):
        return day + timedelta(1 if found[1] == "after" else -1), _without(found)
    return day, text


def say_day(day: date, today: date) -> str:
    ahead = (day - today).days
    if near := next((name for name, offset in _NEAR.items() if offset == ahead), None):
        return near
    return f"on {day:%A}" if 0 < ahead < 7 else f"on {say_date(day, year=ahead > 300)}"


def say_date(day: date, *, year: bool = True) -> str:
    return f"{day:%A, %B} {say_nth(day.day)}{f', {day.year}' * year}"


def say_nth(number: int) -> str:
    ending = "th" if 4 <= number <= 20 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"


def _take_named_day(text: str, today: date) -> tuple[date | None, str]:
    day, text = _take_date(text, today)
    weekday = rf"\b(?:(next week) (?:on )?)?(?:(this coming|this|next|last|coming) )?({WEEKDAY})"
    if found := re.search(rf"{weekday}(?: (?:of )?(next week|this week|week))?\b", text):
        number = WEEKDAYS.index(found[3])
        if day and day.weekday() != number:
            raise ValueError("That date is another day of the week.")
        ahead = (number - today.weekday()) % 7
        if "next week" in {found[1], found[4]}:
            ahead = 7 + number - today.weekday()
        elif found[2] == "last":
            ahead -= 7
        elif found[4] == "week" or (found[2] == "next" and not ahead):
            ahead += 7
        return day or today + timedelta(ahead), _without(found)
    if not day and (found := re.search(rf"\b({'|'.join(_NEAR)})( week)?\b", text)):
        return today + timedelta(_NEAR[found[1]] + 7 * bool(found[2])), _without(found)
    return day, text


def _take_date(text: str, today: date) -> tuple[date | None, str]:
    def coming(make: Callable[[int], date], year: str | None = None) -> date:
        if year:
            return make(int(year.replace(" ", "")))
        for candidate in range(today.year, today.year + 9):  # Leap years can be eight apart.
            with suppress(ValueError):
                if (day := make(candidate)) >= today:
                    return day
        raise ValueError("There is no such date.")

    def of_month(number: str, month: str, year: str | None) -> date:
        index = [name[:3] for name in MONTHS].index(month[:3]) + 1
        return coming(lambda in_year: date(in_year, index, int(number)), year)

    if found := re.search(r"\b\d{4}-\d\d-\d\d\b", text):
        return date.fromisoformat(found[0]), _without(found)
    if found := re.search(rf"\b({_MONTH})\.? (?:the )?{NTH}\b{_YEAR}", text):
        return of_month(found[2], found[1], found[3]), _without(found)
    if found := re.search(rf"(?<!at )\b(\d\d?)(?:st|nd|rd|th)? (?:of )?({_MONTH})\b{_YEAR}", text):
        return of_month(found[1], found[2], found[3]), _without(found)
    if found := re.search(rf"\b({_MONTH})\.? (\d\d?)\b(?!:| ?[ap]m){_YEAR}", text):
        return of_month(found[2], found[1], found[3]), _without(found)
    for name, make in _FEASTS.items():
        if found := re.search(rf"\b{name}\b(?: this year)?{_YEAR}", text):
            return coming(make, found[1]), _without(found)
    if found := re.search(r"\b(?:end|last day) of (?:the|this) (month|year)\b", text):
        end = relativedelta(day=31, month=12 if found[1] == "year" else None)
        return today + end, _without(found)
    if found := re.search(rf"\bthe {NTH}(?: of (next|this|the) month)?\b", text):
        number = int(found[1])
        month = today + relativedelta(months=found[2] == "next" or number < today.day)
        if found[2] in {None, "the"} and number > monthrange(month.year, month.month)[1]:
            month += relativedelta(months=1)  # A short month is always followed by a long one.
        return month.replace(day=number), _without(found)
    return None, text


def _span(found: re.Match[str]) -> relativedelta:
    count = int(found[1]) if found[1].isdigit() else 1
    days = {"day": 1, "week": 7, "fortnight": 14}.get(found[2], 0)
    return relativedelta(
        days=count * days, months=count * {"month": 1, "year": 12}.get(found[2], 0)
    )


def _without(found: re.Match[str]) -> str:
    return " ".join(f"{found.string[: found.start()]} {found.string[found.end() :]}".split())
