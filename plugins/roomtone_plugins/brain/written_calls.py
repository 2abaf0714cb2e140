"""Finds the calls that a model wrote into its answer, in place of making them."""

import json
import re
from collections.abc import Collection, Iterator
from contextlib import suppress

from roomtone import ToolCall

OPENING = re.compile(r'\{\s*"|<tool_call>|<function=|\[TOOL_CALLS\]|<\|python_tag\|>')
_THOUGHTS = re.compile(r"<think>.*?(?:</think>|\Z)", re.DOTALL)
_OBJECT = re.compile(r"(?:<function=|\[TOOL_CALLS\])([\w-]+)(?:>|\[ARGS\])?\s*(?=\{)|(?=\{)")
_TAGGED = re.compile(r"<function=([\w-]+)>\s*((?:<parameter=[^<]*</parameter>\s*)*)</function>")
_PARAMETER = re.compile(r"<parameter=([\w-]+)>\s*([^<]*?)\s*</parameter>")
MOST_TRIED = 50


def written_calls(text: str, names: Collection[str]) -> list[ToolCall]:
    """Only those of the tools that were offered, so other JSON stays text."""
    return [call for call in _found(_THOUGHTS.sub("", text)) if call.name in names]


def _found(text: str) -> Iterator[ToolCall]:
    for name, parameters in _TAGGED.findall(text):
        yield ToolCall(name, {key: _typed(value) for key, value in _PARAMETER.findall(parameters)})
    at = 0
    for _ in range(MOST_TRIED):
        if not (opening := _OBJECT.search(text, at)):
            return
        try:
            value, at = json.JSONDecoder().raw_decode(text, opening.end())
        except (ValueError, RecursionError):
            at = opening.end() + 1
            continue
        yield from _calls_in({"name": opening[1], "arguments": value} if opening[1] else value)


def _calls_in(value: object) -> Iterator[ToolCall]:
    match value:
        case {"tool_calls": [*calls]}:
            for call in calls:
                yield from _calls_in(call)
        case {"function": dict() as call}:
            yield from _calls_in(call)
        case {"name": str(name), **rest} | {"tool": str(name), **rest}:
            given = next(
                (rest[key] for key in ("arguments", "parameters", "args") if key in rest), None
            )
            if isinstance(given, dict | str) or not rest:
                yield ToolCall(name, given if isinstance(given, dict | str) else {})


def _typed(text: str) -> object:
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    return text
