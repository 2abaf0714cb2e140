"""What other plugins may know of the house. `host.gather("find_house")` gives one `House`, or none
if this plugin is not set up or is turned off."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from roomtone import Turn

__all__ = ["Entity", "House"]


@dataclass(frozen=True)
class Entity:
    id: str
    """Home Assistant's, such as "light.bed_light"."""
    name: str
    state: str
    attributes: Mapping[str, Any] = field(default_factory=dict)
    area: str = ""
    """The name of its area, if it has one."""

    @property
    def domain(self) -> str:
        return self.id.partition(".")[0]

    @property
    def available(self) -> bool:
        return self.state != "unavailable"


class House(Protocol):
    """Whatever is awaited here raises `RoomtoneError`, with a sentence to say, if it fails."""

    @property
    def connected(self) -> bool: ...

    async def ready(self) -> None:
        """Wait for a first connection that is under way. Raises if there is no connection."""

    def entities(self, domain: str) -> list[Entity]:
        """Those exposed to Assist, as last heard of. Await `ready` to be sure that this is now."""

    def area_of(self, turn: Turn | None) -> str:
        """The name of the area in which the request was made, or "". None is the first room."""

    async def call(self, entity: str, service: str, data: Mapping[str, Any] | None = None) -> None:
        """Call a service of an exposed entity's own domain: `call(player.id, "media_pause")`.

        It refuses whatever could unlock, disarm or open the house. It raises `TimeoutError` if no
        answer comes.
        """

    async def get(self, path: str, parameters: Mapping[str, str] | None = None) -> Any:
        """The JSON at a path under /api/, such as "calendars/calendar.work"."""
