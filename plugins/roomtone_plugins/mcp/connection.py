"""One server: its connection, and its tools in the kernel's terms."""

import hashlib
import json
import logging
import os
import re
import threading
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from pathlib import Path
from typing import Any, TextIO

import httpx2
import mcp
import trio
from mcp import types
from mcp.client.sse import sse_client
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client
from pydantic import SecretStr

from roomtone import Effect, RoomtoneError, Tool, is_loopback
from roomtone_plugins.mcp.config import Server

log = logging.getLogger(__name__)

CONNECT_SECONDS = 120
"""A first start through npx or uvx downloads the server."""
CHECK_EVERY_SECONDS = 60
LONGEST_DESCRIPTION = 600
LONGEST_NAME = 64


class Connection:
    def __init__(self, name: str, client: mcp.Client) -> None:
        self._name = name
        self._client = client
        self._listed: list[types.Tool] = []
        self._in_doubt = trio.Event()

    async def refresh(self) -> None:
        self._listed = await self._list()

    def tools(self, taken: set[str]) -> list[Tool]:
        return [self._tool(listed, taken) for listed in self._listed]

    async def wait_for_change(self) -> None:
        """Returns when its tools have changed, and raises when it has gone."""
        while True:
            with trio.move_on_after(CHECK_EVERY_SECONDS):
                await self._in_doubt.wait()
            self._in_doubt = trio.Event()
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

    def _tool(self, listed: types.Tool, taken: set[str]) -> Tool:
        async def call(arguments: dict[str, Any]) -> str:
            try:
                result = await self._client.call_tool(listed.name, arguments)
            except mcp.MCPError as error:
                if error.code not in {types.CONNECTION_CLOSED, types.REQUEST_TIMEOUT}:
                    raise RoomtoneError(error.message) from error
                self._in_doubt.set()
                raise TimeoutError from error  # It may have acted before it went.
            if result.is_error:
                raise RoomtoneError(_text(result))
            return _text(result)

        hints = listed.annotations or types.ToolAnnotations()
        # Even a read sends its arguments somewhere, unless the server's world is closed.
        harmless = hints.read_only_hint and hints.open_world_hint is False
        destructive = hints.destructive_hint
        return Tool.from_schema(
            _free_name(self._name, listed.name, taken),
            (listed.description or listed.name)[:LONGEST_DESCRIPTION],
            listed.input_schema,
            call,
            effect=Effect.NONE if harmless else Effect.OUTSIDE,
            risky=hints.read_only_hint is False if destructive is None else destructive,
            group=self._name,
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
    return "\n".join(parts) or json.dumps(result.structured_content or "Done.")


@asynccontextmanager
async def connect(name: str, server: Server) -> AsyncIterator[Connection]:
    with _in_time() as connecting:
        async with AsyncExitStack() as stack:
            client = mcp.Client(await _transport(name, server, stack))
            await stack.enter_async_context(client)
            connecting.deadline = float("inf")
            yield Connection(name, client)


async def _transport(name: str, server: Server, stack: AsyncExitStack) -> Any:
    if server.command:
        program = mcp.StdioServerParameters(
            command=os.path.expanduser(server.command.strip()),  # noqa: ASYNC240, PTH111 - keeps ./
            args=server.args,
            env=_revealed(server.env),
            cwd=server.cwd and Path(server.cwd).expanduser(),  # noqa: ASYNC240
        )
        return stdio_client(program, errlog=stack.enter_context(_logged_stream(name)))

    def client(**_: object) -> httpx2.AsyncClient:
        timeout = httpx2.Timeout(10, read=300)
        return httpx2.AsyncClient(
            headers=_revealed(server.headers), timeout=timeout, trust_env=not is_loopback(url)
        )

    url = server.url.strip()
    if server.type.lower() == "sse" or (not server.type and url.endswith("/sse")):
        return sse_client(url, httpx_client_factory=client)  # type: ignore[arg-type]
    return streamable_http_client(url, http_client=await stack.enter_async_context(client()))


def _revealed(secrets: Mapping[str, SecretStr]) -> dict[str, str]:
    return {name: secret.get_secret_value() for name, secret in secrets.items()}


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
            for line in lines:
                log.warning("%s: %s", name, line.rstrip()[:500])

    reading, writing = os.pipe()
    threading.Thread(target=pump, daemon=True).start()
    with os.fdopen(writing, "w") as stream:
        yield stream
