"""Buffers that turn a stream of blocks into frames, and keep the recent past."""

import numpy as np

from roomtone.audio.pcm import Samples


class Framer:
    """Cuts parallel tracks, which arrive in blocks of any length, into frames of one length."""

    def __init__(self, size: int, tracks: int) -> None:
        self._size = size
        self._rest: Samples = np.zeros((tracks, 0), np.float32)

    def feed(self, *tracks: Samples) -> list[Samples]:
        joined = np.concatenate((self._rest, tracks), axis=1)
        end = joined.shape[1] // self._size * self._size
        self._rest = joined[:, end:]
        return [joined[:, start : start + self._size] for start in range(0, end, self._size)]


class Tape:
    """The last `length` samples of a stream, addressed by their position in it."""

    def __init__(self, length: int) -> None:
        self._ring = np.zeros(length, np.float32)
        self._end = 0

    def append(self, samples: Samples) -> None:
        self._ring[np.arange(self._end, self._end + len(samples)) % len(self._ring)] = samples
        self._end += len(samples)

    def read(self, start: int, end: int) -> Samples:
        """What is still kept of that stretch."""
        kept = np.arange(max(start, self._end - len(self._ring), 0), min(end, self._end))
        return self._ring[kept % len(self._ring)]

    def erase(self) -> None:
        self._ring.fill(0)
