"""The kernel's routes. docs/api.md describes them."""

import json
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from typing import Annotated

import trio
from fastapi import APIRouter, Body, FastAPI, Request
from fastapi.responses import JSONResponse, StreamingResponse
from starlette.types import Send

from roomtone.app import App
from roomtone.dialogue.conversation import Conversation
from roomtone.dialogue.messages import Request as Asked
from roomtone.dialogue.messages import checked_request
from roomtone.dialogue.turn import Stopwatch
from roomtone.errors import MisuseError, RoomtoneError
from roomtone.events import Event, TurnDone, TurnEvent
from roomtone.status import Status

CONVERSATIONS_KEPT = 16

Text = Annotated[str, Body(embed=True)]
Label = Annotated[str, Body(embed=True, max_length=64)]
Writer = Callable[[Event], Awaitable[None]]


class EventStream(StreamingResponse):
    """JSON lines from a function, which is cancelled if the client leaves."""

    media_type = "application/x-ndjson"

    def __init__(self, produce: Callable[[Writer], Awaitable[None]]) -> None:
        super().__init__(())
        self._produce = produce

    async def stream_response(self, send: Send) -> None:
        async def write(event: Event) -> None:
            line = json.dumps(event.record(), default=str) + "\n"
            await send({"type": "http.response.body", "body": line.encode(), "more_body": True})

        await send({"type": "http.response.start", "status": 200, "headers": self.raw_headers})
        await self._produce(write)
        await send({"type": "http.response.body"})


def build_api(app: App) -> FastAPI:
    api = FastAPI(title="Roomtone", docs_url=None, redoc_url=None, openapi_url="/api/openapi.json")
    api.include_router(_kernel_routes(app), prefix="/api")
    app.call_hook("register_routes", lambda router: api.include_router(router, prefix="/api"))

    @api.exception_handler(RoomtoneError)
    async def explain(request: Request, error: RoomtoneError) -> JSONResponse:
        return JSONResponse({"detail": str(error)}, 422 if isinstance(error, MisuseError) else 503)

    return api


def _kernel_routes(app: App) -> APIRouter:
    router = APIRouter()
    conversations: OrderedDict[str, Conversation] = OrderedDict()

    def conversation_named(key: str) -> Conversation:
        conversation = conversations.pop(key, None) or app.open_conversation("typed")
        if key:
            conversations[key] = conversation
        if len(conversations) > CONVERSATIONS_KEPT:
            conversations.popitem(last=False)
        return conversation

    @router.get("/status")
    async def status() -> Status:
        return app.board.snapshot()

    @router.post("/stop")
    async def stop(by: Label = "api") -> Status:
        app.stop(by)
        return app.board.snapshot()

    @router.post("/mute")
    async def mute() -> Status:
        await app.mute(True)
        return app.board.snapshot()

    @router.post("/unmute")
    async def unmute() -> Status:
        await app.mute(False)
        return app.board.snapshot()

    @router.post("/tell")
    async def tell(text: Text) -> dict[str, str]:
        return {"answer": await app.room.conversation.ask(text)}

    @router.post("/confirm")
    async def confirm(id: Label, yes: Annotated[bool, Body(embed=True)]) -> dict[str, str]:
        return {"answer": await app.confirm(id, yes)}

    @router.post("/choose")
    async def choose(id: Label, choice: Label) -> Status:
        app.board.cards.choose(id, choice)
        return app.board.snapshot()

    @router.post("/summon")
    async def summon() -> Status:
        app.room.summon()
        return app.board.snapshot()

    @router.get("/events", response_class=StreamingResponse)
    async def events() -> EventStream:
        async def produce(write: Writer) -> None:
            with app.bus.subscribe() as events:
                async for event in events:
                    await write(event)

        return EventStream(produce)

    @router.post("/ask", response_class=StreamingResponse)
    async def ask(text: Text, conversation: Label = "") -> EventStream:
        request, chosen = Asked(checked_request(text)), conversation_named(conversation)

        async def produce(write: Writer) -> None:
            number = chosen._next_number()
            with app.bus.subscribe() as events:
                async with trio.open_nursery() as nursery:
                    nursery.start_soon(chosen._take_turn, request, number, Stopwatch())
                    async for event in events:
                        if isinstance(event, TurnEvent) and event.turn == number:
                            await write(event)
                            if isinstance(event, TurnDone):
                                break

        return EventStream(produce)

    return router
