"""`roomtone explain`: how a sentence would be understood, and why. It runs nothing."""

from dataclasses import asdict

from roomtone.app import Mode
from roomtone.cli.invocation import Invocation
from roomtone.cli.startup import make_app
from roomtone.dialogue.turn_state import DialogueResources
from roomtone.exchange import checked_request
from roomtone.understanding import explanation


async def explain(invocation: Invocation, text: str | None) -> None:
    with make_app(invocation, Mode.COMMAND) as app:
        dialogue = app.resources.dialogue
        async with app.running():
            await dialogue.lessons.prepare()
            if text is not None:
                await _explain(invocation, dialogue, checked_request(text))
            else:
                while request := await invocation.read_request():
                    await _explain(invocation, dialogue, request)


async def _explain(invocation: Invocation, dialogue: DialogueResources, text: str) -> None:
    text = dialogue.interpreter.without_name(text)
    meaning = dialogue.lessons.meaning_of(text)
    found = asdict(
        await explanation.explain(
            dialogue.interpreter, meaning or text, has_model=dialogue.has_model
        )
    )
    taught = [f'You taught it that this means "{meaning}".'] if meaning else []
    lines = "\n".join([*taught, *found.pop("lines")])
    invocation.report("explanation", lines, text=text, meaning=meaning, **found)
