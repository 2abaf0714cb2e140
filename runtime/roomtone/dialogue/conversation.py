"""A channel's conversation: one turn at a time, and a history of what was really heard."""

import math
from collections.abc import AsyncGenerator, AsyncIterable, Iterator, Sequence
from contextlib import aclosing, contextmanager
from functools import partial

import trio

from roomtone import events
from roomtone.audio.pcm import Audio
from roomtone.dialogue import phrases
from roomtone.dialogue.answering import answer
from roomtone.dialogue.history import History
from roomtone.dialogue.messages import Manner, Message, Request, checked_request
from roomtone.dialogue.output import OutputQueue, Playback, Priority, Slot
from roomtone.dialogue.turn import Faculties, Stopwatch, Turn


class Conversation:
    """Made by `Host.open_conversation`."""

    def __init__(
        self,
        channel: str,
        faculties: Faculties,
        output: OutputQueue | None,
        idle_seconds: float = math.inf,
    ) -> None:
        self.channel = channel
        self._faculties = faculties
        self._output = output
        self._history = History(idle_seconds)
        self._one_at_a_time = trio.StrictFIFOLock()
        self._scope = trio.CancelScope()

    async def ask(self, text: str, *, guest: bool = False) -> str:
        """Take a turn, ending any that is under way. Returns the answer as far as it got.

        A guest's words are foreign text, and reach no private data and no action.
        """
        request = Request(checked_request(text), guest=guest)
        turn = await self._take_turn(request, None, Stopwatch())
        return " ".join(turn._said + turn._unsaid)

    def stop(self) -> None:
        """End the turn and the speech that are under way. A pending confirmation is declined."""
        self._scope.cancel()
        self._history.confirmation = None
        if self._output:
            self._output.stop()

    def _next_number(self) -> int:
        return next(self._faculties.numbers)

    async def _take_turn(self, request: Request, number: int | None, stopwatch: Stopwatch) -> Turn:
        emit, number = self._faculties.emit, number or self._next_number()
        turn = Turn(self._faculties, self._history, self.channel, number, request, stopwatch)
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
            try:
                async with trio.open_nursery() as nursery:
                    nursery.start_soon(answer, turn)
                    if self._output and slot:
                        turn._anticipate = partial(self._output.synthesiser.anticipate, nursery)
                        await self._play(self._output, slot, turn._parts)
                    else:
                        async for _ in turn._parts:
                            pass
                turn._outcome = "failed" if turn._error else "answered"
            finally:
                self._remember(turn, turn.messages[first:], slot)

    def _remember(self, turn: Turn, messages: list[Message], slot: Slot | None) -> None:
        interrupted = turn._outcome == "interrupted"
        said = Message(
            "assistant",
            slot.playback.heard if slot and interrupted else " ".join(turn._said),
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
