"""About the conversation itself: say that again, start fresh, what can you do."""

from roomtone import Effect, Result, Tool, Turn, hookimpl, tool

_TALK = "(conversation|chat|session)"


@tool(
    effect=Effect.NONE,
    foreign=False,
    private=False,
    ability="repeat myself",
    examples=[
        "repeat [that|it|yourself|what you [just] said|your (last answer|answer)|the last"
        " (thing|part|bit)] [again]",
        "(say [that|it]|come|tell me [that]) (again|once more|one more time)",
        "what (did you [just] say|was that [again]|was the last thing you said)",
        "pardon [me]",
        "i (did not|could not) [quite] (hear|catch|get|understand) (that|you|what you said)",
        "i missed (that|what you said)",
        "(one more time|once more|run that by me again|hear that again)",
    ],
    counter_examples=[
        "repeat this song",
        "play that track again",
        "put the album on repeat",
        "repeat my last order",
        "speak more slowly",
        "what did the president say",
    ],
)
async def repeat_answer(turn: Turn) -> Result:
    """Repeat your last answer word for word."""
    if (said := turn.last_said) is None:
        return Result("I haven't said anything yet.")
    return Result(said.text, foreign=said.foreign)


@tool(
    effect=Effect.OWN_STATE,
    foreign=False,
    ability="start fresh",
    deletes=True,
    phrase=lambda: "start a fresh conversation",
    examples=[
        "(start|begin) (fresh|afresh|anew|over [again]|again|from scratch)",
        f"[start|begin|have] a (new|fresh) {_TALK}",
        f"(clear|reset|forget|wipe|erase) this ({_TALK}|context|history)",
        "[make|have] a (fresh start|clean slate)",
        "forget (everything|all [of] that) [we [just] (said|talked about)|and start over]",
    ],
    counter_examples=[
        "reset yourself to factory settings",
        "restore your default settings",
        "start the song over",
        "clear my browser history",
        "start a chat with support",
    ],
)
async def start_fresh(turn: Turn) -> Result:
    """Discard this conversation and begin a new one. Only when the user asks for that."""
    turn.start_fresh()
    turn.end_with("Starting fresh.")
    return Result("Starting fresh.")


@tool(
    effect=Effect.NONE,
    foreign=False,
    private=False,
    ability="say what I can do",
    examples=[
        "what [else|things|kinds of things|sort of things|all] (can|do) you (do|help [me] with)",
        "what [else|questions|kinds of questions|things|sort of things]"
        " (can i ask|can i say|can you answer) [you] [about]",
        "what are you (able to do|capable of|good at|good for|able to help with)",
        "(what are|tell me|list|describe) your"
        " (skills|abilities|features|capabilities|functions|commands)",
        "(tell me|show me|know) what you (can do|can help with|know how to do)",
        "what (topics|subjects) (do you know about|can you talk about)",
        "how can you help [me]",
        "help",
    ],
    counter_examples=[
        "what are your hobbies",
        "what do you do for fun",
        "who made you",
        "who do you work for",
        "are you a real person",
        "do you have any pets",
        "where do you live",
        "how old are you",
        "what can I make with leftovers",
        "what can I do in Paris",
    ],
)
async def list_abilities(turn: Turn) -> Result:
    """Say which kinds of things you are able to do."""
    own = {repeat_answer, start_fresh, list_abilities}
    abilities = [skill.ability for skill in turn.skills if skill not in own]
    abilities += [f"use {offered.group}" for offered in turn.tools if offered.group]
    abilities += ["try to answer questions"] * turn.has_model
    *first, last = dict.fromkeys(abilities)
    return Result(f"I can {', '.join([*first, f'and {last}']) if first else last}.")


@hookimpl
def register_tools() -> list[Tool]:
    return [repeat_answer, start_fresh, list_abilities]
