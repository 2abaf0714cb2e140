"""A satellite as its room's microphone and speaker."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import numpy as np
import trio

from roomtone import (
    SAMPLE_RATE,
    Audio,
    Capture,
    Changes,
    Host,
    RoomHandle,
    RoomtoneError,
    events,
    read_key,
)
from roomtone_plugins.satellite.clip import Clip
from roomtone_plugins.satellite.link import Aborted, Finished, Link, Lost, Started, open_link
from roomtone_plugins.satellite.pipeline import Pipeline, Stage
from roomtone_plugins.satellite.server import open_server
from roomtone_plugins.satellite.timers import mirror_timers

LEAD_SECONDS = 2.5
"""How far the sound runs ahead of the device, which plays nothing until it holds a second or so."""
GAP_SECONDS = 1.5
"""A silence this long, as between the strokes of a bell, is spent listening for "stop"."""
LISTEN_SECONDS = 3
DEAF_SECONDS = 10
FILLER_SECONDS = 12
"""Hearing has forgotten everything after this much silence, so its clock can stop."""
TICK_SECONDS = 0.096
BLOCKS_WAITING = 256


class Satellite:
    def __init__(self, link: Link, room: RoomHandle, origin: str) -> None:
        self.description = link.description
        self._link = link
        self._channel = room.channel
        self._changes = Changes()
        self.pipeline = Pipeline(link, room, origin, self._changes)
        self._captured, self._captures = trio.open_memory_channel[Capture](BLOCKS_WAITING)
        self._clip: Clip | None = None
        self._sound_at = self._awake_at = trio.current_time()
        self._nudged = trio.Event()
        self._closed = False

    async def capture(self) -> Capture:
        return await self._captures.receive()

    def rouse(self) -> None:
        self.pipeline.talk_at = trio.current_time()

    async def write(self, audio: Audio) -> None:
        await self._until(lambda: True)
        if not self._clip or self._clip.closed_at is not None:
            self._clip = self.pipeline.waiting = Clip(self._link.format, self._changes)
        sound = np.trim_zeros(audio.samples, "b")
        ends_in_gap = 0 < len(sound) <= len(audio.samples) - GAP_SECONDS * audio.rate
        self._clip.add(Audio(sound, audio.rate) if ends_in_gap else audio)
        self._clip.then_listen = ends_in_gap
        self._nudged.set()

    async def drain(self) -> None:
        if not (clip := self._clip):
            return
        await self._until(lambda: clip.fetched or clip.is_over)
        if clip.then_listen:
            await self.finish()
            await self._until(lambda: self.pipeline.is_free)
            self.pipeline.listen()
            self._nudged.set()
            await self._until(lambda: self.pipeline.is_free)
            await trio.sleep(LISTEN_SECONDS)
        else:
            with trio.move_on_after(max(clip.unplayed - LEAD_SECONDS, 0)):
                await self._until(lambda: clip.is_over)

    async def finish(self) -> None:
        if clip := self._clip:
            clip.close()
            await self._until(lambda: clip.is_over)
            self._clip = None

    def flush(self) -> float:
        clip, self._clip = self._clip, None
        if not clip:
            return 0
        if not self._closed:
            self.pipeline.withdraw(clip)
        return clip.unplayed

    def close(self) -> None:
        self._closed = True
        self._changes.announce()

    async def greet(self) -> None:
        """A device that has another subscriber says nothing of it, so it is given a test."""
        self.pipeline.play(silence := Clip.silent(self._link.format, self._changes))
        self._nudged.set()
        await self._until(lambda: silence.is_over)

    async def receive(self) -> None:
        async for message in self._link.messages:
            match message:
                case bytes():
                    self._hear(message)
                    continue
                case Started():
                    self.pipeline.started(wants_waking=message.wants_waking)
                case Aborted():
                    self.pipeline.aborted()
                case Finished():
                    self.pipeline.finished()
                case Lost():
                    raise self._lost()
            self._nudged.set()

    async def follow(self, happenings: trio.MemoryReceiveChannel[events.Event]) -> None:
        async for event in happenings:
            match event:
                case events.Heard(channel=self._channel):
                    self.pipeline.heard(event.text)
                case events.StateChanged(channel=self._channel):
                    self._nudged.set()

    async def keep_time(self) -> None:
        before = trio.current_time()
        while True:
            self._nudged = trio.Event()
            self.pipeline.advance()
            now, stage = trio.current_time(), self.pipeline.stage
            if stage is not Stage.ASLEEP:
                self._awake_at = now
            is_awake = now - self._awake_at < FILLER_SECONDS
            if not self.pipeline.is_hearing:
                self._sound_at = now
                if is_awake:
                    silence = Audio.silence(min(now - before, 1)).samples
                    self._deliver(Capture(silence, silence, filler=True))
            elif now - self._sound_at > DEAF_SECONDS:
                raise RoomtoneError(f"The satellite at {self._link.name} sends no sound.")
            before = now
            with trio.move_on_after(
                TICK_SECONDS if is_awake and stage is not Stage.WATCHING else 1
            ):
                await self._nudged.wait()

    def _hear(self, pcm: bytes) -> None:
        self._sound_at = trio.current_time()
        if self.pipeline.is_hearing and self._sound_at >= self.pipeline.sounding_until:
            heard = Audio.from_pcm16(pcm, SAMPLE_RATE).samples
            self._deliver(Capture(heard, np.zeros_like(heard)))

    def _deliver(self, capture: Capture) -> None:
        with suppress(trio.WouldBlock):  # Nobody is listening, as under `doctor`.
            self._captured.send_nowait(capture)

    async def _until(self, condition: Callable[[], object]) -> None:
        await self._changes.until(lambda: self._closed or condition())
        if self._closed:
            raise self._lost()

    def _lost(self) -> RoomtoneError:
        return RoomtoneError(f"The connection to the satellite at {self._link.name} was lost.")


@asynccontextmanager
async def open_satellite(host: Host, room: RoomHandle) -> AsyncIterator[Satellite]:
    table, satellite = f"rooms.{room.channel}", None
    key = _read_key(host, room.settings.key_file) if room.settings.key_file else None
    try:
        async with (
            open_link(room.settings.satellite, key, table) as link,
            open_server(link.address) as server,
        ):
            satellite = Satellite(link, room, server.origin)
            with host.subscribe() as happenings:
                async with trio.open_nursery() as nursery:
                    nursery.start_soon(server.serve, satellite.pipeline.playing)
                    nursery.start_soon(satellite.receive)
                    nursery.start_soon(satellite.follow, happenings)
                    nursery.start_soon(satellite.keep_time)
                    await satellite.greet()
                    if host.live:
                        nursery.start_soon(mirror_timers, link, room)
                    yield satellite
                    nursery.cancel_scope.cancel()
    finally:
        # Last of all, or the rest of a reply would be spent on it before the room knew it was gone.
        if satellite:
            satellite.close()


def _read_key(host: Host, file: str) -> str:
    path = host.folder / Path(file).expanduser()
    if not (key := read_key("", str(path))):
        raise RoomtoneError(f"{path} is empty. Put the satellite's encryption key in it.")
    return key
