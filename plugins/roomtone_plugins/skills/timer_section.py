"""Timers on the console's Home page."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace

from roomtone import Card, ToolCall
from roomtone_plugins.console.api import Action, Contents, Input, Row, Section
from roomtone_plugins.skills.timer_cards import TOOLS
from roomtone_plugins.skills.timer_examples import parse_length

_ICONS = {"Pause": "pause", "Resume": "play", "Cancel": "trash"}


_LENGTH = Input(
    "seconds", "Length", example="10 minutes", parse=lambda words: parse_length(words) or None
)
_NAME = Input("name", "Name", example="pasta", optional=True)


def timer_section(cards: Callable[[], Awaitable[Mapping[str, Card]]]) -> Section:
    """`cards` gives each running timer's card, by the timer's reference."""

    async def read() -> Contents:
        return Contents(
            [_row(timer, card) for timer, card in (await cards()).items()],
            empty="No timer is running.",
            add=Action("Start", ToolCall("set_timer", {}), [_LENGTH, _NAME]),
        )

    return Section("timers", "Timers", read, icon="timer", order=10)


def _row(timer: str, card: Card) -> Row:
    pause, cancel = (
        Action(choice, ToolCall(TOOLS[choice], {"name": timer}), icon=_ICONS[choice])
        for choice in card.choices
    )
    call = ToolCall("change_timer", {"name": timer, "to": True})
    change = Action("Change", call, [replace(_LENGTH, label="Time left")], icon="pencil")
    return Row(timer, card.title, card.text, [pause, change, cancel], ends_at=card.ends_at)
