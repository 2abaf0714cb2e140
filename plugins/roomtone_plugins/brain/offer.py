"""Which tools a model is offered. A small one is slow to read many, and chooses badly."""

import json
import re
from dataclasses import replace

from roomtone import Model, SizedModel, Tool, Turn, asks_something
from roomtone_plugins.brain.needs import Need
from roomtone_plugins.brain.prompt import CHARACTERS_A_TOKEN

SMALL_BILLIONS = 1
LARGE_BILLIONS = 6
FOR_SMALL = 3
FOR_EMBEDDED = 4
MOST = 100
# A small model acts on these as if they were orders.
_NO_ORDER = re.compile(
    r"(?i)\b(?<!\bi )(?<!\bwe )(?<!they )(?:do ?n.?t|do not|never) (?!forget|let|mind)"
    r"|\b(?:suppose|imagine|used to|what if|did (?:you|i|we)|if (?:i|you|we) (?:\w+ed|were|said))\b"
)


async def offer(model: Model, need: Need, turn: Turn) -> list[Tool]:
    if not model.calls_tools:
        return []
    if model.embedded or _is_under(model, SMALL_BILLIONS):
        may_act = not (asks_something(turn.request) or _NO_ORDER.search(turn.request))
        listed = (tool for tool in need.shortlist if tool.read_only or may_act)
        if any(need.objects.values()):  # A button's name is not for the tool that fills fields.
            listed = (tool for tool in listed if need.objects.get(tool) or not tool.objects)
        usable = list(filter(None, [await turn.narrowed(_aimed(t, need)) for t in listed]))
        return usable[: FOR_SMALL if _is_under(model, SMALL_BILLIONS) else FOR_EMBEDDED]
    # A third of the context at most, which leaves room for their results.
    room, chosen = CHARACTERS_A_TOKEN * model.context_tokens // 3, list[Tool]()
    for tool in list(need.relevance)[:MOST]:
        room -= len(tool.description + json.dumps(tool.parameters))
        if chosen and room < 0:
            break
        chosen.append(tool)
    return sorted(chosen, key=lambda tool: tool.name)  # The same tools give the same prompt.


def is_unsure(model: Model) -> bool:
    """It is too small to be left to act unasked. SmolLM2-1.7B gets one request in four wrong."""
    return _is_under(model, LARGE_BILLIONS)


def _aimed(tool: Tool, need: Need) -> Tool:
    """Left free, a small model makes up a CSS selector for the button that was just named."""
    if not (named := need.objects.get(tool)):
        return tool
    properties = {**tool.parameters["properties"], tool.parameters["required"][0]: {"enum": named}}
    return replace(tool, parameters={**tool.parameters, "properties": properties})


def _is_under(model: Model, billions: float) -> bool:
    return isinstance(model, SizedModel) and (model.billions or billions) < billions
