"""The routes under /api/box. docs/box.md describes them."""

import time
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated

import trio
from fastapi import APIRouter, Body, Query, Response, WebSocket, WebSocketDisconnect

from roomtone import Host
from roomtone_bridge import Animator, Theme
from roomtone_plugins.box.activity import read, rest
from roomtone_plugins.box.box import Box

VIEWER_FRAME_SECONDS = 1 / 20

Width = Annotated[int, Query(ge=32, le=1280)]


@dataclass(frozen=True)
class BoxStatus:
    connected: bool
    port: str
    theme: str
    themes: list[Theme]


def router(host: Host) -> APIRouter:
    routes, box = APIRouter(prefix="/box"), host.shared(Box)

    @routes.get("")
    async def status() -> BoxStatus:
        return BoxStatus(box.connected, box.port, (await box.theme()).name, await box.themes())

    @routes.post("/theme")
    async def choose(name: Annotated[str, Body(embed=True, max_length=64)]) -> BoxStatus:
        await box.choose(name)
        return await status()

    @routes.get(
        "/preview", response_class=Response, responses={200: {"content": {"image/png": {}}}}
    )
    async def preview(theme: str = "", state: str = "idle", width: Width = 320) -> Response:
        from roomtone_plugins.box import pictures

        chosen = (await box.catalogue()).named(theme) if theme else await box.theme()
        still = pictures.scenes_of(state)[0]
        picture = await trio.to_thread.run_sync(pictures.png, still, chosen, width)
        return Response(picture, media_type="image/png")

    @routes.websocket("/face")
    async def face(viewer: WebSocket, width: Width = 320) -> None:
        await viewer.accept()
        async with trio.open_nursery() as nursery:
            nursery.start_soon(_show, host, viewer, width)
            while (await viewer.receive())["type"] != "websocket.disconnect":
                pass
            nursery.cancel_scope.cancel()

    return routes


async def _show(host: Host, viewer: WebSocket, width: int) -> None:
    """Send a PNG whenever the picture changes."""
    from roomtone_plugins.box.pictures import png

    box, animator, shown = host.shared(Box), Animator(), None
    with host.subscribe() as events, suppress(WebSocketDisconnect):
        while True:
            theme = await box.theme()
            scene = animator.scene(read(host.status()).activity, time.time())
            next_frame = trio.current_time() + VIEWER_FRAME_SECONDS
            if (scene, theme) != shown:
                shown = scene, theme
                await viewer.send_bytes(await trio.to_thread.run_sync(png, scene, theme, width))
            await rest(events, animator.rest)
            await trio.sleep_until(next_frame)
