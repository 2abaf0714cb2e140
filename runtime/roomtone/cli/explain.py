"""`roomtone explain`: how a sentence would be understood, and why. It runs nothing."""

import json

from roomtone.app import Mode
from roomtone.cli.invocation import Invocation
from roomtone.cli.startup import make_app
from roomtone.exchange import LONGEST_REQUEST, checked_request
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


async def explain(invocation: Invocation, text: str | None) -> None:
    with make_app(invocation, Mode.COMMAND) as app:
        dialogue = app.resources.dialogue
        async with app.running():
            if text is not None:
                await _explain(invocation, dialogue.interpreter, text, dialogue.has_model)
            while text is None and (line := await invocation.read_line(LONGEST_REQUEST + 1)):
                if line.strip():
                    await _explain(
                        invocation,
                        dialogue.interpreter,
                        line.removesuffix("\n"),
                        dialogue.has_model,
                    )


async def _explain(
    invocation: Invocation, interpreter: Interpreter, text: str, has_model: bool
) -> None:
    text = interpreter.without_name(checked_request(text))
    chosen = [] if asks_to_stop(text) else await interpreter.interpret(text, Context())
    ranked = await interpreter.matcher.ranked(without_fillers(text)) if len(chosen) < 2 else []
    others = [each for each in ranked if all(each.skill is not found.skill for found in chosen)]
    if asks_to_stop(text):
        outcome = "It would stop."
    elif not chosen or (has_model and any(found.doubt for found in chosen)):
        otherwise = "be answered from a stored fact, or refused"
        outcome = f"It would {'go to the language model' if has_model else otherwise}."
    elif asking := next((found for found in chosen if found.missing), None):
        outcome = f'It would ask "{asking.skill.question(asking.missing[0])}"'
    else:
        unsure = any(found.doubt and not found.skill.only_tells for found in chosen)
        outcome = "It would ask before it acted." if unsure else "It would call that."
    lines = [*map(_line, chosen), outcome, *(f"  Not {_line(each)}" for each in others)]
    invocation.report(
        "explanation",
        "\n".join(lines),
        text=text,
        outcome=outcome,
        calls=list(map(_record, chosen)),
        others=list(map(_record, others)),
    )


def _record(found: Interpretation) -> dict[str, object]:
    return {
        "name": found.skill.tool.name,
        "arguments": dict(
            call.arguments
            if (call := found.call) and not isinstance(call.arguments, str)
            else found.values
        ),
        "missing": found.missing,
        "by": found.by,
        "score": round(found.score, 2),
        "unexplained": found.alignment.unexplained,
        "doubt": found.doubt,
        "objection": found.objection,
    }


def _line(found: Interpretation) -> str:
    record = _record(found)
    call = f"{record['name']} {json.dumps(record['arguments'], ensure_ascii=False)}"
    score = f" (score {found.score:.2f})" * (not found.is_evident and found.by != "context")
    if found.objection:
        return f"{call}: {found.objection}{score}."
    return (
        f"{call}: the sentence {_HOW[found.by]}{score}{f', but {found.doubt}' * bool(found.doubt)}."
    )
