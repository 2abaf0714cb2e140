"""Sends a model what a real turn does, since a server that takes plain talk may refuse tools."""

from collections.abc import Sequence
from contextlib import aclosing

from roomtone import Message, Model, RoomtoneError, Tool, ToolCall

TOKENS = 512
MOST_TOOLS = 100
_ASKED = (
    Message("system", "You are a voice assistant. Use a tool if one helps. Answer in a few words."),
    Message("user", "What time is it?"),
)


async def try_a_turn(model: Model, tools: Sequence[Tool]) -> bool:
    """Whether it called a tool. Nothing is run: a call is given a made-up result."""
    offered = [t for t in tools if t.for_model and (t.name == "get_time" or not model.embedded)]
    offered.sort(key=lambda tool: tool.name != "get_time")
    offered = offered[: min(model.context_tokens // 400, MOST_TOOLS)]
    calls = await _round(model, _ASKED, offered)
    if calls and not model.embedded:
        results = [Message("tool", "It's noon.", call_id=call.id) for call in calls]
        await _round(model, [*_ASKED, Message("assistant", "", calls), *results], offered)
    return bool(calls)


async def _round(
    model: Model, messages: Sequence[Message], tools: Sequence[Tool]
) -> tuple[ToolCall, ...]:
    async with aclosing(model.stream(messages, tools, TOKENS)) as answer:
        pieces = [piece async for piece in answer]
    if not pieces:
        raise RoomtoneError(f"{model.name} gave an empty answer.")
    return tuple(piece for piece in pieces if isinstance(piece, ToolCall))
