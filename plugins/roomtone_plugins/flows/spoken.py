"""Starts a flow by voice: "run my morning flow".

The run belongs to a service and not to the request, which a tool's time limit or the next request
would end. A quick flow's result is the answer. A slow one's is announced when it comes.
"""

import re
import textwrap
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import trio

from roomtone import Effect, Host, Intent, Priority, RoomHandle, RoomtoneError, Turn, events, tool
from roomtone_plugins.flows.runner import Runner
from roomtone_plugins.flows.wording import for_speech

if TYPE_CHECKING:
    from roomtone_plugins.flows.plan import Plan

QUICK_SECONDS = 6
IN_PROCESS_SECONDS = 20
"""Under `ask` with no assistant listening, a run cannot outlive its request."""
ANNOUNCED_CHARACTERS = 550

_REQUEST = re.compile(
    r"(?:run|start) (?:(?:my|the|our) )?"
    r"(?:(?:work ?)?flow,? (?:called |named )?(?P<named>[\w' -]+?)"
    r"|(?P<flow>[\w' -]+?),? (?:work ?)?flow?)(?:,? (?:please|now|again))*[.!?]?",
    re.IGNORECASE,
)


@dataclass
class _Request:
    room: RoomHandle | None
    """Where it was asked for, if that was in a room."""
    waiting: bool = True
    answer: str = ""
    released: trio.Event = field(default_factory=trio.Event)


class SpokenFlows:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._runner = host.shared(Runner)

        @tool(effect=Effect.OUTSIDE, for_model=False)
        async def run_flow(turn: Turn, flow: str) -> str:
            """Run a saved flow."""
            try:
                plan = await self._runner.plan(flow)
                if (nursery := self._runner.nursery) is None:
                    return await self._run_in_request(plan)
                room = next((each for each in host.rooms if each.channel == turn.channel), None)
                return await self._hand_over(nursery, plan, _Request(room))
            except RoomtoneError as error:
                raise RoomtoneError(for_speech(str(error))) from None

        self.intent = Intent(run_flow, [_REQUEST], lambda s: {"flow": s["named"] or s["flow"]})

    async def _run_in_request(self, plan: "Plan") -> str:
        with trio.move_on_after(IN_PROCESS_SECONDS), self._runner.prepare(plan) as run:
            return (await run.perform()).text
        raise RoomtoneError(f"The {plan.name} flow was cut short. Use `roomtone flow run` for it.")

    async def _hand_over(self, nursery: trio.Nursery, plan: "Plan", request: _Request) -> str:
        try:
            await nursery.start(self._run_in_service, plan, request)
            with trio.move_on_after(QUICK_SECONDS):
                await request.released.wait()
        finally:
            request.waiting = False
        return request.answer or f"Running the {plan.name} flow."

    async def _run_in_service(
        self, plan: "Plan", request: _Request, task_status: trio.TaskStatus[None]
    ) -> None:
        async def ask_aloud(question: str) -> bool | None:
            request.released.set()  # The room cannot be asked until its request has been answered.
            return await request.room.ask_yes_or_no(question, risky=True) if request.room else None

        with self._runner.prepare(plan) as run:
            task_status.started()
            report = await run.perform(ask_aloud)
        if request.waiting:
            request.answer = report.text
            request.released.set()
        elif report.outcome != "stopped":
            await self._announce(report.text, request)

    async def _announce(self, text: str, request: _Request) -> None:
        text = textwrap.shorten(text, ANNOUNCED_CHARACTERS, placeholder="...")
        if request.room:  # It was asked for, so it does not wait out quiet hours as a notice.
            await request.room.say(text, priority=Priority.ALARM)
        else:
            self._host.emit(events.Notice(text, private=True))
