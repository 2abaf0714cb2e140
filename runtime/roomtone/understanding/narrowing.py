"""Leaves a small model only what it is good at: it gets "nine minutes" wrong, and types do not."""

import re
from dataclasses import replace
from typing import Any

from roomtone.language.numbers import with_digits
from roomtone.language.slots import SlotType, typed_spans
from roomtone.language.words import DETERMINERS, FUNCTION_WORDS, split_words
from roomtone.tools.tool import Tool

_FIGURE = re.compile(r"(?i)\d|\b(?:noon|midday|midnight|hour|minute|one|dozen|couple|twice)\b")
MOST_WORDS = 40
"""Past this, there are too many phrases for a grammar."""


async def narrowed(tool: Tool, text: str) -> Tool | None:
    """The tool, with each value held to those that the text has, and free text to its phrases.

    None if the text lacks one that it requires, or if the user has no record for it to change.
    """
    slots, properties = tool.implementation.slots, dict(tool.parameters.get("properties", {}))
    has_figure = bool(_FIGURE.search(with_digits(text)))
    for name in tool.parameters.get("required") or ():
        if name not in slots and _is_figure(properties.get(name)) and not has_figure:
            return None
    for name, slot in slots.items() if tool.examples or tool.objects else ():
        exists, names = slot.exists, slot.names
        if exists and names and not (tool.read_only or await exists("") or await names()):
            return None
        is_free = name in properties and not (slot.takes or "enum" in properties[name])
        if is_free and (phrases := _phrases(text)):
            shape = {"enum": phrases}
            is_list = properties[name].get("type") == "array"
            properties[name] = {"type": "array", "items": shape} if is_list else shape
        elif slot.takes and not slot.choices and name in properties:
            if values := _values(slot, text):
                properties[name] = {"enum": values}
            elif name in tool.parameters.get("required", ()):
                return None
            else:
                del properties[name]
    return replace(tool, parameters={**tool.parameters, "properties": properties})


def _is_figure(schema: object) -> bool:
    """A small model would make one up, and then tell it as fact."""
    shape = schema if isinstance(schema, dict) else {}
    return shape.get("type") in ("integer", "number") or "HH:MM" in shape.get("description", "")


def _values(slot: SlotType, text: str) -> list[Any]:
    """Without those that are part of a longer one."""
    spans, words = list(typed_spans(slot, text)), split_words(text)
    whole = (
        value if isinstance(value, int | float) else words.written(start, end)
        for start, end, value in spans
        if not any(a <= start and end <= b and b - a > end - start for a, b, _ in spans)
    )
    return list(dict.fromkeys(whole))


def _phrases(text: str) -> list[str]:
    sentence = split_words(text)
    words = sentence.words if len(sentence.words) <= MOST_WORDS else ()
    starts = [
        at
        for at, word in enumerate(words)
        if word not in FUNCTION_WORDS - DETERMINERS - {"i", "we"}
    ]
    ends = [at + 1 for at, word in enumerate(words) if word not in FUNCTION_WORDS]
    return list(dict.fromkeys(sentence.written(a, b) for a in starts for b in ends if a < b))
