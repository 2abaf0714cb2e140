"""One request and the making of its answer, as a responder or a tool sees it."""

import logging
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Literal

import trio

from roomtone import events
from roomtone.audio import tones
from roomtone.audio.pcm import Audio
from roomtone.dialogue.clauses import Clauses, ends_sentence
from roomtone.dialogue.history import History, OpenQuestion
from roomtone.dialogue.intents import IntentMatcher
from roomtone.dialogue.messages import Message, Request, ToolCall
from roomtone.dialogue.venue import Venue
from roomtone.protocols import Responder, SpeechFilter
from roomtone.supervision import Engine
from roomtone.tools.confirmation import Confirmation
from roomtone.tools.policy import Caller
from roomtone.tools.registry import Outcome, ToolRegistry
from roomtone.tools.tool import Tool

log = logging.getLogger(__name__)

CLAUSES_WAITING = 256
"""A responder that gets this far ahead of the voice waits."""
SPOKEN_ENOUGH = 350
SPOKEN_AT_MOST = 550
"""Speech ends with the sentence that passes the first of these, or the clause that passes this."""
SLOW_SECONDS = 1.5
WORKING_SOUND_EVERY = 4
CONTEXT_SECONDS = 2
_NO_RESULT = Outcome(False, "Interrupted before it finished. Whether it took effect is unknown.")


@dataclass(frozen=True)
class Faculties:
    """What all conversations share."""

    emit: Callable[[events.Event], None]
    tools: ToolRegistry
    intents: IntentMatcher
    responder: Engine[Responder]
    filters: Sequence[Callable[[], SpeechFilter]]
    context: Sequence[Callable[["Turn"], Awaitable[str]]]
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
            if start is not None and end is not None and start <= end
        }


class Turn:
    """Only the kernel makes these."""

    def __init__(
        self,
        faculties: Faculties,
        history: History,
        channel: str,
        number: int,
        request: Request,
        stopwatch: Stopwatch,
        venue: Venue,
    ) -> None:
        self.channel = channel
        self.number = number
        self.request = request.text
        self.addressed = request.addressed
        """False for speech without the name, which may have been meant for someone else."""
        self.guest = request.guest
        self.messages: list[Message] = []
        """The conversation so far: earlier turns, this request, and its calls and results."""
        self.character = 0
        """Set this before saying anything, to answer in another voice. See `Voice`."""
        self._faculties = faculties
        self._venue = venue
        self._overheard = request.overheard
        self._stand_in: Responder | None = None
        self._asides: list[str] = []
        self._outcomes: list[Outcome] = []
        self._history = history
        self._manner = request.manner
        self._stopwatch = stopwatch
        self._anticipate: Callable[[str], None] | None = None  # Set if the answer is spoken.
        self._said: list[str] = []
        self._unsaid: list[str] = []
        self._used_context = False
        self._outcome: Literal["answered", "interrupted", "failed"] = "interrupted"
        self._error = ""
        self._ending = trio.CancelScope()
        self._last_word = ""
        self._to_say, self._parts = trio.open_memory_channel[str | Audio](CLAUSES_WAITING)

    @property
    def tools(self) -> list[Tool]:
        """Those that the model may call for this person. A guest has none."""
        return [] if self.guest else [t for t in self._faculties.tools.offered() if t.for_model]

    @property
    def has_spoken(self) -> bool:
        return bool(self._said)

    async def context(self) -> list[str]:
        """What bears on this request: what was overheard and, in private, what plugins know."""
        notes: list[str] = []
        for source in () if self.guest or self._venue.public else self._faculties.context:
            try:
                with trio.fail_after(CONTEXT_SECONDS):
                    notes += filter(None, [await source(self)])
            except Exception:
                log.exception("A source of context failed")
        self._used_context |= bool(notes)
        return [*notes, self._overheard] if self._overheard else notes

    async def say(self, text: str) -> None:
        """Add finished text to the answer."""
        draft = self.draft()
        draft.feed(text)
        draft.close()
        await draft.release()

    def draft(self) -> "Draft":
        """For text that is still arriving, or may yet be withheld."""
        return Draft(self)

    def end_with(self, text: str) -> None:
        """For a tool: once this round of calls is over, say exactly this and end the turn."""
        self._last_word = f"{self._last_word} {text}".strip()

    def ask(self, question: str, then: Callable[[str], Awaitable[str]]) -> None:
        """For a tool: end the turn with this question. If the next request comes within a minute,
        and no intent takes it, it goes to `then`, whose result is said."""
        self._history.take_question()
        self._history.question = OpenQuestion(bool, then)
        self.end_with(question)

    def start_fresh(self) -> None:
        """Discard the conversation's history, this turn included."""
        self._history.clear()

    async def call(self, *calls: ToolCall) -> list[Message]:
        """Run calls that a model composed, side by side, under the kernel's policy.

        Each gets exactly one result in `messages`, even if the turn is interrupted. Where the
        kernel has the last word, as when it asks for a confirmation, the caller is cancelled.
        """
        return await self._call(calls, composed=True)

    @property
    def _tainted(self) -> bool:
        return bool(self._overheard) or any(message.foreign for message in self.messages)

    @property
    def _private(self) -> bool:
        return self._used_context or any(message.private for message in self.messages)

    async def _call(
        self, calls: Sequence[ToolCall], *, composed: bool, confirmed: bool = False
    ) -> list[Message]:
        emit, ours = self._faculties.emit, (self.channel, self.number)
        caller = Caller(
            turn=self,
            composed=composed,
            tainted=self._tainted,
            guest=self.guest,
            confirmed=confirmed,
            public=self._venue.public,
            approve=self._venue.approve,
        )
        outcomes: dict[int, Outcome] = {}

        def record(index: int, outcome: Outcome) -> None:
            if outcomes.setdefault(index, outcome) is outcome:
                emit(events.ToolResult(*ours, calls[index].id, calls[index].name, outcome.ok))

        async def run(index: int, call: ToolCall) -> None:
            record(index, await self._faculties.tools.call(call.name, call.arguments, caller))

        await trio.lowlevel.checkpoint()
        try:
            async with trio.open_nursery() as waiting:
                waiting.start_soon(self._sound_while_working)
                async with trio.open_nursery() as running:
                    for index, call in enumerate(calls):
                        emit(events.ToolCalled(*ours, call.id, call.name, call.arguments))
                        running.start_soon(run, index, call)
                waiting.cancel_scope.cancel()
        finally:
            results = []
            for index, call in enumerate(calls):
                if index not in outcomes:
                    record(index, _NO_RESULT)
                results.append(_as_message(call, outcomes[index]))
            self.messages += [Message("assistant", "", tuple(calls)), *results]
        self._outcomes = [outcomes[index] for index in range(len(calls))]
        await self._end_if_due(self._outcomes)
        return results

    async def _end_if_due(self, outcomes: list[Outcome]) -> None:
        for text in dict.fromkeys(outcome.text for outcome in outcomes if outcome.last_word):
            self.end_with(text)
        if confirmation := next(filter(None, (o.confirmation for o in outcomes)), None):
            self._ask(confirmation)
        if self._last_word:
            self._ending.cancel()
            await trio.lowlevel.checkpoint()

    def _ask(self, confirmation: Confirmation) -> None:
        self._history.confirmation = confirmation
        self.end_with(confirmation.question)
        self._faculties.emit(
            events.ConfirmationAsked(
                self.channel, self.number, confirmation.question, confirmation.id
            )
        )

    async def _sound_while_working(self) -> None:
        await trio.sleep(SLOW_SECONDS)
        while self._anticipate and not self._venue.holding_words:
            await self._to_say.send(tones.WORKING)
            await trio.sleep(WORKING_SOUND_EVERY)

    async def _interject(self, text: str) -> None:
        """Words that are no part of the answer."""
        self._asides.append(text)
        await self._to_say.send(text)

    def _without_asides(self, heard: str) -> str:
        for aside in self._asides:
            heard = heard.replace(aside, "", 1)
        return " ".join(heard.split())

    async def _say_last_word(self) -> None:
        unfiltered = Clauses()  # The filters would hide most of a link that is being confirmed.
        for clause in unfiltered.feed(self._last_word) + unfiltered.flush():
            await self._utter(clause, whole=True)

    async def _utter(self, clause: str, *, whole: bool = False) -> None:
        if self._has_spoken_enough and not whole:
            self._unsaid.append(clause)
        else:
            await self._to_say.send(clause)
            self._said.append(clause)
        if self._stopwatch.first_clause is None:
            self._stopwatch.first_clause = trio.current_time()
        self._faculties.emit(events.Reply(self.channel, self.number, clause))

    @property
    def _has_spoken_enough(self) -> bool:
        said = " ".join(self._said)
        limit = SPOKEN_ENOUGH if ends_sentence(said) else SPOKEN_AT_MOST
        return self._anticipate is not None and len(said) >= limit


def _as_message(call: ToolCall, outcome: Outcome) -> Message:
    return Message(
        "tool", outcome.text, call_id=call.id, foreign=outcome.foreign, private=outcome.private
    )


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

    def prepare(self) -> None:
        """Synthesise the first waiting clause meanwhile, so that it plays at once if released."""
        if self.waiting and self._turn._anticipate and not self._turn.character:
            self._turn._anticipate(self.waiting[0])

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
