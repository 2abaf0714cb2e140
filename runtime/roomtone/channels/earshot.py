"""What a room has lately heard and played, on the one clock that all rooms share."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import trio

from roomtone.audio import likeness
from roomtone.audio.pcm import SAMPLE_RATE, Audio, Samples
from roomtone.audio.tape import Tape

KEPT_SECONDS = 40
EXCERPT_SECONDS = 2
CLOCKS_DIFFER_BY = 0.6
"""Sound reaches the kernel later from some devices, and over a network later still."""
PLAYS_LATE_BY = 2.5
"""A satellite fetches and buffers a reply before it plays."""
_FLOOR_SECONDS = 10
_QUIETEST_FLOOR_DB = -70
_NO_SIGNAL_DB = -110


class Speech(NamedTuple):
    """A stretch of speech. Rooms compare only its loudest part, which is the nearest voice's."""

    began: float
    ended: float
    loudest: Samples
    loudest_at: float

    @classmethod
    def of(cls, samples: Samples, ended: float) -> "Speech":
        length, began = EXCERPT_SECONDS * SAMPLE_RATE, ended - len(samples) / SAMPLE_RATE
        start = likeness.loudest(samples, length)
        return cls(began, ended, samples[start : start + length], began + start / SAMPLE_RATE)

    def overlaps(self, other: "Speech") -> bool:
        return self.began < other.ended and other.began < self.ended

    def find_in_playback(self, played: Iterable[tuple[float, Audio]]) -> likeness.Match:
        """Each piece comes with the time when it was given to a speaker."""
        start = self.loudest_at - PLAYS_LATE_BY
        length = len(self.loudest) + _count(PLAYS_LATE_BY + CLOCKS_DIFFER_BY)
        track = np.zeros(length, np.float32)
        for at, audio in played:
            if start - audio.seconds < at < start + length / SAMPLE_RATE:
                offset = _count(at - start)
                samples = audio.resampled(SAMPLE_RATE).samples[max(-offset, 0) : length - offset]
                track[max(offset, 0) :][: len(samples)] = samples
        return likeness.find(self.loudest, track)


class Earshot:
    def __init__(self) -> None:
        self._tape = Tape(KEPT_SECONDS * SAMPLE_RATE)
        self._length = 0
        self._ends_at = -math.inf

    def record(self, samples: Samples) -> None:
        self._tape.append(samples)
        self._length += len(samples)
        self._ends_at = trio.current_time()

    def erase(self) -> None:
        self._tape.erase()

    def find(self, speech: Speech) -> likeness.Match:
        age = min(self._ends_at - speech.loudest_at, KEPT_SECONDS)
        start, margin = self._length - _count(max(age, -KEPT_SECONDS)), _count(CLOCKS_DIFFER_BY)
        within = self._tape.read(start - margin, start + len(speech.loudest) + margin)
        # The end may not have arrived yet.
        return likeness.find(speech.loudest, np.pad(within, (0, margin)))

    @property
    def floor_db(self) -> float | None:
        """None if it has heard too little of the room, like a satellite that has just woken."""
        length = _FLOOR_SECONDS * SAMPLE_RATE
        lately = self._tape.read(self._length - length, self._length)
        if len(lately) < length or (floor := likeness.noise_floor_db(lately)) < _NO_SIGNAL_DB:
            return None
        return max(floor, _QUIETEST_FLOOR_DB)


def _count(seconds: float) -> int:
    return round(seconds * SAMPLE_RATE)
