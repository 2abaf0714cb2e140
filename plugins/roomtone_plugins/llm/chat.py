"""The client for any server that speaks OpenAI's chat completions, the embedded one included."""

import json
import re
from collections.abc import AsyncGenerator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, aclosing
from dataclasses import dataclass, field
from typing import Any

from roomtone import Message, RoomtoneError, Tool, ToolCall, WebService
from roomtone_plugins.llm.schemas import strict


def connect(base_url: str, key: str) -> AbstractAsyncContextManager[WebService]:
    # llama.cpp offers keep-alive and then closes, which fails the next request now and then.
    headers = {"Connection": "close"} if base_url.lower().startswith("http:") else {}
    if key:
        headers["Authorization"] = f"Bearer {key}"
    return WebService.open("The model server", base_url, headers)


@dataclass
class ChatModel:
    server: WebService
    name: str
    context_tokens: int
    calls_tools: bool = True
    embedded: bool = False
    limit_option: str = "max_tokens"
    options: Mapping[str, Any] = field(default_factory=dict)

    def stream(
        self, messages: Sequence[Message], tools: Sequence[Tool], max_tokens: int
    ) -> AsyncGenerator[str | ToolCall]:
        offer = {"tools": [_wire_tool(tool) for tool in tools]} if tools else {}
        return self._answer(messages, max_tokens, offer)

    async def compose(
        self, messages: Sequence[Message], max_tokens: int, schema: Mapping[str, Any] | None = None
    ) -> str:
        form = {}
        if schema is not None:
            # llama.cpp makes a grammar of the whole schema, limits and all.
            held_to = schema if self.embedded else strict(schema)
            named = {"name": "answer", "strict": True, "schema": held_to}
            form["response_format"] = {"type": "json_schema", "json_schema": named}
        return await whole_text(self._answer(messages, max_tokens, form))

    async def _answer(
        self, messages: Sequence[Message], max_tokens: int, extras: Mapping[str, Any]
    ) -> AsyncGenerator[str | ToolCall]:
        body = {
            "model": self.name,
            "messages": [_wire_message(message) for message in messages],
            "stream": True,
            self.limit_option: max_tokens,
            **extras,
            **self.options,
        }
        calls, finished = _CallFragments(), False
        async with aclosing(self.server.events("chat/completions", body)) as chunks:
            async for chunk in chunks:
                if chunk is None:
                    finished = True
                    break
                if error := chunk.get("error"):
                    raise self.server.failure(error)
                for choice in chunk.get("choices") or ():
                    finished |= bool(choice.get("finish_reason"))
                    delta = choice.get("delta") or {}
                    if text := delta.get("content") or delta.get("refusal"):
                        yield text
                    for fragment in delta.get("tool_calls") or ():
                        calls.add(fragment)
        if not finished:
            raise RoomtoneError(f"{self.server.title} broke off its answer.")
        for call in calls.whole():
            yield call


async def whole_text(answer: AsyncGenerator[str | ToolCall]) -> str:
    """Without the reasoning that some servers leave at its start."""
    async with aclosing(answer):
        text = "".join([piece async for piece in answer if isinstance(piece, str)])
    return re.sub(r"\A\s*<think>.*?(</think>|\Z)", "", text, flags=re.DOTALL).strip()


class _CallFragments:
    """Servers disagree about indexes, so a new id is a new call whatever its index."""

    def __init__(self) -> None:
        self._calls: list[dict[str, str]] = []
        self._by_index: dict[object, dict[str, str]] = {}

    def add(self, fragment: dict[str, Any]) -> None:
        call_id, function = fragment.get("id") or "", fragment.get("function") or {}
        call = self._by_index.get(fragment.get("index"))
        if call is None or call_id not in {"", call["id"]}:
            call = self._by_index[fragment.get("index")] = {
                "id": call_id,
                "name": "",
                "arguments": "",
            }
            self._calls.append(call)
        call["name"] = call["name"] or function.get("name") or ""
        arguments = function.get("arguments") or ""
        call["arguments"] += arguments if isinstance(arguments, str) else json.dumps(arguments)

    def whole(self) -> list[ToolCall]:
        return [
            ToolCall(call["name"], call["arguments"], *filter(None, [call["id"]]))
            for call in self._calls
        ]


def _wire_message(message: Message) -> dict[str, Any]:
    wire: dict[str, Any] = {"role": message.role, "content": message.text}
    if message.call_id:
        wire["tool_call_id"] = message.call_id
    if message.calls:
        wire["tool_calls"] = [
            {
                "id": call.id,
                "type": "function",
                "function": {"name": call.name, "arguments": json.dumps(as_object(call))},
            }
            for call in message.calls
        ]
    return wire


def as_object(call: ToolCall) -> dict[str, Any]:
    """Servers refuse a history that holds broken JSON, even the model's own."""
    given = call.arguments
    try:
        return dict(json.loads(given) if isinstance(given, str) else given)
    except (ValueError, TypeError):
        return {}


def _wire_tool(tool: Tool) -> dict[str, Any]:
    function = {"name": tool.name, "description": tool.description, "parameters": tool.parameters}
    return {"type": "function", "function": function}
