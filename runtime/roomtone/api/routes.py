"""The kernel's routes. docs/api.md describes them."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from typing import Annotated

import trio
from fastapi import APIRouter, Body, Depends, FastAPI, Request, WebSocket
from fastapi.exceptions import RequestValidationError
from fastapi.requests import HTTPConnection
from fastapi.responses import JSONResponse, StreamingResponse
from pydantic_core import from_json
from starlette.types import ASGIApp

from roomtone.api.conversations import Conversations
from roomtone.api.lessons import lesson_routes
from roomtone.api.server import API
from roomtone.api.settings import settings_routes
from roomtone.api.streaming import JsonLines, Writer, stream_to
from roomtone.app import App
from roomtone.configuring.editor import Editor
from roomtone.configuring.restarts import Restarts
from roomtone.controls import LocalControls
from roomtone.errors import (
    ConflictError,
    MisuseError,
    NotFoundError,
    RoomtoneError,
    describe_invalid,
)
from roomtone.events import TurnDone, TurnEvent
from roomtone.exchange import Request as Asked
from roomtone.exchange import checked_request
from roomtone.loading.plugins import PluginReport
from roomtone.state.bus import BACKLOG
from roomtone.state.status import Status
from roomtone.text import as_words

STATUS_SECONDS = 0.1

Text = Annotated[str, Body(embed=True)]
Label = Annotated[str, Body(embed=True, max_length=64)]

_STATUS_OF = {NotFoundError: 404, ConflictError: 409, MisuseError: 422, RoomtoneError: 503}


@dataclass(frozen=True)
class Failure:
    detail: str


def build_api(app: App, overrides: Sequence[str] = (), restarts: Restarts | None = None) -> FastAPI:
    api = FastAPI(
        title="Roomtone",
        docs_url=None,
        redoc_url=None,
        openapi_url=f"{API}/openapi.json",
        dependencies=[Depends(_refuse_unsound_json)],
        responses={"4XX": {"model": Failure}, 503: {"model": Failure}},
    )
    api.include_router(_kernel_routes(app), prefix=API)
    api.include_router(_streams(app), prefix=API)
    api.include_router(lesson_routes(app), prefix=API)
    api.include_router(settings_routes(Editor(app, overrides, restarts)), prefix=API)
    app.call_hook("register_routes", partial(api.include_router, prefix=API))
    app.call_hook("register_pages", partial(_mount, api))

    for kind, status in _STATUS_OF.items():
        api.add_exception_handler(kind, partial(_explain, status))

    @api.exception_handler(RequestValidationError)
    async def name_the_field(request: Request, error: RequestValidationError) -> JSONResponse:
        problem = error.errors()[0]
        field = as_words(" ".join(map(str, problem["loc"][1:]))) or "body"
        return JSONResponse({"detail": f"The {field} is wrong: {describe_invalid(problem)}."}, 422)

    return api


async def _explain(status: int, request: Request, error: Exception) -> JSONResponse:
    return JSONResponse({"detail": str(error)}, status)


async def _refuse_unsound_json(connection: HTTPConnection) -> None:
    """Python's parser lets in NaN and half characters, which could be neither stored nor sent."""
    if isinstance(connection, Request) and "json" in connection.headers.get("content-type", ""):
        try:
            from_json(await connection.body() or b"null", allow_inf_nan=False)
        except ValueError as error:
            raise MisuseError(f"The body is not JSON: {error}.") from error


def _mount(api: FastAPI, pages: Mapping[str, ASGIApp]) -> None:
    for path, page in pages.items():
        if not path.strip("/") or path.startswith(API):
            raise RoomtoneError(f"pages need a path of their own outside {API}, not {path!r}.")
        api.mount(path, page)


def _kernel_routes(app: App) -> APIRouter:
    router, controls = APIRouter(), LocalControls(app)
    conversations = Conversations(app.open_channel("typed"))

    @router.get("/status")
    async def status() -> Status:
        return await controls.status()

    @router.get("/plugins")
    async def plugins() -> list[PluginReport]:
        return app.configuration.plugins.describe()

    @router.post("/stop")
    async def stop(by: Label = "api") -> Status:
        await controls.stop(by)
        return await controls.status()

    @router.post("/mute")
    async def mute(room: Label = "") -> Status:
        await controls.mute(True, room)
        return await controls.status()

    @router.post("/unmute")
    async def unmute(room: Label = "") -> Status:
        await controls.mute(False, room)
        return await controls.status()

    @router.post("/tell")
    async def tell(text: Text) -> dict[str, str]:
        return {"answer": await controls.tell(text)}

    @router.post("/confirm")
    async def confirm(id: Label, yes: Annotated[bool, Body(embed=True)]) -> dict[str, str]:
        return {"answer": await controls.confirm(id, yes)}

    @router.post("/choose")
    async def choose(id: Label, choice: Label) -> Status:
        await controls.choose(id, choice)
        return await controls.status()

    @router.post("/summon")
    async def summon() -> Status:
        await controls.summon()
        return await controls.status()

    @router.post("/ask", response_class=StreamingResponse)
    async def ask(text: Text, conversation: Label = "") -> JsonLines:
        request = Asked(checked_request(text), turn=app.bus.next_turn())
        chosen = conversations.named(conversation)

        async def produce(write: Writer) -> None:
            with app.bus.subscribe() as events:
                async with trio.open_nursery() as nursery:
                    nursery.start_soon(chosen.ask, request)
                    async for event in events:
                        if isinstance(event, TurnEvent) and event.turn == request.turn:
                            await write(event.record())
                            if isinstance(event, TurnDone):
                                break

        return JsonLines(produce)

    return router


def _streams(app: App) -> APIRouter:
    router, controls = APIRouter(), LocalControls(app)

    @router.get("/events", response_class=StreamingResponse)
    async def event_lines() -> JsonLines:
        async def produce(write: Writer) -> None:
            with app.bus.subscribe() as events:
                async for event in events:
                    await write(event.record())

        return JsonLines(produce)

    @router.websocket("/events")
    async def event_socket(socket: WebSocket) -> None:
        async def produce(write: Writer) -> None:
            # A client that is about to miss events is sent away, so that it knows to catch up.
            while events.statistics().current_buffer_used < BACKLOG:
                await write((await events.receive()).record())

        with app.bus.subscribe() as events:  # Before the handshake, so that none falls between.
            await stream_to(socket, produce)

    @router.websocket("/status")
    async def status_socket(socket: WebSocket) -> None:
        async def produce(write: Writer) -> None:
            sent = None
            while True:
                if (status := await controls.status()) != sent:
                    await write(asdict(sent := status))
                await trio.sleep(STATUS_SECONDS)

        await stream_to(socket, produce)

    return router
