"""What a conversation tells hearing about words that have not become a request. No effects."""

from collections.abc import Sequence

from roomtone import phrases
from roomtone.dialogue.history import History
from roomtone.dialogue.pending import AskAgain, Detail, Run, advance
from roomtone.dialogue.turn_state import DialogueResources, TurnState
from roomtone.exchange import Awaited, Manner, Request, Vocabulary
from roomtone.language.words import DETERMINERS, is_request, is_statement, split_words
from roomtone.tools.tool import Effect
from roomtone.understanding import continuations
from roomtone.understanding.breaks import withdraws
from roomtone.understanding.interpretation import Interpretation
from roomtone.understanding.interpreter import UNDO
from roomtone.understanding.rivals import asks_otherwise


class DialogueExpectation:
    """The `Expectation` after `last`, the conversation's latest turn, which may be under way."""

    def __init__(
        self,
        awaited: Awaited,
        shared: DialogueResources,
        history: History,
        last: TurnState | None,
        *,
        taken_over: bool,
    ) -> None:
        self.awaited = awaited
        self._shared = shared
        self._interpreter = shared.interpreter
        self._history = history
        self._last = last
        self._taken_over = taken_over

    def is_complete(self, text: str) -> bool:
        if self._shared.lessons.meaning_of(text):
            return True
        found = self._interpreter.exact(text)
        if found is None or found.missing:
            return False
        return found.last_text_slot not in found.skill.dictated  # Dictation may go on.

    def hinges_on(self, text: str, unclear: Sequence[str], others: Sequence[str]) -> bool:
        if self._shared.lessons.meaning_of(text) or not (found := self._interpreter.exact(text)):
            return bool(unclear)
        wording = DETERMINERS.union(found.alignment.symbols)
        rivals = [(other, self._interpreter.exact(other)) for other in others]
        return not wording.issuperset(split_words(" ".join(unclear)).words) or any(
            rival and asks_otherwise(text, [found], other, [rival]) for other, rival in rivals
        )

    def cannot_amend(self, text: str) -> bool:
        words, exact = set(split_words(text).words), self._interpreter.exact(text)
        return any(
            skill.tool.effect is Effect.OUTSIDE
            and not skill.tool.undoable
            and (found := self._interpreter.matcher.reading(skill, text))
            and (found.by == "example" or found.values.keys() - skill.free)
            and skill.slots.keys() - found.values.keys()
            for skill in self._interpreter.matcher.skills
            if not words.isdisjoint(skill.templates.words)
            and (not exact or skill.tool is exact.skill.tool)
        )

    async def vocabulary(self, heard: str) -> Vocabulary:
        answers: list[str] = []
        if isinstance(pending := self._history.pending, Detail):
            slot = pending.of.skill.types.get(pending.lack.parameter)
            answers = [option.name or option.title for option in pending.lack.options]
            answers += slot.choices if slot else ()
        return await self._shared.vocabulary.gather(answers, heard)

    async def is_meant(self, text: str) -> bool:
        if self._taken_over or phrases.asks_to_stop(text) or self._shared.lessons.meaning_of(text):
            return True
        history, last = self._history, self._last
        found = await self._interpreter.interpret(text, history.context_for_request)
        if _is_sure(found):
            return True
        step = history.pending and advance(history.pending, Request(text, Manner.SPOKEN), found)
        if step and not (isinstance(step, AskAgain) and is_statement(split_words(text).words)):
            return True
        if not (last and last.has_model):
            return False
        said = history.announced.text if history.announced else last.reply.words
        return continuations.follows_on(text, last.request.text, said)

    async def continued(self, text: str) -> str | None:
        if not (last := self._last) or self._shared.changes.is_for_good(last.number):
            return None
        if any(each.corrects or each.skill.tool.name == UNDO for each in last.found):
            return None  # What that took back could not be taken back again.
        is_name = text.split()[0] == "I" or text[1:2].isupper()
        rest = text if is_name else text[0].lower() + text[1:]
        whole = f"{last.request.text.rstrip(' .?!')} {rest}"
        if self._shared.lessons.meaning_of(whole):
            return whole
        if withdraws(taken_back := f"{last.request.text.rstrip(' .?!')}, {rest}"):
            return None if all(each.skill.only_tells for each in last.found) else taken_back
        found = await self._interpreter.interpret(whole, last.context)
        if last.answered:
            step = advance(last.answered, Request(whole, Manner.SPOKEN), found)
            return whole if isinstance(step, Run) and continuations.goes_on(text) else None
        if _is_sure(found) and not any(each.alignment.unexplained for each in found):
            # Free text takes any words, and a request of its own needs no help.
            is_open = any(each.last_text_slot for each in found[-1:])
            is_rest = continuations.goes_on(text) or not (is_open or is_request(text))
            return whole if is_rest and len(found) <= len(last.found or found) else None
        is_remark = is_statement(split_words(text).words[1:])
        goes_on = continuations.goes_on(text) and not is_remark
        return whole if goes_on and last.has_model and not last.found else None


def _is_sure(found: list[Interpretation]) -> bool:
    return bool(found) and not any(each.doubt for each in found)
