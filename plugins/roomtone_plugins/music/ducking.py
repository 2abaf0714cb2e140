"""Turns the music down while the assistant listens and speaks, and back up afterwards."""

from contextlib import suppress

import trio

from roomtone import Host, RoomtoneError, events
from roomtone_plugins.music.guard import Dip, Guard, lift
from roomtone_plugins.music.player import Player, State
from roomtone_plugins.music.players import Players, read_all

SHARE = 0.4
"""Of the usual volume. Players' scales are steeper than linear, so this is 15 to 25 dB down."""
COARSEST_STEP = 5
"""Some players round a volume to a multiple of this."""
LINGER_SECONDS = 0.3
"""Without this wait, the music would leap up between a request and its answer."""
LOOK_EVERY_SECONDS = 0.25
RETRY_SECONDS = 2
LAG_SECONDS = 2
"""For so long, a player may still report the volume that it was given before."""
ATTENDING = {"listening", "thinking", "speaking"}

MIGRATIONS = [
    "CREATE TABLE music_dips (player TEXT PRIMARY KEY, usual INTEGER NOT NULL,"
    " lowered INTEGER NOT NULL)"
]


class Ducker:
    """Each dip is on disk before the volume moves, so that the next run can end it."""

    def __init__(self, host: Host, players: Players) -> None:
        self._host = host
        self._players = players
        self._dips: dict[str, Dip] = {}
        self._lifted: dict[str, tuple[Dip, float]] = {}
        self._tried: dict[str, str] = {}
        """Each player's song. It is turned down only once, so a user who turns it up is obeyed."""
        self._guard = Guard(players.mpd.key_file if players.mpd else "")
        self._lock = trio.Lock()

    def usual_volume(self, player: Player, state: State) -> int | None:
        lifted, at = self._lifted.get(player.key, (None, 0))
        dip = self._dips.get(player.key, lifted if trio.current_time() < at + LAG_SECONDS else None)
        return dip.usual if dip and dip.holds(state.volume) else state.volume

    async def set_usual_volume(self, player: Player, percent: int) -> int:
        """Returns what the player is set to for now."""
        async with self._lock:
            if player.key in self._dips:
                return await self._lower(player, percent)
            self._lifted.pop(player.key, None)
            await player.set_volume(percent)
            return percent

    async def run(self) -> None:
        await self._load()
        try:
            with self._host.subscribe() as happenings:
                while True:
                    if self._is_attending:
                        await self._duck()
                        await trio.sleep(LOOK_EVERY_SECONDS)
                        if not self._is_attending:
                            await trio.sleep(LINGER_SECONDS)
                        continue
                    await self._restore()
                    with trio.move_on_after(RETRY_SECONDS if self._dips else float("inf")):
                        while not isinstance(await happenings.receive(), events.StateChanged):
                            pass
        finally:
            with trio.move_on_after(1, shield=True):
                await self._restore()
            self._guard.dismiss()

    @property
    def _is_attending(self) -> bool:
        return any(room.status().state in ATTENDING for room in self._host.rooms)

    async def _load(self) -> None:
        rows = await self._host.sql("SELECT player, usual, lowered FROM music_dips")
        self._dips = {key: Dip(usual, lowered) for key, usual, lowered in rows}

    async def _duck(self) -> None:
        async with self._lock:
            seen, _ = await read_all([p for p in self._players.here() if p.key not in self._tried])
            for player, state in seen:
                if state.playing and (usual := self.usual_volume(player, state)):
                    # Home Assistant may show this machine's player as one of its own.
                    is_twin = state.song and state.song in self._tried.values()
                    self._tried[player.key] = state.song
                    if not is_twin:
                        with suppress(RoomtoneError):
                            await self._lower(player, usual)

    async def _lower(self, player: Player, usual: int) -> int:
        before, lowered = self._dips.get(player.key), round(usual * SHARE)
        dip = Dip(usual, lowered, before.lowered if before else None)
        await self._note(player.key, dip)
        await player.set_volume(lowered)
        landed = (await player.read()).volume
        if (
            landed is not None
            and landed not in {lowered, dip.earlier}
            and landed < usual
            and abs(landed - lowered) <= COARSEST_STEP
        ):
            await self._note(player.key, dip._replace(lowered=landed))
        return lowered

    async def _restore(self) -> None:
        async with self._lock:
            self._tried.clear()
            for player in self._players.all if self._dips else ():
                with suppress(RoomtoneError):  # It is tried again until it answers.
                    if (dip := self._dips.get(player.key)) and await lift(player, dip):
                        self._lifted[player.key] = dip, trio.current_time()
                        await self._note(player.key, None)

    async def _note(self, key: str, dip: Dip | None) -> None:
        if dip:
            insert = "REPLACE INTO music_dips VALUES (?, ?, ?)"
            await self._host.sql(insert, key, dip.usual, dip.lowered)
            self._dips[key] = dip
        else:
            del self._dips[key]
        self._guard.tell(self._dips)
        if not dip:
            await self._host.sql("DELETE FROM music_dips WHERE player = ?", key)
