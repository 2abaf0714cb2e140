"""Filters for audio that comes piece by piece. Filtering each piece apart would click."""

from typing import Any

import numpy as np
import soxr

from roomtone.audio.pcm import Audio, Samples

_NOTHING = np.zeros(0, np.float32)


class FirFilter:
    def __init__(self, taps: Samples) -> None:
        self._taps = taps
        self._tail = np.zeros(len(taps) - 1, np.float32)

    def feed(self, samples: Samples) -> Samples:
        joined = np.concatenate((self._tail, samples))
        self._tail = joined[len(samples) :]
        filtered: Samples = np.convolve(joined, self._taps, "valid")
        return filtered


class Resampler:
    """Brings pieces of any rates to one rate."""

    def __init__(self, rate: int) -> None:
        self._rate = rate
        self._source_rate = 0
        self._stream: Any = None

    def feed(self, audio: Audio) -> Samples:
        held: Samples = _NOTHING
        if audio.rate != self._source_rate:
            held = self.finish()
            self._source_rate = audio.rate
            self._stream = soxr.ResampleStream(audio.rate, self._rate, 1)
        return np.concatenate((held, self._stream.resample_chunk(audio.samples)))

    def finish(self) -> Samples:
        """The samples that it still holds. The next piece begins a new sound."""
        stream, self._stream, self._source_rate = self._stream, None, 0
        return stream.resample_chunk(_NOTHING, last=True) if stream else _NOTHING
