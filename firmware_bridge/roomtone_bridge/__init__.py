"""The host's side of the ESP32-S3-BOX-3: its face, its link and its flashing.

It works without the assistant. The names in `__all__` are public, and every submodule is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from roomtone_bridge.animator import Animator
    from roomtone_bridge.face.drawing import draw
    from roomtone_bridge.samples import SAMPLE_STATES, sample
    from roomtone_bridge.scene import Activity, Card, Scene
    from roomtone_bridge.themes import THEMES, Theme

__all__ = [
    "SAMPLE_STATES",
    "THEMES",
    "Activity",
    "Animator",
    "Card",
    "Scene",
    "Theme",
    "draw",
    "sample",
]

# Imported on first use: without a board or a viewer, nothing needs Pillow or pyserial.
_HOMES = {
    "animator": "Animator",
    "face.drawing": "draw",
    "samples": "SAMPLE_STATES sample",
    "scene": "Activity Card Scene",
    "themes": "THEMES Theme",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names.split():
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
