"""All that the kernel knows of a turn. Plugins see it through `Turn`."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal

import trio

from roomtone import events
from roomtone.dialogue.history import History
from roomtone.dialogue.pending import Consent, Detail
from roomtone.dialogue.reply import Reply
from roomtone.dialogue.undo import UndoStack
from roomtone.dialogue.venue import Venue
from roomtone.exchange import Request
from roomtone.messages import Message, ToolCall
from roomtone.protocols import ContextSource, Responder, SpeechFilter
from roomtone.running.supervision import Engine
from roomtone.state.bus import EventBus
from roomtone.tools.registry import ToolRegistry
from roomtone.tools.tool import Tool
from roomtone.understanding.interpretation import Context, Interpretation
from roomtone.understanding.interpreter import Interpreter
from roomtone.understanding.lessons import Lessons
from roomtone.understanding.vocabulary import VocabularySource


@dataclass(frozen=True)
class DialogueResources:
    """What all conversations share."""

    bus: EventBus
    tools: ToolRegistry
    interpreter: Interpreter
    lessons: Lessons
    vocabulary: VocabularySource
    changes: UndoStack
    responder: Engine[Responder]
    has_model: bool
    filters: Sequence[Callable[[], SpeechFilter]]
    context: Sequence[ContextSource]
    stop_everything: Callable[[str], None]
    stop_ringing: Callable[[], None]
    is_busy: Callable[[], bool]
    """On some channel it is speaking, ringing, working on a turn or awaiting an answer."""


@dataclass(kw_only=True)
class TurnState:
    shared: DialogueResources
    history: History
    venue: Venue
    channel: str
    number: int
    request: Request
    reply: Reply
    responder: Responder | None
    """One that a plugin has put in the place of the usual."""
    messages: list[Message] = field(default_factory=list)
    context: Context = field(default_factory=Context)
    """What its request was understood against."""
    taught: bool = False
    """`request` holds the meaning that the user taught, in place of the words that were said."""
    answered: Detail | None = None
    """The question that was open then, if it asked for a value."""
    answers_named: bool = False
    """It answers a question about a request that had the name."""
    found: Sequence[Interpretation] = ()
    """The skills that it asked for."""
    declined: Tool | None = None
    """The one that said that the request was not for it after all."""
    misheard: bool = False
    """It may be that another call was asked for, so any that acts is confirmed."""
    used_context: bool = False
    last_word: str = ""
    """Said as it stands once the present calls are over, in place of whatever would follow."""
    later: Sequence[str] = ()
    """The further parts of a long answer, one for each "go on"."""
    ending: trio.CancelScope = field(default_factory=trio.CancelScope)
    outcome: Literal["answered", "interrupted", "failed"] = "interrupted"
    error: str = ""
    began: float = field(default_factory=trio.current_time)

    @property
    def tainted(self) -> bool:
        return bool(self.request.overheard) or any(message.foreign for message in self.messages)

    @property
    def private(self) -> bool:
        return self.used_context or any(message.private for message in self.messages)

    def end_with(self, text: str) -> None:
        self.last_word = f"{self.last_word} {text}".strip()

    @property
    def has_model(self) -> bool:
        return self.shared.has_model or self.responder is not None

    def report(self, by: events.Taker, confirmation: str = "") -> None:
        meaning = self.request.text if self.taught else ""
        self.shared.bus.emit(
            events.Understood(self.channel, self.number, meaning, by, confirmation)
        )

    def await_answer(self, pending: Consent | Detail) -> None:
        """End the turn with its question."""
        ours, emit = (self.channel, self.number), self.shared.bus.emit
        if not self.request.guest:
            self.history.expect(pending)
            self.history.pending_was_named = self.request.addressed or self.answers_named
        if isinstance(pending, Consent):
            self.end_with(question := pending.confirmation.question)
            emit(events.ConfirmationAsked(*ours, question, pending.confirmation.id))
        else:
            self.end_with(question := pending.lack.question)
            missing = dict.fromkeys([pending.lack.parameter, *pending.of.missing])
            emit(events.Asked(*ours, question, pending.of.skill.tool.name, tuple(missing)))

    def interpretation_of(self, call: ToolCall, composed: bool) -> Interpretation:
        given = call.arguments
        arguments = json.loads(given or "{}") if isinstance(given, str) else given
        tool = self.shared.tools.find(call.name)
        return Interpretation.of_call(tool, arguments, "model" if composed else "context")

    def done(self, first_audio: float | None) -> events.TurnDone:
        speech_ended, first_clause = self.request.speech_ended, self.reply.first_clause_at
        origin = self.began if speech_ended is None else speech_ended
        spans = {
            "total_ms": (origin, trio.current_time()),
            "first_audio_ms": (origin, first_audio),
            "endpoint_ms": (speech_ended, self.began),
            "recognise_ms": (0.0, self.request.recognition_seconds),
            "answer_ms": (self.began, first_clause),
            "synthesise_ms": (first_clause, first_audio),
        }
        times = {
            stage: round(1000 * (end - start))
            for stage, (start, end) in spans.items()
            if start is not None and end is not None and start <= end
        }
        return events.TurnDone(self.channel, self.number, self.outcome, error=self.error, **times)
