"""Leaves a small model only what it is good at: it gets "nine minutes" wrong, and types do not."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from roomtone.language.moments import Moment
from roomtone.language.numbers import with_digits
from roomtone.language.slots import MOMENT, SlotType, typed_spans
from roomtone.language.words import DETERMINERS, FUNCTION_WORDS, split_words
from roomtone.text import word_set
from roomtone.tools.tool import Tool
from roomtone.understanding.mood import could_ask_for
from roomtone.understanding.skills import LONGEST_NAME, Skill
from roomtone.understanding.templates import BEGIN

_FIGURE = re.compile(r"(?i)\d|\b(?:noon|midday|midnight|hour|minute|one|dozen|couple|twice)\b")
_NAMING = word_set("in at for of about called named")
MOST_WORDS = 40
"""Past this, there are too many phrases for a grammar."""

Words = tuple[str, ...]
Fits = Callable[[Words, Words, Words], bool]
"""Whether a phrase, between the words before and after it, may be a slot's value."""


async def narrowed(tool: Tool, text: str, skills: Sequence[Skill]) -> Tool | None:
    """The tool, with each value held to those that the text has, and free text to its phrases.

    None if the text lacks one that it requires, if it negates or only supposes the request, or if
    the user has no record for it to change. `skills` are the tool's own.
    """
    if not could_ask_for(tool, text):
        return None
    slots, properties = tool.implementation.slots, dict(tool.parameters.get("properties", {}))
    required = tool.parameters.get("required") or ()
    for name, shape in list(properties.items()):
        values = None
        if (slot := slots.get(name)) and (tool.examples or tool.objects):
            if not await _has_record(tool, slot):
                return None
            if slot.takes and not slot.choices:
                values = _values(slot, text)
            elif not (slot.takes or "enum" in shape) and len(split_words(text).words) <= MOST_WORDS:
                values = _phrases(text, _places(tool, name, skills))
                if slot.exists and tool.deletes:
                    values = [each for each in values if await slot.exists(each)]
        elif name in required and isinstance(shape, dict):
            values = _figures(name, shape, text)
        if values:
            is_list = shape.get("type") == "array" and not (slot and slot.takes)
            properties[name] = (
                {"type": "array", "items": {"enum": values}} if is_list else {"enum": values}
            )
        elif values is not None and name in required:
            return None
        elif values is not None:
            del properties[name]
    return replace(tool, parameters={**tool.parameters, "properties": properties})


async def _has_record(tool: Tool, slot: SlotType) -> bool:
    exists, names = slot.exists, slot.names
    return not (exists and names) or tool.read_only or await exists("") or bool(await names())


def _figures(name: str, shape: Mapping[str, Any], text: str) -> list[str] | None:
    """A small model would make one up, and then tell it as fact. None leaves the value free."""
    if "HH:MM" in shape.get("description", ""):
        moments = filter(None, map(Moment.parse, _values(MOMENT, text)))
        return list(dict.fromkeys(f"{clock:%H:%M}" for each in moments for clock in each.clocks))
    is_figure = shape.get("type") in ("integer", "number") or name.lower().endswith("number")
    return [] if is_figure and not _FIGURE.search(with_digits(text)) else None


def _values(slot: SlotType, text: str) -> list[Any]:
    """Without those that are part of a longer one."""
    spans, words = list(typed_spans(slot, text)), split_words(text)
    whole = (
        value if isinstance(value, int | float) else words.written(start, end)
        for start, end, value in spans
        if not any(a <= start and end <= b and b - a > end - start for a, b, _ in spans)
    )
    values = list(dict.fromkeys(whole))
    # "Tomorrow" and "at six" are one moment, however far apart they were said.
    joined = slot.join(*values) if slot.join and len(values) == 2 else None
    return [joined] if isinstance(joined, str) else values


def _places(tool: Tool, name: str, skills: Sequence[Skill]) -> Fits:
    """A small model fills every slot that it is shown, with whatever words are at hand."""
    if not skills:
        return lambda before, phrase, after: True
    if name in tool.parameters.get("required", ()):
        is_dictated = all(name in skill.dictated for skill in skills if name in skill.slots)
        return lambda before, phrase, after: len(phrase) > 2 or not is_dictated
    if not (tool.read_only or any(name in skill.names for skill in skills)):
        return lambda before, phrase, after: True
    slot, steps = f"{{{name}}}", {step for skill in skills for step in skill.templates.steps}

    def is_placed(before: Words, phrase: Words, after: Words) -> bool:
        """It stands where the examples have that slot: "a pasta timer", or "in Paris"."""
        previous = next((word for word in before[::-1] if word not in DETERMINERS), BEGIN)
        is_next = (slot, *after[:1]) in steps or not _NAMING.isdisjoint(before[-1:])
        is_brief = len(phrase) <= LONGEST_NAME and FUNCTION_WORDS.isdisjoint(phrase)
        return is_brief and is_next and (previous, slot) in steps

    return is_placed


def _phrases(text: str, fits: Fits) -> list[str]:
    sentence = split_words(text)
    words, small = sentence.words, FUNCTION_WORDS - DETERMINERS - {"i", "we"}
    starts = [at for at, word in enumerate(words) if word not in small]
    ends = [at + 1 for at, word in enumerate(words) if word not in FUNCTION_WORDS]
    spans = (
        (a, b) for a in starts for b in ends if a < b and fits(words[:a], words[a:b], words[b:])
    )
    return list(dict.fromkeys(sentence.written(*span) for span in spans))
