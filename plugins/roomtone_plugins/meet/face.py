"""The pictures that inject/devices.js chooses among. It has the audio, so it moves the mouth."""

import base64
import io
from typing import Any

import trio

from roomtone import Host
from roomtone_bridge import THEMES, Scene, Theme, draw

WIDTH, HEIGHT = 640, 360
_WHOLE_SCREEN = (960, 540)
_AROUND_THE_FACE = (160, 18, 160 + WIDTH, 18 + HEIGHT)
MOUTHS = (0.15, 0.35, 0.55, 0.8, 1)


async def pictures(host: Host) -> dict[str, Any]:
    """In the theme that the BOX-3 wears."""
    themes = [await face.theme() for face in host.gather("find_face")]
    return await trio.to_thread.run_sync(drawn, next(iter(themes), THEMES["default"]))


def drawn(theme: Theme) -> dict[str, Any]:
    def png(scene: Scene) -> str:
        draw(scene, theme, _WHOLE_SCREEN).crop(_AROUND_THE_FACE).save(file := io.BytesIO(), "PNG")
        return base64.b64encode(file.getvalue()).decode()

    scenes = {
        "resting": png(Scene("speaking")),
        "blinking": png(Scene("speaking", blink=True)),
        "thinking": png(Scene("thinking")),
        "speaking": [png(Scene("speaking", mouth=mouth)) for mouth in MOUTHS],
    }
    return {"width": WIDTH, "height": HEIGHT, "pictures": scenes}
