"""Home Assistant's media players."""

from typing import Any

from roomtone import RoomtoneError
from roomtone_plugins.home.api import Entity, House
from roomtone_plugins.music.player import Command, State

DOMAIN = "media_player"
# Each is a service, its data, and the bit of `supported_features` that allows it.
_SERVICES: dict[Command, tuple[str, dict[str, Any], int]] = {
    "pause": ("media_pause", {}, 1),
    "resume": ("media_play", {}, 16384),
    "next": ("media_next_track", {}, 32),
    "previous": ("media_previous_track", {}, 16),
    "restart": ("media_seek", {"seek_position": 0}, 2),
    "shuffle": ("shuffle_set", {"shuffle": True}, 32768),
    "unshuffle": ("shuffle_set", {"shuffle": False}, 32768),
}
_STOP, _SET_VOLUME = 4096, 4


class HousePlayer:
    def __init__(self, house: House, entity: Entity) -> None:
        self.key, self.name, self.area = entity.id, entity.name, entity.area
        self._house = house

    async def read(self) -> State:
        entity = await self._entity()
        known, state = entity.attributes, entity.state
        level = known.get("volume_level") if _supports(entity, _SET_VOLUME) else None
        return State(
            "playing"
            if state in {"playing", "buffering"}
            else "paused"
            if state == "paused"
            else "stopped",
            None if level is None else round(100 * level),
            str(known.get("media_title") or ""),
            str(known.get("media_artist") or ""),
            str(known.get("media_album_name") or ""),
            str(known.get("media_content_id") or ""),
        )

    async def obey(self, command: Command) -> None:
        entity = await self._entity()
        service, data, feature = _SERVICES[command]
        if command == "pause" and not _supports(entity, feature):  # As a radio cannot.
            service, feature = "media_stop", _STOP
        if not _supports(entity, feature):
            raise RoomtoneError(f"{self.name} can't do that.")
        await self._call(service, data)

    async def set_volume(self, percent: int) -> None:
        await self._call("volume_set", {"volume_level": percent / 100})

    async def _call(self, service: str, data: dict[str, Any]) -> None:
        try:
            await self._house.call(self.key, service, data)
        except TimeoutError:
            raise RoomtoneError(f"{self.name} did not respond.") from None

    async def _entity(self) -> Entity:
        await self._house.ready()
        for entity in self._house.entities(DOMAIN):
            if entity.id == self.key and entity.available:
                return entity
        raise RoomtoneError(f"{self.name} is unavailable.")


def _supports(entity: Entity, feature: int) -> bool:
    return bool(entity.attributes.get("supported_features", 0) & feature)
