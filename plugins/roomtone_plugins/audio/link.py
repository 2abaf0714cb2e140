"""One child process with its streams open, from its start until something goes wrong."""

import math
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager

import trio

from roomtone import Audio, Capture, Resampler, RoomtoneError, Samples, Worker, open_worker
from roomtone_plugins.audio.alignment import Aligner
from roomtone_plugins.audio.sound_server import Route
from roomtone_plugins.audio.streams import OUTPUT_BUFFER_SECONDS, Batch, Format, Opened

OPENING_SECONDS = 10
STALL_SECONDS = 1.5
SUSPEND_SECONDS = 5
WRITE_AHEAD_SECONDS = 20
SPEAKER_RESTS_AFTER = 15
"""Playing silence all day would cost more than all the listening does."""
STREAMS_WORKER = "roomtone_plugins.audio.streams:Streams"


class StalledError(RoomtoneError):
    def __init__(self, device: str) -> None:
        super().__init__(
            f"The {device} stopped: it was unplugged, or the sound server died or froze."
        )
        self.device = device


class Link:
    def __init__(self, worker: Worker, opened: Opened, deliver: Callable[[Capture], None]) -> None:
        self.opened = opened
        self._worker = worker
        self._deliver = deliver
        self._speaker = opened.speaker if isinstance(opened.speaker, Format) else None
        microphone = opened.microphone
        self._aligner = (
            Aligner(microphone, self._speaker) if isinstance(microphone, Format) else None
        )
        self._heard_at = self._played_at = trio.current_time()
        self._rests_at: float | None = None
        self._resampler: Resampler | None = None
        """There is one while a clip is being written."""
        self._writes = 0
        self._ends_at = 0.0
        self._sounded_at = -math.inf
        self._drained = trio.Event()
        self._drained.set()
        self._first_heard = trio.Event()
        self._closed = self._was_cut_off = False

    async def start(self) -> None:
        with _in_time():
            await self._worker.call("start")
        if self._aligner:  # A stream that has opened may still never call back.
            with trio.move_on_after(STALL_SECONDS):
                await self._first_heard.wait()
            if not self._first_heard.is_set():
                self._aligner = None
                self.opened = self.opened._replace(microphone=str(StalledError("microphone")))
        self._heard_at = self._played_at = trio.current_time()

    def rouse(self) -> None:
        if self._speaker and not self._closed:
            if self._rests_at is None:
                self._worker.post("run_speaker", True)
                self._played_at = trio.current_time()
            self._rests_at = max(trio.current_time(), self._ends_at) + SPEAKER_RESTS_AFTER

    async def write(self, audio: Audio) -> None:
        await trio.sleep_until(self._ends_at - WRITE_AHEAD_SECONDS)
        if self._speaker is None or self._closed:
            raise RoomtoneError("There is no speaker.")
        self._resampler = self._resampler or Resampler(self._speaker.rate)
        self._send(self._resampler.feed(audio))

    def _finish_clip(self) -> None:
        if self._resampler and not self._closed:
            self._send(self._resampler.finish())
        self._resampler = None

    def _send(self, samples: Samples) -> None:
        assert self._speaker
        audio = Audio(samples, self._speaker.rate)
        self._worker.post("write", audio.to_pcm16(self._speaker.channels))
        self._writes += 1
        self._ends_at = (
            max(self._ends_at, trio.current_time() + OUTPUT_BUFFER_SECONDS) + audio.seconds
        )
        self.rouse()
        if self._drained.is_set():
            self._drained = trio.Event()

    async def drain(self) -> None:
        self._finish_clip()
        await self._drained.wait()
        if self._was_cut_off:
            raise RoomtoneError("The speaker was lost.")

    async def finished(self) -> None:
        await self._drained.wait()

    def flush(self) -> float:
        if not self._closed:
            self._worker.post("flush")
        self._resampler = None
        unplayed, self._ends_at = self._ends_at - trio.current_time() - OUTPUT_BUFFER_SECONDS, 0.0
        return max(unplayed, 0.0)

    async def watch(self) -> None:
        """Raises when a stream stops calling back, which PortAudio often fails to notice."""
        while True:
            wall, steady = time.time(), trio.current_time()
            await trio.sleep(STALL_SECONDS / 3)
            now = trio.current_time()
            if time.time() - wall > SUSPEND_SECONDS:
                raise RoomtoneError("The computer was suspended.")
            if now - steady > STALL_SECONDS * 2 / 3:  # We were the ones who stalled.
                self._heard_at = self._played_at = now
            if self._aligner and now - self._heard_at > STALL_SECONDS:
                raise StalledError("microphone")
            if self._rests_at is None:
                continue
            if now - self._played_at > STALL_SECONDS:
                raise StalledError("speaker")
            if now > self._rests_at:
                self._rests_at = None
                self._worker.post("run_speaker", False)

    def receive(self, batch: Batch) -> None:
        if batch.heard:
            self._first_heard.set()
            self._heard_at = trio.current_time()
        if batch.played:
            self._played_at = trio.current_time()
        if not self._drained.is_set():
            self._sounded_at = trio.current_time()
        if batch.writes == self._writes and not batch.unplayed:
            self._drained.set()
        if self._aligner and (capture := self._aligner.feed(batch.heard, batch.played)):
            self._deliver(capture)

    def receive_mix(self, at: float, data: bytes) -> None:
        """A block of all that the speaker gives out, from every program."""
        if self._aligner:
            self._aligner.add_mix(at, data)
            if capture := self._aligner.feed([], []):
                self._deliver(capture)

    def end_mix(self) -> None:
        if self._aligner:
            self._aligner.end_mix()

    @property
    def silent_for(self) -> float:
        """Seconds since its own last sound."""
        return trio.current_time() - self._sounded_at

    def close(self) -> None:
        self._closed, self._was_cut_off = True, not self._drained.is_set()
        self._drained.set()


@contextmanager
def _in_time() -> Iterator[None]:
    with trio.move_on_after(OPENING_SECONDS):
        yield
        return
    raise RoomtoneError("The sound system does not answer. Restart the sound server.")


@asynccontextmanager
async def open_link(
    route: Route, deliver: Callable[[Capture], None] = lambda capture: None
) -> AsyncIterator[Link]:
    """The devices are opened, and not yet started."""
    link: Link | None = None

    def receive(batch: Batch) -> None:
        if link:
            link.receive(batch)

    async with open_worker(STREAMS_WORKER, on_report=receive, env=route.env) as worker:
        with _in_time():
            opened = await worker.call(
                "open", route.microphone, route.speaker, route.names, route.table
            )
        link = Link(worker, opened, deliver)
        try:
            yield link
        finally:
            link.close()
