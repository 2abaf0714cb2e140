"""The answer to "good morning": the weather, today's events and today's reminders."""

import re
from typing import Any

import trio

from roomtone import DeclinedError, Effect, Host, Result, Tool, local_now, tool
from roomtone_plugins.calendar import examples

_PARTS: dict[str, dict[str, Any]] = {
    "get_weather": {},
    "read_calendar": {"when": "today"},
    "list_alarms": {"when": "today", "kind": "reminder"},
}
_NOTHING = re.compile(r"There (?:is|are) no\b|I have no calendar\b")


def briefing_tool(host: Host) -> Tool:
    @tool(
        effect=Effect.NONE,
        for_model=False,
        ability="give a briefing",
        examples=examples.BRIEFING,
        counter_examples=examples.NOT_BRIEFING,
        phrase=lambda: "give you today's briefing",
    )
    async def give_briefing() -> Result:
        """Tell the weather, today's events and today's reminders."""
        said: dict[str, str] = {}

        async def ask(name: str) -> None:
            result = await host.open_conversation("briefing").call(name, _PARTS[name])
            if not (result.interrupted or _NOTHING.match(result.text)):
                said[name] = result.text

        async with trio.open_nursery() as nursery:
            for each in host.tools:
                # The weather skill has no effect outside until it has a place to ask about.
                is_unset = each.name == "get_weather" and each.effect is Effect.NONE
                if each.name in _PARTS and not is_unset:
                    nursery.start_soon(ask, each.name)
        if not said:
            raise DeclinedError
        hour = local_now().hour
        part = "morning" if hour < 12 else "afternoon" if hour < 18 else "evening"
        return Result(" ".join([f"Good {part}.", *(said[name] for name in _PARTS if name in said)]))

    return give_briefing
