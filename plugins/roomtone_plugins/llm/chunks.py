"""Puts together one streamed chat completion, in each of the shapes that servers give it."""

import json
from dataclasses import dataclass, field
from typing import Any

from roomtone import ToolCall

_THOUGHTS = ("reasoning", "reasoning_content")


@dataclass
class _Call:
    id: str
    name: str = ""
    arguments: str = ""
    extra: dict[str, Any] = field(default_factory=dict)


class Completion:
    def __init__(self) -> None:
        self.finish_reason = ""
        self.has_thought = False
        self._calls: list[_Call] = []
        self._by_index: dict[object, _Call] = {}
        self._details: list[Any] = []

    def add(self, chunk: dict[str, Any]) -> str:
        """Returns the chunk's text. One of another shape raises `TypeError` or `AttributeError`."""
        text = ""
        for choice in chunk.get("choices") or ():
            self.finish_reason = choice.get("finish_reason") or self.finish_reason
            delta = choice.get("delta") or {}
            self.has_thought |= any(map(delta.get, _THOUGHTS))
            self._details += delta.get("reasoning_details") or ()
            text += _text(delta.get("content")) or delta.get("refusal") or ""
            for fragment in delta.get("tool_calls") or ():
                self._add_fragment(fragment)
        return text

    def calls(self) -> list[tuple[ToolCall, dict[str, Any]]]:
        """Each with what must be sent back beside it, such as Gemini's signature."""
        return [
            (ToolCall(call.name, call.arguments, *filter(None, [call.id])), call.extra)
            for call in self._calls
        ]

    @property
    def signatures(self) -> dict[str, Any]:
        """What OpenRouter wants back in the message that holds the calls."""
        signed = [each for each in self._details if each.get("type") == "reasoning.encrypted"]
        return {"reasoning_details": signed} if signed else {}

    def _add_fragment(self, fragment: dict[str, Any]) -> None:
        """Servers disagree about indexes and ids, so a new call shows in any of three ways."""
        call_id, function = fragment.get("id") or "", fragment.get("function") or {}
        name, arguments = function.get("name") or "", function.get("arguments")
        arguments = json.dumps(arguments) if isinstance(arguments, dict) else arguments or ""
        call = self._by_index.get(fragment.get("index"))
        if (
            call is None
            or call_id not in {"", call.id}
            or (name and call.name and not call_id and _is_another(call, name, arguments))
        ):
            call = self._by_index[fragment.get("index")] = _Call(call_id)
            self._calls.append(call)
        call.name = call.name or name
        call.arguments += arguments
        if extra := fragment.get("extra_content"):
            call.extra["extra_content"] = extra


def _is_another(call: _Call, name: str, arguments: str) -> bool:
    """Some servers repeat the name in each fragment of one call."""
    if name != call.name:
        return True
    try:
        json.loads(call.arguments)
    except ValueError:
        return False
    return bool(arguments.strip())


def _text(content: str | list[dict[str, Any]] | None) -> str:
    """Mistral sends a list of parts, with its thinking and references among them."""
    if isinstance(content, list):
        return "".join(part["text"] for part in content if part.get("type") == "text")
    return "" + (content or "")  # The sum raises TypeError for anything but text.
