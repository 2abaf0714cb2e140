"""One request and the making of its answer, as a responder or a tool sees it."""

import logging
from collections.abc import Awaitable, Callable, Sequence

import trio

from roomtone import events
from roomtone.dialogue.calls import end_if_due, run_calls
from roomtone.dialogue.pending import Question
from roomtone.dialogue.turn_state import TurnState
from roomtone.messages import Message, ToolCall
from roomtone.speech.clauses import Clauses
from roomtone.tools.results import Result
from roomtone.tools.tool import Tool
from roomtone.understanding.narrowing import narrowed

log = logging.getLogger(__name__)

CONTEXT_SECONDS = 2


class Turn:
    """Only the kernel makes these."""

    def __init__(self, state: TurnState) -> None:
        self.channel = state.channel
        self.number = state.number
        self.request = state.request.text
        self.addressed = state.request.addressed
        """False for speech without the name, which may have been meant for someone else."""
        self.guest = state.request.guest
        self._state = state

    @property
    def messages(self) -> list[Message]:
        """The conversation so far: earlier turns, this request, and its calls and results."""
        return self._state.messages

    @messages.setter
    def messages(self, messages: list[Message]) -> None:
        self._state.messages = messages

    @property
    def character(self) -> int:
        """Set this before saying anything, to answer in another voice. See `Voice`."""
        return self._state.reply.character

    @character.setter
    def character(self, character: int) -> None:
        self._state.reply.character = character

    @property
    def tools(self) -> list[Tool]:
        """Those that the model may call for this person. A guest has none."""
        return [] if self.guest else [t for t in self._state.shared.tools.offered() if t.for_model]

    @property
    def has_spoken(self) -> bool:
        return bool(self._state.reply.said)

    @property
    def last_said(self) -> Message | None:
        """Its latest answer here, or else what it has announced since."""
        answers = [m for m in self.messages if m.role == "assistant" and m.text]
        return (None if self.guest else self._state.history.announced) or (
            answers[-1] if answers else None
        )

    @property
    def skills(self) -> list[Tool]:
        """Those that have examples, and so work with no model."""
        return [tool for tool in self._state.shared.tools.offered() if tool.examples]

    @property
    def has_model(self) -> bool:
        """A language model, or a plugin's responder, gets what no skill takes."""
        return self._state.has_model

    async def context(self) -> list[str]:
        """What bears on this request: what was overheard and, in private, what plugins know."""
        state, notes = self._state, list[str]()
        for source in () if self.guest or state.venue.public else state.shared.context:
            try:
                with trio.fail_after(CONTEXT_SECONDS):
                    notes += filter(None, [await source(self)])
            except Exception:
                log.exception("A source of context failed")
        state.used_context |= bool(notes)
        return [*notes, state.request.overheard] if state.request.overheard else notes

    async def say(self, text: str) -> None:
        """Add finished text to the answer."""
        await self._state.reply.say(text)

    def draft(self) -> "Draft":
        """For text that is still arriving, or may yet be withheld."""
        return Draft(self._state)

    def end_with(self, text: str) -> None:
        """For a tool: once this round of calls is over, say exactly this and end the turn."""
        self._state.end_with(text)

    def ask(self, question: str, then: Callable[[str], Awaitable[str | Result]]) -> None:
        """For a tool: end the turn with this question.

        If the next request comes within a minute, and is no request of its own, it goes to `then`.
        That is run as a tool is, and may ask again.
        """
        self._state.history.expect(Question(question, then=then))
        self.end_with(question)

    def keep_for_later(self, parts: Sequence[str]) -> None:
        """For a tool that gives the first part of a long answer: each "go on" gets the next."""
        self._state.later = parts

    def start_fresh(self) -> None:
        """Discard the conversation's history, this turn included."""
        self._state.history.clear()

    async def likeness(self, text: str) -> dict[Tool, float]:
        """How much the text is like each skill's examples: near 1 if very, and near 0 if not."""
        likeness = await self._state.shared.interpreter.matcher.likeness(text)
        return {tool: score for tool, score in likeness.items() if tool is not self._state.declined}

    async def narrowed(self, tool: Tool) -> Tool | None:
        """For a small model: the tool with only the values that the request allows, if any do."""
        skills = self._state.shared.interpreter.matcher.skills
        own = [skill for skill in skills if skill.tool.name == tool.name]
        return await narrowed(tool, self.request, own)

    async def call(self, *calls: ToolCall, unsure: bool = False) -> list[Message]:
        """Run calls that a model composed, side by side, under the kernel's policy.

        Each gets exactly one result in `messages`, even if the turn is interrupted. Where the
        kernel has the last word, as when it asks for a confirmation, the caller is cancelled.
        If the model is `unsure`, every call that would change something is confirmed first.
        """
        outcomes = await run_calls(self._state, self, calls, composed=True, unsure=unsure)
        await end_if_due(self._state, calls, outcomes)
        return self.messages[len(self.messages) - len(calls) :]


class Draft:
    """Streaming text, cleaned and cut into clauses that wait until they are released or dropped."""

    def __init__(self, state: TurnState) -> None:
        self.waiting: list[str] = []
        """The words for the voice. Each clause brings its written form to the screens."""
        self._state = state
        self._clauses = Clauses(state.shared.filters)

    def feed(self, text: str) -> None:
        self.waiting += self._clauses.feed(text)

    def close(self) -> None:
        """No more text will come, so the last clause is whole."""
        self.waiting += self._clauses.flush()

    def prepare(self) -> None:
        """Synthesise the first waiting clause meanwhile, so that it plays at once if released."""
        if self.waiting:
            self._state.reply.anticipate(self.waiting[0])

    async def release(self) -> None:
        while self.waiting:
            await self._state.reply.add(self.waiting.pop(0))

    def drop(self) -> None:
        """Withhold all that has not been released."""
        self.close()
        state, dropped, self.waiting = self._state, " ".join(self.waiting).strip(), []
        if dropped:
            state.shared.bus.emit(events.NarrationDropped(state.channel, state.number, dropped))
