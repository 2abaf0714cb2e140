"""Leaves a small model only what it is good at: it gets "nine minutes" wrong, and types do not."""

from dataclasses import replace
from typing import Any

from roomtone.language.slots import SlotType, typed_spans
from roomtone.language.words import split_words
from roomtone.tools.tool import Tool


async def narrowed(tool: Tool, text: str) -> Tool | None:
    """The skill, with each number, length of time or moment held to those that the text has.

    None if the text lacks one that it requires, or if the user has no record for it to change.
    """
    slots, properties = tool.implementation.slots, dict(tool.parameters.get("properties", {}))
    for name, slot in slots.items() if tool.examples else ():
        exists, names = slot.exists, slot.names
        if exists and names and not (tool.read_only or await exists("") or await names()):
            return None
        if slot.takes and not slot.choices and name in properties:
            if values := _values(slot, text):
                properties[name] = {"enum": values}
            elif name in tool.parameters.get("required", ()):
                return None
            else:
                del properties[name]
    return replace(tool, parameters={**tool.parameters, "properties": properties})


def _values(slot: SlotType, text: str) -> list[Any]:
    """Without those that are part of a longer one."""
    spans, words = list(typed_spans(slot, text)), split_words(text)
    whole = (
        value if isinstance(value, int | float) else words.written(start, end)
        for start, end, value in spans
        if not any(a <= start and end <= b and b - a > end - start for a, b, _ in spans)
    )
    return list(dict.fromkeys(whole))
