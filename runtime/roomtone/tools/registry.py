"""Holds the tools. Every call to one is checked and run here, whoever makes it."""

import json
import logging
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import trio
from pydantic import ValidationError

from roomtone.errors import RoomtoneError, root_cause, without_secrets
from roomtone.running.changes import Changes
from roomtone.tools.confirmation import Approval, Confirmation, state_call
from roomtone.tools.hiding import hide
from roomtone.tools.policy import Caller, Policy
from roomtone.tools.results import Confirm, DeclinedError, MissingError, Result, Returned, Subject
from roomtone.tools.tool import Effect, Tool

log = logging.getLogger(__name__)

CALL_SECONDS = 30
LATE_TOOLS_SECONDS = 8
LONGEST_RESULT = 20_000
NEEDS_THE_NAME = "For that, say my name first, and ask again."


@dataclass(frozen=True)
class Outcome:
    ok: bool
    text: str
    foreign: bool = False
    private: bool = False
    last_word: bool = False
    """The person must hear `text` itself, and the model must not try again."""
    confirmation: Confirmation | None = None
    lack: MissingError | None = None
    declined: bool = False
    verbatim: bool = False
    subject: Subject | None = None
    undo: Callable[[], Awaitable[str]] | None = None
    irreversible: bool = False
    """It may have changed something, and gave no way to undo that."""
    invalid: str = ""
    """The parameter whose value was refused."""


class _InvalidError(RoomtoneError):
    def __init__(self, message: str, parameter: str) -> None:
        super().__init__(message)
        self.parameter = parameter


class ToolRegistry:
    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self._tools: dict[str, Tool] = {}
        self._awaited_until: list[float] = []
        self._changes = Changes()

    def offered(self) -> list[Tool]:
        return list(self._tools.values())

    def is_harmless(self, name: str) -> bool:
        return self._policy.is_harmless(self.find(name))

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

    @property
    def is_settled(self) -> bool:
        return not self._awaited_until

    async def settled(self) -> None:
        """Wait a little for tools that are known to be on their way."""
        with trio.move_on_at(max(self._awaited_until, default=0)):
            await self._changes.until(lambda: not self._awaited_until)

    def accepts(self, name: str, arguments: Mapping[str, Any]) -> bool:
        try:
            _checked(self.find(name), arguments)
        except RoomtoneError:
            return False
        return True

    async def call(self, name: str, arguments: Mapping[str, Any] | str, caller: Caller) -> Outcome:
        """Never raises: a refusal or a crash is an outcome too."""
        try:
            tool = self.find(name)
            checked = _checked(tool, arguments)
        except _InvalidError as error:
            return Outcome(False, str(error), invalid=error.parameter)
        except RoomtoneError as error:
            return Outcome(False, str(error))
        if refusal := self._policy.refusal(tool, caller):
            return Outcome(False, refusal, last_word=tool.effect is Effect.MEMORY)
        work: Callable[[], Awaitable[Returned]] = partial(
            tool.implementation.run, checked, caller.turn
        )
        asked = Confirmation(
            name, arguments if isinstance(arguments, Mapping) else checked, caller.composed, ""
        )
        if caller.agreed and caller.agreed.then:
            work = caller.agreed.then
        elif self._policy.needs_confirmation(tool, caller):
            only_checks = (
                caller.doubtful or caller.misheard or (caller.unsure and not caller.tainted)
            )
            risky = tool.risky or not only_checks
            if unapproved := await _approval(
                replace(asked, action=state_call(tool, hide(checked, caller.secret)), risky=risky),
                caller,
                tool.risky,
            ):
                return unapproved
        returned = await _attempt(work, tool)
        if isinstance(returned, Confirm):
            if returned.always and not caller.named:
                return Outcome(False, NEEDS_THE_NAME, last_word=True)
            needless = (caller.scripted and not caller.composed) or self._policy.trusts(tool)
            # A yes already given covers a deletion of Roomtone's own data, but none outside.
            is_own = tool.deletes and tool.effect is not Effect.OUTSIDE
            needless |= bool(caller.agreed) and is_own and not returned.risky
            needless &= not returned.always
            asked = replace(asked, action=returned.action, risky=returned.risky, then=returned.then)
            if not needless and (unapproved := await _approval(asked, caller, returned.risky)):
                # The question quotes what the tool has found.
                return replace(unapproved, foreign=tool.foreign, private=tool.private)
            returned = await _attempt(returned.then, tool)
        return _outcome(returned, tool)

    async def attempt(self, work: Callable[[], Awaitable[Returned]]) -> Outcome:
        """Run what a tool left for the answer to its question, under the same limits."""
        return _outcome(await _attempt(work, None), None)

    def find(self, name: str) -> Tool:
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
        if (first := error.errors()[0])["type"] == "string_too_long":
            raise RoomtoneError(
                f"That is over the limit of {first['ctx']['max_length']:,} characters."
            ) from None
        parameter = "".join(map(str, first["loc"][:1]))
        raise _InvalidError(f"Wrong arguments. {'; '.join(faults)}", parameter) from None


async def _approval(asked: Confirmation, caller: Caller, risky: bool) -> Outcome | None:
    """None if the call may go ahead."""
    if caller.approve is None:
        return Outcome(False, "Not done: the user must confirm it.", confirmation=asked)
    if await caller.approve(Approval(asked.action, risky)):
        return None
    return Outcome(False, "That wasn't approved, so I haven't done it.", last_word=True)


async def _attempt(
    work: Callable[[], Awaitable[Returned]], tool: Tool | None
) -> Returned | Outcome:
    try:
        with trio.fail_after(CALL_SECONDS):
            return await work()
    except Exception as error:
        match root_cause(error):
            case MissingError() as lack:
                foreign, private = (tool.foreign, tool.private) if tool else (False, False)
                return Outcome(
                    False, lack.question, foreign and bool(lack.options), private, lack=lack
                )
            case RoomtoneError() as cause:
                return replace(
                    _outcome(str(cause), tool),
                    ok=False,
                    irreversible=False,
                    declined=isinstance(cause, DeclinedError),
                )
            case TimeoutError() | trio.TooSlowError() if tool and tool.read_only:
                return Outcome(False, "Sorry, no answer came in time.")
            case TimeoutError() | trio.TooSlowError():
                unknown = "No answer came, so I don't know whether that happened. Please check."
                return Outcome(False, unknown, last_word=True, irreversible=True)
            case _:
                log.exception("The tool %s crashed", tool.name if tool else "that asked")
                return Outcome(False, "Sorry, that went wrong.")


def _outcome(returned: Returned | Outcome, tool: Tool | None) -> Outcome:
    if isinstance(returned, Outcome):
        return returned
    foreign, private = (tool.foreign, tool.private) if tool else (False, False)
    if isinstance(returned, Result):
        text, foreign = _shown(returned.text), foreign or returned.foreign
        return Outcome(
            True,
            text,
            foreign,
            private,
            verbatim=True,
            subject=returned.subject,
            undo=returned.undo,
        )
    acts = tool is None or not tool.read_only
    return Outcome(True, _shown(str(returned)), foreign, private, irreversible=acts)


def _shown(result: str) -> str:
    result = without_secrets(result)
    return f"{result[:LONGEST_RESULT]} (cut short)" if result[LONGEST_RESULT:] else result
