"""A channel's conversation: one turn at a time, and a history of what was really heard."""

import logging
import math
from collections import deque
from collections.abc import AsyncGenerator, AsyncIterable, Iterator, Sequence
from contextlib import aclosing, contextmanager

import trio

from roomtone import events
from roomtone.audio.pcm import Audio
from roomtone.dialogue import phrases
from roomtone.dialogue.messages import Message, checked_request
from roomtone.dialogue.output import OutputQueue, Playback, Priority, Slot
from roomtone.dialogue.turn import Faculties, Stopwatch, Turn
from roomtone.errors import RoomtoneError, TurnedOffError, describe, root_cause

log = logging.getLogger(__name__)

TURNS_REMEMBERED = 12
APOLOGY = "Sorry, I couldn't answer that."
ONLY_INTENTS = "I have no language model, so I only know simple commands."


class Conversation:
    """Made by `Host.open_conversation`."""

    def __init__(self, channel: str, faculties: Faculties, output: OutputQueue | None) -> None:
        self.channel = channel
        self._faculties = faculties
        self._output = output
        self._history: deque[list[Message]] = deque(maxlen=TURNS_REMEMBERED)
        self._one_at_a_time = trio.StrictFIFOLock()
        self._scope = trio.CancelScope()

    async def ask(self, text: str) -> str:
        """Take a turn, ending any that is under way. Returns the answer as far as it got."""
        turn = await self._take_turn(checked_request(text), None, Stopwatch())
        return " ".join(turn._said)

    def stop(self) -> None:
        """End the turn and the speech that are under way."""
        self._scope.cancel()
        if self._output:
            self._output.stop()

    def _next_number(self) -> int:
        return next(self._faculties.numbers)

    async def _take_turn(self, text: str, number: int | None, stopwatch: Stopwatch) -> Turn:
        emit = self._faculties.emit
        turn = Turn(self._faculties, self.channel, number or self._next_number(), text, stopwatch)
        emit(events.Heard(self.channel, turn.number, text))
        slot = None
        try:
            if phrases.asks_to_stop(text):
                self._faculties.stop_all("voice" if stopwatch.speech_ended is not None else "typed")
                turn._outcome = "answered"
            else:
                with self._take_floor(turn.number) as slot:
                    await self._converse(turn, slot)
        finally:
            times = stopwatch.report(slot.first_audio_at if slot else None)
            emit(
                events.TurnDone(
                    self.channel, turn.number, turn._outcome, error=turn._error, **times
                )
            )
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
            turn.messages += [message for earlier in self._history for message in earlier]
            first = len(turn.messages)
            turn.messages.append(Message("user", turn.request))
            try:
                async with trio.open_nursery() as nursery:
                    nursery.start_soon(self._answer, turn)
                    if self._output and slot:
                        await self._play(self._output, slot, turn._clauses)
                    else:
                        async for _ in turn._clauses:
                            pass
                turn._outcome = "failed" if turn._error else "answered"
            finally:
                cut = turn._outcome == "interrupted"
                said = slot.playback.heard if slot and cut else " ".join(turn._said)
                answer = Message("assistant", said, foreign=turn._tainted, cut_short=cut)
                self._history.append([*turn.messages[first:], answer])

    async def _answer(self, turn: Turn) -> None:
        faculties = self._faculties
        with turn._to_say:
            try:
                if call := faculties.intents.match(turn.request):
                    (result,) = await turn._call([call], composed=False)
                    await turn.say(result.text)
                else:
                    await (await faculties.responder.get()).respond(turn)
            except TurnedOffError:
                await turn.say(ONLY_INTENTS)
            except Exception as error:
                expected = isinstance(root_cause(error), RoomtoneError)
                log.error("Turn %d failed: %s", turn.number, describe(error), exc_info=not expected)
                turn._error = describe(error)
                await turn._utter(APOLOGY)  # Past the filters, which may be what failed.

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
