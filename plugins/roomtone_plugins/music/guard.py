"""A small process that outlives a killed assistant, only to turn its music back up.

It is told of each dip through a pipe, and imports nothing heavy until that pipe closes.
"""

import json
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from roomtone_plugins.music.player import Player


class Dip(NamedTuple):
    usual: int
    lowered: int
    earlier: int | None = None
    """What it had been lowered to, before the user changed the usual volume."""

    def holds(self, volume: int | None) -> bool:
        """The user has set no volume since. A slow player may still report an earlier one."""
        is_stale = volume in {self.usual, self.earlier}
        return volume is not None and (abs(volume - self.lowered) <= 1 or is_stale)


async def lift(player: "Player", dip: Dip) -> bool:
    """False if it must be tried again: a player that has stopped may have no volume to set."""
    volume = (await player.read()).volume
    if dip.holds(volume):
        await player.set_volume(dip.usual)
    return volume is not None


class Guard:
    def __init__(self, key_file: str) -> None:
        self._key_file = key_file
        self._process: subprocess.Popen[bytes] | None = None

    def tell(self, dips: Mapping[str, Dip]) -> None:
        with suppress(OSError):  # The next run turns it back up, if this cannot.
            if self._process is None or self._process.poll() is not None:
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-m", __name__, self._key_file],
                    bufsize=0,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    start_new_session=True,
                )
            assert self._process.stdin
            self._process.stdin.write(f"{json.dumps(dips)}\n".encode())

    def dismiss(self) -> None:
        """It first ends any dip that is left, as when the session bus was closed before it."""
        if self._process:
            self._process.communicate()
        self._process = None


async def _rescue(dips: Mapping[str, Dip], key_file: str) -> None:
    from roomtone import RoomtoneError
    from roomtone_plugins.music import mpris
    from roomtone_plugins.music.mpd import Mpd

    for key, dip in dips.items():
        with suppress(RoomtoneError, ExceptionGroup):
            if key.startswith("mpd "):
                await lift(Mpd(key.removeprefix("mpd "), key_file), dip)
            elif key.startswith(mpris.PREFIX):
                async with mpris.open_bus() as bus:
                    await lift(mpris.MprisPlayer(bus, key), dip)


def _main() -> None:
    dips = {}
    for line in sys.stdin:
        dips = {key: Dip(*dip) for key, dip in json.loads(line).items()}
    if dips:
        import trio

        trio.run(_rescue, dips, sys.argv[1])


if __name__ == "__main__":
    _main()
