"""Has any model call a tool, by showing it a short list and holding its answer to a grammar.

The examples come first and never change, so that a server keeps them in its cache.
"""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from roomtone import Message, Tool, ToolCall, split_sentences
from roomtone_plugins.llm.schemas import for_grammar

NO_TOOL = "none"
MOST_TOKENS = 200
LONGEST_DESCRIPTION = 140
MOST_CHOICES = 8
LONGEST_HINT = 50
LONGEST_RESULT = 1500

_SYSTEM = "Choose the function that does what the user asks, and fill in its arguments."
_NONE = f"{NO_TOOL}(): Nothing above fits."
_LOOKED_UP = "Looked up just now:\n"
_LOOK_UP = (
    Message(
        "user",
        _LOOKED_UP + '{"port": "Dover", "high_tide": "2026-03-04T16:20:00+00:00"}\n\n'
        "check the tide at Dover",
    ),
    Message("assistant", "High tide at Dover is at 4:20 PM."),
)
# Examples of remarks that call nothing made SmolLM2-1.7B decline more true requests than remarks.
_EXAMPLES = (
    (
        "get_price(item): Look up a price.\nbuy(item, count?: integer): Buy something.",
        "Get me a dozen eggs, would you?",
        {"name": "buy", "arguments": {"item": "eggs", "count": 12}},
    ),
    (
        "feed_fish(): Feed the fish.",
        "What do fish eat?",
        {"name": NO_TOOL},
    ),
    (
        "compare_tides(first_port, second_port): Compare two ports.\nget_tide(port): Get the tide.",
        "Tide at Dover?",
        {"name": "get_tide", "arguments": {"port": "Dover"}},
    ),
    (
        "get_oven_heat(): Tell how hot the oven is.",
        "Oven hot yet?",
        {"name": "get_oven_heat", "arguments": {}},
    ),
)


def prompt(messages: Sequence[Message], tools: Sequence[Tool]) -> list[Message]:
    shown = [Message("system", _SYSTEM)]
    for listed, asked, answer in _EXAMPLES:
        shown += [_question(listed, asked), Message("assistant", json.dumps(answer))]
    *earlier, request = [m for m in _with_results(messages) if m.role != "system"]
    before = [f"{m.role.title()}: {_unstamped(m.text)[:200]}" for m in earlier[2:][-2:]]
    listed = "\n".join(map(_signature, tools))
    return [*shown, _question(listed, _unstamped(request.text), before)]


def schema(tools: Sequence[Tool]) -> dict[str, Any]:
    calls = [
        _object(name={"const": tool.name}, arguments=for_grammar(tool.parameters)) for tool in tools
    ]
    return {"anyOf": [*calls, _object(name={"const": NO_TOOL})]}


def read(answer: str) -> ToolCall | None:
    """None too for one that was cut short, or that a server held to no grammar."""
    try:
        chosen = json.loads(answer)
        name, arguments = chosen["name"], chosen.get("arguments", {})
    except (ValueError, LookupError, TypeError):
        return None
    return None if name == NO_TOOL else ToolCall(str(name), json.dumps(arguments))


def as_talk(messages: Sequence[Message]) -> list[Message]:
    """For a template with no place for calls. An example shows what to do with their results."""
    *earlier, request = _with_results(messages)
    return [*earlier, *_LOOK_UP * request.text.startswith(_LOOKED_UP), request]


def _with_results(messages: Sequence[Message]) -> list[Message]:
    latest = max(index for index, message in enumerate(messages) if message.role == "user")
    talk = [m for m in messages[: latest + 1] if not (m.calls or m.call_id)]
    if results := [m.text[:LONGEST_RESULT] for m in messages[latest:] if m.role == "tool"]:
        found = "\n".join(results)
        talk[-1] = replace(talk[-1], text=f"{_LOOKED_UP}{found}\n\n{_unstamped(talk[-1].text)}")
    return talk


def _question(listed: str, request: str, before: Sequence[str] = ()) -> Message:
    return Message("user", "\n".join([listed, _NONE, "", *before, f"User: {request}"]))


def _unstamped(text: str) -> str:
    """Shown the time of a request, a small model copies it into any argument."""
    return re.sub(r"\A\(.*\)\n", "", text)


def _signature(tool: Tool) -> str:
    shape = for_grammar(tool.parameters)
    described = tool.parameters.get("properties") or {}
    parameters = [
        f"{name}{'?' * (name not in shape['required'])}{_kind(part, described.get(name))}"
        for name, part in shape["properties"].items()
    ]
    summary = " ".join(split_sentences(tool.description)[0].split())[:LONGEST_DESCRIPTION]
    return f"{tool.name}({', '.join(parameters)}): {summary}"


def _kind(shape: Mapping[str, Any], original: object) -> str:
    """What the name alone would not tell."""
    shape = next(iter(shape.get("anyOf", ())), shape)
    hint = original.get("description", "") if isinstance(original, dict) else ""
    # A small model copies any example into its call, so the hint stops before one.
    if hint := re.split(r"(?i)\W+(?:e\.g|such as|like|for example)\b|\. |['\"]", hint)[0]:
        return f": {hint[:LONGEST_HINT]}"
    if 0 < len(choices := shape.get("enum", ())) <= MOST_CHOICES:
        return f": {'|'.join(map(str, choices))}"
    return "" if (kind := shape.get("type", "string")) == "string" else f": {kind}"


def _object(**properties: object) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }
