"""One answer from the model: its rounds of calls, and as much of its words as those calls back.

Plain clauses stream. Any other holds the rest back until the round is over, because it may be only
narration before a call, or a claim that nothing backs.
"""

from collections.abc import Sequence
from contextlib import aclosing

import trio

from roomtone import (
    CutShortError,
    DeclinedError,
    Host,
    Model,
    RoomtoneError,
    Tool,
    ToolCall,
    Turn,
    ends_sentence,
    events,
)
from roomtone_plugins.brain import claims, prompt
from roomtone_plugins.brain.checking import ACKNOWLEDGED, NOTHING_DONE, Basis, Check, correct
from roomtone_plugins.brain.claims import Kind
from roomtone_plugins.brain.figures import with_figures
from roomtone_plugins.brain.needs import LACKS, MADE_FOR_IT, Assessor
from roomtone_plugins.brain.offer import is_unsure, offer
from roomtone_plugins.brain.record import Record
from roomtone_plugins.brain.written_calls import OPENING, written_calls

MOST_ROUNDS = 8
MOST_CALLS_A_ROUND = 16
LONGEST_ANSWER = 30_000
"""In characters, for a server that ignores the limit on tokens."""
WORTH_KEEPING = 300
"""An answer that is cut short after this many characters has said its piece."""
NO_TOOLS = "My language model can't use tools, so I can't do that. Choose another in the settings."


class Answer:
    def __init__(
        self,
        host: Host,
        model: Model,
        prompter: prompt.Prompter,
        assessor: Assessor,
        turn: Turn,
        basis: Basis,
    ) -> None:
        self._host, self._model, self._prompter = host, model, prompter
        self._assessor, self._turn, self._basis, self._need = assessor, turn, basis, basis.need
        self._draft = turn.draft()
        self._kinds: list[Kind] = []
        """Of the draft's waiting clauses."""

    async def make(self) -> None:
        turn = self._turn
        for _ in range(MOST_ROUNDS):
            record = Record.of(turn)
            if self._is_settled(record):
                return await turn.say(record.report())
            tools = await self._tools(record)
            if self._need.subject and not (self._basis.is_told or record.calls):
                if not (self._need.is_served or tools):
                    return await correct(turn, LACKS[self._need.subject])
                if not self._model.calls_tools:
                    return await turn.say(NO_TOOLS)
            if not (calls := self._obvious(tools, record) or await self._round(tools, record)):
                return await self._conclude(record)
            self._draft.drop()
            if len(calls) > MOST_CALLS_A_ROUND:
                raise RoomtoneError(f"The model made {len(calls)} tool calls at once.")
            if self._model.embedded:
                calls = [with_figures(call, turn.tools) for call in calls]
            await turn.call(*calls, unsure=is_unsure(self._model))
        raise RoomtoneError(f"The model was still calling tools after {MOST_ROUNDS} rounds.")

    def _is_settled(self, record: Record) -> bool:
        """An embedded model would take seconds to say what the result says already."""
        last = record.calls[-1] if record.calls and self._model.embedded else None
        return bool(last and (last.acts or last.speaks_for_itself or last.result.failed))

    def _obvious(self, tools: Sequence[Tool], record: Record) -> list[ToolCall]:
        """An embedded model need not choose a look-up that is made for this, and takes nothing."""
        need = self._need
        if not (tools and need.subject and self._model.embedded) or record.calls or need.is_order:
            return []
        best = tools[0]
        is_plain = best.read_only and not best.parameters.get("properties")
        is_close = any(
            tool.name == best.name and score >= MADE_FOR_IT
            for tool, score in need.relevance.items()
        )
        return [ToolCall(best.name, "{}")] if is_plain and is_close else []

    async def _tools(self, record: Record) -> list[Tool]:
        has_looked = record.calls and self._model.embedded
        if has_looked and not self._need.is_order:
            return []
        offered = await offer(self._model, self._need, self._turn)
        return [tool for tool in offered if not (has_looked and tool.read_only)]

    async def _round(self, tools: Sequence[Tool], record: Record) -> list[ToolCall]:
        turn, model = self._turn, self._model
        self._draft, self._kinds = turn.draft(), []
        may_stay_silent = not (turn.addressed or model.embedded) and model.calls_tools
        notes = self._basis.notes + [prompt.MAY_STAY_SILENT] * may_stay_silent
        messages = self._prompter.build(model, turn.messages, tools, notes)
        must_call = self._need.subject and not (self._basis.is_told or self._basis.earlier)
        calls, written = list[ToolCall](), ""
        self._host.emit(events.Understood(turn.channel, turn.number, "", "model"))
        try:
            async with aclosing(model.stream(messages, tools, prompt.answer_tokens(model))) as said:
                async for piece in said:
                    if isinstance(piece, ToolCall):
                        calls.append(piece)
                        continue
                    if must_call and model.embedded and not record.calls:
                        break  # It chose no tool, so nothing that it goes on to say could be used.
                    if len(written := written + piece) > LONGEST_ANSWER:
                        raise RoomtoneError(
                            f"The model's answer passed the limit of {LONGEST_ANSWER:,} characters."
                        )
                    self._draft.feed(piece)
                    await self._judge()
                    is_held = bool(
                        calls or record.calls or self._need.subject or self._need.is_suspect
                    )
                    if is_held or self._must_wait(tools, written):
                        self._draft.prepare()
                    else:
                        await self._release()
        except CutShortError:
            if len(written) < WORTH_KEEPING or not turn.has_spoken:
                raise
            self._draft.drop()
            self._kinds = []
        return calls or written_calls(written, {tool.name for tool in tools})

    def _must_wait(self, tools: Sequence[Tool], written: str) -> bool:
        waiting, kinds = self._draft.waiting, set(self._kinds)
        if not tools or self._model.embedded:  # No call can follow.
            return bool(kinds - {Kind.PLAIN, Kind.FILLER}) or self._kinds[-1:] == [Kind.FILLER]
        # A sentence reaches the draft only once the next begins, so a lone one waits.
        is_first = not (self._turn.has_spoken or any(map(ends_sentence, waiting)))
        return is_first or bool(kinds - {Kind.PLAIN} or (waiting and OPENING.search(written)))

    async def _judge(self) -> None:
        new = self._draft.waiting[len(self._kinds) :]
        self._kinds += await claims.kinds(new, self._host.encoder, self._need.scores)
        await trio.lowlevel.checkpoint()

    async def _release(self) -> None:
        self._kinds = []
        await self._draft.release()

    async def _conclude(self, record: Record) -> None:
        """The model has had its say, which is spoken unless code must speak in its place."""
        turn = self._turn
        self._draft.close()
        await self._judge()
        check = Check(turn, self._basis, record, self._assessor)
        try:
            truth = await check.correction(self._draft.waiting, self._kinds)
        except DeclinedError:
            self._draft.drop()
            raise
        if truth:
            self._draft.drop()
            if truth == NOTHING_DONE and self._need.is_remark:  # Nothing was asked for, or said.
                return None if turn.has_spoken else await turn.say(ACKNOWLEDGED)
            return await correct(turn, truth)
        await self._release()
        if not turn.has_spoken and (turn.addressed or record.calls):
            raise RoomtoneError("The model gave no answer that could be spoken.")
        return await turn.say(check.postscript())
