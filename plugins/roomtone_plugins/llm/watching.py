"""Shows a model's server as failing from its first failure until it answers again."""

from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import aclosing, asynccontextmanager, suppress
from itertools import chain, repeat
from typing import Any

import trio

from roomtone import (
    Changes,
    CutShortError,
    Host,
    Message,
    Model,
    RoomtoneError,
    SizedModel,
    Tool,
    ToolCall,
    describe,
    events,
)
from roomtone_plugins.llm.trial import try_a_turn

RETRY_SECONDS = (5, 5, 10, 20)
LATER_SECONDS = 30


class Watched:
    embedded = False

    def __init__(self, host: Host, model: Model, learn: Callable[[], Awaitable[None]]) -> None:
        self.name, self.calls_tools = model.name, model.calls_tools
        self._host, self._model, self._learn = host, model, learn
        self._problem = ""
        self._has_answered = False
        self._changes = Changes()

    @property
    def context_tokens(self) -> int:
        return self._model.context_tokens

    @property
    def billions(self) -> float | None:
        return self._model.billions if isinstance(self._model, SizedModel) else None

    async def stream(
        self, messages: Sequence[Message], tools: Sequence[Tool], max_tokens: int
    ) -> AsyncGenerator[str | ToolCall]:
        try:
            async with aclosing(self._model.stream(messages, tools, max_tokens)) as answer:
                async for piece in answer:
                    yield piece
        except RoomtoneError as error:
            self._report("" if isinstance(error, CutShortError) else describe(error))
            raise
        self._report("")

    async def compose(
        self, messages: Sequence[Message], max_tokens: int, schema: Mapping[str, Any] | None = None
    ) -> str:
        return await self._model.compose(messages, max_tokens, schema)

    async def watch(self) -> None:
        while True:
            await self._changes.until(lambda: self._problem or self._has_answered)
            delays = chain(RETRY_SECONDS, repeat(LATER_SECONDS))
            while self._problem:
                await trio.sleep(next(delays))
                with suppress(RoomtoneError):
                    if self._problem:
                        await try_a_turn(self, self._host.tools)
            await self._learn()  # It may be another server now, and Ollama tells more once loaded.
            await self._changes.until(lambda: self._problem)

    def _report(self, problem: str) -> None:
        if problem != self._problem:
            self._host.emit(events.Health("llm", "failed" if problem else "ok", problem))
        self._problem, self._has_answered = problem, True
        self._changes.announce()


@asynccontextmanager
async def watched(
    host: Host, model: Model, learn: Callable[[], Awaitable[None]] = trio.lowlevel.checkpoint
) -> AsyncIterator[Model]:
    """`learn` asks the server about its model, and does not raise."""
    await learn()
    async with trio.open_nursery() as nursery:
        watcher = Watched(host, model, learn)
        if host.live:
            nursery.start_soon(watcher.watch)
        yield watcher
        nursery.cancel_scope.cancel()
