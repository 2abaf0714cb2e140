"""The few tools that are worth a small model's time, each held to the values that it could take."""

import re
from dataclasses import replace

from roomtone import FUNCTION_WORDS, Samples, Tool, Turn, keywords, plain
from roomtone_plugins.brain.descriptions import objects_of, zone_parameters, zones_in
from roomtone_plugins.brain.labels import embed
from roomtone_plugins.brain.needs import LACKS, Need, family

MOST_OBJECTS = 8
MOST_WORDS = 16
MOST_TRIED = 12
# What is added to a tool's relevance, by a logistic fit to the tuning requests.
FOR_CLOSEST_WORD = 0.24
FOR_ACTING_ON_AN_ORDER = 0.23
FOR_OBJECTS_OF_THE_SUBJECT = 0.3
FOR_A_FIGURE = 0.12
NO_ORDER, LEAST_ORDER, CLEAR_ORDER = 0.12, 0.25, 0.7
WORTH_A_TRY = 0.15
FOR_TALK = 0.5
LEAST_TALK = 0.05
FAR_BEHIND = 0.15
"""A small model is not tempted with a tool that the best leads by this much."""
_CLOCK = re.compile(r"\d\d:\d\d")


async def shortlist(need: Need, turn: Turn) -> list[Tool]:
    """The best first."""
    if need.is_remark and not any(need.objects.values()):
        return []
    listed = [t for t in need.relevance if t in need.possible or t.examples or not need.subject]
    if need.scores["order"] < NO_ORDER:
        listed = [tool for tool in listed if tool.read_only]
    if any(need.objects.values()):  # A button's name is not for the tool that fills fields.
        listed = [tool for tool in listed if need.objects.get(tool) or not tool.objects]
    said = [word for word in plain(turn.request).split() if word not in FUNCTION_WORDS]
    words = await embed(said[-MOST_WORDS:] or [""], need.encoder)
    fits = {tool: _fit(tool, need, words) for tool in listed}
    usable = {}
    for tool in sorted(fits, key=fits.__getitem__, reverse=True)[:MOST_TRIED]:
        if held := await turn.narrowed(await _aimed(tool, need, turn)):
            usable[tool] = held
            fits[tool] += FOR_A_FIGURE * _takes_figure(held)
    # Of related tools, one that has a place for the request's "nine minutes" is the one meant.
    served = {_kin(tool) for tool, held in usable.items() if _takes_figure(held)}
    kept = [t for t, held in usable.items() if _takes_figure(held) or _kin(t) not in served]
    kept.sort(key=fits.__getitem__, reverse=True)
    if not kept or fits[kept[0]] < _bar(kept[0], need):
        return []
    return [usable[tool] for tool in kept if fits[tool] > fits[kept[0]] - FAR_BEHIND]


def _bar(tool: Tool, need: Need) -> float:
    """Offered a tool, a small model seldom declines it, even for a general question or a remark."""
    scores = need.scores
    talk = scores["general"] + scores["remark"] - scores["task"] - scores["order"] / 2
    talk /= 2 if need.objects.get(tool) else 1
    # A skill has had its chance to take the request, and did not.
    return WORTH_A_TRY + FOR_TALK * max(talk, LEAST_TALK) * (2 if tool.examples else 1)


def _fit(tool: Tool, need: Need, words: Samples) -> float:
    """In a long request, one word such as "sticker" can be all that points at the tool."""
    known = need.descriptions[tool]
    fit = need.relevance[tool] + FOR_CLOSEST_WORD * float((words @ known.meanings.T).max())
    if not tool.read_only:
        fit += FOR_ACTING_ON_AN_ORDER * (min(need.scores["order"], CLEAR_ORDER) - LEAST_ORDER)
    if tool.objects:
        fit += FOR_OBJECTS_OF_THE_SUBJECT * sum(need.scores[s] for s in LACKS if known.serves(s))
    return fit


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
