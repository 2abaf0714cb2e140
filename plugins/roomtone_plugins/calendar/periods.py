"""The stretch of time that someone means: "Friday evening", "next week", "from 2 to 4"."""

import math
import re
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta

from dateutil.relativedelta import relativedelta

from roomtone import (
    Moment,
    SlotType,
    is_moment_word,
    local_now,
    parse_number,
    say_clock,
    say_day,
)

HOURS = {
    "morning": (0, 12), "am": (0, 12), "afternoon": (12, 17), "pm": (12, 24),
    "evening": (17, 24), "night": (17, 24),
}  # fmt: skip
FIRST_HOUR = 8
"""With no a.m. or p.m., an hour is taken to be from this one in the morning to 7 at night."""
_MONTHS = [f"{date(2000, month, 1):%B}".lower() for month in range(1, 13)]
_OWN_WORDS = re.compile(r"between|rest|few|couple|all|whole|over|lunch(?:time)?|right|\S+-\S+")
_LEAD = re.compile(r"^(?:(?:for|on|in|at|over|during|of|the|my|rest|all|whole|later)\b ?)*")
_JOINT = re.compile(r" (to|till|until|through|and) |(?<=[\dm]) ?(-) ?(?=\d\d?\b(?!-))")
_ALL_DAY = re.compile(r"\b(?:for )?(?:all|the whole)[ -]day\b(?: long)?")


@dataclass(frozen=True)
class Period:
    start: datetime
    end: datetime
    words: str
    """As it is said back: "on Friday evening"."""
    is_instant: bool = False
    """One time of day was named."""

    @property
    def is_one_day(self) -> bool:
        return self.start.date() == (self.end - timedelta(seconds=1)).date()


@dataclass(frozen=True)
class Timing:
    """A moment, or two with "to" between them."""

    first: Moment
    last: Moment | None = None
    all_day: bool = False

    @classmethod
    def parse(cls, words: str) -> "Timing | None":
        words, all_day = _ALL_DAY.subn("", _plain(words))
        if not (words := " ".join(words.split())):
            return cls(Moment(), all_day=True) if all_day else None
        whole = Moment.parse(words)
        if whole and whole.seconds is not None and not re.search(r"^in |from now|time$", words):
            return None  # "For an hour" is how long it lasts.
        for joint in _JOINT.finditer(words):
            if (
                both := _range(words[: joint.start()], joint[0].strip(), words[joint.end() :])
            ) and (not (whole and whole.repeat and whole.repeat.until) or both[1].hour is not None):
                return cls(*both, bool(all_day))
        return cls(whole, all_day=bool(all_day)) if whole else None

    def clocks(self, *, late: bool = False) -> tuple[time | None, time | None]:
        """When it starts and ends. `late` takes an unclear hour for one in the evening."""
        first, last = self.first.clocks, self.last.clocks if self.last else []
        if not first:
            return None, None
        if first[1:] and len(last) == 1:  # "From 2 to 4 pm".
            start = max((each for each in first if each < last[0]), default=first[-1])
        else:
            is_early = first[0].hour < FIRST_HOUR or (late and first[0].hour < 12)
            start = first[-1] if is_early else first[0]
        return start, next((each for each in last if each > start), next(iter(last), None))


def bounds_of(period: Period | None, now: float) -> tuple[float, float]:
    """Its start and end as timestamps. With no period, all that is still to come."""
    return (period.start.timestamp(), period.end.timestamp()) if period else (now, math.inf)


def period_of(words: str) -> Period | None:
    now = local_now()
    if span := _span(_LEAD.sub("", _plain(words)), now):
        return span
    if not (timing := Timing.parse(words)):
        return _beyond(_plain(words))
    first, last, today = timing.first, timing.last, now.date()
    if first.seconds is not None:
        at = now + timedelta(seconds=first.seconds)
        if first.seconds >= 86_400:
            return _days(at.date(), at.date(), say_day(at.date(), today))
        return Period(at, at + timedelta(minutes=1), f"at {say_clock(at)}", is_instant=True)
    day = first.day or today
    if first.repeat:  # "On Fridays" is answered for the next.
        if len(first.repeat.weekdays) != 1 or first.repeat.nth:
            return None
        day = today + timedelta((first.repeat.weekdays[0] - today.weekday()) % 7)
    last_day, said = (last and last.day) or day, say_day(day, today)
    start, end = timing.clocks()
    if start and end:
        begins, ends = datetime.combine(day, start), datetime.combine(last_day, end)
        words = f"from {say_clock(start)} to {say_clock(end)} {said}"
        return Period(begins, ends if ends > begins else ends + timedelta(1), words)
    if start:
        at, later = datetime.combine(day, start), datetime.combine(day, first.clocks[-1])
        at = later if at < now < later else at  # "At 9", said at noon.
        return Period(at, at + timedelta(minutes=1), f"at {say_clock(at)} {said}", is_instant=True)
    if last_day != day:
        return _days(day, last_day, f"from {say_day(day, today)} to {say_day(last_day, today)}")
    if first.part:
        part = {"am": "morning", "pm": "afternoon"}.get(first.part, first.part)
        said = (
            ("tonight" if part == "night" else f"this {part}")
            if day == today
            else (f"{said} {'in the ' * (',' in said)}{part}")
        )
        begins, ends = (start_of(day) + timedelta(hours=hour) for hour in HOURS[first.part])
        return Period(begins, ends, said)
    return _days(day, day, said)


def _beyond(words: str) -> Period | None:
    """As in "tomorrow after 3" and "before noon"."""
    way = re.search(r"\b(after|before) (?=\S)", words)
    rest = words.replace(way[0], "at ", 1) if way else ""
    if not (way and Timing.parse(rest) and (at := period_of(rest)) and at.is_instant):
        return None
    day, said = start_of(at.start.date()), way[1] + at.words.removeprefix("at")
    return (
        Period(at.start, day + timedelta(1), said)
        if way[1] == "after"
        else Period(day, at.start, said)
    )


def _plain(words: str) -> str:
    words = re.sub(r"['\u2019]s\b", "", words.lower().strip(" .,?!"))
    return re.sub(r"\blunch ?time\b", "12 pm", words)


def _span(words: str, now: datetime) -> Period | None:
    today = now.date()
    if words in {"now", "right now"}:
        return Period(now, now + timedelta(minutes=1), "right now", is_instant=True)
    if words in {"day", "today"}:
        return _days(today, today, "today")
    named = r"(?:(this coming|this|next|last|coming) )?(weekend|week|month|year)( after next)?"
    if found := re.fullmatch(named, words):
        unit, ahead = found[2], 2 if found[3] else {"next": 1, "last": -1}.get(found[1], 0)
        said = f"the {unit} after next" if found[3] else f"{('this', 'next', 'last')[ahead]} {unit}"
        if unit in {"month", "year"}:
            months = 1 if unit == "month" else 12
            first = today.replace(day=1, month=today.month if months == 1 else 1)
            first += relativedelta(months=ahead * months)
            return _days(first, first + relativedelta(months=months, days=-1), said)
        # On a Sunday, people mean the week that is about to begin.
        is_turning = unit == "week" and not ahead and today.weekday() == 6
        monday = today + timedelta(7 * ahead - today.weekday())
        first = monday + timedelta(5 * (unit == "weekend"))
        return _days(first, monday + timedelta(6 + 7 * is_turning), said)
    if (month := words.removeprefix("this ").removeprefix("next ")) in _MONTHS:
        first = today.replace(day=1) + relativedelta(
            months=(_MONTHS.index(month) + 1 - today.month) % 12
        )
        return _days(first, first + relativedelta(months=1, days=-1), f"in {month.title()}")
    if found := re.fullmatch(
        r"(?:next|coming) (?:(.+?) (?:of )?)?(hour|day|week|month)(s?)", words
    ):
        vague = {None: 3 if found[3] else 1, "few": 3, "couple": 2}
        count = vague.get(found[1]) or parse_number(found[1])
        if isinstance(count, int) and 0 < count <= 366:
            said = f"in the next {f'{count} {found[2]}s' if count > 1 else found[2]}"
            if found[2] == "hour":
                return Period(now, now + timedelta(hours=count), said)
            length = {"day": 1, "week": 7, "month": 31}[found[2]] * count
            return _days(today, today + timedelta(length), said)
    return None


def _range(left: str, joint: str, right: str) -> tuple[Moment, Moment] | None:
    is_marked = bool(re.search(r"\b(?:from|between)\b", left))
    is_clock = re.search(r"\b(?:five|ten|twenty|quarter|minutes?|5|10|20|25)$", left)
    if joint == "to" and is_clock and not is_marked:
        return None  # "Ten to four".
    first, last = Moment.parse(re.sub(r"\bbetween\b", "", left)), Moment.parse(right)
    if not (first and last) or first.seconds or last.seconds:
        return None
    if first.hour is None and last.hour is None:
        if not (first.day and last.day) or first.repeat or last.repeat:
            return None
        if last.day <= first.day and last.weekday_only:
            last = replace(last, day=last.day + timedelta(7))
        assert last.day
        is_next = last.day - first.day == timedelta(1)
        is_range = last.day > first.day and (joint != "and" or is_marked or is_next)
        return (first, last) if is_range else None
    if first.hour is None or last.hour is None or (joint == "and" and not is_marked):
        return None
    if not (first.day or first.repeat):  # "From 2 to 4 tomorrow".
        first = replace(first, day=last.day, weekday_only=last.weekday_only, repeat=last.repeat)
    return (first, last) if not last.day or not first.day or last.day >= first.day else None


def _days(first: date, last: date, words: str) -> Period:
    words = re.sub(r"\b(from|to) on ", r"\1 ", words)
    return Period(start_of(first), start_of(last + timedelta(1)), words)


def start_of(day: date) -> datetime:
    return datetime.combine(day, time())


def _takes(word: str) -> bool:
    return is_moment_word(word) or bool(_OWN_WORDS.fullmatch(word))


def timing_words(words: str) -> str | None:
    return words if Timing.parse(words) else None


def _period_words(words: str) -> str | None:
    return words if period_of(words) else None


def _amended(earlier: str | None, words: str) -> str | None:
    """What a correction leaves out stays: "no, at four" keeps the day, and "Friday" the hours."""
    before, change = Timing.parse(earlier or ""), Timing.parse(words)
    if before and not before.last and (shifted := before.first.shifted(words)):
        return str(shifted)
    if not (before and change) or (change.last and change.last.hour is None):
        return timing_words(words)
    first = before.first.amended(change.first)
    if change.all_day:
        return f"{replace(first, hour=None, part=None)} all day"
    last = change.last or (before.last if change.first.hour is None else None)
    if last and last.hour is not None:
        return timing_words(f"from {first} until {replace(last, day=None, repeat=None)}")
    return timing_words(f"{first}{' all day' * (before.all_day and first.hour is None)}")


def _amended_period(earlier: str | None, words: str) -> str | None:
    """After "what's on Friday morning?", "and Saturday?" means all of it."""
    change = Timing.parse(words)
    keeps_day = change and not change.first.day and not _span(_plain(words), local_now())
    return _period_words((keeps_day and _amended(earlier, words)) or words)


A_PERIOD = SlotType(
    parse=_period_words,
    takes=_takes,
    join=lambda first, second: _period_words(f"{first} {second}"),
    amend=_amended_period,
    ask="For which day?",
    samples=("tomorrow", "today", "on Friday", "this week", "on March 12th", "this afternoon"),
)
A_TIMING = SlotType(
    parse=timing_words,
    takes=_takes,
    join=lambda first, second: timing_words(f"{first} {second}"),
    amend=_amended,
    ask="When is it?",
    samples=("tomorrow at 3", "on Friday at noon", "on March 12th", "next Monday at 10 am"),
)
