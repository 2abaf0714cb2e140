"""The face as PNG and GIF files."""

import io
import time

from roomtone import MisuseError
from roomtone_bridge import SAMPLE_STATES, Scene, Theme, draw, sample

GIF_FRAME_MS = 50


def scenes_of(state: str) -> list[Scene]:
    name = "_".join(state.lower().replace("-", " ").split())
    if name not in SAMPLE_STATES:
        raise MisuseError(f"There is no state {state!r}. Choose from: {', '.join(SAMPLE_STATES)}.")
    return sample(name, time.time())


def png(scene: Scene, theme: Theme, width: int) -> bytes:
    file = io.BytesIO()
    draw(scene, theme, _size(width)).save(file, "PNG", compress_level=3)
    return file.getvalue()


def gif(scenes: list[Scene], theme: Theme, width: int) -> bytes:
    file = io.BytesIO()
    frames = (draw(scene, theme, _size(width)) for scene in scenes)
    next(frames).save(
        file, "GIF", save_all=True, append_images=frames, duration=GIF_FRAME_MS, loop=0
    )
    return file.getvalue()


def _size(width: int) -> tuple[int, int]:
    return width, width * 3 // 4
