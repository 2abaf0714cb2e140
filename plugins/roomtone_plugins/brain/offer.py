"""Which tools a model is offered. A small one is slow to read many, and chooses badly."""

import json

from roomtone import Model, SizedModel, Tool, Turn
from roomtone_plugins.brain.needs import Need
from roomtone_plugins.brain.prompt import CHARACTERS_A_TOKEN
from roomtone_plugins.brain.shortlist import shortlist

SMALL_BILLIONS = 1
LARGE_BILLIONS = 6
FOR_SMALL = 3
FOR_EMBEDDED = 4
MOST = 100


async def offer(model: Model, need: Need, turn: Turn) -> list[Tool]:
    if not model.calls_tools:
        return []
    if model.embedded or _is_under(model, SMALL_BILLIONS):
        most = FOR_SMALL if _is_under(model, SMALL_BILLIONS) else FOR_EMBEDDED
        return (await shortlist(need, turn))[:most]
    # A third of the context at most, which leaves room for their results.
    room, chosen = CHARACTERS_A_TOKEN * model.context_tokens // 3, list[Tool]()
    for tool in list(need.relevance)[:MOST]:
        room -= len(tool.description + json.dumps(tool.parameters))
        if chosen and room < 0:
            break
        chosen.append(tool)
    return sorted(chosen, key=lambda tool: tool.name)  # The same tools give the same prompt.


def is_unsure(model: Model) -> bool:
    """It is too small to be left to act unasked. SmolLM2-1.7B gets one request in six wrong."""
    return _is_under(model, LARGE_BILLIONS)


def _is_under(model: Model, billions: float) -> bool:
    return isinstance(model, SizedModel) and (model.billions or billions) < billions
