"""Runs in a child process, which owns both PortAudio streams and stamps them on one clock.

It avoids numpy, so that starting it again to look for a device is cheap.
"""

import json
import math
import os
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

INPUT_BLOCK_SECONDS = 0.032
OUTPUT_BLOCK_SECONDS = 0.016
OUTPUT_BUFFER_SECONDS = 0.032
"""Stopping takes this long to be heard. Less would crackle while the models run."""
BLOCKS_KEPT = 600
"""Blocks that wait for a stalled parent. Older ones are dropped."""
BLOCKS_AT_REST = 8
"""While the speaker rests, nobody is talking. Waking the parent less often then saves much."""
SERVER_BRIDGE = "pulse"
"""The ALSA device that leads to PulseAudio or PipeWire, wherever ALSA's default leads."""


class Format(NamedTuple):
    name: str
    rate: int
    channels: int


class Opened(NamedTuple):
    """Each stream's format, or the reason why there is no such stream."""

    microphone: Format | str
    speaker: Format | str
    pid: int


class Batch(NamedTuple):
    heard: list[tuple[float, bytes]]
    played: list[tuple[float, bytes]]
    writes: int
    """How many writes have arrived."""
    unplayed: int
    """Bytes of those writes that the speaker has not taken yet."""


def choose(wanted: str, names: list[str]) -> int | None:
    """An exact name wins over a part of one. Case and spacing do not matter."""
    target, *candidates = (" ".join(name.casefold().split()) for name in (wanted, *names))
    if target in candidates:
        return candidates.index(target)
    return next((index for index, name in enumerate(candidates) if target in name), None)


def _label_pipewire_streams() -> None:
    """Unlike PulseAudio's streams, PipeWire's do not carry their process's id unless told."""
    properties = {
        "application.name": "Roomtone",
        "application.process.id": os.getpid(),
        "stream.capture.sink": os.environ.get("PULSE_SOURCE", "").endswith(".monitor"),
    }
    os.environ["PIPEWIRE_PROPS"] = json.dumps(properties)


@contextmanager
def _aimed_at_pipewire_node(kind: str) -> Iterator[None]:
    """PipeWire's ALSA plugin has one variable for both directions, and reads it on opening."""
    if device := os.environ.get("PULSE_SOURCE" if kind == "input" else "PULSE_SINK"):
        os.environ["PIPEWIRE_NODE"] = device.removesuffix(".monitor")
    try:
        yield
    finally:
        if device:  # Left set, it would redirect the other stream whenever that restarts.
            del os.environ["PIPEWIRE_NODE"]


class Streams:
    def __init__(self, report: Callable[[Batch], None]) -> None:
        self._portaudio: Any = None
        self._report = report
        self._streams: dict[str, Any] = {}
        self._heard: deque[tuple[float, bytes]] = deque(maxlen=BLOCKS_KEPT)
        self._played: deque[tuple[float, bytes]] = deque(maxlen=BLOCKS_KEPT)
        self._unplayed = bytearray()
        self._writes = 0
        self._lock = threading.Lock()
        self._news = threading.Event()
        self._is_resting = False

    def open(
        self, microphone: str, speaker: str, also: tuple[list[str], list[str]], table: str
    ) -> Opened:
        """`also` are the sound server's own names, to offer when a device is not found."""
        _label_pipewire_streams()
        try:
            import sounddevice  # Importing it initialises PortAudio, which can hang.
        except OSError:
            missing = (
                "PortAudio is not installed. On Debian or Ubuntu: sudo apt install libportaudio2"
            )
            return Opened(missing, missing, os.getpid())
        self._portaudio = sounddevice
        return Opened(
            self._open("input", microphone, also[0], table),
            self._open("output", speaker, also[1], table),
            os.getpid(),
        )

    def names(self, kind: str) -> list[str]:
        try:
            import sounddevice
        except OSError:  # Opening a device says what to install.
            return []
        return [d["name"] for d in sounddevice.query_devices() if d[f"max_{kind}_channels"]]

    def start(self) -> None:
        self._is_resting = "output" in self._streams
        if "input" in self._streams:
            self._streams["input"].start()
        threading.Thread(target=self._send_batches, daemon=True).start()

    def run_speaker(self, running: bool) -> None:
        self._is_resting = not running
        self._news.set()
        if running:
            self._streams["output"].start()
        else:
            self._streams["output"].abort()

    def write(self, data: bytes) -> None:
        with self._lock:
            self._unplayed += data
            self._writes += 1

    def flush(self) -> None:
        # Not abort(): restarting the stream would shift the delay that the canceller has learnt.
        with self._lock:
            self._unplayed.clear()

    def _open(self, kind: str, wanted: str, also: list[str], table: str) -> Format | str:
        noun = "microphone" if kind == "input" else "speaker"
        portaudio = self._portaudio
        devices = [d for d in portaudio.query_devices() if d[f"max_{kind}_channels"]]
        names = [device["name"] for device in devices]
        if not devices:
            return f"No {noun} was found. Plug one in, or start the sound server."
        try:
            if not wanted or (wanted == SERVER_BRIDGE and wanted not in names):
                return self._open_device(kind, portaudio.query_devices(kind=kind))
            if (index := choose(wanted, names)) is not None:
                return self._open_device(kind, devices[index])
        except portaudio.PortAudioError as error:
            return f"The {noun} cannot be opened ({error.args[0]}). Is another program using it?"
        choices = ", ".join(also + names)
        return f'No {noun} is named "{wanted}". Set {table}.{kind} to one of: {choices}.'

    def _open_device(self, kind: str, device: dict[str, Any]) -> Format:
        rate, most = round(device["default_samplerate"]), device[f"max_{kind}_channels"]
        # Sound servers claim dozens of channels, and some arrays open only with all of theirs.
        with _aimed_at_pipewire_node(kind):
            try:
                stream = self._stream(kind, device["index"], rate, min(most, 2))
            except self._portaudio.PortAudioError:
                stream = self._stream(kind, device["index"], rate, most)
        self._streams[kind] = stream
        return Format(device["name"], rate, stream.channels)

    def _stream(self, kind: str, device: int, rate: int, channels: int) -> Any:
        shape = {"device": device, "samplerate": rate, "channels": channels, "dtype": "int16"}
        if kind == "input":
            block = math.ceil(rate * INPUT_BLOCK_SECONDS)  # A sample short would delay a frame.
            return self._portaudio.RawInputStream(
                **shape, blocksize=block, latency=2 * INPUT_BLOCK_SECONDS, callback=self._capture
            )
        block = round(rate * OUTPUT_BLOCK_SECONDS)
        return self._portaudio.RawOutputStream(
            **shape, blocksize=block, latency=OUTPUT_BUFFER_SECONDS, callback=self._play
        )

    def _capture(self, data: Any, *_: object) -> None:
        self._heard.append((time.perf_counter(), bytes(data)))
        if not self._is_resting or len(self._heard) >= BLOCKS_AT_REST:
            self._news.set()

    def _play(self, out: Any, *_: object) -> None:
        with self._lock:
            block = bytes(self._unplayed[: len(out)]).ljust(len(out), b"\0")
            del self._unplayed[: len(out)]
        out[:] = block
        self._played.append((time.perf_counter(), block))

    def _send_batches(self) -> None:
        """Off the callbacks' threads, which must never wait for the pipe."""
        while True:
            # The speaker must work with no microphone.
            self._news.wait(None if self._is_resting else 2 * INPUT_BLOCK_SECONDS)
            self._news.clear()
            heard = [self._heard.popleft() for _ in range(len(self._heard))]
            played = [self._played.popleft() for _ in range(len(self._played))]
            with self._lock:
                batch = Batch(heard, played, self._writes, len(self._unplayed))
            if heard or played:
                self._report(batch)
