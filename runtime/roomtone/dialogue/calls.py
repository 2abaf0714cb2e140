"""Runs a turn's tool calls side by side. Each gets one result, even if the turn is interrupted."""

from collections.abc import Sequence
from dataclasses import replace

import trio

from roomtone import events
from roomtone.audio import tones
from roomtone.dialogue.pending import Consent, Detail
from roomtone.dialogue.turn_state import TurnState
from roomtone.messages import Message, ToolCall
from roomtone.tools.confirmation import Confirmation
from roomtone.tools.hiding import as_shown, secret_names
from roomtone.tools.policy import Caller
from roomtone.tools.registry import Outcome

SLOW_SECONDS = 1.5
WORKING_SOUND_EVERY = 4
_NO_RESULT = Outcome(False, "Interrupted before it finished. Whether it took effect is unknown.")


async def run_calls(
    state: TurnState,
    turn: object,
    calls: Sequence[ToolCall],
    *,
    composed: bool,
    agreed: Confirmation | None = None,
    doubtful: bool = False,
    unsure: bool = False,
    scripted: bool = False,
) -> list[Outcome]:
    """`turn` is what the tools are handed. The results are also added to the turn's messages."""
    emit, ours = state.shared.bus.emit, (state.channel, state.number)
    caller = Caller(
        turn=turn,
        composed=composed,
        tainted=state.tainted,
        guest=state.request.guest,
        named=state.request.addressed or state.answers_named,
        agreed=agreed,
        doubtful=doubtful,
        misheard=state.misheard and not agreed,
        unsure=unsure,
        scripted=scripted,
        public=state.venue.public,
        approve=state.venue.approve,
    )
    outcomes: dict[int, Outcome] = {}

    def record(index: int, outcome: Outcome) -> Outcome:
        if index not in outcomes:
            outcomes[index] = outcome
            if outcome.undo or outcome.irreversible:
                state.shared.changes.note(state.number, outcome.undo)
            call, asks = calls[index], bool(outcome.confirmation or outcome.lack)
            emit(events.ToolResult(*ours, call.id, call.name, outcome.ok, asks))
        return outcomes[index]

    async def run(index: int, call: ToolCall) -> None:
        its_caller = replace(caller, secret=secrets[index])
        record(index, await state.shared.tools.call(call.name, call.arguments, its_caller))

    tools = {tool.name: tool for tool in state.shared.tools.offered()}
    secrets = [await secret_names(tools.get(call.name), call.arguments, turn) for call in calls]
    await trio.lowlevel.checkpoint()
    try:
        async with trio.open_nursery() as waiting:
            waiting.start_soon(_sound_while_working, state)
            async with trio.open_nursery() as running:
                for index, call in enumerate(calls):
                    shown = as_shown(call.arguments, secrets[index])
                    emit(events.ToolCalled(*ours, call.id, call.name, shown))
                    running.start_soon(run, index, call)
            waiting.cancel_scope.cancel()
    finally:
        results = [record(index, _NO_RESULT) for index in range(len(calls))]
        state.messages += [Message("assistant", "", tuple(calls)), *map(_message, calls, results)]
    return results


async def end_if_due(
    state: TurnState, calls: Sequence[ToolCall], outcomes: Sequence[Outcome]
) -> None:
    """After a model's calls. Cancels the caller if the kernel has the last word, as in asking."""
    for text in dict.fromkeys(outcome.text for outcome in outcomes if outcome.last_word):
        state.end_with(text)
    for call, outcome in zip(calls, outcomes, strict=True):
        if outcome.confirmation:
            state.await_answer(Consent(outcome.confirmation))
            break
        if outcome.lack:
            state.await_answer(Detail(state.interpretation_of(call, composed=True), outcome.lack))
            break
    if state.last_word:
        state.ending.cancel()
        await trio.lowlevel.checkpoint()


async def _sound_while_working(state: TurnState) -> None:
    await trio.sleep(SLOW_SECONDS)
    while state.reply.aloud and not state.venue.holding_words:
        await state.reply.interject(tones.WORKING)
        await trio.sleep(WORKING_SOUND_EVERY)


def _message(call: ToolCall, outcome: Outcome) -> Message:
    return Message(
        "tool",
        outcome.text,
        call_id=call.id,
        foreign=outcome.foreign,
        private=outcome.private,
        failed=not outcome.ok,
    )
