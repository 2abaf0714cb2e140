"""A channel's conversation: one turn at a time, and a history of what was really heard."""

import math
from collections.abc import AsyncGenerator, AsyncIterable, Iterator, Mapping, Sequence
from contextlib import aclosing, contextmanager, suppress
from functools import partial
from typing import Any

import trio

from roomtone import events
from roomtone.audio.pcm import Audio
from roomtone.dialogue import phrases
from roomtone.dialogue.answering import answer
from roomtone.dialogue.history import History
from roomtone.dialogue.messages import (
    CallResult,
    Manner,
    Message,
    Request,
    ToolCall,
    checked_request,
)
from roomtone.dialogue.output import OutputQueue, Playback, Priority, Slot
from roomtone.dialogue.turn import Faculties, Stopwatch, Turn
from roomtone.dialogue.venue import Venue
from roomtone.protocols import Responder


class Conversation:
    """Made by `Host.open_conversation`."""

    def __init__(
        self,
        channel: str,
        faculties: Faculties,
        output: OutputQueue | None,
        venue: Venue,
        idle_seconds: float = math.inf,
    ) -> None:
        self.channel = channel
        self._faculties = faculties
        self._output = output
        self._venue = venue
        self._stand_ins: list[Responder] = []
        self._turn: Turn | None = None
        self._history = History(idle_seconds)
        self._one_at_a_time = trio.StrictFIFOLock()
        self._scope = trio.CancelScope()

    async def ask(self, text: str, *, guest: bool = False, overheard: str = "") -> str:
        """Take a turn, ending any that is under way. Returns the answer as far as it got.

        A guest's words are foreign text, and reach no private data and no action. `overheard` is
        other people's talk, which the model is shown as foreign text for this turn alone.
        """
        request = Request(checked_request(text), guest=guest, overheard=overheard)
        turn = await self._take_turn(request, None, Stopwatch())
        return " ".join(turn._said + turn._unsaid)

    def needs_owner(self, text: str) -> bool:
        """An intent would take this request, and would refuse it to a guest."""
        call = self._faculties.intents.match(text)
        return call is not None and not self._faculties.tools.is_harmless(call.name)

    async def say(self, text: str) -> None:
        """Speak words that answer no request: within the turn under way, or else when free."""
        if self._turn and self._output:
            with suppress(trio.ClosedResourceError):  # The answer is whole, and still playing.
                return await self._turn._interject(text)
        if self._output:
            await self._announce([text], Priority.NOTICE)
        return None

    async def call(
        self, name: str, arguments: Mapping[str, Any], *, foreign: bool = False
    ) -> CallResult:
        """Call a tool that the owner has spelt out, under the kernel's policy, saying nothing.

        `foreign`: the arguments hold foreign text, so the call counts as a swayed model's would. A
        call that needs the owner's word fails unless the venue can `approve` it.
        """
        turn = self._new_turn(Request(name), self._next_number(), Stopwatch())
        turn.messages.append(Message("user", name, foreign=foreign))
        self._scope.cancel()
        with trio.CancelScope() as self._scope, turn._ending:
            await turn._call([ToolCall(name, arguments)], composed=foreign)
        self._history.confirmation = None
        if not turn._outcomes:
            return CallResult("It was stopped.", ok=False, interrupted=True)
        (outcome,) = turn._outcomes
        return CallResult(outcome.text, outcome.ok, outcome.foreign)

    def stop(self) -> None:
        """End the turn and the speech that are under way. A pending confirmation is declined."""
        self._scope.cancel()
        self._history.confirmation = None
        self._history.take_question()
        if self._output:
            self._output.stop()

    def _next_number(self) -> int:
        return next(self._faculties.numbers)

    def _new_turn(self, request: Request, number: int, stopwatch: Stopwatch) -> Turn:
        turn = Turn(
            self._faculties, self._history, self.channel, number, request, stopwatch, self._venue
        )
        turn._stand_in = self._stand_ins[-1] if self._stand_ins else None
        return turn

    async def _take_turn(self, request: Request, number: int | None, stopwatch: Stopwatch) -> Turn:
        emit, number = self._faculties.emit, number or self._next_number()
        turn = self._new_turn(request, number, stopwatch)
        emit(events.Heard(self.channel, number, request.text))
        slot = None
        try:
            if not phrases.asks_to_stop(request.text):
                with self._take_floor(number) as slot:
                    await self._converse(turn, slot)
            else:
                turn._outcome = "answered"
                if request.guest:
                    self.stop()
                else:
                    self._faculties.stop_all("typed" if request.manner is Manner.TYPED else "voice")
        finally:
            times = stopwatch.report(slot.first_audio_at if slot else None)
            emit(events.TurnDone(self.channel, number, turn._outcome, error=turn._error, **times))
        return turn

    @contextmanager
    def _take_floor(self, number: int) -> Iterator[Slot | None]:
        self._scope.cancel()
        if self._output:
            with self._output.reserve(number, Priority.REPLY) as slot:
                self._scope = slot.scope
                yield slot
        else:
            with trio.CancelScope() as self._scope:
                yield None

    async def _converse(self, turn: Turn, slot: Slot | None) -> None:
        async with self._one_at_a_time:  # The turn that this one ended must record itself first.
            turn.messages += self._history.begin_turn(guest=turn.guest)
            first = len(turn.messages)
            turn.messages.append(Message("user", turn.request, foreign=turn.guest))
            self._turn = turn
            try:
                async with trio.open_nursery() as nursery:
                    nursery.start_soon(answer, turn)
                    if self._output and slot:
                        turn._anticipate = partial(self._output.synthesiser.anticipate, nursery)
                        slot.character = lambda: turn.character
                        await self._play(self._output, slot, turn._parts)
                    else:
                        async for _ in turn._parts:
                            pass
                turn._outcome = "failed" if turn._error else "answered"
            finally:
                self._turn = None
                self._remember(turn, turn.messages[first:], slot)

    def _remember(self, turn: Turn, messages: list[Message], slot: Slot | None) -> None:
        interrupted = turn._outcome == "interrupted"
        said = Message(
            "assistant",
            turn._without_asides(slot.playback.heard)
            if slot and interrupted
            else " ".join(turn._said),
            foreign=turn._tainted,
            private=turn._private,
            cut_short=interrupted or bool(turn._unsaid),
        )
        not_for_us = not (interrupted or turn.has_spoken) and len(messages) == 1
        self._history.end_turn([] if not_for_us else [*messages, said])
        if not (interrupted or turn.guest):
            self._history.unsaid = turn._unsaid

    async def _announce(
        self,
        parts: Sequence[str | Audio],
        priority: Priority,
        expires_in: float = math.inf,
        *,
        brief: bool = False,
        character: int = 0,
    ) -> Playback:
        """Play something that answers no request."""
        assert self._output

        async def clauses() -> AsyncGenerator[str | Audio]:
            for part in parts:
                if isinstance(part, Audio):
                    yield part
                else:
                    splitter = self._faculties.new_clauses()
                    for clause in splitter.feed(part) + splitter.flush():
                        yield clause

        with self._output.reserve(self._next_number(), priority, brief=brief) as slot:
            slot.character = lambda: character
            if await self._output.reach_front(slot, expires_in):
                async with aclosing(clauses()) as stream:
                    await self._play(self._output, slot, stream)
        return slot.playback

    async def _play(
        self, output: OutputQueue, slot: Slot, parts: AsyncIterable[str | Audio]
    ) -> None:
        try:
            await output.play(slot, parts)
        finally:
            if heard := slot.playback.heard:
                self._faculties.emit(events.Spoken(self.channel, slot.turn, heard))
