"""How often something comes round, as people say it and as an iCalendar rule."""

import re
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta

from dateutil.rrule import rrulestr

from roomtone.language.days import NTH, WEEKDAY, WEEKDAYS, say_nth
from roomtone.text import join_with_and

_UNITS = {
    "minute": "MINUTELY",
    "hour": "HOURLY",
    "day": "DAILY",
    "week": "WEEKLY",
    "month": "MONTHLY",
    "year": "YEARLY",
}
_PART = "morning|afternoon|evening|night"
_ADVERBS = {
    **{rule.lower(): f"every {unit}" for unit, rule in _UNITS.items()},
    "everyday": "every day",
    "nightly": "every night",
    "annually": "every year",
    "fortnightly": "every 2 weeks",
    "every fortnight": "every 2 weeks",
    r"every half(?: an)? hour": "every 30 minutes",
    r"(?:1|once) (?:a|per|every) (?=hour|day|week|month|year)": "every ",
    r"(?:each|every single) ": "every ",
    r"(?:work|week|school) ?(?:day|night)": "weekday",
    rf"(?:every )?(weekday|weekend) ({_PART})s": r"every \1 \2",
    r"(?:during|in) the (?:work )?week\b": "weekdays",
    rf"(?:every )?((?:{WEEKDAY})(?:,? (?:and |to )?(?:{WEEKDAY}))*) ({_PART})s": r"every \1 \2",
    rf"(?<!day )(?<!days )(?<!end )(?:in the )?({_PART})s": r"every \1",
    rf"every (?={_PART})": "every day ",
}
_CODES = [name[:2].upper() for name in WEEKDAYS]
_GROUPS = {"weekday": (0, 1, 2, 3, 4), "weekend": (5, 6)}
_ONE = rf"(?:{WEEKDAY}|weekday|weekend)s?"
_DAYS = rf"{_ONE}(?:(?:,| and|, and| to| through| thru| till)? {_ONE})*"
_EVERY = r"\bevery (?:(other|2nd|[1-9]\d{0,2}) )?"
REPEAT_WORDS = re.compile(
    rf"{'|'.join(rule.lower() for rule in _UNITS.values())}|{_ONE}|every|everyday|each|other|once"
    r"|nightly|annually|fortnightly|single|per|work|workdays?|school|weeknights?|during|through"
    r"|thru|except|but|not|apart|until|till|starting|repeat(?:ing|s)?|recurring"
)


@dataclass(frozen=True)
class Repeat:
    unit: str
    """From "minute" to "year"."""
    interval: int = 1
    weekdays: tuple[int, ...] = ()
    """Monday is 0."""
    nth: int = 0
    """In a month: the day or, with a weekday, which of those. -1 is the last."""
    until: date | None = None

    @classmethod
    def from_rule(cls, rule: str) -> "Repeat":
        parts = dict(part.split("=") for part in rule.split(";"))
        return cls(
            next(unit for unit, name in _UNITS.items() if name == parts["FREQ"]),
            int(parts.get("INTERVAL", 1)),
            tuple(_CODES.index(code) for code in re.findall(r"\w\w", parts.get("BYDAY", ""))),
            int(parts.get("BYSETPOS") or parts.get("BYMONTHDAY") or 0),
            date.fromisoformat(parts["UNTIL"][:8]) if "UNTIL" in parts else None,
        )

    @property
    def rule(self) -> str:
        parts = {
            "FREQ": _UNITS[self.unit],
            "INTERVAL": self.interval if self.interval > 1 else None,
            "BYDAY": ",".join(_CODES[day] for day in self.weekdays),
            "BYSETPOS" if self.weekdays else "BYMONTHDAY": self.nth,
            "UNTIL": self.until and f"{self.until:%Y%m%d}T235959",
        }
        return ";".join(f"{name}={value}" for name, value in parts.items() if value)

    def after(self, start: datetime, moment: datetime) -> datetime | None:
        """The first time after `moment` in the series from `start`, all by the wall clock."""
        if self.unit in {"minute", "hour"} and not self.weekdays and moment > start:
            # The library would count from the start, which may be years of minutes ago.
            step = timedelta(minutes=self.interval * (60 if self.unit == "hour" else 1))
            start += (moment - start) // step * step
        following: datetime | None = rrulestr(self.rule, dtstart=start).after(moment)
        return following

    def __str__(self) -> str:
        names = [WEEKDAYS[day].title() for day in self.weekdays]
        group = next((name for name, days in _GROUPS.items() if days == self.weekdays), "")
        days, count = (
            group or join_with_and(names),
            {1: "", 2: "other " if self.weekdays else None}.get(self.interval),
        )
        every = (
            f"every {self.interval} {self.unit}s" if count is None else f"every {count}{self.unit}"
        )
        if self.nth:
            which = "last" if self.nth < 0 else say_nth(self.nth)
            every = f"on the {which} {days or 'day' * (self.nth < 0)} of {every}".replace("  ", " ")
        elif days:
            every = (
                f"every {count}{days}"
                if self.unit == "week" and count is not None
                else f"{every} on {days}"
            )
        return f"{every} until {self.until:%B} {say_nth(self.until.day)}" if self.until else every


def take_repeat(text: str) -> tuple[Repeat | None, str]:
    """The repeat in `text`, which is as `with_digits` writes it, and the rest."""
    for said, meant in _ADVERBS.items():
        text = re.sub(rf"\b{said}", meant, text)

    def take(pattern: str) -> re.Match[str] | None:
        nonlocal text
        if found := re.search(pattern, text):
            text = " ".join(text.replace(found[0], " ", 1).split())
        return found

    left_out = take(rf"\b(?:except|but not|but|apart from)(?: for| on)? ({_DAYS})\b")
    text = re.sub(r"\bof the month\b(?<!end of the month)", "of every month", text)
    unit = take(rf"(?:\bof )?{_EVERY}({'|'.join(_UNITS)})s?\b")
    repeat = Repeat(unit[2], _interval(unit[1])) if unit else None
    if repeat and repeat.unit == "month":
        if place := take(rf"\b(?:the )?(?:{NTH}|last)(?: ({WEEKDAY})| day)?\b"):
            repeat = replace(repeat, nth=int(place[1] or -1), weekdays=_weekdays(place[2] or ""))
    elif (days := _repeating_days(text)) and not (repeat and repeat.unit == "year"):
        several = _weekdays(days[3])
        if (
            repeat
            or days[1]
            or days[3].endswith("s")
            or (len(several) > 1 and days[3] != "weekend")
        ):
            take(re.escape(days[0]))
            weekly = Repeat("week", _interval(days[2]))
            repeat = replace(
                repeat if repeat and repeat != Repeat("day") else weekly, weekdays=several
            )
    if repeat and left_out:
        kept = set(repeat.weekdays or range(7)) - set(_weekdays(left_out[1]))
        if not kept or repeat.interval > 1 or repeat.unit not in {"day", "week"}:
            raise ValueError("Nothing would be left.")
        return Repeat("week", weekdays=tuple(sorted(kept))), text
    if left_out or (repeat and not -1 <= repeat.nth <= (5 if repeat.weekdays else 31)):
        raise ValueError("That never comes round.")
    return repeat, text


def _repeating_days(text: str) -> re.Match[str] | None:
    """In "from Monday, every weekday", the first is only where it starts."""
    found = list(re.finditer(rf"(?:({_EVERY})|\b)({_DAYS})\b", text))
    return next((days for days in found if days[1] or days[3].endswith("s")), [*found, None][0])


def _interval(word: str | None) -> int:
    return 1 if not word else int(word) if word.isdigit() else 2


def _weekdays(text: str) -> tuple[int, ...]:
    days: list[int] = []
    for joint, name in re.findall(rf"(to |through |thru |till )?({WEEKDAY}|weekday|weekend)", text):
        named = _GROUPS.get(name) or (WEEKDAYS.index(name),)
        span = (named[0] - days[-1]) % 7 if joint else 0
        days += [*((named[0] - back) % 7 for back in range(span)), *named]
    return tuple(sorted(set(days)))
