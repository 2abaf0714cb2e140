"""One conversation: a turn at a time, and a history of what was really heard."""

import math
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

import trio

from roomtone import events, phrases
from roomtone.dialogue.answering import Answerer
from roomtone.dialogue.calls import run_calls
from roomtone.dialogue.expecting import DialogueExpectation
from roomtone.dialogue.history import History
from roomtone.dialogue.pending import Detail, Question, Remainder
from roomtone.dialogue.reply import Reply
from roomtone.dialogue.turn import Turn
from roomtone.dialogue.turn_state import DialogueResources, TurnState
from roomtone.dialogue.venue import Venue
from roomtone.exchange import Awaited, Expectation, Manner, Request
from roomtone.messages import CallResult, Message, ToolCall
from roomtone.protocols import Responder
from roomtone.speech.output import OutputQueue
from roomtone.speech.slots import Priority, Slot


class DialogueManager:
    def __init__(
        self,
        channel: str,
        shared: DialogueResources,
        output: OutputQueue | None,
        venue: Venue,
        idle_seconds: float = math.inf,
    ) -> None:
        self.channel = channel
        self.history = History(idle_seconds)
        self._shared = shared
        self._output = output
        self._venue = venue
        self._responders: list[Responder] = []
        self._reply: Reply | None = None
        self._last: TurnState | None = None
        self._last_call: int | None = None
        self._one_at_a_time = trio.StrictFIFOLock()
        self._scope = trio.CancelScope()

    @property
    def expectation(self) -> Expectation:
        return self._expect(Awaited.NOTHING)

    @property
    def busy(self) -> bool:
        return self._reply is not None or self.history.awaits_answer

    @property
    def can_undo(self) -> bool:
        return self._last_call is not None and self._shared.changes.can_undo(self._last_call)

    async def ask(self, request: Request) -> str:
        """Take a turn, ending any that is under way. Returns the answer as far as it got."""
        return (await self._take_turn(request)).reply.text

    async def respond(self, request: Request) -> Expectation | None:
        """As `ask`, but returns what hearing should expect next, or None if it was interrupted."""
        state = await self._take_turn(request)
        if state.outcome == "interrupted":
            return None
        return self._expect(Awaited.FOLLOW_UP) if state.reply.said else self.expectation

    def needs_owner(self, text: str) -> bool:
        found = self._shared.interpreter.exact(text)
        return found is not None and not self._shared.tools.is_harmless(found.skill.tool.name)

    async def say(self, text: str) -> None:
        if self._reply and self._output:
            with suppress(trio.ClosedResourceError):  # The answer is whole, and still playing.
                return await self._reply.interject(text)
        if self._output:
            await self._output.say([text], Priority.NOTICE, rank=self._venue.rank)
        return None

    async def call(self, call: ToolCall, *, foreign: bool) -> CallResult:
        state = self._begin(Request(call.name), aloud=False)
        state.messages.append(Message("user", call.name, foreign=foreign))
        self._last_call = state.number
        self._scope.cancel()
        with trio.CancelScope() as self._scope:
            (outcome,) = await run_calls(
                state, Turn(state), [call], composed=foreign, scripted=True
            )
            return CallResult(outcome.text, outcome.ok, outcome.foreign, invalid=outcome.invalid)
        return CallResult("It was stopped.", ok=False, interrupted=True)

    def stop(self, by: str | None = None) -> None:
        """End the turn and the speech, and decline any question. With `by`, a person asked here."""
        self._scope.cancel()
        if self.history.awaits_answer:
            self.history.expect(None)
        if self._output:
            self._output.stop()
        if by:
            self._shared.bus.emit(events.Stopped(by, self.channel))

    @contextmanager
    def answered_by(self, responder: Responder) -> Iterator[None]:
        self._responders.append(responder)
        try:
            yield
        finally:
            self._responders.remove(responder)

    def _expect(self, otherwise: Awaited) -> Expectation:
        awaited = Awaited.ANSWER if self.history.awaits_answer else otherwise
        return DialogueExpectation(
            awaited, self._shared, self.history, self._last, taken_over=bool(self._responders)
        )

    def _begin(self, request: Request, *, aloud: bool) -> TurnState:
        number = request.turn or self._shared.bus.next_turn()
        return TurnState(
            shared=self._shared,
            history=self.history,
            venue=self._venue,
            channel=self.channel,
            number=number,
            request=request,
            reply=Reply(self.channel, number, self._shared.bus, self._shared.filters, aloud=aloud),
            responder=self._responders[-1] if self._responders else None,
        )

    async def _take_turn(self, request: Request) -> TurnState:
        request = replace(request, text=self._shared.interpreter.without_name(request.text))
        if request.amends and self._last:
            request = replace(request, addressed=self._last.request.addressed)
        state, slot = self._begin(request, aloud=self._output is not None), None
        if request.pressed is None:
            self._shared.bus.emit(events.Heard(self.channel, state.number, request.text))
        try:
            if self._is_stop(request):
                passes_on = self._is_for_a_skill(request)
                self._obey_stop(request)
                if not passes_on:
                    state.report("stop")
                    state.outcome = "answered"
                    return state
                state.request = replace(request, text=phrases.stop_word(request.text))
            if output := self._output:
                with output.reserve(state.number, Priority.REPLY, rank=self._venue.rank) as slot:
                    if not slot.outranked or await output.reach_front(slot):
                        await self._converse(state, slot.scope, slot)
            else:
                with trio.CancelScope() as scope:
                    await self._converse(state, scope, None)
        finally:
            self._shared.bus.emit(state.done(slot.first_audio_at if slot else None))
        return state

    def _is_stop(self, request: Request) -> bool:
        """In silence, "never mind" answers a question, and "cancel that" is an undo."""
        if not phrases.asks_to_stop(request.text):
            return False
        if request.guest or (self._output and self._output.busy) or self._reply:
            return True
        history = self.history
        if isinstance(history.pending, Detail | Question) and phrases.retracts(request.text):
            return False
        return not (history.context.subject and phrases.names_an_object(request.text))

    def _is_for_a_skill(self, request: Request) -> bool:
        """With nothing of its own to stop, a skill that takes the word gets it, as music does."""
        if request.guest or self._venue.public or self._shared.is_busy():
            return False
        found = self._shared.interpreter.exact(phrases.stop_word(request.text))
        return found is not None and found.by == "intent"

    def _obey_stop(self, request: Request) -> None:
        if request.guest:
            self.stop()
        elif request.manner is Manner.TYPED:  # Like Escape: a keyboard is in no one room.
            self._shared.stop_everything("typed")
        else:
            if not (self.busy or (self._output and self._output.busy) or self._venue.public):
                self._shared.stop_ringing()  # With nothing to stop here, it is for another room.
            self.stop("voice")

    async def _converse(self, state: TurnState, scope: trio.CancelScope, slot: Slot | None) -> None:
        self._scope.cancel()
        self._scope, request = scope, state.request
        async with self._one_at_a_time:  # The turn that this one ended must record itself first.
            state.messages += self.history.begin_turn(guest=request.guest)
            first = len(state.messages)
            state.messages.append(Message("user", request.text, foreign=request.guest))
            amended = self._last if request.amends else None
            self._reply, self._last = state.reply, state
            try:
                async with trio.open_nursery() as nursery:
                    nursery.start_soon(Answerer(state, amended).answer)
                    if self._output and slot:
                        await state.reply.play(self._output, slot, nursery)
                    else:
                        await state.reply.drain()
                state.outcome = "failed" if state.error else "answered"
            finally:
                self._reply = None
                self._remember(state, state.messages[first:], slot)

    def _remember(self, state: TurnState, messages: list[Message], slot: Slot | None) -> None:
        reply, interrupted = state.reply, state.outcome == "interrupted"
        heard = reply.without_asides(slot.playback.heard) if slot and interrupted else None
        said = Message(
            "assistant",
            " ".join(reply.said) if heard is None else heard,
            foreign=state.tainted,
            private=state.private,
            cut_short=interrupted or bool(reply.unsaid),
        )
        not_for_us = not (interrupted or reply.said) and len(messages) == 1
        self.history.end_turn([] if not_for_us else [*messages, said])
        has_more = reply.unsaid or state.later
        if has_more and not (interrupted or state.request.guest or self.history.pending):
            self.history.expect(Remainder(reply.unsaid, state.later))
