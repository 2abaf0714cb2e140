"""All the players that there are, and which of them a request means."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import trio

from roomtone import NotFoundError, Record, RoomtoneError, Turn, pick, plain, word_set
from roomtone_plugins.home.api import House
from roomtone_plugins.music.house import DOMAIN, HousePlayer
from roomtone_plugins.music.mpd import Mpd
from roomtone_plugins.music.player import Player, State

_NOUNS = word_set("the my in on speaker speakers player")
_ROOMS = re.compile(
    r"(?:in )?(?:the )?(?:\w+ room|\w+room|kitchen|lounge|office|study|garage|garden|hall|nursery)"
)
_ROOM_WORDS = word_set("room living dining sitting family guest spare")


class Seen(NamedTuple):
    player: Player
    state: State


class Players:
    def __init__(self, mpd: Mpd | None, house: House | None) -> None:
        self.mpd = mpd
        self.house = house
        self.desktop: Sequence[Player] = ()
        self.last = ""
        """The key of the one that was last asked to do something."""

    @property
    def all(self) -> list[Player]:
        house = self.house
        theirs = [HousePlayer(house, entity) for entity in house.entities(DOMAIN)] if house else []
        if not self.mpd:
            return [*self.desktop, *theirs]
        # A bridge such as mpDris2 is the same player again, with news that lags.
        return [self.mpd, *(p for p in self.desktop if p.name != self.mpd.name), *theirs]

    def here(self, turn: Turn | None = None) -> list[Player]:
        """This machine's, and Home Assistant's in the same area or, failing areas, the last one."""
        area = self.house.area_of(turn) if self.house else ""

        def is_here(player: HousePlayer) -> bool:
            return player.area == area if player.area and area else player.key == self.last

        return [p for p in self.all if not isinstance(p, HousePlayer) or is_here(p)]

    def called(self, words: str) -> list[Player]:
        """By its name, or else by its area."""
        wanted, players = _telling(words), self.all
        named = [
            player
            for player in players
            if _telling(player.name) == wanted or words == Record(player.key, "").reference
        ]
        placed = [p for p in players if isinstance(p, HousePlayer) and _telling(p.area) == wanted]
        return list(named or placed) if wanted else []

    def parse(self, words: str) -> str | None:
        """A room that has no player counts too, or another room's music would be taken for it."""
        is_whole = plain(words).partition(" ")[0] not in {"in", "on", "the", "my"}
        return (
            words if is_whole and (self.called(words) or _ROOMS.fullmatch(plain(words))) else None
        )

    def takes(self, word: str) -> bool:
        if word in _NOUNS | _ROOM_WORDS or _ROOMS.fullmatch(word):
            return True
        names = (f"{p.name} {p.area if isinstance(p, HousePlayer) else ''}" for p in self.all)
        return word in plain(" ".join(names)).replace("'", "").split()

    async def sounding(self, turn: Turn | None = None) -> list[Seen]:
        """What is playing here. Those that fail are left out."""
        seen, _ = await read_all(self.here(turn))
        return [each for each in seen if each.state.playing]

    async def choose(self, words: str, turn: Turn | None, *, paused: bool = False) -> list[Seen]:
        """The likeliest first: those that are playing or, to resume, those that are `paused`."""
        if self.house and not (self.called(words) if words else self.here(turn)):
            await self.house.ready()
        players = self.called(words) if words else self.all
        if not players:
            raise NotFoundError(
                f"I know no player called {words}." if words else "I can't find a music player."
            )
        seen, faults = await read_all(players)
        near = {self.last, *(player.key for player in self.here(turn))}
        wanted = "paused" if paused else "playing"
        fitting = [each for each in seen if each.state.playback == wanted]
        nearby = [each for each in seen if words or each.player.key in near]
        if chosen := [each for each in nearby if each in fitting]:
            return sorted(chosen, key=lambda each: each.player.key != self.last)
        if fault := next((faults[key] for key in faults if words or key in near), None):
            raise fault
        if paused and (loaded := [each for each in nearby if each.state.title]):
            return loaded
        if fitting[1:]:
            options = [Record(each.player.key, each.player.name) for each in fitting]
            pick("", options, parameter="player", none="")  # It asks which.
        if not seen:
            raise next(iter(faults.values()))
        return fitting or sorted(
            nearby or seen, key=lambda e: (e.state.playback == "stopped", e.player.key != self.last)
        )


async def read_all(players: Sequence[Player]) -> tuple[list[Seen], dict[str, RoomtoneError]]:
    """Side by side. Gives what was read, in order, and why the others were not, by key."""
    states: dict[str, State] = {}
    faults: dict[str, RoomtoneError] = {}

    async def read(player: Player) -> None:
        try:
            states[player.key] = await player.read()
        except RoomtoneError as error:
            faults[player.key] = error

    async with trio.open_nursery() as nursery:
        for player in players:
            nursery.start_soon(read, player)
    return [Seen(player, states[player.key]) for player in players if player.key in states], faults


def _telling(name: str) -> list[str]:
    return [word for word in plain(name).replace("'", "").split() if word not in _NOUNS]
