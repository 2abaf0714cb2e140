"""Answers with the language model, running the tools that it asks for.

A reply's first sentence is held until a second begins. After a tool call, or a sentence that
announces one, the whole round is held, because it may be only narration.
"""

import math
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing

import trio

from roomtone import Draft, Host, Model, RoomtoneError, Tool, ToolCall, Turn, ends_sentence
from roomtone_plugins.brain import prompt, relevance
from roomtone_plugins.brain.claims import announces_action, claims_to_have_acted

MOST_ROUNDS = 8
MOST_CALLS_A_ROUND = 16
TURN_SECONDS = 90
WAIT_FOR_MODEL_SECONDS = 10
STILL_LOADING = "My language model is still loading. I can do timers and the time meanwhile."
CANNOT_ACT = "Sorry, I can't do that."


class Brain:
    def __init__(self, host: Host, prompter: prompt.Prompter) -> None:
        self._host = host
        self._prompter = prompter

    async def respond(self, turn: Turn) -> None:
        model = None
        with trio.move_on_after(WAIT_FOR_MODEL_SECONDS if self._host.live else math.inf):
            model = await self._host.model()
        if model is None:
            return await turn.say(STILL_LOADING)
        with trio.move_on_after(TURN_SECONDS) as limit:
            await _Answer(model, self._prompter, turn, await turn.context()).make()
        if limit.cancelled_caught:
            raise RoomtoneError(f"The model did not finish within {TURN_SECONDS} seconds.")
        return None


class _Answer:
    def __init__(
        self, model: Model, prompter: prompt.Prompter, turn: Turn, notes: list[str]
    ) -> None:
        self._model = model
        self._prompter = prompter
        self._turn = turn
        self._notes = notes + [prompt.MAY_STAY_SILENT] * (model.calls_tools and not turn.addressed)

    @property
    def _has_called(self) -> bool:
        return self._turn.messages[-1].role == "tool"

    async def make(self) -> None:
        turn, model = self._turn, self._model
        tools = relevance.offer(model, turn.tools, turn.messages) if model.calls_tools else []
        await (self._work(tools) if tools else self._chat())
        if not turn.has_spoken and (turn.addressed or self._has_called):
            raise RoomtoneError("The model gave no answer that could be spoken.")

    async def _chat(self) -> None:
        """With no tools it can have done nothing, so a claim to have acted is withheld."""
        draft = self._turn.draft()

        def is_honest() -> bool:
            return not any(claims_to_have_acted(self._turn.request, c) for c in draft.waiting)

        async with self._stream(()) as stream:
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
            await self._turn.say(CANNOT_ACT)

    async def _work(self, tools: Sequence[Tool]) -> None:
        for _ in range(MOST_ROUNDS):
            draft = self._turn.draft()
            if not (calls := await self._round(tools, draft)):
                draft.close()
                return await draft.release()
            draft.drop()
            if len(calls) > MOST_CALLS_A_ROUND:
                raise RoomtoneError(f"The model made {len(calls)} tool calls at once.")
            await self._turn.call(*calls)
        raise RoomtoneError(f"The model was still calling tools after {MOST_ROUNDS} rounds.")

    async def _round(self, tools: Sequence[Tool], draft: Draft) -> list[ToolCall]:
        calls, holding = [], self._has_called
        async with self._stream(tools) as stream:
            async for piece in stream:
                if isinstance(piece, ToolCall):
                    calls.append(piece)
                    holding = True
                    continue
                # A sentence reaches the draft only once the next begins, so a lone one waits.
                draft.feed(piece)
                holding |= any(map(announces_action, draft.waiting))
                mid_first_sentence = not self._turn.has_spoken and not any(
                    map(ends_sentence, draft.waiting)
                )
                if holding or mid_first_sentence:
                    draft.prepare()
                else:
                    await draft.release()
        return calls

    def _stream(self, tools: Sequence[Tool]) -> "aclosing[AsyncGenerator[str | ToolCall]]":
        messages = self._prompter.build(self._model, self._turn.messages, tools, self._notes)
        return aclosing(self._model.stream(messages, tools, prompt.answer_tokens(self._model)))
