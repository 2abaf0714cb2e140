"""The client for Anthropic's Messages API."""

import re
from collections.abc import AsyncGenerator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, aclosing
from itertools import count
from typing import Any

import trio

from roomtone import CutShortError, Message, RoomtoneError, Tool, ToolCall, WebService
from roomtone_plugins.llm.chat import FEW_TOKENS, as_object, whole_text
from roomtone_plugins.llm.schemas import offerable, strict

BASE_URL = "https://api.anthropic.com"
DEFAULT_MODEL = "claude-haiku-4-5"
VERSION = "2026-10-21"
OVERLOAD_RETRIES = 2
THINKING_ROUNDS_KEPT = 32
_STREAMED_FIELDS = {"text", "partial_json", "thinking", "signature"}

Block = dict[str, Any]


def connect(base_url: str, key: str) -> AbstractAsyncContextManager[WebService]:
    headers = {"anthropic-version": VERSION} | ({"Authorization": f"Bearer {key}"} if key else {})
    return WebService.open("The model server", base_url.rstrip("/").removesuffix("/v1"), headers)


class _OverloadedError(Exception):
    pass


class AnthropicModel:
    calls_tools = True
    embedded = False
    context_tokens = 100_000

    def __init__(self, server: WebService, name: str) -> None:
        self.name = name
        self._server = server
        self._thinking: dict[str, list[Block]] = {}
        """Thinking blocks, by the id of their round's first call. The API wants them sent back."""

    def stream(
        self, messages: Sequence[Message], tools: Sequence[Tool], max_tokens: int
    ) -> AsyncGenerator[str | ToolCall]:
        return self._answer(self._body(messages, tools, max_tokens))

    async def compose(
        self, messages: Sequence[Message], max_tokens: int, schema: Mapping[str, Any] | None = None
    ) -> str:
        body = self._body(messages, (), max_tokens)
        if schema is not None:
            body["output_config"] = {"format": {"type": "json_schema", "schema": strict(schema)}}
        return await whole_text(self._answer(body))

    async def _answer(self, body: Block) -> AsyncGenerator[str | ToolCall]:
        for attempt in count():
            blocks: dict[int, Block] = {}
            try:
                async with aclosing(self._read(body, blocks)) as texts:
                    async for text in texts:
                        yield text
                break
            except _OverloadedError as error:
                if attempt == OVERLOAD_RETRIES or any(b.get("text") for b in blocks.values()):
                    raise self._server.failure(error.args[0]) from None
                await trio.sleep(0.5)

        uses = [block for block in blocks.values() if block["type"] == "tool_use"]
        if uses:
            thoughts = [block for block in blocks.values() if block["type"].endswith("thinking")]
            rounds = [*self._thinking.items(), (uses[0]["id"], thoughts)]
            self._thinking = dict(rounds[-THINKING_ROUNDS_KEPT:])
        for use in uses:
            yield ToolCall(use["name"], use.get("partial_json") or use["input"], use["id"])

    async def _read(self, body: Block, blocks: dict[int, Block]) -> AsyncGenerator[str]:
        async with aclosing(self._server.events("v1/messages", body)) as events:
            async for event in events:
                match event:
                    case {"type": "content_block_start", "index": index, "content_block": block}:
                        blocks[index] = block
                    case {"type": "content_block_delta", "index": index, "delta": dict(delta)}:
                        if not isinstance(blocks.get(index), dict):
                            raise self._server.nonsense()
                        for part in delta.keys() & _STREAMED_FIELDS:
                            blocks[index][part] = blocks[index].get(part, "") + delta[part]
                        if text := delta.get("text"):
                            yield text
                    case {"type": "error", "error": {"type": "overloaded_error"} as error}:
                        raise _OverloadedError(error)
                    case {"type": "error", "error": error}:
                        raise self._server.failure(error)
                    case {"type": "message_delta", "delta": {"stop_reason": "max_tokens"}} if (
                        body["max_tokens"] > FEW_TOKENS
                    ):
                        raise CutShortError("The model ran out of tokens in mid-answer.")
                    case {"type": "message_stop"}:
                        return
        raise RoomtoneError(f"{self._server.title} broke off its answer.")

    def _body(self, messages: Sequence[Message], tools: Sequence[Tool], max_tokens: int) -> Block:
        turns: list[Block] = []
        latest = max(index for index, message in enumerate(messages) if message.role == "user")
        for index, message in enumerate(messages):
            role = "assistant" if message.role == "assistant" else "user"
            if message.role != "system" and (content := self._content(message, index > latest)):
                if not turns or turns[-1]["role"] != role:
                    turns.append({"role": role, "content": []})
                turns[-1]["content"] += content
        body = {"model": self.name, "max_tokens": max_tokens, "stream": True, "messages": turns}
        if system := " ".join(message.text for message in messages if message.role == "system"):
            cached = {"type": "ephemeral"}
            body["system"] = [{"type": "text", "text": system, "cache_control": cached}]
        if tools:
            body["tools"] = [
                {
                    "name": t.name,
                    "description": t.description,
                    "input_schema": offerable(t.parameters),
                }
                for t in tools
            ]
        return body

    def _content(self, message: Message, in_this_turn: bool) -> list[Block]:
        if message.role == "tool":
            call_id = _plain_id(message.call_id)
            result = {"type": "tool_result", "tool_use_id": call_id, "content": message.text}
            return [result | ({"is_error": True} if message.failed else {})]
        uses = [
            {"type": "tool_use", "id": _plain_id(c.id), "name": c.name, "input": as_object(c)}
            for c in message.calls
        ]
        thoughts = self._thinking.get(message.calls[0].id, []) if uses and in_this_turn else []
        text = [{"type": "text", "text": message.text}] if message.text.strip() else []
        return [*thoughts, *text, *uses]


def _plain_id(call_id: str) -> str:
    return re.sub(r"[^\w-]", "_", call_id, flags=re.ASCII)
