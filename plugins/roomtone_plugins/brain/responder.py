"""Answers with the language model, running the tools that it asks for."""

import math
from contextlib import aclosing

import trio

from roomtone import Draft, Host, Model, RoomtoneError, ToolCall, Turn
from roomtone_plugins.brain import prompt
from roomtone_plugins.brain.claims import claims_to_have_acted

MOST_TOKENS = 300
MOST_ROUNDS = 6
TURN_SECONDS = 90
WAIT_FOR_MODEL_SECONDS = 10

STILL_LOADING = "My language model is still loading. I can do timers and the time meanwhile."
CANNOT_ACT = "Sorry, I can't do that."


class Brain:
    def __init__(self, host: Host) -> None:
        self._host = host

    async def respond(self, turn: Turn) -> None:
        model = None
        with trio.move_on_after(WAIT_FOR_MODEL_SECONDS if self._host.live else math.inf):
            model = await self._host.model()
        if model is None:
            return await turn.say(STILL_LOADING)
        with trio.move_on_after(TURN_SECONDS):
            if model.calls_tools and turn.tools:
                return await self._work(model, turn)
            return await self._chat(model, turn)
        raise RoomtoneError(f"The model did not finish within {TURN_SECONDS} seconds.")

    async def _chat(self, model: Model, turn: Turn) -> None:
        messages = prompt.build(self._host.name, turn.messages, tools=False)
        draft = turn.draft()

        def is_honest() -> bool:
            return not any(claims_to_have_acted(turn.request, clause) for clause in draft.waiting)

        async with aclosing(model.stream(messages, (), MOST_TOKENS)) as stream:
            async for piece in stream:
                if isinstance(piece, str):
                    draft.feed(piece)
                if not is_honest():
                    break
                await draft.release()
        draft.close()
        if is_honest():
            await draft.release()
        else:
            draft.drop()
            await turn.say(CANNOT_ACT)

    async def _work(self, model: Model, turn: Turn) -> None:
        for round_number in range(MOST_ROUNDS):
            draft = turn.draft()
            calls = await self._round(model, turn, draft, streaming=round_number == 0)
            if not calls:
                draft.close()
                return await draft.release()
            draft.drop()
            await turn.call(*calls)
        raise RoomtoneError(f"The model was still calling tools after {MOST_ROUNDS} rounds.")

    async def _round(
        self, model: Model, turn: Turn, draft: Draft, *, streaming: bool
    ) -> list[ToolCall]:
        messages = prompt.build(self._host.name, turn.messages, tools=True)
        calls = []
        async with aclosing(model.stream(messages, turn.tools, MOST_TOKENS)) as stream:
            async for piece in stream:
                if isinstance(piece, ToolCall):
                    calls.append(piece)
                    continue
                draft.feed(piece)
                # A sentence counts as ended only once the next begins, so "Let me check." waits.
                if streaming and draft.waiting and draft.waiting[-1][-1] not in ",;:":
                    await draft.release()
        return calls
