"""The Music Player Daemon. Its own client library cannot run under Trio."""

import re
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from contextlib import asynccontextmanager
from pathlib import PurePosixPath

import trio

from roomtone import RoomtoneError, read_key
from roomtone_plugins.music.player import Command, State

DEFAULT_PORT = 6600
ANSWER_SECONDS = 3
LONGEST_ANSWER = 64 * 2**20
_PASSWORD_FAULTS = ("ACK [3@", "ACK [4@")
_COMMANDS: dict[Command, Sequence[str]] = {
    "pause": ["pause", "1"],
    "resume": ["play"],
    "next": ["next"],
    "previous": ["previous"],
    "restart": ["seekcur", "0"],
    "shuffle": ["random", "1"],
    "unshuffle": ["random", "0"],
}


def split_address(address: str) -> tuple[str, int]:
    """Raises `ValueError` unless it is HOST or HOST:PORT."""
    found = re.fullmatch(r"(?:([\w.-]+)|\[([\da-fA-F:]+)\])(?::([0-9]{1,5}))?", address)
    if not found or int(found[3] or 0) >= 2**16:
        raise ValueError("must be HOST:PORT, such as localhost:6600")
    return found[1] or found[2], int(found[3] or DEFAULT_PORT)


def fields(answer: str) -> Iterator[tuple[str, str]]:
    for line in answer.split("\n"):
        name, found, value = line.partition(": ")
        if found:
            yield name, value


def songs(answer: str) -> list[dict[str, str]]:
    """Of a tag with several values, the first is kept."""
    found: list[dict[str, str]] = []
    for name, value in fields(answer):
        found += [{}] * (name == "file")
        if found:
            found[-1].setdefault(name, value)
    return found


def title_of(song: dict[str, str]) -> str:
    file = song.get("file", "")  # A stream's address is not for saying, and may hold a key.
    return song.get("Title") or song.get("Name") or PurePosixPath(file).stem * ("://" not in file)


def quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", " ") + '"'


class Mpd:
    """MPD drops a quiet connection, and one costs a millisecond, so each request has its own."""

    name = "MPD"

    def __init__(self, address: str, key_file: str = "") -> None:
        self.key = f"mpd {address}"
        self.address = address
        self.key_file = key_file

    async def ask(self, *commands: Sequence[str], within: float = ANSWER_SECONDS) -> str:
        """Run the commands as one, so that no other client comes between them."""
        with trio.move_on_after(within):
            async with self._connection() as stream:
                return await self._exchange(stream, commands)
        raise RoomtoneError(f"MPD at {self.address} does not answer. Restart it.")

    async def read(self) -> State:
        answer = await self.ask(["status"], ["currentsong"])
        status, song = dict(fields(answer)), next(iter(songs(answer)), {})
        volume, state = int(status.get("volume", -1)), status.get("state")
        return State(
            "playing" if state == "play" else "paused" if state == "pause" else "stopped",
            volume if volume >= 0 else None,
            title_of(song),
            song.get("Artist", ""),
            song.get("Album", ""),
            status.get("songid", ""),
        )

    async def obey(self, command: Command) -> None:
        if command in {"next", "previous", "restart"}:  # MPD refuses these while it is stopped.
            await self.ask(["play"], _COMMANDS[command])
        else:
            await self.ask(_COMMANDS[command])

    async def check_playing(self) -> None:
        """MPD agrees to play before it has opened the file or the speaker."""
        for _ in range(10):
            status = dict(fields(await self.ask(["status"])))
            if "error" in status:
                raise RoomtoneError(f"MPD can't play it: {status['error']}.")
            if "audio" in status and float(status.get("elapsed", 0)):
                return
            await trio.sleep(0.02)

    async def set_volume(self, percent: int) -> None:
        await self.ask(["setvol", str(percent)])

    @asynccontextmanager
    async def _connection(self) -> AsyncIterator[trio.SocketStream]:
        password = read_key("MPD_PASSWORD", self.key_file)
        try:
            async with await trio.open_tcp_stream(*split_address(self.address)) as stream:
                if not (await stream.receive_some()).startswith(b"OK MPD "):
                    raise RoomtoneError(
                        f"What answers at {self.address} is not MPD. Check music.mpd."
                    )
                if password:
                    await self._exchange(stream, [["password", password]])
                yield stream
        except (OSError, trio.BrokenResourceError):
            raise RoomtoneError(
                f"I can't reach MPD at {self.address}. Start it, or check music.mpd."
            ) from None

    async def _exchange(self, stream: trio.SocketStream, commands: Iterable[Sequence[str]]) -> str:
        lines = [" ".join([name, *map(quoted, arguments)]) for name, *arguments in commands]
        lines = ["command_list_begin", *lines, "command_list_end"] if lines[1:] else lines
        await stream.send_all("".join(f"{line}\n" for line in lines).encode(errors="replace"))
        answer = bytearray(b"\n")
        while len(answer) < LONGEST_ANSWER and (more := await stream.receive_some()):
            answer += more
            last = answer[answer.rfind(b"\n", 0, -1) + 1 :].decode(errors="replace")
            if last == "OK\n":
                return answer.decode(errors="replace")
            if last.startswith(_PASSWORD_FAULTS) and last.endswith("\n"):
                raise RoomtoneError("MPD wants the right password. Set music.key_file.")
            if last.startswith("ACK ") and last.endswith("\n"):
                raise RoomtoneError(f"MPD refused: {last.partition('} ')[2].strip()}.")
        raise RoomtoneError("MPD broke off its answer. Its log says why.")
