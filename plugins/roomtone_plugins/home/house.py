"""The one connection to Home Assistant, held open and shared with other plugins."""

import math
from collections.abc import Mapping
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

import trio

from roomtone import Changes, Host, RoomHandle, RoomtoneError, Turn, WebService, events, read_key
from roomtone_plugins.home import guard
from roomtone_plugins.home.api import Entity
from roomtone_plugins.home.catalogue import Catalogue
from roomtone_plugins.home.settings import HomeSettings

if TYPE_CHECKING:
    from roomtone_plugins.home.mirror import Mirror

RETRY_DELAYS = (0.5, 1, 2, 5, 10, 30)
READY_SECONDS = 8
FIRST_SIGHT_SECONDS = 3
REFUSED_SECONDS = 3600
"""A refused token is not tried again for so long. Home Assistant bans those who keep failing."""
_TARGETING = {"entity_id", "device_id", "area_id", "floor_id", "label_id"}


class Home:
    def __init__(self, host: Host) -> None:
        self.settings = host.settings(HomeSettings)
        self._host = host
        self._mirror: Mirror | None = None
        self.connected = False
        self._problem = ""
        self._failures = 0
        self._refused = ("", -math.inf)
        self._wanted = trio.Event()
        self._changes = Changes()
        self._empty = Catalogue()

    @property
    def catalogue(self) -> Catalogue:
        """As last heard of, so that a request is still understood while the link is down."""
        return self._mirror.catalogue if self._mirror else self._empty

    @property
    def is_known(self) -> bool:
        return self._mirror is not None

    async def run(self) -> None:
        if not self._host.live:  # Most commands never need the house.
            await self._wanted.wait()
        # Most people have no Home Assistant, and need not load a WebSocket client.
        await trio.to_thread.run_sync(import_module, "roomtone_plugins.home.mirror")
        tries = 0
        while True:
            began = trio.current_time()
            try:
                await self._follow()
            except RoomtoneError as error:
                self._failures += 1
                self._report(str(error))
            tries = 0 if trio.current_time() - began > RETRY_DELAYS[-1] else tries
            self._wanted = trio.Event()
            with trio.move_on_after(RETRY_DELAYS[min(tries, len(RETRY_DELAYS) - 1)]):
                await self._wanted.wait()
            tries += 1

    async def ready(self) -> None:
        await self.mirror()

    async def mirror(self) -> "Mirror":
        """The mirror, brought up to date. If the link is down, it is tried again at once."""
        failures = self._failures
        self._wanted.set()
        with trio.move_on_after(READY_SECONDS):
            await self._changes.until(lambda: self.connected or self._failures > failures)
            if not (self.connected and self._mirror):
                raise RoomtoneError(self._problem)
            await (mirror := self._mirror).catch_up()
            return mirror
        raise RoomtoneError("Home Assistant is not answering.")

    async def first_sight(self) -> None:
        """Wait a little for the names of the devices, if they have never been asked for."""
        if not (self.is_known or self._failures):
            self._wanted.set()
            with trio.move_on_after(FIRST_SIGHT_SECONDS):
                await self._changes.until(lambda: self.is_known or self._failures)

    def area_of(self, turn: Turn | None) -> str:
        return self._area(self._host.room(turn.channel if turn else ""))

    @property
    def areas(self) -> list[str]:
        """The area of each room that a request may come from."""
        return [self._area(room) for room in self._host.rooms]

    def state_of(self, id: str) -> Entity | None:
        """None unless it is exposed."""
        return (
            self._mirror.states.get(id) if self._mirror and id in self.catalogue.devices else None
        )

    def entities(self, domain: str) -> list[Entity]:
        return [
            replace(entity, area=device.area)
            for device in self.catalogue.devices.values()
            if device.domain == domain and (entity := self.state_of(device.id))
        ]

    async def call(self, entity: str, service: str, data: Mapping[str, Any] | None = None) -> None:
        mirror = await self.mirror()
        from roomtone_plugins.home.link import NoAnswerError

        if not (found := self.state_of(entity)) or not _TARGETING.isdisjoint(data or ()):
            raise RoomtoneError("That is not exposed to Assist in Home Assistant.")
        if danger := guard.danger(found, service, mirror.states, mirror.catalogue):
            raise RoomtoneError(f"To {danger}, you must ask me for that yourself.")
        try:
            await mirror.send([entity], service, data or {})
        except NoAnswerError as error:
            raise TimeoutError from error

    async def get(self, path: str, parameters: Mapping[str, str] | None = None) -> Any:
        await self.ready()
        base, headers = f"{self.settings.url}/api/", {"Authorization": f"Bearer {self.token()}"}
        async with WebService.open("Home Assistant", base, headers, patience=10) as service:
            return await service.json("GET", f"./{path}", params=parameters)

    def token(self) -> str:
        named = self.settings.key_file
        file = str(self._host.folder / Path(named).expanduser()) if named else ""
        try:
            token = read_key("HASS_TOKEN", file)
        except OSError as error:
            raise RoomtoneError(
                "I can't read the file in home.key_file. It must name a file that holds the token."
            ) from error
        if not token:
            raise RoomtoneError(
                "Home Assistant needs a token. Set home.key_file, or the variable HASS_TOKEN."
            )
        return token

    def _area(self, room: RoomHandle) -> str:
        is_first = room.channel == self._host.room().channel
        given = room.settings.area or (self.settings.area if is_first else "")
        return self.catalogue.area_named(given or room.title) or given

    async def _follow(self) -> None:
        from roomtone_plugins.home.link import WrongTokenError, open_link
        from roomtone_plugins.home.mirror import Mirror

        token, (refused, refused_at) = self.token(), self._refused
        if token == refused and trio.current_time() - refused_at < REFUSED_SECONDS:
            raise WrongTokenError
        try:
            async with open_link(self.settings.url, token) as link:
                try:
                    await (mirror := Mirror(link)).start()
                    self._mirror, self.connected = mirror, True
                    self._report("")
                    await mirror.follow()
                finally:
                    self.connected = False
        except WrongTokenError:
            self._refused = token, trio.current_time()
            raise

    def _report(self, problem: str) -> None:
        if problem != self._problem or not problem:
            self._host.emit(events.Health("home", "failed" if problem else "ok", problem))
        self._problem = problem
        self._changes.announce()
