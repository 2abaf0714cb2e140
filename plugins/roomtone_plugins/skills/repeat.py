"""Says the last answer again."""

from roomtone import Effect, Intent, Tool, Turn, hookimpl, tool


@tool(effect=Effect.NONE, foreign=False)
async def repeat_answer(turn: Turn) -> str:
    """Repeat your last answer word for word."""
    answers = [message.text for message in turn.messages if message.role == "assistant"]
    return next(filter(None, reversed(answers)), "I haven't said anything yet.")


@hookimpl
def register_tools() -> list[Tool]:
    return [repeat_answer]


@hookimpl
def register_intents() -> list[Intent]:
    sentences = [
        "[sorry] repeat [(that|it|yourself|what you [just] said)] [again]",
        "[sorry] (say [(that|it)]|come) again",
        "[sorry] what (did you [just] say|was that)",
        "pardon [me]",
    ]
    return [Intent(repeat_answer, sentences)]
