"""Takes what no skill did: says what is not set up, and gives the rest to the language model."""

import math

import trio

from roomtone import Host, RoomtoneError, Turn, asks_something
from roomtone_plugins.brain.answer import Answer
from roomtone_plugins.brain.checking import Basis, correct
from roomtone_plugins.brain.needs import LACKS, Assessor
from roomtone_plugins.brain.prompt import Prompter
from roomtone_plugins.brain.record import Record

TURN_SECONDS = 90
WAIT_FOR_MODEL_SECONDS = 10
STILL_LOADING = "My language model is still loading. I can do timers and the time meanwhile."
FROM_NOTES = {"personal", "accounts"}
"""The subjects that are so wide that any note from a plugin may be the answer."""
OWNER_ONLY = "Only my owner can ask for that."


class Brain:
    def __init__(self, host: Host, prompter: Prompter) -> None:
        self._host = host
        self._prompter = prompter
        self._assessor = Assessor(host)

    async def respond(self, turn: Turn) -> None:
        basis = await self._basis(turn)
        need = basis.need
        could_know = (
            need.is_skill
            or need.is_served
            or basis.is_told
            or Record.of(turn).calls
            or (turn.has_model and need.possible)
        )
        if need.subject and not could_know:
            is_private = turn.guest and need.subject != "news"
            return await correct(turn, OWNER_ONLY if is_private else LACKS[need.subject])
        model = None
        with trio.move_on_after(WAIT_FOR_MODEL_SECONDS if self._host.live else math.inf):
            model = await self._host.model()
        if model is None:
            return await turn.say(STILL_LOADING)
        with trio.move_on_after(TURN_SECONDS) as limit:
            await Answer(self._host, model, self._prompter, self._assessor, turn, basis).make()
        if limit.cancelled_caught:
            raise RoomtoneError(f"The model did not finish within {TURN_SECONDS} seconds.")
        return None

    async def _basis(self, turn: Turn) -> Basis:
        record, notes = Record.of(turn), await turn.context()
        *said, request = [message.text for message in turn.messages if message.role == "user"]
        if record.calls and said:  # The user has just agreed to a call, for the request before.
            request = said.pop()
        need = await self._assessor.assess(turn, request, record)
        told = [*(f'"{text}"' for text in said if not asks_something(text)), *notes]
        takes_any = need.subject in FROM_NOTES or (need.subject and need.is_borderline)
        is_told = bool(takes_any and notes) or await self._assessor.is_told(
            need, request, told if need.subject or need.is_suspect else ()
        )
        is_question = asks_something(request)
        earlier = [
            call
            for call in record.earlier
            if is_question and (not need.subject or call.tells_of(request, "".join(said[-1:])))
        ]
        return Basis(need, notes, is_told, is_question, earlier)
