"""How a sentence would be understood, and why. Nothing is run."""

import json
from dataclasses import dataclass
from typing import Any

from roomtone.language.words import without_fillers
from roomtone.phrases import asks_to_stop
from roomtone.understanding.interpretation import Context, Interpretation
from roomtone.understanding.interpreter import Interpreter

_HOW = {
    "intent": "fits one of its templates",
    "example": "fits one of its examples",
    "meaning": "means much the same as its examples",
    "context": "goes on from the words before it",
}


@dataclass(frozen=True)
class Reading:
    """One skill's way to take the sentence."""

    name: str
    arguments: dict[str, Any]
    missing: list[str]
    by: str
    score: float
    unexplained: tuple[str, ...]
    doubt: str
    objection: str


@dataclass(frozen=True)
class Explanation:
    outcome: str
    calls: list[Reading]
    others: list[Reading]
    lines: list[str]
    """The same in words."""


async def explain(interpreter: Interpreter, text: str, *, has_model: bool) -> Explanation:
    chosen = [] if asks_to_stop(text) else await interpreter.interpret(text, Context())
    ranked = await interpreter.matcher.ranked(without_fillers(text)) if len(chosen) < 2 else []
    others = [each for each in ranked if all(each.skill is not found.skill for found in chosen)]
    outcome = "It would stop." if asks_to_stop(text) else _outcome(chosen, has_model)
    lines = [*map(_line, chosen), outcome, *(f"  Not {_line(each)}" for each in others)]
    return Explanation(outcome, list(map(_reading, chosen)), list(map(_reading, others)), lines)


def _outcome(chosen: list[Interpretation], has_model: bool) -> str:
    if not chosen or (has_model and any(found.doubt for found in chosen)):
        otherwise = "be answered from a stored fact, or refused"
        return f"It would {'go to the language model' if has_model else otherwise}."
    if asking := next((found for found in chosen if found.missing), None):
        return f'It would ask "{asking.skill.question(asking.missing[0])}"'
    unsure = any(found.doubt and not found.skill.only_tells for found in chosen)
    return "It would ask before it acted." if unsure else "It would call that."


def _reading(found: Interpretation) -> Reading:
    call = found.call
    return Reading(
        found.skill.tool.name,
        dict(call.arguments if call and not isinstance(call.arguments, str) else found.values),
        found.missing,
        found.by,
        round(found.score, 2),
        found.alignment.unexplained,
        found.doubt,
        found.objection,
    )


def _line(found: Interpretation) -> str:
    reading = _reading(found)
    call = f"{reading.name} {json.dumps(reading.arguments, ensure_ascii=False)}"
    score = f" (score {found.score:.2f})" * (not found.is_evident and found.by != "context")
    if found.objection:
        return f"{call}: {found.objection}{score}."
    return (
        f"{call}: the sentence {_HOW[found.by]}{score}{f', but {found.doubt}' * bool(found.doubt)}."
    )
