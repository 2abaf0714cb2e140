"""The routes under /api/box. docs/box.md describes them."""

import time
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Annotated

import trio
from fastapi import APIRouter, Body, Query, Response, WebSocket, WebSocketDisconnect

from roomtone import Host, Status
from roomtone_bridge import Animator, Connected, Theme, Welcome
from roomtone_plugins.box.activity import read
from roomtone_plugins.box.box import Box
from roomtone_plugins.box.waiter import ChangeWaiter

VIEWER_FRAME_SECONDS = 1 / 20
QUESTIONS = ("invite", "approval")

Width = Annotated[int, Query(ge=32, le=1280)]


@dataclass(frozen=True)
class BoxStatus:
    connected: bool
    port: str
    problem: str
    """Why no board is connected, with the remedy."""
    board: Welcome | None
    up_to_date: bool
    theme: str
    themes: list[Theme]
    theme_faults: list[str]


def router(host: Host) -> APIRouter:
    routes, box = APIRouter(prefix="/box"), host.shared(Box)

    @routes.get("")
    async def status() -> BoxStatus:
        state, catalogue = await box.look(), await box.catalogue()
        found = state if isinstance(state, Connected) else None
        return BoxStatus(
            connected=bool(found),
            port=found.port if found else "",
            problem="" if isinstance(state, Connected) else state.reason,
            board=found.board if found else None,
            up_to_date=bool(found and found.up_to_date),
            theme=(await box.theme()).name,
            themes=list(catalogue.themes.values()),
            theme_faults=list(catalogue.faults.values()),
        )

    @routes.get("/theme", include_in_schema=False)
    async def theme_named(name: str = "") -> Theme:
        return (await box.catalogue()).named(name) if name else await box.theme()

    @routes.post("/theme")
    async def choose(name: Annotated[str, Body(embed=True, max_length=64)]) -> BoxStatus:
        await box.choose(name)
        return await status()

    @routes.post("/lend", include_in_schema=False)
    async def lend(seconds: Annotated[float, Body(embed=True, ge=0, le=60)]) -> dict[str, str]:
        """For `flash` and `restore`, which need the port, and a folder for images and backups."""
        await box.lease.extend(seconds)
        return {"folder": str(host.data_folder)}

    @routes.get(
        "/preview", response_class=Response, responses={200: {"content": {"image/png": {}}}}
    )
    async def preview(theme: str = "", state: str = "idle", width: Width = 320) -> Response:
        from roomtone_plugins.box import pictures

        chosen = await theme_named(theme)
        still = pictures.scenes_of(state)[0]
        picture = await trio.to_thread.run_sync(pictures.png, still, chosen, width)
        return Response(picture, media_type="image/png")

    @routes.websocket("/face")
    async def face(viewer: WebSocket, width: Width = 320) -> None:
        await viewer.accept()
        async with trio.open_nursery() as nursery:
            watch = ChangeWaiter()
            nursery.start_soon(watch.follow, host)
            nursery.start_soon(_show, host, watch, viewer, width)
            while (await viewer.receive())["type"] != "websocket.disconnect":
                pass
            nursery.cancel_scope.cancel()

    return routes


def _without_questions(status: Status) -> Status:
    """A viewer has buttons of its own for them, and drawn ones could not be pressed."""
    cards = {key: card for key, card in status.cards.items() if card.kind not in QUESTIONS}
    return replace(status, cards=cards, confirmations={})


async def _show(host: Host, watch: ChangeWaiter, viewer: WebSocket, width: int) -> None:
    """Send a PNG whenever the picture changes."""
    from roomtone_plugins.box.pictures import png

    box, animator, shown = host.shared(Box), Animator(), None
    with suppress(WebSocketDisconnect):
        while True:
            theme = await box.theme()
            scene = animator.scene(read(_without_questions(host.status())).activity, time.time())
            next_frame = trio.current_time() + VIEWER_FRAME_SECONDS
            if (scene, theme) != shown:
                shown = scene, theme
                await viewer.send_bytes(await trio.to_thread.run_sync(png, scene, theme, width))
            await watch.rest(animator.rest)
            await trio.sleep_until(next_frame)
