"""A satellite on loopback: ESPHome's own voice and API code, with a microphone and a player that
the test works. Fetching and decoding are done here, so ESPHome's code for those is not tried."""

import io
import os
import subprocess
import tempfile
from collections import defaultdict
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import av
import httpx
import numpy as np
import trio

from roomtone import SAMPLE_RATE, Audio
from tests.rigs.servers import refusing


async def until(condition, within=120):
    with trio.fail_after(within):
        while not condition():  # noqa: ASYNC110
            await trio.sleep(0.02)


def free_port():
    with refusing() as url:
        return int(url.rpartition(":")[2])


@dataclass
class Sound:
    url: str
    data: bytearray = field(default_factory=bytearray)
    whole: bool = False
    """The stream has ended."""
    played: bool = False
    _audible: bool = False

    def is_audible(self):
        self._audible = self._audible or bool(self.audio.samples.any())
        return self._audible

    @property
    def audio(self):
        """As much as has arrived."""
        pieces = [np.zeros(0, np.int16)]
        with suppress(av.FFmpegError), av.open(io.BytesIO(self.data), format="flac") as file:
            for frame in file.decode():
                assert (frame.rate, frame.layout.name, frame.format.name) == (48_000, "mono", "s16")
                pieces.append(frame.to_ndarray()[0])
        return Audio.from_pcm16(np.concatenate(pieces).tobytes(), 48_000)


class Device:
    def __init__(self, process, port, folder):
        self.address = f"127.0.0.1:{port}"
        self.port = port
        self.reports = defaultdict(list)
        self.fetched = []
        self.firewalled = False
        self._process = process
        self._folder = folder
        self._ordering = trio.Lock()
        self._playing = trio.CancelScope()

    @property
    def sounds(self):
        """What it has been given, without the silences that only steer it."""
        return [sound for sound in self.fetched if sound.is_audible()]

    @property
    def is_listening(self):
        return self.reports["microphone"][-1:] == ["on"]

    async def do(self, order):
        """`wake` for its wake word, `stop` for its button, `mute` or `unmute`."""
        async with self._ordering:  # Its player reports by the same pipe.
            await self._process.stdin.send_all(f"{order}\n".encode())

    async def hear(self, audio):
        with tempfile.NamedTemporaryFile(dir=self._folder, delete=False) as file:
            file.write(audio.resampled(SAMPLE_RATE).to_pcm16())
        await self.do(file.name)

    async def wake(self):
        """Say its wake word, and wait until it shows that it is listening."""
        before = self.reports["shows"].count("listening")
        await self.do("wake")
        await until(lambda: self.reports["shows"].count("listening") > before)

    async def follow(self, nursery):
        rest = b""
        async for piece in self._process.stdout:
            *lines, rest = (rest + piece).split(b"\n")
            for line in lines:
                what, _, detail = line.decode().partition(" ")
                self.reports[what].append(detail)
                if what in {"play", "halt"}:
                    self._playing.cancel()
                if what == "play":
                    self._playing = trio.CancelScope()
                    nursery.start_soon(self._play, Sound(detail), self._playing)

    async def _play(self, sound, scope):
        with scope:
            if not self.firewalled:
                self.fetched.append(sound)
                with suppress(httpx.HTTPError):
                    async with (
                        httpx.AsyncClient(trust_env=False, verify=False, timeout=30) as http,
                        http.stream("GET", sound.url) as response,
                    ):
                        assert response.status_code in {200, 404}
                        began = trio.current_time()
                        async for piece in response.aiter_bytes():
                            sound.data += piece
                    sound.whole = True
                    await trio.sleep_until(began + sound.audio.seconds)
                    sound.played = True
            await self.do("played")


@asynccontextmanager
async def satellite(program, *, streams=False, port=None):
    """With `streams` it has no wake word of its own, and sends all that it hears."""
    port = port or free_port()
    with tempfile.TemporaryDirectory() as folder:
        env = {**os.environ, "BENCH_PORT": str(port), "ESPHOME_PREFDIR": folder}
        env |= {"BENCH_STREAMS": "1"} if streams else {}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        process = await trio.lowlevel.open_process([program], env=env, **pipes)
        try:
            async with trio.open_nursery() as nursery:
                device = Device(process, port, Path(folder))
                nursery.start_soon(device.follow, nursery)
                await until(lambda: device.reports["booted"])
                yield device
                nursery.cancel_scope.cancel()
        finally:
            process.kill()
            with trio.CancelScope(shield=True):
                await process.wait()
                await process.stdin.aclose()
                await process.stdout.aclose()
