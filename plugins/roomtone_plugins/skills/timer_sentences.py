"""The ways in which people ask about timers."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from roomtone import Intent, Tool
from roomtone_plugins.skills.durations import parse_duration

_NOT_A_NAME = re.compile(
    r"\d|\b(?:a|an|the|my|for|in|to|on|of|from|by|and|or|not|don't|no|timers?|all|seconds?|minutes?"
    r"|hours?|half|if|when|how|what|is|are|do|does|it|i|you|named|called)\b"
)
Arguments = dict[str, Any] | None


def _is_name(words: str) -> bool:
    return len(words.split()) <= 3 and not _NOT_A_NAME.search(words)


def _new(slots: dict[str, str]) -> Arguments:
    seconds, name = parse_duration(slots["duration"]), slots.get("name", "")
    if not seconds or not _is_name(name):
        return None
    return {"seconds": seconds, "name": name} if name else {"seconds": seconds}


def _existing(slots: dict[str, str]) -> Arguments:
    if not (name := slots.get("name")):
        return {}
    return {"name": name} if _is_name(name) or parse_duration(name) else None


def _changed(sign: int) -> Callable[[dict[str, str]], Arguments]:
    def arguments(slots: dict[str, str]) -> Arguments:
        seconds = parse_duration(re.sub(r"^another |\bmore ", "", slots["duration"]))
        if slots["duration"].startswith("another") and not seconds:
            seconds = parse_duration(slots["duration"].replace("another", "a"))
        which = _existing(slots)
        return {"seconds": sign * seconds, **which} if seconds and which is not None else None

    return arguments


def intents(tools: Mapping[str, Tool]) -> list[Intent]:
    verb = "(set [(up|me)]|start|create|make|put on|give me|i need|i want)"
    start = f"[{verb}] [(a|an|the|my|another|a new)]"
    called = "(called|named|for [the])"
    one = "[(the|my|that)] (timer [(called|named|for [the]) {name}]|{name} timer)"
    some = f"({one}|[(the|my)] timers)"
    cancel = "(cancel|stop|delete|clear|remove|turn off)"
    new = [
        f"{start} timer [(for|to|of)] {{duration}} [{called} {{name}}]",
        f"{start} {{duration}} timer [{called} {{name}}]",
        f"{start} timer {called} {{name}} for {{duration}}",
        "[(set|start|create)] (a|an|the|my) {name} timer for {duration}",
        "(set|start|create) {name} timer for {duration}",
        "set a time (for|after) {duration}",  # How recognisers often hear "a timer for".
    ]
    length_then_name = re.compile(
        r"(?:set|start|create) an? (?P<duration>.+ (?:second|minute|hour)s?)"
        r" (?P<name>[a-z ]+) timer[.!]?",
        re.IGNORECASE,
    )
    more = [f"(add|put) {{duration}} (to|on) {one}", f"(increase|extend) {one} by {{duration}}"]
    less = [
        f"(remove|subtract|take) {{duration}} (from|off [of]) {one}",
        f"(decrease|reduce|shorten) {one} by {{duration}}",
    ]
    left = [
        f"how (long|much time|much longer) [is] [(left|remaining)] on {some}",
        f"time (left|remaining) on {some}",
        f"[(what's|what is) the] status of {some}",
        "[{name}] timer status",
        f"check [on] {some}",
        "how (long|much time) is left",
        "(what timers (are running|do i have)|list [(the|my)] timers)",
    ]
    every = [f"{cancel} ((all|both) [of] [(the|my)]|the|my) timers"]
    return [
        Intent(tools["set_timer"], [*new, length_then_name], _new),
        Intent(tools["change_timer"], more, _changed(1)),
        Intent(tools["change_timer"], less, _changed(-1)),
        Intent(tools["cancel_timer"], every, lambda _: {"every": True}),
        Intent(tools["cancel_timer"], [f"{cancel} {one}"], _existing),
        Intent(tools["pause_timer"], [f"(pause|hold) {one}"], _existing),
        Intent(tools["resume_timer"], [f"(resume|continue|unpause) {one}"], _existing),
        Intent(tools["timer_status"], left, _existing),
    ]
