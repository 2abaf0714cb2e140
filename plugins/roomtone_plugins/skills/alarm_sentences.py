"""The ways in which people ask about alarms and reminders."""

import re
import time
from functools import partial
from typing import Any

from roomtone import Intent, Tool
from roomtone_plugins.skills.durations import parse_duration
from roomtone_plugins.skills.moments import parse_moment


def _alarm(slots: dict[str, str], *, waking: bool = False) -> dict[str, str] | None:
    now, when = time.time(), slots["when"]
    if not (moment := parse_moment(when, now, waking=waking)):
        return None
    return {"when": when if moment == parse_moment(when, now) else f"{when} am"}


def _reminder(slots: dict[str, str]) -> dict[str, str] | None:
    """The time comes first or last, and any of "to", "at" and "in" may also be in the words."""
    words = slots["words"].split()
    for length in range(min(len(words) - 1, 9), 0, -1):
        for when, what in (words[:length], words[length:]), (words[-length:], words[:-length]):
            introduced = re.match(r"(at|in|on|every|each|next|this|to\w+|\w+day)\b", when[0], re.I)
            if introduced and what[0] in {"to", "about", "that"} and len(what) > 1:
                text = " ".join(when).strip(",")
                if parse_moment(text, time.time()):
                    return {"when": text, "reminder": " ".join(what).strip(",")}
    return None


def _timed(when: str) -> dict[str, Any] | None:
    return {"which": when} if parse_moment(when, time.time()) else None


def _with_default(kind: str, slots: dict[str, str]) -> dict[str, Any] | None:
    return _timed(slots["when"]) if "when" in slots else {"which": slots.get("which", kind)}


def _all_of(kind: str, slots: dict[str, str]) -> dict[str, Any]:
    return {"which": kind, "every": True}


def _snooze(slots: dict[str, str]) -> dict[str, int] | None:
    if "length" not in slots:
        return {}
    seconds = parse_duration(re.sub(r"^another |\bmore ", "", slots["length"]))
    return {"seconds": seconds} if seconds else None


def intents(
    set_alarm: Tool, cancel_alarm: Tool, snooze_alarm: Tool, list_alarms: Tool
) -> list[Intent]:
    reminding = re.compile(
        r"(?:remind me|set a reminder(?: for)?),? "
        r"(?P<words>.{1,300}?)(?:,? please)?[.?!]?",
        re.IGNORECASE,
    )
    cancel = "(cancel|delete|remove|clear|stop|dismiss|turn off)"
    listing = [
        "what (alarms|reminders) (do i have|are set)",
        "(list|what are|tell me) my (alarms|reminders)",
        "(is there|do i have) (an alarm|any (alarms|reminders)) [set]",
        "(when|what time) is my [next] alarm [set for]",
    ]
    found = [
        Intent(set_alarm, ["[(set|create|make)] [(an|the|my|a)] alarm {when}"], _alarm),
        Intent(set_alarm, ["wake me [up] {when}"], partial(_alarm, waking=True)),
        Intent(set_alarm, [reminding], _reminder),
        Intent(
            snooze_alarm, ["snooze [(it|[(the|my)] (alarm|reminder))] [[for] {length}]"], _snooze
        ),
        Intent(list_alarms, listing),
    ]
    for kind in ("alarm", "reminder"):
        one = [
            f"{cancel} [(the|my)] {kind} [((for|at) {{when}}|(to|about) {{which}})]",
            f"{cancel} [(the|my)] {{when}} {kind}",
        ]
        every = [f"{cancel} all [of] [(the|my)] {kind}s"]
        found += [
            Intent(cancel_alarm, one, partial(_with_default, kind)),
            Intent(cancel_alarm, every, partial(_all_of, kind)),
        ]
    return found
