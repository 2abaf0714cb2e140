"""One stretch of sound for a device to fetch: a FLAC stream that grows while it is read."""

import io
import math
import secrets
from collections.abc import AsyncGenerator
from typing import Any

import av
import numpy as np
import trio

from roomtone import Audio, Changes, Resampler, Samples
from roomtone_plugins.satellite.link import Format


class _Sink(io.RawIOBase):
    """It cannot seek, so the encoder never goes back to a header that has been sent."""

    def __init__(self) -> None:
        self.data = bytearray()

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.data += data
        return len(data)


class Clip:
    def __init__(self, form: Format, changes: Changes) -> None:
        self.path = f"/{secrets.token_urlsafe(24)}.flac"
        self.fetched = False
        self.closed_at: float | None = None
        self.is_over = False
        """The device has played it, or never will."""
        self.then_listen = False
        """The device should open its microphone afterwards."""
        self._format = form
        self._changes = changes
        self._seconds = 0.0
        self.ends_at = math.inf
        """The soonest that the device can have played what there is so far."""
        self._resampler = Resampler(form.rate)
        self._sink = _Sink()
        self._file = av.open(self._sink, "w", "flac", container_options={"flush_packets": "1"})
        # A device starts once it holds so many bytes, so the less they are squeezed the sooner.
        self._stream = self._file.add_stream("flac", form.rate, {"compression_level": "0"})
        assert isinstance(self._stream, av.AudioStream)
        self._stream.layout = "mono" if form.channels == 1 else "stereo"
        self._stream.format = "s16"

    @classmethod
    def silent(cls, form: Format, changes: Changes, *, then_listen: bool = False) -> "Clip":
        """Playing a clip is the only way to have a device begin or end a turn."""
        clip = cls(form, changes)
        clip.then_listen = then_listen
        clip.add(Audio.silence(0.05, form.rate))
        clip.close()
        return clip

    @property
    def unplayed(self) -> float:
        return max(self.ends_at - trio.current_time(), 0) if self.fetched else self._seconds

    def add(self, audio: Audio) -> None:
        self._encode(self._resampler.feed(audio))
        self._seconds += audio.seconds
        self.ends_at = max(self.ends_at, trio.current_time()) + audio.seconds
        self._changes.announce()

    def close(self) -> None:
        if self.closed_at is None:
            self.closed_at = trio.current_time()
            self._encode(self._resampler.finish())
            self._file.mux(self._stream.encode(None))
            self._file.close()
            self._changes.announce()

    def end(self) -> None:
        self.close()
        self.is_over = True
        self._changes.announce()

    async def read(self) -> AsyncGenerator[bytes]:
        if not self.fetched:
            self.fetched, self.ends_at = True, trio.current_time() + self._seconds
            self._changes.announce()
        data, sent = self._sink.data, 0

        def has_news() -> bool:
            return self.closed_at is not None or sent < len(data)

        while True:
            await self._changes.until(has_news)
            if not (piece := bytes(data[sent:])):
                return
            sent += len(piece)
            yield piece

    def _encode(self, samples: Samples) -> None:
        if len(samples):
            layout = self._stream.layout
            pcm = np.frombuffer(Audio(samples).to_pcm16(layout.nb_channels), "<i2")
            frame = av.AudioFrame.from_ndarray(pcm[None], "s16", layout.name)
            frame.rate = self._format.rate
            self._file.mux(self._stream.encode(frame))
