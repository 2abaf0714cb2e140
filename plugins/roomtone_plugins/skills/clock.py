"""The time and the date."""

from datetime import datetime

from roomtone import Effect, Intent, Tool, hookimpl, tool
from roomtone_plugins.skills.moments import say_clock

_TELL_ME = "[(tell me|do you know)]"
_NOW = "[[right] now]"


@tool(effect=Effect.NONE, foreign=False, private=False)
async def get_time() -> str:
    """Tell the local time."""
    return f"It's {say_clock(datetime.now())}."


@tool(effect=Effect.NONE, foreign=False, private=False)
async def get_date() -> str:
    """Tell today's date."""
    today = datetime.now()
    ending = "th" if 4 <= today.day <= 20 else {1: "st", 2: "nd", 3: "rd"}.get(today.day % 10, "th")
    return f"It's {today:%A, %B} {today.day}{ending}, {today.year}."


@hookimpl
def register_tools() -> list[Tool]:
    return [get_time, get_date]


@hookimpl
def register_intents() -> list[Intent]:
    time = [
        f"{_TELL_ME} what (time|timer) (is it|it is) {_NOW}",  # "Time is" runs into "timer is".
        f"(what's|whats|what is|tell me|give me) the [current] time {_NOW}",
        "(do you (have|know)|have you got) the time",
        "[[the] current] time",
    ]
    date = [
        f"{_TELL_ME} what (day|date|day of the week|month|year) (is it|it is|is today) [today]",
        "(what's|whats|what is|tell me|give me) (the|the current|today's|todays) date [today]",
        "(what's|what is) (today|the day [today])",
        "[today's] date",
    ]
    return [Intent(get_time, time), Intent(get_date, date)]
