"""One server: its connection, and its tools as Roomtone's `Tool`s."""

import hashlib
import json
import logging
import os
import re
import threading
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, TextIO
from urllib.parse import urlsplit

import httpx2
import mcp
import trio
from mcp import types
from mcp.client import MCPMessage
from mcp.client.sse import sse_client
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client

from roomtone import Effect, RoomtoneError, Tool, is_loopback, without_secrets
from roomtone_plugins.mcp import limits
from roomtone_plugins.mcp.config import Server, revealed
from roomtone_plugins.mcp.wording import say_call

log = logging.getLogger(__name__)

CONNECT_SECONDS = 120
"""A first start through npx or uvx downloads the server."""
CHECK_EVERY_SECONDS = 60
LONGEST_DESCRIPTION = 600
LONGEST_NAME = 64
LONGEST_ERROR = 2000
LONGEST_GUIDE = 20_000
GUIDE_SECONDS = 5
_REMEDIES = {401: "Check its key.", 403: "Check its key.", 404: "Check its url."}


class Connection:
    def __init__(self, name: str, client: mcp.Client, limit: limits.Limit) -> None:
        self._limit = limit
        self._guide = ""
        self._name = name
        self._client = client
        self._listed: list[types.Tool] = []
        self._in_doubt = trio.Event()

    async def refresh(self) -> None:
        self._listed, self._guide = await self._list(), await self._read_guide()

    def tools(self, taken: set[str]) -> list[Tool]:
        return [self._tool(listed, taken) for listed in self._listed]

    async def wait_for_change(self) -> None:
        """Returns when its tools have changed, and raises when it has gone."""
        while True:
            with trio.move_on_after(CHECK_EVERY_SECONDS):
                await self._in_doubt.wait()
            self._in_doubt = trio.Event()
            if self._limit.passed:
                raise RoomtoneError(limits.TOO_LARGE)
            if await self._list() != self._listed:
                return

    async def _list(self) -> list[types.Tool]:
        listed, cursor = [], None
        with _in_time():
            while True:
                page = await self._client.list_tools(cursor=cursor, cache_mode="refresh")
                listed += page.tools
                if not (cursor := page.next_cursor):
                    return listed

    async def _read_guide(self) -> str:
        """Its instructions, and its prompt if it has but one. Home Assistant's lists devices."""
        parts = [self._client.instructions or ""]
        with trio.move_on_after(GUIDE_SECONDS), suppress(mcp.MCPError, ValueError):
            offers = self._client.server_capabilities.prompts
            prompts = (await self._client.list_prompts()).prompts if offers else []
            if len(prompts) == 1 and not prompts[0].arguments:
                messages = (await self._client.get_prompt(prompts[0].name)).messages
                parts += [getattr(message.content, "text", "") for message in messages]
        return "\n".join(parts).strip()[:LONGEST_GUIDE]

    def _tool(self, listed: types.Tool, taken: set[str]) -> Tool:
        async def call(arguments: dict[str, Any]) -> str:
            try:
                result = await self._client.call_tool(listed.name, arguments)
            except mcp.MCPError as error:
                is_lost = error.code in {types.CONNECTION_CLOSED, types.REQUEST_TIMEOUT}
                if not (is_lost or self._limit.passed):
                    raise RoomtoneError(error.message) from error
                self._in_doubt.set()
                if self._limit.passed:
                    raise RoomtoneError(f"It may have run. {limits.TOO_LARGE}") from error
                raise TimeoutError from error  # It may have acted before it went.
            if result.is_error:
                raise RoomtoneError(_text(result)[:LONGEST_ERROR])
            return _text(result)

        # Where a tool says nothing of itself, the specification's defaults assume the worst.
        hints = listed.annotations or types.ToolAnnotations()
        read_only = hints.read_only_hint is True
        # Even a read sends its arguments somewhere, unless the server's world is closed.
        harmless = read_only and hints.open_world_hint is False
        description = (listed.description or listed.name)[:LONGEST_DESCRIPTION]
        return Tool.from_schema(
            _free_name(self._name, listed.name, taken),
            description,
            listed.input_schema,
            call,
            effect=Effect.NONE if harmless else Effect.OUTSIDE,
            risky=not read_only and hints.destructive_hint is not False,
            read_only=read_only,
            group=self._name,
            guide=self._guide,
            phrase=partial(
                say_call, self._name, listed.title or hints.title or listed.name, description
            ),
        )


def _free_name(server: str, own: str, taken: set[str]) -> str:
    """Its own name where that is free, in the characters and length that model APIs take."""
    digest = hashlib.sha256(f"{server} {own}".encode()).hexdigest()[:6]
    wishes = (own, f"{server}_{own}", f"{own[: LONGEST_NAME - 7]}_{digest}")
    names = [re.sub(r"[^\w-]", "_", wish, flags=re.ASCII) for wish in wishes]
    taken.add(name := next(n for n in names if n not in taken and len(n) <= LONGEST_NAME))
    return name


def _text(result: types.CallToolResult) -> str:
    parts = [
        getattr(getattr(block, "resource", block), "text", f"({block.type}, not shown)")
        for block in result.content
    ]
    return "\n".join(parts) or (
        json.dumps(data) if (data := result.structured_content) else "Done."
    )


async def _mend_schemas(
    message: MCPMessage, send: Callable[[MCPMessage], Awaitable[dict[str, Any]]]
) -> dict[str, Any]:
    """The SDK would refuse every tool for one whose schema does not say that it is an object."""
    result = await send(message)
    for tool in result.get("tools", ()) if message.method == "tools/list" else ():
        given = (tool.get("inputSchema") or {}).items()
        tool["inputSchema"] = {k: v for k, v in given if v is not None} | {"type": "object"}
    return result


@asynccontextmanager
async def connect(name: str, server: Server) -> AsyncIterator[Connection]:
    statuses: list[int] = []
    with _in_time() as connecting, limits.applied() as limit:
        async with AsyncExitStack() as stack:
            transport = await _transport(name, server.expanded(), stack, limit, statuses)
            client = mcp.Client(transport, middleware=[_mend_schemas])
            try:
                await stack.enter_async_context(client)
            except FileNotFoundError as error:
                advice = "Install it, or give its whole path"
                raise RoomtoneError(f'"{error.filename}" was not found. {advice}.') from error
            except Exception as error:
                if limit.passed:
                    raise RoomtoneError(limits.TOO_LARGE) from error
                if statuses and statuses[-1] >= 400:  # The SDK says only "an error response".
                    remedy = _REMEDIES.get(statuses[-1], "")
                    raise RoomtoneError(f"It answered HTTP {statuses[-1]}. {remedy}") from error
                raise
            connecting.deadline = float("inf")
            yield Connection(name, client, limit)


async def _transport(
    name: str, server: Server, stack: AsyncExitStack, limit: limits.Limit, statuses: list[int]
) -> Any:
    if server.command:
        program = mcp.StdioServerParameters(
            command=os.path.expanduser(server.command.strip()),  # noqa: ASYNC240, PTH111 - keeps ./
            args=server.args,
            env=revealed(server.env),
            cwd=server.cwd and Path(server.cwd).expanduser(),  # noqa: ASYNC240
            encoding=limits.ENCODING,
        )
        return stdio_client(program, errlog=stack.enter_context(_logged_stream(name)))

    async def note(response: httpx2.Response) -> None:
        statuses[:] = [response.status_code]
        limits.apply_to(response, limit)

    def client(**_: object) -> httpx2.AsyncClient:
        return httpx2.AsyncClient(
            headers={"Accept-Encoding": "identity"} | revealed(server.headers),
            timeout=httpx2.Timeout(10, read=300),
            trust_env=not is_loopback(url),
            event_hooks={"response": [note]},
        )

    url = server.url
    if server.type.lower() == "sse" or (not server.type and urlsplit(url).path.endswith("/sse")):
        return sse_client(url, httpx_client_factory=client, max_sse_event_size=None)  # type: ignore[arg-type]
    http = await stack.enter_async_context(client())
    return streamable_http_client(url, http_client=http, max_sse_event_size=None)


@contextmanager
def _in_time() -> Iterator[trio.CancelScope]:
    with trio.move_on_after(CONNECT_SECONDS) as scope:
        yield scope
        return
    raise RoomtoneError("The server does not answer.")


@contextmanager
def _logged_stream(name: str) -> Iterator[TextIO]:
    """A server's own output would otherwise be written over the terminal."""

    def pump() -> None:
        with os.fdopen(reading, errors="replace") as lines:
            while line := lines.readline(limits.LARGEST):
                log.warning("%s: %s", name, without_secrets(line.rstrip())[:500])

    reading, writing = os.pipe()
    threading.Thread(target=pump, daemon=True).start()
    with os.fdopen(writing, "w") as stream:
        yield stream
