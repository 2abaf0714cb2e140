"""Who answers a request: a pending question, the rest of the last answer, an intent, the model."""

import logging
from contextlib import closing

import trio

from roomtone import phrases
from roomtone.dialogue.calls import SLOW_SECONDS, end_if_due, run_calls
from roomtone.dialogue.turn import Turn
from roomtone.dialogue.turn_state import TurnState
from roomtone.errors import RoomtoneError, TurnedOffError, describe, root_cause, ungrouped
from roomtone.exchange import Manner, Request
from roomtone.messages import ToolCall
from roomtone.speech.clauses import Clauses
from roomtone.tools.confirmation import Confirmation

log = logging.getLogger(__name__)

ONLY_INTENTS = "I have no language model, so I only know simple commands."
DECLINED = "Okay, I won't."
TOO_LATE = "That question has lapsed, so I haven't done it. Please ask me again."


class Answerer:
    def __init__(self, state: TurnState) -> None:
        self._state = state
        self._turn = Turn(state)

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
                await reply.say(ONLY_INTENTS)
            except Exception as error:
                state.error = describe(error)
                expected = isinstance(root_cause(error), RoomtoneError)
                log.error("Turn %d failed: %s", state.number, state.error, exc_info=not expected)
                # Past the filters, which may be what failed.
                await reply.add(state.venue.apology, however_long=True)

    async def _fill_silence(self) -> None:
        await trio.sleep(SLOW_SECONDS)
        reply, words = self._state.reply, self._state.venue.holding_words
        if words and not (reply.said or reply.asides):
            await reply.interject(words)

    async def _choose(self) -> None:
        state, reply, text = self._state, self._state.reply, self._state.request.text
        history, pending, question, unsaid = state.history, None, None, list[str]()
        if not state.request.guest:
            question = history.take_question()
            pending, history.confirmation = history.confirmation, None
            unsaid, history.unsaid = history.unsaid, []

        if pending and phrases.agrees(text):
            await self._confirm(pending)
        elif pending and phrases.declines(text):
            await reply.say(DECLINED)
        elif unsaid and phrases.asks_to_go_on(text):
            for clause in unsaid:
                await reply.add(clause)
        elif call := state.shared.intents.match(text):
            await reply.say(await self._call(call, composed=False))
        elif question and question.fits(text):
            question.answer, question.sure = text, _is_sure(state.request)
            if question.then:
                await reply.say(await question.then(text))
        else:
            await self._respond()

    async def _confirm(self, pending: Confirmation) -> None:
        call = ToolCall(pending.name, pending.arguments)
        if pending.expired:
            await self._state.reply.say(TOO_LATE)
        elif not _is_sure(self._state.request):
            self._state.ask_to_confirm(pending)
        else:
            result = await self._call(call, composed=pending.composed, confirmed=True)
            await (self._respond() if pending.composed else self._state.reply.say(result))

    async def _call(self, call: ToolCall, *, composed: bool, confirmed: bool = False) -> str:
        state = self._state
        outcomes = await run_calls(
            state, self._turn, [call], composed=composed, confirmed=confirmed
        )
        await end_if_due(state, outcomes)
        return outcomes[0].text

    async def _respond(self) -> None:
        responder = self._state.responder or await self._state.shared.responder.get()
        await self._state.shared.tools.settled()
        await responder.respond(self._turn)


def _is_sure(request: Request) -> bool:
    """A lone word is misheard one time in two, and words over playback may be its own."""
    spoken_clearly = request.manner is Manner.SPOKEN and phrases.confirms(request.text)
    return spoken_clearly or request.manner is Manner.TYPED
