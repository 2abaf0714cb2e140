"""The client for any server that speaks OpenAI's chat completions, the embedded one included."""

import json
from collections.abc import AsyncGenerator, Mapping, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field
from ipaddress import ip_address
from typing import Any

import httpx
import httpx_sse

from roomtone import Message, RoomtoneError, Tool, ToolCall

TIMEOUT = httpx.Timeout(60, connect=5)


def make_client(base_url: str, key: str) -> httpx.AsyncClient:
    url = httpx.URL(base_url)
    return httpx.AsyncClient(
        base_url=url,
        # llama.cpp offers keep-alive and then closes, which fails the next request now and then.
        headers={"Connection": "close"} | ({"Authorization": f"Bearer {key}"} if key else {}),
        timeout=TIMEOUT,
        trust_env=not _is_loopback(url.host),
    )


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


@dataclass
class ChatModel:
    http: httpx.AsyncClient
    name: str
    calls_tools: bool = True
    needs_warming: bool = False
    options: Mapping[str, Any] = field(default_factory=dict)

    async def stream(
        self, messages: Sequence[Message], tools: Sequence[Tool], max_tokens: int
    ) -> AsyncGenerator[str | ToolCall]:
        # OpenAI refuses the old name for some models, and Ollama knows no other.
        limit = (
            "max_completion_tokens" if self.http.base_url.host == "api.openai.com" else "max_tokens"
        )
        body = {
            "model": self.name,
            "messages": [_wire_message(message) for message in messages],
            "stream": True,
            limit: max_tokens,
            **({"tools": [_wire_tool(tool) for tool in tools]} if tools else {}),
            **self.options,
        }
        calls = _CallFragments()
        async with aclosing(self._deltas(body)) as deltas:
            async for delta in deltas:
                if text := delta.get("content"):
                    yield text
                for fragment in delta.get("tool_calls") or ():
                    calls.add(fragment)
        for call in calls.whole():
            yield call

    async def _deltas(self, body: dict[str, Any]) -> AsyncGenerator[dict[str, Any]]:
        server = f"The model server at {self.http.base_url.netloc.decode()}"
        finished = False
        try:
            async with httpx_sse.aconnect_sse(
                self.http, "POST", "chat/completions", json=body
            ) as source:
                if source.response.is_error:
                    await source.response.aread()
                    raise refusal(source.response)
                async with aclosing(source.aiter_sse()) as sent:
                    async for event in sent:
                        if event.data.strip() == "[DONE]":
                            finished = True
                        elif event.data:
                            chunk = event.json()
                            if error := chunk.get("error"):
                                raise RoomtoneError(f"{server} failed: {_complaint(error)}")
                            for choice in chunk.get("choices") or ():
                                finished |= bool(choice.get("finish_reason"))
                                yield choice.get("delta") or {}
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            raise RoomtoneError(f"{server} cannot be reached. Check llm.base_url.") from error
        except (httpx_sse.SSEError, json.JSONDecodeError) as error:
            raise RoomtoneError(
                f"{server} did not stream a chat answer. Check llm.base_url."
            ) from error
        except httpx.HTTPError:
            pass
        if not finished:
            raise RoomtoneError(f"{server} broke off its answer.")


def refusal(response: httpx.Response) -> RoomtoneError:
    status = f"The model server answered HTTP {response.status_code}"
    if response.status_code in {401, 403}:  # Its message may quote the key.
        return RoomtoneError(f"{status}. Check OPENAI_API_KEY or llm.key_file.")
    try:
        reason = _complaint(response.json()["error"])
    except (ValueError, LookupError, TypeError):
        reason = response.reason_phrase
    return RoomtoneError(f"{status}: {reason}")


def _complaint(error: object) -> str:
    return str(error.get("message", error) if isinstance(error, dict) else error)[:200]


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
                "function": {"name": call.name, "arguments": _as_json(call.arguments)},
            }
            for call in message.calls
        ]
    return wire


def _as_json(arguments: Mapping[str, Any] | str) -> str:
    """Servers refuse a history that holds broken JSON, even the model's own."""
    try:
        return json.dumps(json.loads(arguments) if isinstance(arguments, str) else dict(arguments))
    except ValueError:
        return "{}"


def _wire_tool(tool: Tool) -> dict[str, Any]:
    function = {"name": tool.name, "description": tool.description, "parameters": tool.parameters}
    return {"type": "function", "function": function}
