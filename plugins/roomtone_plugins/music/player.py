"""What every kind of player can do."""

from dataclasses import dataclass
from typing import Literal, Protocol

Command = Literal["pause", "resume", "next", "previous", "restart", "shuffle", "unshuffle"]


@dataclass(frozen=True)
class State:
    playback: Literal["playing", "paused", "stopped"]
    volume: int | None = None
    """In percent, or None if it has no volume just now."""
    title: str = ""
    artist: str = ""
    album: str = ""
    track: str = ""
    """Anything that differs from one track to the next."""

    @property
    def playing(self) -> bool:
        return self.playback == "playing"

    @property
    def song(self) -> str:
        return f"{self.title} by {self.artist}" if self.title and self.artist else self.title


class Player(Protocol):
    """Each method raises `RoomtoneError`, with a sentence to say, if it fails."""

    @property
    def key(self) -> str:
        """The same after a restart."""

    @property
    def name(self) -> str: ...

    async def read(self) -> State: ...

    async def obey(self, command: Command) -> None: ...

    async def set_volume(self, percent: int) -> None: ...
