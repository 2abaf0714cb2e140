"""One run of a flow: its steps in order, until one fails or a person stops it."""

import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Literal

import trio

from roomtone import Approval, CallResult, Card, Host, RoomtoneError, Venue, events
from roomtone_plugins.flows.references import as_text, fill, steps_in
from roomtone_plugins.flows.wording import for_speech, in_brief, spelling

if TYPE_CHECKING:
    from roomtone_plugins.flows.plan import Plan

APPROVAL_SECONDS = 60
_YES, _NO = "Go ahead", "Cancel"

Outcome = Literal["done", "failed", "stopped"]
Asker = Callable[[str], Awaitable[bool | None]]


@dataclass(frozen=True)
class FlowStarted(events.Event):
    event = "flow_started"
    flow: str


@dataclass(frozen=True)
class FlowStep(events.Event):
    """A step has ended. `text` is its result, or why it failed."""

    event = "flow_step"
    logged = False
    flow: str
    step: str
    ok: bool
    text: str


@dataclass(frozen=True)
class FlowDone(events.Event):
    event = "flow_done"
    flow: str
    outcome: Outcome


@dataclass(frozen=True)
class Report:
    outcome: Outcome
    text: str
    """The closing message, which is spoken or printed."""
    results: dict[str, str]
    """The results of the steps that succeeded, by step name."""


@dataclass(frozen=True)
class StepProgress:
    name: str
    state: Outcome | Literal["running", "pending"]
    text: str


@dataclass(frozen=True)
class Progress:
    """A run as a screen shows it, while it lasts and afterwards."""

    started_at: float
    state: Outcome | Literal["running"]
    text: str
    steps: list[StepProgress]


def card_title(flow: str) -> str:
    return f"The {flow} flow"


class Run:
    def __init__(self, host: Host, plan: "Plan") -> None:
        self._host = host
        self._plan = plan
        self._results: dict[str, str] = {}
        self._scope = trio.CancelScope()
        self._started_at = time.time()
        self._ended_steps: list[StepProgress] = []
        self._ending: Report | None = None

    def progress(self) -> Progress:
        ending, steps = self._ending, list(self._ended_steps)
        ahead = [StepProgress(call.step, "pending", "") for call in self._plan.calls[len(steps) :]]
        if ahead and not (ending and ending.outcome == "failed"):
            ahead[0] = replace(ahead[0], state="stopped" if ending else "running")
        if ending:
            return Progress(self._started_at, ending.outcome, ending.text, steps + ahead)
        return Progress(self._started_at, "running", "", steps + ahead)

    async def perform(self, ask_aloud: Asker | None = None) -> Report:
        """A step that needs the owner's word is put on a card, and to `ask_aloud`."""
        report, venue = self._stopped(), Venue(approve=partial(self._approve, ask_aloud))
        self._host.emit(FlowStarted(self._plan.name))
        try:
            with self._scope, self._host.subscribe() as happenings:
                async with trio.open_nursery() as nursery:
                    nursery.start_soon(self._stop_on_escape, happenings)
                    report = await self._take_steps(venue)
                    nursery.cancel_scope.cancel()
            return report
        finally:
            self._ending = report
            self._host.emit(FlowDone(self._plan.name, report.outcome))

    def stop(self) -> None:
        self._scope.cancel()

    async def _stop_on_escape(self, happenings: trio.MemoryReceiveChannel[events.Event]) -> None:
        async for event in happenings:
            if isinstance(event, events.Stopped):
                self.stop()

    async def _take_steps(self, venue: Venue) -> Report:
        name = self._plan.name
        conversation = self._host.open_conversation("flow", venue=venue)
        foreign = set[str]()
        for call in self._plan.calls:
            swayed = not foreign.isdisjoint(steps_in(call.arguments))
            try:
                arguments = fill(call.arguments, self._results)
            except RoomtoneError as error:
                result = CallResult(str(error), ok=False)
            else:
                result = await conversation.call(call.tool, arguments, foreign=swayed)
            if result.interrupted:
                return self._stopped()
            shown = self._shown(call.step, result.text) if result.ok else result.text
            state: Outcome = "done" if result.ok else "failed"
            line = in_brief(shown if result.ok else for_speech(shown))
            self._ended_steps.append(StepProgress(call.step, state, line))
            self._host.emit(FlowStep(name, call.step, result.ok, shown))
            if not result.ok:
                reason = for_speech(result.text)
                return self._report("failed", f"The {name} flow failed at {call.step}. {reason}")
            self._results[spelling(call.step)] = result.text
            if result.foreign or swayed:  # Any tool may hand back the text that it was given.
                foreign.add(spelling(call.step))
        try:
            closing = as_text(fill(self._plan.say, self._results))
        except RoomtoneError as error:
            closing = f"The {name} flow is done, but I can't give its result. {error}"
        return self._report("done", closing or f"The {name} flow is done.")

    def _stopped(self) -> Report:
        return self._report("stopped", f"The {self._plan.name} flow was stopped.")

    def _report(self, outcome: Outcome, text: str) -> Report:
        results = {step: self._shown(step, result) for step, result in self._results.items()}
        return Report(outcome, text, results)

    def _shown(self, step: str, result: str) -> str:
        return "***" if spelling(step) in self._plan.typed_steps else result

    async def _approve(self, ask_aloud: Asker | None, approval: Approval) -> bool:
        """The first answer from any screen, or from the room. Silence is no."""
        question, approved = f"Shall I {approval.action}?", False
        card = Card("approval", card_title(self._plan.name), question, choices=(_YES, _NO))

        def settle(answer: bool) -> None:
            nonlocal approved
            if not nursery.cancel_scope.cancel_called:
                approved = answer
                nursery.cancel_scope.cancel()

        async def ask_room(ask: Asker) -> None:
            if (answer := await ask(f"{question} Say go ahead, or cancel.")) is not None:
                settle(answer)

        with self._host.show(card) as showing, trio.move_on_after(APPROVAL_SECONDS):
            async with trio.open_nursery() as nursery:
                if ask_aloud:
                    nursery.start_soon(ask_room, ask_aloud)
                settle(await showing.choice() == _YES)
        return approved
