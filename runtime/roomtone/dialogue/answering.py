"""Who answers a request: whatever was pending, the skills that it asks for, or the responder."""

import logging
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial

import trio

from roomtone.dialogue.calls import SLOW_SECONDS, run_calls
from roomtone.dialogue.pending import (
    AskAgain,
    Consent,
    Detail,
    Drop,
    Pending,
    Proceed,
    Question,
    Remainder,
    Run,
    Step,
    advance,
    is_sure,
)
from roomtone.dialogue.turn import Turn
from roomtone.dialogue.turn_state import TurnState
from roomtone.errors import RoomtoneError, TurnedOffError, describe, root_cause, ungrouped
from roomtone.messages import ToolCall
from roomtone.speech.clauses import Clauses
from roomtone.tools.registry import Outcome
from roomtone.tools.results import DeclinedError, MissingError
from roomtone.understanding import references
from roomtone.understanding.breaks import withdraws
from roomtone.understanding.interpretation import Context, Interpretation
from roomtone.understanding.interpreter import UNDO
from roomtone.understanding.rivals import asks_otherwise

log = logging.getLogger(__name__)

NOT_UNDERSTOOD = 'Sorry, I can\'t help with that. Ask "what can you do?" to hear what I can.'
WITHDRAWN = "Okay, I won't do anything."
GO_ON = 'Say "go on" for the rest.'


class Answerer:
    def __init__(self, state: TurnState, amended: TurnState | None) -> None:
        """`amended` is the turn whose place this one takes."""
        self._state = state
        self._amended = amended
        self._turn = Turn(state)
        self._shared, self._history, self._reply = state.shared, state.history, state.reply

    async def answer(self) -> None:
        state = self._state
        with closing(state.reply) as reply:
            try:
                with state.ending, ungrouped():
                    async with trio.open_nursery() as nursery:
                        nursery.start_soon(self._fill_silence)
                        await self._choose()
                        nursery.cancel_scope.cancel()
                # Unfiltered, or most of a link that is being confirmed would be hidden.
                for clause in Clauses().of(state.last_word):
                    await reply.add(clause, however_long=True)
            except TurnedOffError:
                await reply.say(NOT_UNDERSTOOD * state.request.addressed)
            except Exception as error:
                state.error = describe(error)
                expected = isinstance(root_cause(error), RoomtoneError)
                log.error("Turn %d failed: %s", state.number, state.error, exc_info=not expected)
                # Past the filters, which may be what failed.
                await reply.add(state.venue.apology, however_long=True)

    async def _fill_silence(self) -> None:
        await trio.sleep(SLOW_SECONDS)
        reply, words = self._reply, self._state.venue.holding_words
        if words and not (reply.said or reply.asides):
            await reply.interject(words)

    async def _choose(self) -> None:
        state, history = self._state, self._history
        await self._shared.lessons.prepare()
        if self._amended:
            history.expect(self._amended.answered)
            history.context = self._amended.context
            if self._shared.changes.can_undo(self._amended.number):
                await self._call(ToolCall(UNDO, {}))
        if not state.request.guest:
            state.context = history.context_for_request
            history.context = Context(subject=state.context.subject)
        found = await self._interpret()
        pending = None if state.request.guest else history.expect(None)
        step = advance(pending, state.request, found) if pending else None
        # "Coffee" answers "What shall I add?", whatever else it was taught to mean.
        is_answer = step and not (isinstance(step, AskAgain) and isinstance(pending, Detail))
        if not is_answer and (meaning := self._taught(state.request.text)):
            self._take_as(meaning)
            step, found = None, await self._interpret()
        if step:
            state.report("answer", pending.confirmation.id if isinstance(pending, Consent) else "")
            state.answered = pending if isinstance(pending, Detail) else None
            state.answers_named = history.pending_was_named and isinstance(
                pending, Consent | Detail
            )
            await self._take(step)
        elif self._may_act_on(found):
            state.report("skill")
            if not await self._run([self._unless_overheard(each) for each in found]):
                await self._respond()
        elif not found and withdraws(state.request.text):
            state.report("skill")
            await self._reply.say(WITHDRAWN)
        else:
            await self._respond(found)

    async def _interpret(self) -> list[Interpretation]:
        state, interpret = self._state, self._shared.interpreter.interpret
        text, was_settled = state.request.text, self._shared.tools.is_settled
        found = await interpret(text, state.context)
        if not (was_settled or self._history.pending) and all(each.doubt for each in found):
            await self._shared.tools.settled()  # A skill that is on its way may fit.
            found = await interpret(text, state.context)
        state.misheard = False
        for wording in state.request.alternatives:
            other = self._taught(wording) or wording
            rivals = await interpret(other, state.context)
            state.misheard |= asks_otherwise(text, found, other, rivals)
        return found

    def _taught(self, text: str) -> str | None:
        """Lessons are the owner's, and in public nothing proves who is asking."""
        is_owner = not (self._state.request.guest or self._state.venue.public)
        return self._shared.lessons.meaning_of(text) if is_owner else None

    def _take_as(self, meaning: str) -> None:
        """From here on, tools and the history have it as if the user had said that."""
        state = self._state
        state.request, state.taught = replace(state.request, text=meaning), True
        said = max(at for at, message in enumerate(state.messages) if message.role == "user")
        state.messages[said] = replace(state.messages[said], text=meaning)
        self._turn.request = meaning

    def _unless_overheard(self, found: Interpretation) -> Interpretation:
        """Without the name, a deletion is doubtful unless it is of what is under discussion."""
        tool, subject = found.skill.tool, self._state.context.subject
        is_subject = subject and subject.value and subject.value in found.values.values()
        is_known = self._state.request.addressed or is_subject or tool.name == UNDO
        return found if is_known or not tool.deletes else replace(found, doubt="it had no name")

    def _may_act_on(self, found: Sequence[Interpretation]) -> bool:
        """A model does better with a doubtful sentence. Nameless speech gets no question."""
        if not any(each.doubt for each in found):
            return bool(found)
        return self._state.request.addressed and not self._state.has_model

    async def _take(self, step: Step) -> None:
        request = self._state.request
        match step:
            case Run(calls):
                await self._run(calls)
            case Drop(reply, later):
                await self._reply.say(reply)
                await self._run(later)
            case AskAgain(pending):
                self._state.await_answer(pending)
            case Proceed(Remainder([], [part, *parts])):
                self._state.later = parts
                await self._reply.say(part, verbatim=True)
            case Proceed(Remainder(clauses, parts)):
                self._state.later = parts
                for clause in clauses:
                    await self._reply.add(clause)
            case Proceed(Question() as question):
                question.answer, question.sure = request.text, is_sure(request)
                if question.then:
                    await self._tell(
                        await self._shared.tools.attempt(partial(question.then, request.text))
                    )
                    self._say_next_question()
            case Proceed(Consent(confirmation, of, later)):
                call = ToolCall(confirmation.name, confirmation.arguments)
                (outcome,) = await run_calls(
                    self._state,
                    self._turn,
                    [call],
                    composed=confirmation.composed,
                    agreed=confirmation,
                )
                is_over = outcome.last_word or self._state.last_word
                if confirmation.composed and not (outcome.lack or outcome.confirmation or is_over):
                    await self._respond()
                elif await self._conclude(
                    of or self._state.interpretation_of(call, confirmation.composed), outcome, later
                ):
                    await self._run(later)

    async def _run(self, calls: Sequence[Interpretation]) -> bool:
        """In order, until one needs an answer. False if the only one declines."""
        self._state.found = [*self._state.found, *calls]
        for index, found in enumerate(calls):
            later = calls[index + 1 :]
            if (call := found.call) is None:
                if not found.missing:
                    return False
                name = found.missing[0]
                if not self._state.request.guest:
                    self._history.context = Context(subject=references.subject_of(found))
                self._state.await_answer(
                    Detail(
                        replace(found, doubt=""),
                        MissingError(name, found.skill.question(name)),
                        later,
                    )
                )
                break
            undone = (
                await self._call(ToolCall(UNDO, {"last_call_only": True}))
                if found.corrects
                else None
            )
            doubtful = bool(found.doubt) and not found.skill.only_tells
            call = call if found.by == "model" else await self._taken_over(call)
            outcome = await self._call(call, composed=found.by == "model", doubtful=doubtful)
            if outcome.declined and len(calls) == 1:
                del self._state.messages[-2:]  # The call and its result, which no model needs.
                self._state.declined = found.skill.tool
                return False
            if undone and not (undone.ok and outcome.ok):
                await self._tell(undone)
            if not await self._conclude(replace(found, corrects=False, doubt=""), outcome, later):
                break
        if self._reply.unsaid and not self._state.last_word:
            await self._reply.interject(GO_ON)
        return True

    async def _taken_over(self, call: ToolCall) -> ToolCall:
        """While music plays, "turn it up" is for the tool that plays it."""
        assert isinstance(call.arguments, Mapping)
        for tool in self._shared.tools.offered():
            take = tool.instead_of.get(call.name)
            if take and (arguments := await take(call.arguments, self._turn)) is not None:
                return ToolCall(tool.name, arguments)
        return call

    async def _call(
        self, call: ToolCall, *, composed: bool = False, doubtful: bool = False
    ) -> Outcome:
        return (
            await run_calls(self._state, self._turn, [call], composed=composed, doubtful=doubtful)
        )[0]

    async def _conclude(
        self, found: Interpretation, outcome: Outcome, later: Sequence[Interpretation]
    ) -> bool:
        """Say what came of a call. False if that is a question."""
        state = self._state
        pending: Detail | Consent | None = None
        if outcome.lack:
            pending = Detail(found, outcome.lack, later)
        elif outcome.confirmation:
            pending = Consent(outcome.confirmation, found, later)
        if pending:
            state.await_answer(pending)
            return False
        if not state.request.guest:
            earlier = self._history.context.subject or references.subject_of(found)
            subject = outcome.subject or (None if outcome.ok else earlier)
            self._history.context = Context(found, subject, outcome.undo is not None)
        if not state.last_word:
            await self._tell(outcome)
        return not state.last_word

    async def _tell(self, outcome: Outcome) -> None:
        await self._reply.say(outcome.text, verbatim=outcome.verbatim)

    def _say_next_question(self) -> None:
        """`then` may ask again through its earlier `Turn`, which can no longer speak."""
        pending: Pending | None = self._history.pending
        if isinstance(pending, Question):
            self._state.end_with(pending.text)

    async def _respond(self, doubtful: Sequence[Interpretation] = ()) -> None:
        """If the responder declines, the `doubtful` skills are offered after all."""
        state = self._state
        state.report("nothing")
        if not state.has_model and state.request.addressed:
            for found in self._shared.interpreter.last_resorts(state.request.text):
                if (
                    not state.request.guest or self._shared.tools.is_harmless(found.skill.tool.name)
                ) and await self._run([found]):
                    return
        responder = state.responder or await self._shared.responder.get()
        await self._shared.tools.settled()
        try:
            await responder.respond(self._turn)
        except DeclinedError:
            has_said = bool(self._reply.said)
            offers = [each for each in doubtful if each.by == "example" or not has_said]
            if state.request.addressed and not ((offers and await self._run(offers)) or has_said):
                await self._reply.say(await self._hint())

    async def _hint(self) -> str:
        """How to ask for the skill that the request was most like."""
        matcher = self._shared.interpreter.matcher
        likeness = await self._turn.likeness(self._state.request.text)
        harmless = (tool for tool in likeness if not (tool.deletes or tool.risky))
        if not (tool := max(harmless, key=likeness.__getitem__, default=None)):
            return NOT_UNDERSTOOD
        example = next(skill for skill in matcher.skills if skill.tool is tool).samples[0]
        return f'I can {tool.ability}, but I didn\'t follow that. You could say "{example}".'
