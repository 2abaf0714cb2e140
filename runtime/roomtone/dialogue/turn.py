"""One request and the making of its answer, as a responder or a tool sees it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Literal

import trio

from roomtone import events
from roomtone.dialogue.clauses import Clauses
from roomtone.dialogue.intents import IntentMatcher
from roomtone.dialogue.messages import Message, ToolCall
from roomtone.protocols import Responder, SpeechFilter
from roomtone.supervision import Engine
from roomtone.tools.registry import Caller, Tool, ToolRegistry

CLAUSES_WAITING = 256
"""A responder that gets this far ahead of the voice waits."""
_NO_RESULT = "Interrupted before it finished. Whether it took effect is unknown."


@dataclass(frozen=True)
class Faculties:
    """What all conversations share."""

    emit: Callable[[events.Event], None]
    tools: ToolRegistry
    intents: IntentMatcher
    responder: Engine[Responder]
    filters: Sequence[Callable[[], SpeechFilter]]
    stop_all: Callable[[str], None]
    numbers: Iterator[int] = field(default_factory=lambda: count(1))

    def new_clauses(self) -> Clauses:
        return Clauses([make() for make in self.filters])


@dataclass
class Stopwatch:
    """Moments of a turn, on Trio's clock."""

    speech_ended: float | None = None
    recognition: float | None = None
    final: float = field(default_factory=trio.current_time)
    first_clause: float | None = None

    def report(self, first_audio: float | None) -> dict[str, int]:
        origin = self.final if self.speech_ended is None else self.speech_ended
        spans = {
            "total_ms": (origin, trio.current_time()),
            "first_audio_ms": (origin, first_audio),
            "endpoint_ms": (self.speech_ended, self.final),
            "recognise_ms": (0.0, self.recognition),
            "answer_ms": (self.final, self.first_clause),
            "synthesise_ms": (self.first_clause, first_audio),
        }
        return {
            stage: round(1000 * (end - start))
            for stage, (start, end) in spans.items()
            if start is not None and end is not None
        }


class Turn:
    """Only the kernel makes these."""

    def __init__(
        self,
        faculties: Faculties,
        channel: str,
        number: int,
        request: str,
        stopwatch: Stopwatch,
    ) -> None:
        self.channel = channel
        self.number = number
        self.request = request
        self.messages: list[Message] = []
        """The conversation so far: earlier turns, this request, and its calls and results."""
        self._faculties = faculties
        self._stopwatch = stopwatch
        self._said: list[str] = []
        self._outcome: Literal["answered", "interrupted", "failed"] = "interrupted"
        self._error = ""
        self._to_say, self._clauses = trio.open_memory_channel[str](CLAUSES_WAITING)

    @property
    def tools(self) -> list[Tool]:
        return list(self._faculties.tools)

    async def say(self, text: str) -> None:
        """Add finished text to the answer."""
        draft = self.draft()
        draft.feed(text)
        draft.close()
        await draft.release()

    def draft(self) -> "Draft":
        """For text that is still arriving, or may yet be withheld."""
        return Draft(self)

    async def call(self, *calls: ToolCall) -> list[Message]:
        """Run calls that a model composed, side by side, under the kernel's policy.

        Each gets exactly one result in `messages`, even if the turn is interrupted.
        """
        return await self._call(calls, composed=True)

    @property
    def _tainted(self) -> bool:
        return any(message.foreign for message in self.messages)

    async def _call(self, calls: Sequence[ToolCall], *, composed: bool) -> list[Message]:
        emit = self._faculties.emit
        caller = Caller(self, composed, self._tainted)
        results: dict[int, Message] = {}

        def record(index: int, ok: bool, text: str, foreign: bool = False) -> None:
            call = calls[index]
            results[index] = Message("tool", text, call_id=call.id, foreign=foreign)
            emit(events.ToolResult(self.channel, self.number, call.id, call.name, ok))

        async def run(index: int, call: ToolCall) -> None:
            outcome = await self._faculties.tools.call(call.name, call.arguments, caller)
            record(index, outcome.ok, outcome.text, outcome.foreign)

        await trio.lowlevel.checkpoint()
        try:
            async with trio.open_nursery() as nursery:
                for index, call in enumerate(calls):
                    emit(
                        events.ToolCalled(
                            self.channel, self.number, call.id, call.name, call.arguments
                        )
                    )
                    nursery.start_soon(run, index, call)
        finally:
            for index in range(len(calls)):
                if index not in results:
                    record(index, False, _NO_RESULT)
            ordered = [results[index] for index in range(len(calls))]
            self.messages += [Message("assistant", "", tuple(calls)), *ordered]
        return ordered

    async def _utter(self, clause: str) -> None:
        await self._to_say.send(clause)
        self._said.append(clause)
        if self._stopwatch.first_clause is None:
            self._stopwatch.first_clause = trio.current_time()
        self._faculties.emit(events.Reply(self.channel, self.number, clause))


class Draft:
    """Streaming text, cleaned and cut into clauses that wait until they are released or dropped."""

    def __init__(self, turn: Turn) -> None:
        self.waiting: list[str] = []
        self._turn = turn
        self._clauses = turn._faculties.new_clauses()

    def feed(self, text: str) -> None:
        self.waiting += self._clauses.feed(text)

    def close(self) -> None:
        """No more text will come, so the last clause is whole."""
        self.waiting += self._clauses.flush()

    async def release(self) -> None:
        while self.waiting:
            await self._turn._utter(self.waiting.pop(0))

    def drop(self) -> None:
        """Withhold all that has not been released."""
        self.close()
        turn, dropped, self.waiting = self._turn, self.waiting, []
        if dropped:
            turn._faculties.emit(
                events.NarrationDropped(turn.channel, turn.number, " ".join(dropped))
            )
