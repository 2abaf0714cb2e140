"""The exposed entities, indexed by all that people could call them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

from roomtone_plugins.home import words
from roomtone_plugins.home.api import Entity

SWITCHES = {"switch", "input_boolean"}
_BY_DOMAIN = {
    "light": "light",
    "fan": "fan",
    "climate": "thermostat",
    "lock": "lock door",
    "alarm_control_panel": "security",
    "switch": "plug",
    "vacuum": "vacuum",
    "scene": "scene",
    "script": "scene",
}
_BY_CLASS = {
    **dict.fromkeys(["blind", "curtain", "shade", "shutter", "awning"], "blind"),
    **dict.fromkeys(["door", "garage", "garage_door"], "door"),
    **{kind: kind for kind in ("window", "gate", "tv", "humidity")},
    "temperature": "thermostat",
}
_BY_NAME = {
    **dict.fromkeys(SWITCHES, frozenset(["light", "fan", "heating", "ac", "tv"])),
    "cover": frozenset(["blind", "window", "door", "gate"]),
    "binary_sensor": frozenset(["window", "door", "gate"]),
    "lock": frozenset(["gate"]),
    "media_player": frozenset(["tv"]),
}
"""A plug named "Desk Lamp" is one of the lights."""


@dataclass(frozen=True)
class Place:
    name: str
    aliases: tuple[str, ...] = ()
    floor: "Place | None" = None


@lru_cache(1024)
def _namings(place: Place) -> list[list[str]]:
    own = [words.split(name) for name in (place.name, *place.aliases)]
    return own + (_namings(place.floor) if place.floor else [])


@dataclass(frozen=True, eq=False)
class Device:
    """An exposed entity, less its state."""

    id: str
    names: tuple[str, ...]
    """Its own, and then its aliases."""
    place: Place | None
    platform: str
    keys: frozenset[str]
    words: frozenset[str]
    kinds: frozenset[str]

    @property
    def domain(self) -> str:
        return self.id.partition(".")[0]

    @property
    def area(self) -> str:
        return self.place.name if self.place else ""

    @classmethod
    def of(
        cls,
        entity: Entity,
        aliases: Iterable[str] = (),
        place: Place | None = None,
        platform: str = "",
    ) -> Self:
        names, sort = (entity.name, *aliases), str(entity.attributes.get("device_class") or "")
        namings = [words.split(name) for name in names]
        own = [word for naming in namings for word in words.telling(naming)]
        kinds = {*_BY_DOMAIN.get(entity.domain, "").split(), *_BY_CLASS.get(sort, "").split()}
        nouns = [words.KIND_OF[word] for word in words.telling(namings[0]) if word in words.KIND_OF]
        kinds |= _BY_NAME.get(entity.domain, frozenset()).intersection(nouns[-1:])
        modes = " ".join(entity.attributes.get("hvac_modes") or ())
        kinds |= {kind for kind, mode in [("heating", "heat"), ("ac", "cool")] if mode in modes}
        if entity.domain == "cover":
            own += sort.split()
        keys = frozenset(map(words.key, namings))
        return cls(entity.id, names, place, platform, keys, frozenset(own), frozenset(kinds))


class Catalogue:
    def __init__(self, devices: Sequence[Device] = (), areas: Sequence[Place] = ()) -> None:
        self.devices = {device.id: device for device in devices}
        self.areas = sorted(area.name for area in areas)
        # `by_word` has the words of a device's place too.
        self.by_name, self.by_word, self.by_kind, self.by_place = (
            defaultdict[str, set[Device]](set) for _ in range(4)
        )
        self.places = {words.key(naming) for area in areas for naming in _namings(area)}
        self._area_by_key = {
            words.key(words.split(name)): area.name
            for area in areas
            for name in (*area.aliases, area.name)
        }
        for device in devices:
            namings = _namings(device.place) if device.place else []
            for index, keys in [
                (self.by_name, device.keys),
                (self.by_kind, device.kinds),
                (self.by_place, map(words.key, namings)),
                (self.by_word, device.words.union(*map(words.telling, namings))),
            ]:
                for key in keys:
                    index[key].add(device)
        self.vocabulary = frozenset(self.by_word).union(
            *(words.telling(naming) for area in areas for naming in _namings(area))
        )
        floors = dict.fromkeys(area.floor.name for area in areas if area.floor)
        self.place_names = [*floors, *(name for a in areas for name in (*a.aliases, a.name))]

    def area_named(self, name: str) -> str | None:
        return self._area_by_key.get(words.key(words.split(name)))

    def having(self, wanted: Iterable[str]) -> set[Device]:
        """Those whose names and places have all of the words, of which there is at least one."""
        return set.intersection(*sorted((self.by_word.get(w, set()) for w in wanted), key=len))
