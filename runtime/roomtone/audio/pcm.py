"""Mono audio as float32 samples between -1 and 1."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import numpy.typing as npt
import soxr

SAMPLE_RATE = 16_000
"""The rate of everything on the hearing side."""

Samples: TypeAlias = npt.NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class Audio:
    samples: Samples
    rate: int = SAMPLE_RATE

    @classmethod
    def from_pcm16(cls, data: bytes, rate: int, channels: int = 1) -> "Audio":
        """Interleaved little-endian frames, mixed down."""
        frames = np.frombuffer(data, "<i2").reshape(-1, channels)
        return cls(frames @ np.full(channels, 1 / 32768 / channels, np.float32), rate)

    @classmethod
    def silence(cls, seconds: float, rate: int = SAMPLE_RATE) -> "Audio":
        return cls(np.zeros(round(seconds * rate), np.float32), rate)

    @classmethod
    def joined(cls, pieces: Sequence["Audio"]) -> "Audio":
        """One or more pieces of one rate, end to end."""
        return cls(np.concatenate([piece.samples for piece in pieces]), pieces[0].rate)

    @property
    def seconds(self) -> float:
        return len(self.samples) / self.rate

    @property
    def peak_db(self) -> float:
        """The level of its loudest quarter of a second, give or take."""
        quarters = np.array_split(self.samples, max(4 * len(self.samples) // self.rate, 1))
        return max(map(decibels, quarters))

    def resampled(self, rate: int) -> "Audio":
        if rate == self.rate:
            return self
        return Audio(soxr.resample(self.samples, self.rate, rate), rate)

    def to_pcm16(self, channels: int = 1) -> bytes:
        scaled = (np.clip(self.samples, -1, 1) * 32767).astype("<i2")
        return np.repeat(scaled, channels).tobytes()


@dataclass(frozen=True, eq=False)
class Capture:
    """A block from the microphone and, sample for sample, what the speaker was given meanwhile.

    Both are at `SAMPLE_RATE`. `played` must not lag its echo in `heard`.
    """

    heard: Samples
    played: Samples
    mixed: Samples | None = None
    """While other programs use the speaker too: all that it gives out, `played` included."""
    filler: bool = False
    """The microphone is closed on purpose, and this silence only keeps hearing's clock going."""


def decibels(samples: Samples) -> float:
    """The level relative to full scale, no lower than -120."""
    return float(10 * np.log10(samples @ samples / max(len(samples), 1) + 1e-12))
