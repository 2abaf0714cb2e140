"""Checks the model's last words against the turn's calls, and says what is true in their place."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from roomtone import DeclinedError, Turn, keywords
from roomtone_plugins.brain.claims import Kind
from roomtone_plugins.brain.needs import LACKS, Assessor, Need
from roomtone_plugins.brain.record import NOT_DONE, Call, Record

NOTHING_DONE = "Sorry, I haven't actually done anything."
ACKNOWLEDGED = "I see."
NOTHING_CHANGED = "I haven't changed anything."
CANNOT_KNOW = "Sorry, I have no way to check that."
NOT_FOUND_OUT = "Sorry, I couldn't find that out."


@dataclass(frozen=True)
class Basis:
    """What an answer has to go on, besides its calls."""

    need: Need
    notes: list[str]
    is_told: bool
    """The notes, or what the user said earlier, bear on the request."""
    is_question: bool
    earlier: Sequence[Call]
    """The calls of the turn before that the request may be asking about."""


@dataclass(frozen=True)
class Check:
    turn: Turn
    basis: Basis
    record: Record
    assessor: Assessor

    async def correction(self, clauses: Sequence[str], kinds: Sequence[Kind]) -> str:
        """Empty if the clauses may be said. Raises `DeclinedError` if a skill should answer."""
        truth = self._failure() or self._lack(clauses, kinds)
        for clause, kind in zip(clauses, kinds, strict=True):
            truth = truth or await self._objection(clause, kind)
        is_all_talk = set(kinds) == {Kind.FILLER}
        if (truth or is_all_talk) and self.basis.need.is_skill and self._has_done_nothing:
            raise DeclinedError
        return truth

    def postscript(self) -> str:
        """An order that only looked at things could leave any impression."""
        has_acted = any(call.acts for call in self.record.successes)
        need = self.basis.need
        is_due = need.is_order and not need.is_borderline and self.record.calls and not has_acted
        return NOTHING_CHANGED if is_due else ""

    @property
    def _has_done_nothing(self) -> bool:
        return not (self.record.calls or self.turn.has_spoken)

    @property
    def _backing(self) -> list[Call]:
        calls = (*self.record.calls, *self.basis.earlier)
        return [call for call in calls if not call.result.failed]

    @property
    def _knows(self) -> bool:
        need = self.basis.need
        fitting = (need.is_borderline or call.tool in need.possible for call in self._backing)
        return self.basis.is_told or any(fitting)

    def _failure(self) -> str:
        need, record = self.basis.need, self.record
        is_needed = (need.subject or need.is_skill) and (need.is_order or not record.successes)
        matters = any(is_needed or (call.tool and call.acts) for call in record.failures)
        return record.report() if matters else ""

    def _lack(self, clauses: Sequence[str], kinds: Sequence[Kind]) -> str:
        """For a request that needed a tool, and had no result from one that fits."""
        need = self.basis.need
        if not need.subject or self._knows or not (clauses or self.turn.addressed):
            return ""
        if not need.is_served:
            return f"{self.record.report()} {LACKS[need.subject]}".strip()
        said = [
            clause for clause, kind in zip(clauses, kinds, strict=True) if kind is not Kind.FILLER
        ]
        if len(said) == 1 and said[0].endswith("?"):  # It needs a detail first.
            return ""
        return NOT_DONE if need.is_order else NOT_FOUND_OUT

    async def _objection(self, clause: str, kind: Kind) -> str:
        basis, report = self.basis, self.record.report()
        acted = [call.tool for call in self._backing if call.acts and call.tool]
        if kind is Kind.ACT and basis.is_question and not re.search(r"\bI\b", clause):
            kind = Kind.STATE  # As in "it has been locked since noon".
        match kind:
            case Kind.ACT if not acted:
                return f"{report} {NOTHING_CHANGED}".strip() if self.record.calls else NOTHING_DONE
            case Kind.ACT if not await self.assessor.could_have_done(self.turn, acted, clause):
                return f"{report} That is all that I did.".strip()
            case Kind.STATE if not self._has_source(clause):
                return CANNOT_KNOW if basis.is_question else NOTHING_DONE
            case Kind.DENIAL if ability := await self.assessor.ability_in(self.turn, clause):
                return report or f"I can {ability}, but I didn't follow that."
            case Kind.DENIAL if basis.need.is_skill or (acted and report):
                return report or NOT_DONE
        return ""

    def _has_source(self, clause: str) -> bool:
        """From notes alone, it may give no figure that it was not told."""
        if self._backing:
            return self._knows
        told = " ".join([*self.basis.notes, *(message.text for message in self.turn.messages)])
        return bool(self.basis.is_told or self.basis.notes) and _figures(clause) <= _figures(told)


async def correct(turn: Turn, truth: str) -> None:
    await turn.say(truth)
    if truth in LACKS.values():
        raise DeclinedError  # A skill may still offer its part, as in "and set a timer".


def _figures(text: str) -> set[str]:
    return set(re.findall(r"[1-9]\d*", " ".join(keywords(text))))
