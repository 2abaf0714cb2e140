"""One answer from the model: its rounds of calls, and as much of its words as those calls back.

Plain clauses stream. Any other holds the rest back until the round is over, because it may be only
narration before a call, or a claim that nothing backs.
"""

import re
from collections.abc import Sequence
from contextlib import aclosing
from dataclasses import dataclass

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
    keywords,
)
from roomtone_plugins.brain import claims, prompt
from roomtone_plugins.brain.claims import Kind
from roomtone_plugins.brain.needs import LACKS, Assessor, Need
from roomtone_plugins.brain.offer import is_unsure, offer
from roomtone_plugins.brain.record import NOT_DONE, Record
from roomtone_plugins.brain.written_calls import OPENING, written_calls

MOST_ROUNDS = 8
MOST_CALLS_A_ROUND = 16
LONGEST_ANSWER = 30_000
"""In characters, for a server that ignores the limit on tokens."""
WORTH_KEEPING = 300
"""An answer that is cut short after this many characters has said its piece."""
CANNOT_ACT = "Sorry, I can't do that."
CANNOT_KNOW = "Sorry, I have no way to check that."
NOT_FOUND_OUT = "Sorry, I couldn't find that out."
NOTHING_CHANGED = "I haven't changed anything."
NO_TOOLS = "My language model can't use tools, so I can't do that. Choose another in the settings."


@dataclass(frozen=True)
class Basis:
    """What the answer has to go on."""

    need: Need
    notes: list[str]
    is_told: bool
    """The notes, or what the user said earlier, bear on the request."""
    is_question: bool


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
        if self._need.subject and not (self._basis.is_told or Record.of(turn).calls):
            if not self._need.tools and not offer(self._model, self._need):
                return await turn.say(LACKS[self._need.subject])
            if not self._model.calls_tools:
                return await turn.say(NO_TOOLS)
        for _ in range(MOST_ROUNDS):
            record = Record.of(turn)
            if self._is_settled(record):
                return await turn.say(record.report())
            tools = self._tools(record)
            if not (calls := await self._round(tools, record)):
                return await self._conclude(record)
            self._draft.drop()
            if len(calls) > MOST_CALLS_A_ROUND:
                raise RoomtoneError(f"The model made {len(calls)} tool calls at once.")
            called = [tool for tool in turn.tools if tool.name in {call.name for call in calls}]
            await turn.call(*calls, unsure=is_unsure(self._model, called))
        raise RoomtoneError(f"The model was still calling tools after {MOST_ROUNDS} rounds.")

    def _is_settled(self, record: Record) -> bool:
        """An embedded model would take seconds to say what the result says already."""
        last = record.calls[-1] if record.calls and self._model.embedded else None
        return bool(last and (last.acts or last.speaks_for_itself or last.result.failed))

    def _tools(self, record: Record) -> list[Tool]:
        has_looked = record.calls and self._model.embedded
        if has_looked and not self._need.is_order:
            return []
        return [t for t in offer(self._model, self._need) if not (has_looked and t.read_only)]

    async def _round(self, tools: Sequence[Tool], record: Record) -> list[ToolCall]:
        turn, model = self._turn, self._model
        self._draft, self._kinds = turn.draft(), []
        may_stay_silent = not (turn.addressed or model.embedded) and model.calls_tools
        notes = self._basis.notes + [prompt.MAY_STAY_SILENT] * may_stay_silent
        messages = self._prompter.build(model, turn.messages, tools, notes)
        must_call = self._need.subject and not (self._basis.is_told or record.earlier)
        calls, written = list[ToolCall](), ""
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
                    is_held = bool(calls or record.calls or self._need.subject)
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
        if not self._need.is_skill:
            kinds.discard(Kind.DENIAL)
        if not tools or self._model.embedded:  # No call can follow.
            return bool(kinds - {Kind.PLAIN, Kind.FILLER}) or self._kinds[-1:] == [Kind.FILLER]
        # A sentence reaches the draft only once the next begins, so a lone one waits.
        is_first = not (self._turn.has_spoken or any(map(ends_sentence, waiting)))
        return is_first or bool(kinds - {Kind.PLAIN} or (waiting and OPENING.search(written)))

    async def _judge(self) -> None:
        wary = self._need.is_suspect or self._need.is_skill
        new = self._draft.waiting[len(self._kinds) :]
        self._kinds += await claims.kinds(new, self._host.encoder, wary=wary)
        await trio.lowlevel.checkpoint()

    async def _release(self) -> None:
        self._kinds = []
        await self._draft.release()

    async def _conclude(self, record: Record) -> None:
        """The model has had its say, which is spoken unless code must speak in its place."""
        turn = self._turn
        self._draft.close()
        await self._judge()
        if truth := await self._correction(record):
            self._draft.drop()
            if self._need.is_skill and not (record.calls or turn.has_spoken):
                raise DeclinedError
            return await turn.say(truth)
        await self._release()
        if not turn.has_spoken and (turn.addressed or record.calls):
            raise RoomtoneError("The model gave no answer that could be spoken.")
        if self._need.is_order and record.calls and not any(c.acts for c in record.successes):
            await turn.say(NOTHING_CHANGED)
        return None

    async def _correction(self, record: Record) -> str:
        """What is true, if the waiting clauses may not be."""
        need, basis, clauses = self._need, self._basis, self._draft.waiting
        needs_one = (need.subject or need.is_skill) and (need.is_order or not record.successes)
        if any((call.tool and call.acts) or needs_one for call in record.failures):
            return record.report()
        recalled = [c for c in record.earlier if basis.is_question and not c.result.failed]
        backing = [*record.successes, *recalled]
        knows = basis.is_told or any(not need.subject or c.tool in need.possible for c in backing)
        if need.subject and not knows:
            if not self._turn.addressed and not clauses:
                return ""
            if clauses and clauses[-1].endswith("?") and not self._model.embedded:
                del clauses[:-1]  # It needs a detail first.
                return ""
            if all(tool.examples for tool in need.tools) or need.subject == "personal":
                return f"{record.report()} {LACKS[need.subject]}".strip()
            return NOT_DONE if need.is_order else NOT_FOUND_OUT

        acted = [call.tool for call in backing if call.acts and call.tool]
        for clause, kind in zip(clauses, self._kinds, strict=True):
            if kind is Kind.ACT and not (knows and basis.is_question and not need.is_order):
                if not (acted and await self._assessor.could_have_done(self._turn, acted, clause)):
                    return self._only(record) or CANNOT_ACT
            elif kind is Kind.STATE and not (
                (knows or basis.notes) and self._has_source(clause, record)
            ):
                return CANNOT_KNOW if basis.is_question else CANNOT_ACT
            elif kind is Kind.DENIAL and (need.is_skill or acted):
                return record.report() or CANNOT_ACT
        is_all_talk = set(self._kinds) == {Kind.FILLER} and not self._turn.has_spoken
        return CANNOT_ACT if is_all_talk and need.is_skill and not record.calls else ""

    def _has_source(self, clause: str, record: Record) -> bool:
        """From notes alone, it may give no figure that it was not told."""
        told = " ".join([*self._basis.notes, *(message.text for message in self._turn.messages)])
        has_results = bool(record.successes or record.earlier)
        return has_results or _figures(clause) <= _figures(told)

    @staticmethod
    def _only(record: Record) -> str:
        if any(call.acts for call in record.successes):
            return f"{record.report()} That is all that I did."
        return f"{record.report()} {NOTHING_CHANGED}".strip() if record.calls else ""


def _figures(text: str) -> set[str]:
    return set(re.findall(r"[1-9]\d*", " ".join(keywords(text))))
