"""A time, a day and a repeat, as far as someone has given them. The clock is the local one."""

import re
import time as clock
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from typing import Any, Literal

from roomtone.language.days import DAY_WORDS, WEEKDAY, say_day, take_day
from roomtone.language.durations import is_duration_word, parse_duration
from roomtone.language.numbers import with_digits
from roomtone.language.repeats import REPEAT_WORDS, Repeat, take_repeat

Part = Literal["am", "pm", "morning", "afternoon", "evening", "night"]

_PART = re.compile(r"\b(?:in the |this |at )?(morning|afternoon|evening|night)s?\b")
_HALF = re.compile(r"(?<![a-z])([ap]m)\b")
_CLOCK = re.compile(
    r"(?:(?P<off>half|quarter|\d\d?)(?: minutes?)? (?P<way>past|after|to|before|till) "
    r"|(?P<half>half) )?"
    r"(?:oh )?(?P<hour>\d\d??)(?:[:. ]?(?:oh? )?(?P<minute>\d\d|(?<=[oh] )\d))?(?::00)?(?: ?o"
    r" ?clock)?"
)
_GLUE = re.compile(
    r"\b(?:at|on|the|a|of|by|about|around|sharp|starting|from|repeat(?:ing|s)?|recurring)\b|[,?!]"
)
_CLOCK_WORDS = re.compile(
    r"[ap]\.?m?|m|(?:morning|afternoon|evening|night)s?|tonight|noon|midday|midnight|oh?|o?clock"
    r"|past|to|at|on|in|the|by|for|sharp|later|earlier"
)


@dataclass(frozen=True)
class Moment:
    """As a parameter's type it takes words, such as "half six tomorrow", or an ISO time."""

    seconds: int | None = None
    """It is this long from now, and not a time of day."""
    day: date | None = None
    weekday_only: bool = False
    """The day was given by its name alone, so it may also mean a week later."""
    hour: int | None = None
    """As it was said, so from 1 to 12 it needs `part` to be sure."""
    minute: int = 0
    part: Part | None = None
    repeat: Repeat | None = None

    @classmethod
    def parse(cls, text: str) -> "Moment | None":
        """None unless every word of `text` is used."""
        return _parse(text, local_now().date())

    @property
    def clocks(self) -> list[time]:
        """The times of day that it could mean, the earlier first."""
        if self.hour is None:
            return []
        hour = self.hour % 12
        if self.hour > 12 or not self.hour:
            hours = [self.hour]
        elif self.part is None:
            hours = [hour, hour + 12]
        else:
            early = self.part in {"am", "morning"} or (self.part == "night" and hour < 5)
            hours = [hour if early else hour + 12]
        return [time(each, self.minute) for each in hours]

    def first(self, now: float) -> float | None:
        """When it first comes, as `time.time` counts. None if it has no time of day.

        With no a.m. or p.m. it is the next such time or, on another day, the one from 7 to 6.
        """
        if self.seconds is not None:
            return now + self.seconds
        today, clocks, repeat = date.fromtimestamp(now), self.clocks, self.repeat
        if not clocks:
            step = repeat and {"minute": 60, "hour": 3600}.get(repeat.unit)
            return now + step * repeat.interval if repeat and step and not self.day else None
        if repeat or self.day not in {None, today}:
            clocks = [clocks[0] if clocks[0].hour >= 7 else clocks[-1]]
        start = self.day or today
        if self.day and self.part == "night" and clocks[0].hour < 5 and not repeat:
            start += timedelta(1)  # "Tonight at one" is after midnight.
        if repeat and (repeat.weekdays or repeat.nth or repeat.unit == "year"):
            series = replace(repeat, interval=1)
            first = series.after(datetime.combine(start, clocks[0]), datetime.fromtimestamp(now))
            return first.timestamp() if first else now
        days = [start, start + timedelta(7 if self.weekday_only else 0 if self.day else 1)]
        # An hour that comes twice, as the clocks go back, is tried both times.
        times = [
            datetime.combine(day, at).replace(fold=fold).timestamp()
            for day in days
            for at in clocks
            for fold in (0, 1)
            if not (fold and _is_skipped(datetime.combine(day, at)))
        ]
        return min((at for at in times if at > now), default=max(times))

    def amended(self, change: "Moment") -> "Moment":
        """With what `change` gives in place of its own: "make that 6:15" keeps the day."""
        if change.seconds is not None:
            return replace(change, repeat=change.repeat or self.repeat)
        if self.seconds is not None and (change.hour is not None or change.day):
            days = self.seconds // 86_400
            self = Moment(day=local_now().date() + timedelta(days) if days else None)
        timed = self if change.hour is None else change
        dated = change if change.day or change.repeat else self
        if change.repeat == Repeat("week") and not change.day and (day := self.day):
            dated = replace(change, repeat=Repeat("week", weekdays=(day.weekday(),)))
        elif change.repeat and not (change.day or change.repeat.weekdays or change.repeat.nth):
            dated = replace(change, day=self.day)  # "Every year" is on the same day.
        hour = timed.hour
        if change.part and change.hour is None and hour is not None:
            hour = hour % 12 or 12
        return replace(dated, hour=hour, minute=timed.minute, part=change.part or self.part)

    def shifted(self, words: str) -> "Moment | None":
        """By "half an hour later" or "ten minutes earlier", counted from it and not from now."""
        length, _, way = words.lower().rpartition(" ")
        if way not in {"later", "earlier"} or not (seconds := parse_duration(length)):
            return None
        seconds = seconds if way == "later" else -seconds
        if self.seconds is not None:
            return replace(self, seconds=total) if (total := self.seconds + seconds) > 0 else None
        if (first := self.first(clock.time())) is None:
            return None
        at = datetime.fromtimestamp(first) + timedelta(seconds=seconds)
        return replace(
            _moment_at(at), day=self.day if self.repeat else at.date(), repeat=self.repeat
        )

    def __str__(self) -> str:
        """In words that `parse` reads back."""
        day = self.day and (f"{self.day:%A}" if self.weekday_only else self.day.isoformat())
        words = [
            self.seconds is not None and f"in {self.seconds} seconds",
            self.hour is not None and f"at {self.hour}:{self.minute:02}",
            self.part,
            day and (f"starting {self.day}" if self.repeat else day),
            self.repeat,
        ]
        return " ".join(str(word) for word in words if word)

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> Any:
        from pydantic_core import core_schema

        def validate(given: object, as_text: Any) -> Moment:
            if moment := given if isinstance(given, cls) else cls.parse(as_text(given)):
                return moment
            raise ValueError("I couldn't make out that time")

        return core_schema.no_info_wrap_validator_function(validate, core_schema.str_schema())


def local_now() -> datetime:
    return datetime.fromtimestamp(clock.time())


@lru_cache(1024)
def is_moment_word(word: str) -> bool:
    last = word.rpartition("-")[2]
    patterns = (_CLOCK_WORDS, DAY_WORDS, REPEAT_WORDS)
    return is_duration_word(word) or any(pattern.fullmatch(last) for pattern in patterns)


def say_moment(at: float, repeat: Repeat | None = None) -> str:
    moment, today = datetime.fromtimestamp(at), local_now().date()
    day = say_day(moment.date(), today)
    if repeat is None:
        return f"{say_clock(moment)} {day}"
    evident = repeat.interval == 1 and (repeat.weekdays or repeat.nth or repeat.unit == "day")
    return (
        f"{say_clock(moment)} {repeat}" if evident else f"{say_clock(moment)} {day}, and {repeat}"
    )


def say_clock(moment: datetime | time) -> str:
    minutes = f":{moment.minute:02}" if moment.minute else ""
    return f"{moment.hour % 12 or 12}{minutes} {'AM' if moment.hour < 12 else 'PM'}"


def _moment_at(at: datetime) -> Moment:
    part: Part = "am" if at.hour < 12 else "pm"
    return Moment(day=at.date(), hour=at.hour, minute=at.minute, part=part)


def _is_skipped(moment: datetime) -> bool:
    return datetime.fromtimestamp(moment.timestamp()) != moment


@lru_cache(1024)
def _parse(text: str, today: date) -> Moment | None:
    try:
        if re.fullmatch(r"\d{4}-\d\d-\d\d[T ]\d\d:[\d:.]+(?:Z|[-+][\d:]+)?", text):
            return _moment_at(datetime.fromtimestamp(datetime.fromisoformat(text).timestamp()))
        return _parse_words(text, today)
    except (ValueError, OverflowError):
        return None


def _parse_words(text: str, today: date) -> Moment | None:
    text = re.sub(r"(?<![a-z])([ap])\.? ?m\b\.?", r"\1m", text.lower()).strip(" .,?!")
    ahead = re.sub(r"^(?:in|for|after) |(?:'s?)? time$| from now$", "", text)
    if seconds := parse_duration(ahead):
        return Moment(seconds)
    text = re.sub(r"(?<=day|row|ght|ing)['\u2019]s\b|['\u2019]|^for ", "", text)
    text = re.sub(r"\b(?:12 |twelve )?(?:noon|midday)\b", "12 pm", text)
    text = re.sub(r"\b(?:12 |twelve )?midnight\b", "12 am", text)
    text = re.sub(r"\b(?:later )?tonight\b", "today night", text.replace("later today", "today"))
    text = re.sub(r"\b(quarter|ten|five|twenty) of (?=\w)", r"\1 to ", text)
    text = with_digits(re.sub(r"\bthis (?=morning|afternoon|evening)", "today ", text))

    repeat, text = take_repeat(text)
    if repeat and (end := re.search(r"\b(?:until|till) (.*)|\bfor (?:the next )?(\w+ \w+)", text)):
        last, rest = take_day(end[1] or end[2], today)
        if last is None:
            return None
        repeat = replace(repeat, until=last if end[1] else last - timedelta(1))
        text = text.replace(end[0], rest)
    day, undated = take_day(text, today)
    weekday_only = bool(day) and _names_weekday(text)
    named, half = _PART.search(undated), _HALF.search(undated)
    part: Any = half[1] if half else named and named[1]
    if named and named[1] == "night" and half and re.search(r"\b(?:12|[1-4])\b.*am", undated):
        part = "night"
    rest = " ".join(_GLUE.sub(" ", _HALF.sub(" ", _PART.sub(" ", undated, 1), 1)).split())
    moment = Moment(None, day, weekday_only, part=part, repeat=repeat)
    if not rest:
        return moment if day or repeat or part else None
    if not (found := _CLOCK.fullmatch(rest)):
        return None
    hour, minute = int(found["hour"]), int(found["minute"] or 0)
    off = {"half": 30, "quarter": 15}.get(found["off"] or found["half"]) or int(found["off"] or 0)
    if hour > 23 or minute > 59 or off > 30 or (off and minute) or (hour > 12 and part == "am"):
        return None
    if found["hour"].startswith("0") or rest.startswith("oh"):
        moment = replace(moment, part=part or "am")
    if found["way"] in {"to", "before", "till"}:
        if hour == 12 and part in {"am", "pm"}:  # Ten to noon is in the morning.
            moment = replace(moment, part="pm" if part == "am" else "am")
        hour, off = (hour - 1) % 24 or 12, 60 - off
    return replace(moment, hour=hour, minute=minute + off)


def _names_weekday(text: str) -> bool:
    dated = re.search(r"\b(?:this|next|last|week|days?)\b|\d(?:st|nd|rd|th)", text)
    return bool(re.search(WEEKDAY, text)) and not dated
