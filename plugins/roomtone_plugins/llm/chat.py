"""The client for any server that speaks OpenAI's chat completions, the embedded one included."""

import json
import re
from collections.abc import AsyncGenerator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, aclosing
from dataclasses import dataclass, field, replace
from typing import Any

from roomtone import (
    CutShortError,
    HttpStatusError,
    Message,
    RoomtoneError,
    Tool,
    ToolCall,
    WebService,
)
from roomtone_plugins.llm import choosing
from roomtone_plugins.llm.abilities import Abilities
from roomtone_plugins.llm.chunks import Completion
from roomtone_plugins.llm.schemas import offerable, strict

EFFORTS = ("none", "low", "")
"""Thinking delays the answer. Each is tried until the server takes one; the last sends nothing."""
FEW_TOKENS = 256
"""Whoever asks for no more than this expects to be cut short."""
SIGNATURES_KEPT = 64
_THINKING = re.compile(r"\A\s*(?:<think>.*?(?:</think>|\Z)|<\|channel>.*?(?:<channel\|>|\Z))", re.S)


def connect(base_url: str, key: str) -> AbstractAsyncContextManager[WebService]:
    # llama.cpp offers keep-alive and then closes, which fails the next request now and then.
    headers = {"Connection": "close"} if base_url.lower().startswith("http:") else {}
    if key:
        headers["Authorization"] = f"Bearer {key}"
    return WebService.open("The model server", base_url, headers)


@dataclass
class ChatModel:
    """Where the server has no place for tools, the model chooses one under a grammar."""

    server: WebService
    name: str
    abilities: Abilities
    embedded: bool = False
    limit_option: str = "max_tokens"
    efforts: Sequence[str] = EFFORTS
    options: Mapping[str, Any] = field(default_factory=dict)
    calls_tools: bool = field(default=True, init=False)
    _signatures: dict[str, tuple[dict[str, Any], ...]] = field(default_factory=dict, init=False)
    """By the id of a call: what goes back in it, and in its message."""

    @property
    def context_tokens(self) -> int:
        return self.abilities.context_tokens

    @property
    def billions(self) -> float | None:
        return self.abilities.billions

    async def stream(
        self, messages: Sequence[Message], tools: Sequence[Tool], max_tokens: int
    ) -> AsyncGenerator[str | ToolCall]:
        if self.abilities.takes_tools and not self.embedded:
            offer = {"tools": [_wire_tool(tool) for tool in tools]} if tools else {}
            try:
                async with aclosing(self._answer(messages, max_tokens, offer)) as answer:
                    async for piece in answer:
                        yield piece
                return
            except HttpStatusError as error:
                if not (
                    tools
                    and _says(
                        error, r"not support.{0,20}tool|tool.{0,80}(requires|not (be )?support)"
                    )
                ):
                    raise
                self.abilities = replace(self.abilities, takes_tools=False)
        if tools and (call := await self._choose(messages, tools)):
            yield call
            return
        async with aclosing(self._answer(choosing.as_talk(messages), max_tokens, {})) as answer:
            async for piece in answer:
                yield piece

    async def compose(
        self, messages: Sequence[Message], max_tokens: int, schema: Mapping[str, Any] | None = None
    ) -> str:
        # llama.cpp makes a grammar of the whole schema, limits and all.
        form = _held_to(schema if self.embedded else strict(schema), True) if schema else {}
        return await whole_text(self._answer(messages, max_tokens, form))

    async def _choose(self, messages: Sequence[Message], tools: Sequence[Tool]) -> ToolCall | None:
        extras = _held_to(choosing.schema(tools), False) | {"temperature": 0}
        extras |= {"repeat_penalty": 1} if self.embedded else {}  # Arguments repeat the request.
        answer = self._answer(choosing.prompt(messages, tools), choosing.MOST_TOKENS, extras)
        return choosing.read(await whole_text(answer))

    async def _answer(
        self, messages: Sequence[Message], max_tokens: int, extras: Mapping[str, Any]
    ) -> AsyncGenerator[str | ToolCall]:
        while True:
            body = self._body(messages, max_tokens) | dict(extras)
            try:
                async with aclosing(self._read(body, max_tokens)) as answer:
                    async for piece in answer:
                        yield piece
                return
            except HttpStatusError as error:
                if not self._adapt(error):
                    raise

    def _adapt(self, error: HttpStatusError) -> bool:
        """No server says beforehand which of these it takes, but each names what it refuses."""
        if self.limit_option == "max_tokens" and _says(error, "max_completion_tokens"):
            self.limit_option = "max_completion_tokens"
        elif self.efforts[1:] and _says(error, r"reasoning|thinking"):
            self.efforts = self.efforts[1:]
        else:
            return False
        return True

    def _body(self, messages: Sequence[Message], max_tokens: int) -> dict[str, Any]:
        body = {
            "model": self.name,
            "messages": [self._wire_message(message) for message in messages],
            "stream": True,
            self.limit_option: max_tokens,
            **self.options,
        }
        if self.efforts[0]:
            body["reasoning_effort"] = self.efforts[0]
        if self.abilities.has_template_switch and self.efforts[0] == "none":
            body["chat_template_kwargs"] = {"enable_thinking": False}
        return body

    async def _read(self, body: object, max_tokens: int) -> AsyncGenerator[str | ToolCall]:
        server, completion, is_over = self.server, Completion(), False
        async with aclosing(server.events("chat/completions", body)) as chunks:
            async for chunk in chunks:
                if is_over := chunk is None:
                    break
                try:
                    if error := chunk.get("error"):
                        raise server.failure(error)
                    text = completion.add(chunk)
                except (AttributeError, LookupError, TypeError):
                    raise server.nonsense() from None
                if text:
                    yield text
        if not (is_over or completion.finish_reason):
            raise RoomtoneError(f"{server.title} broke off its answer.")
        calls = completion.calls()
        if completion.finish_reason == "length" and (calls or max_tokens > FEW_TOKENS):
            why = " thinking. Set llm.reasoning_effort lower, or choose another model"
            raise CutShortError(
                f"The model ran out of tokens{why if completion.has_thought else ' in mid-answer'}."
            )
        for call, extra in calls:
            kept = [*self._signatures.items(), (call.id, (extra, completion.signatures))]
            self._signatures = dict(kept[-SIGNATURES_KEPT:])
            yield call

    def _wire_message(self, message: Message) -> dict[str, Any]:
        wire: dict[str, Any] = {"role": message.role, "content": message.text}
        if message.call_id:
            wire["tool_call_id"] = message.call_id
        for call in message.calls:
            in_call, in_message = self._signatures.get(call.id, ({}, {}))
            function = {"name": call.name, "arguments": json.dumps(as_object(call))}
            sent = {"id": call.id, "type": "function", "function": function, **in_call}
            wire |= {"tool_calls": [*wire.get("tool_calls", ()), sent], **in_message}
        return wire


async def whole_text(answer: AsyncGenerator[str | ToolCall]) -> str:
    """Without the reasoning that some servers leave at its start."""
    text = ""
    try:
        async with aclosing(answer):
            async for piece in answer:
                text += piece if isinstance(piece, str) else ""
    except CutShortError:
        if not _THINKING.sub("", text).strip():
            raise
    return _THINKING.sub("", text).strip()


def as_object(call: ToolCall) -> dict[str, Any]:
    """Servers refuse a history that holds broken JSON, even the model's own."""
    given = call.arguments
    try:
        return dict(json.loads(given) if isinstance(given, str) else given)
    except (ValueError, TypeError):
        return {}


def _says(error: HttpStatusError, pattern: str) -> bool:
    return error.status in {400, 404, 422} and bool(re.search(pattern, error.body, re.IGNORECASE))


def _held_to(schema: Mapping[str, Any], is_strict: bool) -> dict[str, Any]:
    named = {"name": "answer", "strict": is_strict, "schema": schema}
    return {"response_format": {"type": "json_schema", "json_schema": named}}


def _wire_tool(tool: Tool) -> dict[str, Any]:
    parameters = offerable(tool.parameters)
    function = {"name": tool.name, "description": tool.description, "parameters": parameters}
    return {"type": "function", "function": function}
