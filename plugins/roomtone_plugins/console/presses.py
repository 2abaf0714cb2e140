"""Carries out what is pressed on the Home page, and takes it back."""

import json
import secrets
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from roomtone import (
    Approval,
    ConflictError,
    Conversation,
    Host,
    MisuseError,
    RoomtoneError,
    ToolCall,
    Venue,
    printable,
)
from roomtone_plugins.console.api import Action, Input, Slider

CHANNEL = "console"
LONGEST_INPUT = 1000


@dataclass(frozen=True)
class Answer:
    text: str = ""
    question: str = ""
    """Nothing was done. If the user agrees to this, the press is sent again with it."""
    change: str = ""
    """Names the change, if it can be undone."""


class Presses:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._latest: dict[str, Conversation] = {}

    async def carry_out(
        self, action: Action, typed: Mapping[str, str], agreed: list[str]
    ) -> Answer:
        values = {
            each.name: value
            for each in action.inputs
            if (value := _value(each, typed.get(each.name, ""))) is not None
        }
        if action.confirm and action.confirm not in agreed:
            return Answer(question=action.confirm)
        if isinstance(action.does, ToolCall):
            return await self._call(action, action.does, values, agreed)
        return Answer(await action.does(**values))

    async def undo(self, change: str) -> Answer:
        """Undo the named change if it is still the latest. With no name, undo the latest."""
        if change and not (change in self._latest and self._latest[change].can_undo):
            raise ConflictError("Something else has changed since then, so nothing was undone.")
        result = await self._host.open_conversation(CHANNEL).call("undo", {})
        if not result.ok:
            raise ConflictError(result.text)
        return Answer(result.text)

    async def _call(
        self, action: Action, call: ToolCall, values: dict[str, Any], agreed: list[str]
    ) -> Answer:
        unanswered: list[str] = []

        async def approve(approval: Approval) -> bool:
            if (question := f"Shall I {approval.action}?") not in agreed:
                unanswered.append(question)
            return not unanswered

        # One conversation for each press, since a conversation's next call ends its last.
        conversation = self._host.open_conversation(CHANNEL, venue=Venue(approve=approve))
        fixed = json.loads(call.arguments) if isinstance(call.arguments, str) else call.arguments
        result = await conversation.call(call.name, {**fixed, **values})
        if unanswered:
            return Answer(question=unanswered[0])
        if refused := [each for each in action.inputs if each.name == result.invalid]:
            raise _refusal(refused[0])
        if not result.ok:
            raise RoomtoneError(result.text)
        if not conversation.can_undo:
            return Answer(result.text)
        self._latest = {(change := secrets.token_hex(8)): conversation}
        return Answer(result.text, change=change)


def _value(field: Input | Slider, typed: str) -> object:
    """None for an optional one that was left empty."""
    if len(typed) > LONGEST_INPUT:
        raise MisuseError(f"That is over the limit of {LONGEST_INPUT:,} characters.")
    words = printable(" ".join(typed.split()))
    if isinstance(field, Input) and not words:
        if field.optional:
            return None
        raise MisuseError(f"Fill in “{field.label}” first.{_advice(field)}")
    with suppress(ValueError):
        if isinstance(field, Slider):
            if field.lowest <= int(words) <= field.highest:
                return int(words)
        elif (value := field.parse(words)) is not None:
            return value
    raise _refusal(field)


def _refusal(field: Input | Slider) -> MisuseError:
    return MisuseError(f"I can't use that for “{field.label}”.{_advice(field)}")


def _advice(field: Input | Slider) -> str:
    if isinstance(field, Slider):
        return f" It goes from {field.lowest} to {field.highest}."
    return f" Try something like “{field.example}”." if field.example else ""
