"""`roomtone flow run`: shows each step as it ends, and passes on the user's approvals."""

from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any

import trio

from roomtone import Command, ConflictError, RoomtoneError
from roomtone_plugins.flows.run import card_title
from roomtone_plugins.flows.wording import in_brief

_AGREEMENTS = {"y", "yes", "go ahead"}

Record = dict[str, Any]


async def run_in_terminal(command: Command, flow: str, tab: int | None) -> None:
    name = (await command.api("POST", "flows/check", {"flow": flow}))["flow"]
    async with command.controls.events() as records, trio.open_nursery() as nursery:
        nursery.start_soon(_follow, command, records, name)
        try:
            report = await command.api("POST", "flows/run", {"flow": flow, "tab": tab})
        except ConflictError as refusal:  # The command was right, so its exit code is 1.
            raise RoomtoneError(f"The {name} flow was not started. {refusal}") from None
    if report["outcome"] != "done":
        raise RoomtoneError(report["text"])
    command.report("flow_done", report["text"], flow=name, **report)


async def _follow(command: Command, records: AsyncIterator[Record], name: str) -> None:
    answers = _Answers(command)
    async with trio.open_nursery() as nursery:
        async for record in records:
            match record:
                case {"event": "flow_step", "flow": flow} if flow == name:
                    _show_step(command, record)
                case {"event": "card", "title": title} if title == card_title(name):
                    command.report("confirmation", f"{record['text']} [y/N]", **_own(record))
                    answers.expect(nursery, record)
                case {"event": "flow_done", "flow": flow} if flow == name:
                    break
        nursery.cancel_scope.cancel()


class _Answers:
    """A line of input answers the latest question. Another screen may have answered it first."""

    def __init__(self, command: Command) -> None:
        self._command = command
        self._card: Record = {}
        self._reading = False

    def expect(self, nursery: trio.Nursery, card: Record) -> None:
        self._card = card
        if not self._reading:
            self._reading = True
            nursery.start_soon(self._pass_on)

    async def _pass_on(self) -> None:
        line = await self._command.read_line()
        self._reading = False
        if line or not self._command.attached:  # With no input, only another screen can answer.
            choice = self._card["choices"][0 if line.strip().lower() in _AGREEMENTS else -1]
            with suppress(ConflictError):
                await self._command.controls.choose(self._card["id"], choice)


def _show_step(command: Command, step: Record) -> None:
    line = f"{'ok  ' if step['ok'] else 'FAIL'}  {step['step']}: {in_brief(step['text'])}"
    command.report("flow_step", line, **_own(step))


def _own(record: Record) -> Record:
    return {key: value for key, value in record.items() if key not in {"event", "t"}}
