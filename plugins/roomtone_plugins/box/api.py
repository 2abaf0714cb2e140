"""What other plugins may know of the face. `host.gather("find_face")` gives one `Face`, or none
if this plugin is turned off."""

from dataclasses import dataclass
from typing import Protocol

from roomtone.events import Event
from roomtone_bridge import Theme

__all__ = ["BoardChanged", "Face", "ThemeChanged"]


class Face(Protocol):
    @property
    def connected(self) -> bool:
        """A BOX-3 is showing it."""

    async def theme(self) -> Theme: ...

    async def themes(self) -> list[Theme]: ...

    async def choose(self, name: str) -> Theme:
        """Wear this theme from now on. Raises `MisuseError` if there is none of that name."""


@dataclass(frozen=True)
class ThemeChanged(Event):
    event = "box_theme"
    name: str


@dataclass(frozen=True)
class BoardChanged(Event):
    """A BOX-3 came or went."""

    event = "box"
    connected: bool
    port: str
