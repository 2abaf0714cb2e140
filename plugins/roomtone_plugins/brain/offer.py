"""Which tools a model is offered. A small one is slow to read many, and chooses badly."""

import json
import re
from dataclasses import replace

from roomtone import Model, SizedModel, Tool, Turn, keywords
from roomtone_plugins.brain.descriptions import objects_of, zone_parameters, zones_in
from roomtone_plugins.brain.needs import Need, family
from roomtone_plugins.brain.prompt import CHARACTERS_A_TOKEN

SMALL_BILLIONS = 1
LARGE_BILLIONS = 6
FOR_SMALL = 3
FOR_EMBEDDED = 4
MOST = 100
MOST_OBJECTS = 8
_CLOCK = re.compile(r"\d\d:\d\d")
FAR_BEHIND = 0.15
"""In relevance. A small model is not tempted with a tool that the best leads by this much."""


async def offer(model: Model, need: Need, turn: Turn) -> list[Tool]:
    if not model.calls_tools:
        return []
    if model.embedded or _is_under(model, SMALL_BILLIONS):
        most = FOR_SMALL if _is_under(model, SMALL_BILLIONS) else FOR_EMBEDDED
        return (await _shortlist(need, turn))[:most]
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


async def _shortlist(need: Need, turn: Turn) -> list[Tool]:
    listed = need.shortlist
    if any(need.objects.values()):  # A button's name is not for the tool that fills fields.
        listed = [tool for tool in listed if need.objects.get(tool) or not tool.objects]
    aimed = {tool: await _aimed(tool, need, turn) for tool in listed}
    usable = {tool: held for tool in listed if (held := await turn.narrowed(aimed[tool]))}
    # Of related tools, one that has a place for the request's "nine minutes" is the one meant.
    served = {_kin(tool) for tool, held in usable.items() if _takes_figure(held)}
    usable = {t: held for t, held in usable.items() if _takes_figure(held) or _kin(t) not in served}
    best = max(map(need.relevance.__getitem__, usable), default=0)
    return [held for tool, held in usable.items() if need.relevance[tool] > best - FAR_BEHIND]


def _kin(tool: Tool) -> str:
    return tool.ability if tool.examples else family(tool)


def _takes_figure(narrowed: Tool) -> bool:
    shapes = (
        narrowed.parameters["properties"].get(n) for n in narrowed.parameters.get("required") or ()
    )
    values = (each for shape in shapes if isinstance(shape, dict) for each in shape.get("enum", ()))
    return any(isinstance(each, int | float) or _CLOCK.fullmatch(str(each)) for each in values)


async def _aimed(tool: Tool, need: Need, turn: Turn) -> Tool:
    """Left free, a small model makes up a CSS selector for a button, or a time zone for a city."""
    choices = {}
    if 0 < len(named := need.objects.get(tool) or await objects_of(tool, turn)) <= MOST_OBJECTS:
        choices[tool.parameters["required"][0]] = {"enum": named}
    names = zone_parameters(tool)
    if names and len(zones := zones_in(keywords(turn.request))) >= len(names):
        choices |= {name: {"enum": zones} for name in names}
    properties = {**tool.parameters.get("properties", {}), **choices}
    return replace(tool, parameters={**tool.parameters, "properties": properties})


def _is_under(model: Model, billions: float) -> bool:
    return isinstance(model, SizedModel) and (model.billions or billions) < billions
