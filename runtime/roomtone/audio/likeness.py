"""Finding one sound in another microphone's recording, through another room's reverberation."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from roomtone.audio.pcm import SAMPLE_RATE, Samples

_WINDOW, _HOP = 512, 256
_BAND_EDGES = np.geomspace(200, 5000, 25) * _WINDOW // SAMPLE_RATE
_BANDS = np.unique(_BAND_EDGES.astype(int))
_DEPTH = 1e-3
"""What lies 30 dB under the average is a room's own, and says nothing of the sound."""


class Match(NamedTuple):
    likeness: float
    """Near 1 for a copy, and near 0 for another sound."""
    gain_db: float
    """How much louder it is where it was found."""
    surplus_db: float
    """How much the sound holds beyond that, as when a second voice speaks over part of it."""


def loudest(samples: Samples, length: int) -> int:
    """Where the stretch of that length with the most energy begins."""
    energy = np.cumsum(np.square(samples, dtype=float))
    return int(np.argmax(energy[length:] - energy[:-length])) if len(samples) > length else 0


def find(sound: Samples, within: Samples) -> Match:
    """The best place for `sound`, by how the power in each band rises and falls."""
    if not (2 * _WINDOW <= len(sound) <= len(within) and sound.any() and within.any()):
        return Match(0.0, -np.inf, 0.0)
    sought, searched = _band_power(sound), _band_power(within)
    places = sliding_window_view(searched, sought.shape)[:, 0]
    scores = (_pattern(places) * _pattern(sought)).sum(axis=(-2, -1))
    best = int(np.argmax(scores))
    here, there = sought.sum(axis=1), places[best].sum(axis=1)
    gain = there.sum() / here.sum()
    usual_gain = np.percentile((there / here)[there >= np.median(there)], 60)
    return Match(float(scores[best]), *(10 * np.log10([gain, usual_gain / gain])).tolist())


def noise_floor_db(samples: Samples) -> float:
    """The level of its quiet moments."""
    frames = samples[: len(samples) // _WINDOW * _WINDOW].reshape(-1, _WINDOW)
    return float(10 * np.log10(np.percentile(np.square(frames).mean(axis=1), 10) + 1e-12))


def _band_power(samples: Samples) -> Samples:
    frames = sliding_window_view(samples, _WINDOW)[::_HOP] * np.hanning(_WINDOW)
    power = np.abs(np.fft.rfft(frames)[:, : _BANDS[-1]]) ** 2
    return np.add.reduceat(power, _BANDS[:-1], axis=1).astype(np.float32) + np.float32(1e-12)


def _pattern(power: Samples) -> Samples:
    """Log levels as a unit vector, less the loudness and colour that any two voices share."""
    levels = np.log(power + _DEPTH * power.mean(axis=(-2, -1), keepdims=True))
    levels -= levels.mean(axis=-2, keepdims=True)
    levels -= levels.mean(axis=-1, keepdims=True)
    pattern: Samples = levels / (np.linalg.norm(levels, axis=(-2, -1), keepdims=True) + 1e-3)
    return pattern
