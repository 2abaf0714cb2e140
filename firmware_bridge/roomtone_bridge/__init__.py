"""The host's side of the ESP32-S3-BOX-3: its face, its link and its flashing.

It works without the assistant. The names in `__all__` are public, and every submodule is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from roomtone_bridge.animator import Animator
    from roomtone_bridge.connection import Connected, visit
    from roomtone_bridge.errors import BoardError
    from roomtone_bridge.face.drawing import Painter, draw
    from roomtone_bridge.flashing.images import fetch_micropython, read_backup, read_micropython
    from roomtone_bridge.flashing.loader import Loader, open_loader
    from roomtone_bridge.link import Disconnected, Link
    from roomtone_bridge.ports import find_boards
    from roomtone_bridge.protocol import Input, Welcome
    from roomtone_bridge.samples import SAMPLE_STATES, sample
    from roomtone_bridge.scene import Activity, Card, Scene
    from roomtone_bridge.screen import answer_at
    from roomtone_bridge.themes import THEMES, Theme

__all__ = [
    "SAMPLE_STATES",
    "THEMES",
    "Activity",
    "Animator",
    "BoardError",
    "Card",
    "Connected",
    "Disconnected",
    "Input",
    "Link",
    "Loader",
    "Painter",
    "Scene",
    "Theme",
    "Welcome",
    "answer_at",
    "draw",
    "fetch_micropython",
    "find_boards",
    "open_loader",
    "read_backup",
    "read_micropython",
    "sample",
    "visit",
]

# Imported on first use: without a board or a viewer, nothing needs Pillow or pyserial.
_HOMES = {
    "animator": "Animator",
    "connection": "Connected visit",
    "errors": "BoardError",
    "face.drawing": "Painter draw",
    "flashing.images": "fetch_micropython read_backup read_micropython",
    "flashing.loader": "Loader open_loader",
    "ports": "find_boards",
    "link": "Disconnected Link",
    "protocol": "Input Welcome",
    "samples": "SAMPLE_STATES sample",
    "scene": "Activity Card Scene",
    "screen": "answer_at",
    "themes": "THEMES Theme",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names.split():
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
