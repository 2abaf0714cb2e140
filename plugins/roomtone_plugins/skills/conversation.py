"""About the conversation itself: say that again, start fresh, what can you do."""

from roomtone import Effect, Intent, Tool, Turn, hookimpl, tool

_ABILITIES = {
    "set_timer": "run timers",
    "set_alarm": "set alarms and reminders",
    "get_time": "tell the time",
    "add_to_list": "keep lists and notes",
    "calculate": "do sums",
    "get_weather": "give the weather",
    "remember": "remember things",
    "set_volume": "change my volume",
}


@tool(effect=Effect.NONE, foreign=False, private=False)
async def repeat_answer(turn: Turn) -> str:
    """Repeat your last answer word for word."""
    answers = [message.text for message in turn.messages if message.role == "assistant"]
    return next(filter(None, reversed(answers)), "I haven't said anything yet.")


@tool(effect=Effect.OWN_STATE, foreign=False)
async def start_fresh(turn: Turn) -> str:
    """Discard this conversation and begin a new one. Only when the user asks for that."""
    turn.start_fresh()
    turn.end_with("Starting fresh.")
    return "Starting fresh."


@tool(effect=Effect.NONE, foreign=False, private=False)
async def list_abilities(turn: Turn) -> str:
    """Say which kinds of things you are able to do."""
    names = {offered.name for offered in turn.tools}
    abilities = [ability for name, ability in _ABILITIES.items() if name in names]
    abilities += [f"use {group}" for group in dict.fromkeys(t.group for t in turn.tools) if group]
    return f"I can {', '.join([*abilities, 'and try to answer questions']).removeprefix('and ')}."


@hookimpl
def register_tools() -> list[Tool]:
    return [repeat_answer, start_fresh, list_abilities]


@hookimpl
def register_intents() -> list[Intent]:
    again = [
        "[sorry] repeat [(that|it|yourself|what you [just] said)] [again]",
        "[sorry] (say [(that|it)]|come) again",
        "[sorry] what (did you [just] say|was that)",
        "pardon [me]",
    ]
    lets, talk = "[(let's|lets|can we|i want to|i'd like to)]", "(conversation|chat|session)"
    fresh = [
        f"{lets} (start|begin) (fresh|afresh|anew|over [again]|again|from scratch)",
        f"{lets} [(start|begin|have)] [a] (new|fresh) (conversation|chat)",
        f"{lets} [(start|begin) a] (new|fresh) session",
        f"{lets} (clear|reset|forget|wipe|erase) [(the|this|our|your)] ({talk}|context|history)",
        f"{lets} [(make|have)] [a] (fresh start|clean slate)",
        "forget (everything|all [of] that) [(we [just] (said|talked about)|and start over)]",
    ]
    abilities = [
        "what [else] (can|do) you do",
        "what (can i (ask|say) [you]|are you (able to do|capable of))",
        "help",
    ]
    return [
        Intent(repeat_answer, again),
        Intent(start_fresh, fresh),
        Intent(list_abilities, abilities),
    ]
