"""Chooses the eyes and the lips for a scene. Each style draws them in its own way."""

import math
from dataclasses import dataclass
from typing import Literal

from roomtone_bridge.scene import Scene

Eyes = Literal["open", "wide", "up", "shut", "sad", "glad"]
Lips = Literal["smile", "small", "flat", "frown", "open"]

_BY_STATE: dict[str, tuple[Eyes, Lips]] = {
    "starting": ("shut", "small"),
    "listening": ("wide", "smile"),
    "thinking": ("up", "flat"),
    "muted": ("shut", "flat"),
    "cannot_hear": ("sad", "frown"),
}


@dataclass(frozen=True)
class Expression:
    eyes: Eyes
    lips: Lips
    gape: float = 0
    """How far apart the lips are when they are open, up to 1."""
    pucker: float = 0
    """How far they are drawn in from the sides, up to 1."""
    halo: float | None = None
    """How far the ring, or whatever the style has for one, swells. None if there is none."""
    troubled: bool = False


def expression_of(scene: Scene) -> Expression:
    eyes, lips = _BY_STATE.get(scene.state, ("open", "smile"))
    gape, halo = scene.mouth, None
    if scene.state == "listening":
        halo = min(1, scene.level + _wave(scene.time, 1.6, steps=3) / 4)
    elif scene.card and scene.card.kind == "ringing":
        eyes, gape, halo = "glad", gape or 0.75, _wave(scene.time, 0.8, steps=6)
    if scene.card and scene.card.is_question:
        halo = None  # It would run into the title.
    if scene.blink and eyes in ("open", "wide", "up"):
        eyes = "shut"
    # Loudness alone would make one shape grow and shrink. Vowels also differ in width.
    pucker = _wave(scene.time, 0.43, steps=7) if scene.mouth else 0
    troubled = scene.state == "cannot_hear"
    return Expression(eyes, "open" if gape else lips, gape, pucker, halo, troubled)


def _wave(time: float, period: float, steps: int) -> float:
    """From 0 up to 1 and back, evenly."""
    return round(2 * abs(math.remainder(time / period, 1)) * steps) / steps
