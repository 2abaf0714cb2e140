"""Who answers a request: a pending question, the rest of the last answer, an intent, the model."""

import logging

import trio

from roomtone.dialogue import phrases
from roomtone.dialogue.messages import Manner, ToolCall
from roomtone.dialogue.turn import SLOW_SECONDS, Turn
from roomtone.errors import RoomtoneError, TurnedOffError, describe, root_cause, ungrouped
from roomtone.tools.confirmation import Confirmation

log = logging.getLogger(__name__)

ONLY_INTENTS = "I have no language model, so I only know simple commands."
DECLINED = "Okay, I won't."
TOO_LATE = "That question has lapsed, so I haven't done it. Please ask me again."


async def answer(turn: Turn) -> None:
    with turn._to_say:
        try:
            with turn._ending, ungrouped():
                async with trio.open_nursery() as nursery:
                    nursery.start_soon(_fill_silence, turn)
                    await _choose(turn)
                    nursery.cancel_scope.cancel()
            await turn._say_last_word()
        except TurnedOffError:
            await turn.say(ONLY_INTENTS)
        except Exception as error:
            expected = isinstance(root_cause(error), RoomtoneError)
            log.error("Turn %d failed: %s", turn.number, describe(error), exc_info=not expected)
            turn._error = describe(error)
            # Past the filters, which may be what failed.
            await turn._utter(turn._venue.apology, whole=True)


async def _fill_silence(turn: Turn) -> None:
    await trio.sleep(SLOW_SECONDS)
    if turn._venue.holding_words and not (turn.has_spoken or turn._asides):
        await turn._interject(turn._venue.holding_words)


async def _choose(turn: Turn) -> None:
    history, pending, unsaid = turn._history, None, list[str]()
    question = None
    if not turn.guest:
        question = history.take_question()
        pending, history.confirmation = history.confirmation, None
        unsaid, history.unsaid = history.unsaid, []

    if pending and phrases.agrees(turn.request):
        await _confirm(turn, pending)
    elif pending and phrases.declines(turn.request):
        await turn.say(DECLINED)
    elif unsaid and phrases.asks_to_go_on(turn.request):
        for clause in unsaid:
            await turn._utter(clause)
    elif call := turn._faculties.intents.match(turn.request):
        await _run(turn, call)
    elif question and question.fits(turn.request):
        question.answer, question.sure = turn.request, _is_sure(turn)
        if question.then:
            await turn.say(await question.then(turn.request))
    else:
        await _respond(turn)


def _is_sure(turn: Turn) -> bool:
    """A lone word is misheard one time in two, and words over playback may be its own."""
    spoken_clearly = turn._manner is Manner.SPOKEN and phrases.confirms(turn.request)
    return spoken_clearly or turn._manner is Manner.TYPED


async def _confirm(turn: Turn, pending: Confirmation) -> None:
    call = ToolCall(pending.name, pending.arguments)
    if pending.expired:
        await turn.say(TOO_LATE)
    elif not _is_sure(turn):
        turn._ask(pending)
    elif pending.composed:
        await turn._call([call], composed=True, confirmed=True)
        await _respond(turn)
    else:
        await _run(turn, call, confirmed=True)


async def _run(turn: Turn, call: ToolCall, *, confirmed: bool = False) -> None:
    (result,) = await turn._call([call], composed=False, confirmed=confirmed)
    await turn.say(result.text)


async def _respond(turn: Turn) -> None:
    responder = turn._stand_in or await turn._faculties.responder.get()
    await turn._faculties.tools.settled()
    await responder.respond(turn)
