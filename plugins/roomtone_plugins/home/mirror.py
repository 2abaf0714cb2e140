"""A copy of Home Assistant's states and registries, kept up to date over one link."""

from collections.abc import Mapping, Sequence
from typing import Any

import trio

from roomtone import Changes, as_words
from roomtone_plugins.home.api import Entity
from roomtone_plugins.home.catalogue import Catalogue, Device, Place
from roomtone_plugins.home.link import Link, RefusedError

REGISTRIES = ("area", "floor", "device", "entity")
BATCH = 250
"""Entries to a message. Decoding a larger one would hold the event loop."""
POLL_SECONDS = 30
"""Exposing an entity that has no registry entry sends no event."""
SETTLE_SECONDS = 0.3
_NAMING = ("friendly_name", "device_class", "hvac_modes")


class Mirror:
    def __init__(self, link: Link) -> None:
        self.link = link
        self.states: dict[str, Entity] = {}
        """Every entity, exposed or not, since a scene can reach a hidden lock."""
        self.catalogue = Catalogue()
        self.changes = Changes()
        self.temperature_unit = ""
        self.is_admin = True
        self.unregistered = 0
        self._exposed: set[str] | None = None
        self._has_states = False
        self._is_stale = True
        self._loading = trio.Lock()

    async def start(self) -> None:
        for name in REGISTRIES:
            event = f"{name}_registry_updated"
            await self.link.request("subscribe_events", self._outdate, event_type=event)
        await self.link.request("subscribe_entities", self._update)
        config = await self.link.request("get_config")
        self.temperature_unit = config["unit_system"]["temperature"]
        await self.changes.until(lambda: self._has_states)
        await self.catch_up()

    async def follow(self) -> None:
        while True:
            with trio.move_on_after(POLL_SECONDS):
                await self.changes.until(lambda: self._is_stale)
            await trio.sleep(SETTLE_SECONDS)  # Changes come in bursts.
            await self.catch_up()

    async def catch_up(self) -> None:
        """It always asks, so a connection that has silently died is never taken for news."""
        async with self._loading:
            exposed = await self._list_exposed()
            if self._is_stale or exposed != self._exposed:
                self._is_stale = False
                try:
                    self.catalogue, self._exposed = await self._load(exposed), exposed
                except BaseException:
                    self._outdate()
                    raise

    async def send(self, ids: Sequence[str], service: str, data: Mapping[str, Any]) -> None:
        """Call a service of those entities' own domain. It is never given a name or an area."""
        await self.link.request(
            "call_service",
            domain=ids[0].partition(".")[0],
            service=service,
            service_data=data,
            target={"entity_id": ids},
        )

    async def _list_exposed(self) -> set[str] | None:
        """None for an ordinary user, who may not ask."""
        try:
            if self.is_admin:
                listed = await self.link.request("homeassistant/expose_entity/list")
                return {
                    id for id, to in listed["exposed_entities"].items() if to.get("conversation")
                }
        except RefusedError as error:
            if error.code != "unauthorized":
                raise
            self.is_admin = False
        await self.link.request("ping")
        return None

    async def _load(self, exposed: set[str] | None) -> Catalogue:
        request, states = self.link.request, dict(self.states)
        floors, areas, devices = [
            await request(f"config/{name}_registry/list") for name in ("floor", "area", "device")
        ]
        ids = [id for id in states if exposed is None or id in exposed]
        entries: dict[str, Any] = {}
        for start in range(0, len(ids), BATCH):
            batch = ids[start : start + BATCH]
            entries |= await request("config/entity_registry/get_entries", entity_ids=batch)
        self.unregistered = sum(entry is None for entry in entries.values())
        if exposed is None:  # What does not say that it is exposed counts as hidden.
            entries = {id: entry for id, entry in entries.items() if _says_exposed(entry)}
        return await trio.to_thread.run_sync(_catalogue, states, entries, floors, areas, devices)

    def _outdate(self, event: object = None) -> None:
        self._is_stale = True
        self.changes.announce()

    def _update(self, event: Mapping[str, Any]) -> None:
        """The keys are Home Assistant's: added, changed and removed; state and attributes."""
        for id, added in event.get("a", {}).items():
            self.states[id] = _entity(id, added["s"], added.get("a", {}))
        for id, change in event.get("c", {}).items():
            old, new, gone = self.states[id], change.get("+", {}), change.get("-", {}).get("a", ())
            kept = {name: value for name, value in old.attributes.items() if name not in gone}
            self.states[id] = now = _entity(id, new.get("s", old.state), kept | new.get("a", {}))
            self._is_stale |= any(old.attributes.get(n) != now.attributes.get(n) for n in _NAMING)
        for id in event.get("r", ()):
            self.states.pop(id, None)
        self._is_stale |= "a" in event or "r" in event
        self._has_states = True
        self.changes.announce()


def _entity(id: str, state: str, attributes: Mapping[str, Any]) -> Entity:
    name = attributes.get("friendly_name") or as_words(id.partition(".")[2])
    return Entity(id, " ".join(str(name).split()), state, attributes)


def _says_exposed(entry: Mapping[str, Any] | None) -> bool:
    return bool(entry and entry["options"].get("conversation", {}).get("should_expose"))


def _catalogue(
    states: Mapping[str, Entity],
    entries: Mapping[str, Any],
    floors: list[Any],
    areas: list[Any],
    devices: list[Any],
) -> Catalogue:
    floor_of = {f["floor_id"]: Place(f["name"], tuple(f["aliases"])) for f in floors}
    places = {
        a["area_id"]: Place(a["name"], tuple(a["aliases"]), floor_of.get(a["floor_id"]))
        for a in areas
    }
    own = {device["id"]: device.get("area_id") for device in devices}
    area_of = {d["id"]: own[d["id"]] or own.get(d.get("parent_device_id")) for d in devices}

    def device(entity: Entity, entry: Mapping[str, Any]) -> Device:
        area = places.get(entry.get("area_id") or area_of.get(entry.get("device_id")))
        aliases = [alias for alias in entry.get("aliases", ()) if alias]
        return Device.of(entity, aliases, area, entry.get("platform", ""))

    found = [device(states[id], entry or {}) for id, entry in entries.items()]
    return Catalogue(found, list(places.values()))
