"""Times of day and days, as people say them, on the local clock."""

import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from roomtone_plugins.skills.durations import parse_duration, with_digits

_DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_REPEATS = {"day": "0123456", "weekday": "01234", "weekend": "56"} | {
    day: str(number) for number, day in enumerate(_DAYS)
}
_PART = r"morning|afternoon|evening|night"
_DAY = re.compile(
    rf"\b(?:(?:every|each) (?P<repeat>{'|'.join(_REPEATS)}|(?={_PART}))|on (?P<on>weekday|weekend)s"
    rf"|(?:on |next |this )?(?P<day>today|tomorrow|{'|'.join(_DAYS)}))"
)
_HALF = re.compile(rf"\b(?:in the |this |at |to)?({_PART})\b|(?<![a-z])([ap]) ?m\b")
_CLOCK = re.compile(
    r"(?:(?P<off>half|quarter|\d\d?)(?: minutes)? (?P<way>past|after|to) )?"
    r"(?P<hour>\d\d??)(?:[:. ]?(?:oh? )?(?P<minute>\d\d|(?<=[oh] )\d))?(?: o'? ?clock)?"
)


@dataclass(frozen=True)
class Moment:
    at: float
    repeat: str = ""
    """The weekdays on which it recurs, as digits from Monday's 0."""
    clock: time | None = None


def next_at(clock: time, after: float, weekdays: str = "0123456") -> float:
    """Worked out by the calendar and not by adding seconds, so that daylight saving is right."""
    days = (date.fromtimestamp(after) + timedelta(ahead) for ahead in range(9))
    moments = (datetime.combine(day, clock) for day in days if str(day.weekday()) in weekdays)
    return next(moment.timestamp() for moment in moments if moment.timestamp() > after)


def parse_moment(text: str, now: float, *, waking: bool = False) -> Moment | None:
    """None unless all of `text` is a moment. With no a.m. or p.m., `waking` means the morning."""
    if re.fullmatch(r"\d{4}-\d\d-\d\d[T ].+", text):
        try:
            return Moment(datetime.fromisoformat(text).timestamp())
        except ValueError:
            return None
    text = re.sub(r"\b([ap])\.m\b\.?", r"\1m", text.lower()).replace("-", " ").strip(" .,")
    if seconds := parse_duration(re.sub(r"^(?:in|for) | from now$", "", text)):
        return Moment(now + seconds)

    text = text.replace("noon", "12 pm").replace("after12 pm", "afternoon")
    text = with_digits(text.replace("midday", "12 pm").replace("midnight", "12 am"))
    day, half = _DAY.search(text), _HALF.search(text)
    rest = re.sub(r"\b(?:at|for|a)\b", "", _HALF.sub(" ", _DAY.sub(" ", text, count=1)))
    if not (found := _CLOCK.fullmatch(" ".join(rest.split()))):
        return None
    if not (clocks := _readings(found, half and (half[1] or half[2]))):
        return None

    named = day and day["day"]
    if len(clocks) > 1 and (waking or (day and named != "today")):
        clocks = [min(clocks) if waking or min(clocks).hour >= 5 else max(clocks)]
    if day and not named:
        weekdays = _REPEATS[day["repeat"] or day["on"] or "day"]
        return Moment(next_at(clocks[0], now, weekdays), weekdays, clocks[0])
    if named in {"today", "tomorrow"}:
        on = date.fromtimestamp(now) + timedelta(named == "tomorrow")
        moments = [datetime.combine(on, clock).timestamp() for clock in clocks]
        return Moment(next((at for at in sorted(moments) if at > now), max(moments)))
    return Moment(min(next_at(clock, now, _REPEATS[named or "day"]) for clock in clocks))


def _readings(found: re.Match[str], half: str | None) -> list[time]:
    hour, minute = int(found["hour"]), int(found["minute"] or 0)
    if hour > 23 or minute > 59:
        return []
    if hour > 12 or found["hour"].startswith("0"):
        hours = [hour]
    elif half:
        small_hours = half == "night" and hour % 12 < 5
        hours = [hour % 12 + 12 * (half not in {"a", "morning"} and not small_hours)]
    else:
        hours = [hour % 12, hour % 12 + 12]
    off = {"half": 30, "quarter": 15}.get(found["off"]) or int(found["off"] or 0)
    minute += -off if found["way"] == "to" else off
    return [time(*divmod((60 * each + minute) % 1440, 60)) for each in hours]


def say_moment(at: float, now: float, repeat: str = "") -> str:
    moment = datetime.fromtimestamp(at)
    ahead = (moment.date() - date.fromtimestamp(now)).days
    if repeat:
        name = next(name for name, weekdays in _REPEATS.items() if weekdays == repeat)
        day = f"every {name.title() if name in _DAYS else name}"
    elif ahead < 2:
        day = "tomorrow" if ahead == 1 else "today"
    else:
        day = f"on {moment:%A}" if ahead < 7 else f"on {moment:%A, %B} {moment.day}"
    return f"{say_clock(moment)} {day}"


def say_clock(moment: datetime) -> str:
    minutes = f":{moment.minute:02}" if moment.minute else ""
    return f"{moment.hour % 12 or 12}{minutes} {'AM' if moment.hour < 12 else 'PM'}"
