"""Shows a model's server as failing from its first failure until it answers again."""

from collections.abc import (
    AsyncGenerator,
    AsyncIterator,
    Awaitable,
    Callable,
    Iterator,
    Mapping,
    Sequence,
)
from contextlib import aclosing, asynccontextmanager, contextmanager, suppress
from itertools import chain, repeat
from typing import Any

import trio

from roomtone import (
    Changes,
    CutShortError,
    Host,
    Message,
    Model,
    NoAnswerError,
    RoomtoneError,
    SizedModel,
    Tool,
    ToolCall,
    describe_with_remedy,
    events,
)
from roomtone_plugins.llm.trial import try_a_turn

RETRY_SECONDS = (5, 5, 10, 20)
LATER_SECONDS = 30
SILENT_SECONDS = 15
"""A server that has not begun its answer by then is reported, and still waited for."""
GIVEN_UP_SECONDS = 3
"""When the user stops a turn after a silence this long, the server is tried with another."""

Learn = Callable[[], Awaitable[RoomtoneError | None]]


class Watched:
    embedded = False

    def __init__(self, host: Host, model: Model) -> None:
        self.name, self.calls_tools = model.name, model.calls_tools
        self._host, self._model = host, model
        self._problem = ""
        self._has_answered = self._is_in_doubt = False
        self._awaited: list[float] = []
        """When each request was sent that has had no part of its answer yet."""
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
        with self._reporting():
            async with aclosing(self._model.stream(messages, tools, max_tokens)) as answer:
                with self._awaiting():
                    piece = await anext(answer, None)
                while piece is not None:
                    yield piece
                    piece = await anext(answer, None)

    async def compose(
        self, messages: Sequence[Message], max_tokens: int, schema: Mapping[str, Any] | None = None
    ) -> str:
        with self._reporting():
            return await self._model.compose(messages, max_tokens, schema)

    async def watch(self, learn: Learn | None, failure: RoomtoneError | None) -> None:
        """`failure` is what was wrong at the start."""
        if failure:
            self._report(failure)
        while True:
            await self._changes.until(lambda: self._needs_trying or self._has_answered)
            delays = chain(RETRY_SECONDS, repeat(LATER_SECONDS))
            while self._needs_trying:
                await trio.sleep(next(delays))
                with suppress(RoomtoneError):
                    if self._needs_trying and not self._awaited:
                        await try_a_turn(self, self._host.tools)
            if learn:
                await learn()  # It may be another server now, and Ollama tells more once loaded.
            await self._changes.until(lambda: self._needs_trying)

    async def watch_for_silence(self) -> None:
        while True:
            await self._changes.until(lambda: self._awaited and not self._problem)
            await trio.sleep_until((sent := self._awaited[0]) + SILENT_SECONDS)
            if sent in self._awaited:
                silent = f"The model server has not answered for {SILENT_SECONDS:g} seconds."
                self._report(NoAnswerError(silent))

    @property
    def _needs_trying(self) -> bool:
        return bool(self._problem) or self._is_in_doubt

    @contextmanager
    def _awaiting(self) -> Iterator[None]:
        self._awaited.append(sent := trio.current_time())
        self._changes.announce()
        try:
            yield
        except trio.Cancelled:
            self._is_in_doubt |= trio.current_time() - sent >= GIVEN_UP_SECONDS
            raise
        else:
            if trio.current_time() - sent >= SILENT_SECONDS:
                self._report(None)  # It was only slow.
        finally:
            self._awaited.remove(sent)
            self._changes.announce()

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except RoomtoneError as error:
            self._report(None if isinstance(error, CutShortError) else error)
            raise
        self._report(None)

    def _report(self, failure: RoomtoneError | None) -> None:
        problem = describe_with_remedy(failure) if failure else ""
        if problem != self._problem:
            self._host.emit(events.Health("llm", "failed" if problem else "ok", problem))
        self._problem, self._has_answered, self._is_in_doubt = problem, True, False
        self._changes.announce()


@asynccontextmanager
async def watched(host: Host, model: Model, learn: Learn | None = None) -> AsyncIterator[Model]:
    """`learn` asks the server about its model. It returns a failure, and does not raise it."""
    failure = await learn() if learn else None
    async with trio.open_nursery() as nursery:
        watcher = Watched(host, model)
        if host.live:
            nursery.start_soon(watcher.watch, learn, failure)
            nursery.start_soon(watcher.watch_for_silence)
        yield watcher
        nursery.cancel_scope.cancel()
