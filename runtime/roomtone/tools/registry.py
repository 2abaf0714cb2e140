"""The one door through which intents and the model call tools."""

import json
import logging
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import trio
from pydantic import ValidationError

from roomtone.errors import RoomtoneError, root_cause
from roomtone.running.changes import Changes
from roomtone.tools.confirmation import Approval, Confirmation, state_call
from roomtone.tools.policy import Caller, Policy
from roomtone.tools.tool import Effect, Tool

log = logging.getLogger(__name__)

CALL_SECONDS = 30
LATE_TOOLS_SECONDS = 8
LONGEST_RESULT = 20_000


@dataclass(frozen=True)
class Outcome:
    ok: bool
    text: str
    foreign: bool = False
    private: bool = False
    last_word: bool = False
    """The person must hear `text` itself, and the model must not try again."""
    confirmation: Confirmation | None = None


class ToolRegistry:
    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self._tools: dict[str, Tool] = {}
        self._awaited_until: list[float] = []
        self._changes = Changes()

    def offered(self) -> list[Tool]:
        return list(self._tools.values())

    def is_harmless(self, name: str) -> bool:
        return self._policy.is_harmless(self._find(name))

    def add(self, tools: Iterable[Tool]) -> None:
        added = dict(self._tools)
        for tool in tools:
            if added.setdefault(tool.name, tool) is not tool:
                raise RoomtoneError(
                    f"another plugin already has a tool named {tool.name}. "
                    "Rename it, or put the other in plugins.disabled."
                )
        self._tools = added

    def remove(self, tools: Iterable[Tool]) -> None:
        for tool in tools:
            self._tools.pop(tool.name, None)

    @contextmanager
    def awaiting_more(self) -> Iterator[None]:
        self._awaited_until.append(deadline := trio.current_time() + LATE_TOOLS_SECONDS)
        try:
            yield
        finally:
            self._awaited_until.remove(deadline)
            self._changes.announce()

    async def settled(self) -> None:
        """Wait a little for tools that are known to be on their way."""
        with trio.move_on_at(max(self._awaited_until, default=0)):
            await self._changes.until(lambda: not self._awaited_until)

    def accepts(self, name: str, arguments: Mapping[str, Any]) -> bool:
        try:
            _checked(self._find(name), arguments)
        except RoomtoneError:
            return False
        return True

    async def call(self, name: str, arguments: Mapping[str, Any] | str, caller: Caller) -> Outcome:
        """Never raises: a refusal or a crash is an outcome too."""
        try:
            tool = self._find(name)
            checked = _checked(tool, arguments)
        except RoomtoneError as error:
            return Outcome(False, str(error))
        if refusal := self._policy.refusal(tool, caller):
            return Outcome(False, refusal, last_word=tool.effect is Effect.MEMORY)
        if self._policy.needs_confirmation(tool, caller):
            confirmation = Confirmation(name, checked, caller.composed, state_call(tool, checked))
            if caller.approve is None:
                unconfirmed = "Not done: the user must confirm it."
                return Outcome(False, unconfirmed, confirmation=confirmation)
            if not await caller.approve(Approval(confirmation.action, tool.risky)):
                return Outcome(False, "That wasn't approved, so I haven't done it.", last_word=True)
        return await self._run(tool, checked, caller)

    async def _run(self, tool: Tool, arguments: dict[str, Any], caller: Caller) -> Outcome:
        try:
            with trio.fail_after(CALL_SECONDS):
                ok, text = True, str(await tool.implementation.run(arguments, caller.turn))
        except Exception as error:
            match root_cause(error):
                case RoomtoneError() as cause:
                    ok, text = False, str(cause)
                case TimeoutError() | trio.TooSlowError() if tool.effect is Effect.NONE:
                    return Outcome(False, "Sorry, no answer came in time.")
                case TimeoutError() | trio.TooSlowError():
                    unknown = "No answer came, so I don't know whether that happened. Please check."
                    return Outcome(False, unknown, last_word=True)
                case _:
                    log.exception("The tool %s crashed", tool.name)
                    return Outcome(False, "Sorry, that went wrong.")
        return Outcome(ok, text[:LONGEST_RESULT], tool.foreign, tool.private)

    def _find(self, name: str) -> Tool:
        if name not in self._tools:
            raise RoomtoneError(f"There is no tool named {name}.")
        return self._tools[name]


def _checked(tool: Tool, arguments: Mapping[str, Any] | str) -> dict[str, Any]:
    try:
        given = json.loads(arguments or "{}") if isinstance(arguments, str) else arguments
    except ValueError:
        raise RoomtoneError("The arguments were not valid JSON.") from None
    if not isinstance(given, Mapping):
        raise RoomtoneError("The arguments must be a JSON object.")
    try:
        return tool.implementation.validate(dict(given))
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
        raise RoomtoneError(f"Wrong arguments. {'; '.join(faults)}") from None
