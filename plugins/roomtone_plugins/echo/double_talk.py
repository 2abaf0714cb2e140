"""Tells a person talking over the playback from the echo that the cancellers have left.

In a reverberant room, and above all while they are still learning it, both cancellers leave enough
of the voice for a detector to call it speech. But for each frequency it can be estimated how much
the linear one has left. A person is whatever stands well above that.
"""

from enum import Enum, auto

import numpy as np

from roomtone import Samples
from roomtone_plugins.echo.linear import BLOCK, Spectrum, hann

MARGIN = 10
"""How many times its expected power a frequency must have to count."""
POSSIBLE_EXCESS = 0.02
CLEAR_EXCESS = 0.04
"""The mean, over the frequencies of speech, of the logarithm of what exceeds the margin."""
HOLD_BLOCKS = 8
REVERBERATION = 0.75
"""The share of the echo's power that outlasts the filter's reach by one more block."""
UNPROVEN_BLOCKS = 8
"""As playback begins, the room or the delay may have changed, so the filter is not yet trusted."""

# Echo leaks in three ways: in proportion to what the filter has modelled, to what it is unsure of,
# and to the overall level, which a distorting speaker spreads over every frequency.
_MOST_LEAK, _LEAST_LEAK, _FALL = np.array(
    [[2, 1, 0.01], [0.02, 1e-4, 1e-4], [0.15, 0.15, 0.01]], np.float32
).reshape(3, 3, 1, 1)
_RISE = 0.5
_SPEECH = slice(8, 392)  # 125 Hz to 6 kHz
_BANDS = (12, 32)
_SMOOTHING = np.ones(9, np.float32) / 9


class Residue(Enum):
    ECHO = auto()
    DOUBTFUL = auto()
    CLEAR = auto()
    """If there is speech in it, that is a person's."""


class DoubleTalk:
    def __init__(self) -> None:
        self._previous = np.zeros(BLOCK, np.float32)
        self._recent = np.zeros(_BANDS, np.float32)
        self._floor = np.full(_BANDS, np.inf, np.float32)
        self._modelled = np.zeros(_BANDS, np.float32)
        self._leak = np.repeat(_MOST_LEAK, _BANDS[0], axis=1)
        self._excess = 0.0
        self._unproven = self._possible_for = self._clear_for = 0

    def follow_noise(self, samples: Samples) -> Spectrum:
        """Keep track of the room's steady noise. Returns the block's power by frequency."""
        both, self._previous = np.concatenate((self._previous, samples)), samples
        power = np.abs(hann(np.fft.rfft(both))[_SPEECH]) ** 2
        self._recent += 0.5 * (
            np.convolve(power, _SMOOTHING, "same").reshape(_BANDS) - self._recent
        )
        self._floor = np.minimum(self._floor * 1.03 + 1e-9, self._recent + 1e-9)
        return power.reshape(_BANDS)

    def distrust(self) -> None:
        self._leak[:] = _MOST_LEAK
        self._unproven = UNPROVEN_BLOCKS
        self._excess = self._possible_for = self._clear_for = 0  # That person has long finished.

    def judge(self, residue: Samples, modelled: Spectrum, unsure: Spectrum) -> Residue:
        power = self.follow_noise(residue)
        modelled, unsure = modelled[_SPEECH].reshape(_BANDS), unsure[_SPEECH].reshape(_BANDS)
        self._modelled = np.maximum(modelled, REVERBERATION * self._modelled)
        sources = np.stack((self._modelled, unsure, np.full(_BANDS, self._modelled.mean())))
        echo = (self._leak * sources).sum(axis=0)

        excess = float(np.log(np.maximum(power / (MARGIN * (echo + 4 * self._floor)), 1)).mean())
        lasting, self._excess = min(excess, self._excess), excess
        if excess <= POSSIBLE_EXCESS:
            self._learn_leak(power, sources)

        clear = lasting > (POSSIBLE_EXCESS if self._clear_for else CLEAR_EXCESS)
        self._clear_for = _held(self._clear_for, clear)
        self._possible_for = _held(self._possible_for, lasting > POSSIBLE_EXCESS)
        lost_in_noise = (echo / self._floor).mean() < 0.1
        if self._clear_for or lost_in_noise:
            return Residue.CLEAR
        return Residue.DOUBTFUL if self._possible_for else Residue.ECHO

    def _learn_leak(self, power: Spectrum, sources: Spectrum) -> None:
        """Band by band, follow the share of each source that would explain the residue."""
        left, loud, noise = (x.sum(axis=-1, keepdims=True) for x in (power, sources, self._floor))
        telling = loud > 20 * noise
        if self._unproven:
            self._unproven -= bool(telling.any())
            return
        share = np.clip(left / (loud + 1e-12), _LEAST_LEAK, _MOST_LEAK)
        self._leak *= (share / self._leak) ** (telling * np.where(share > self._leak, _RISE, _FALL))


def _held(blocks_left: int, renewed: bool) -> int:
    return HOLD_BLOCKS if renewed else max(blocks_left - 1, 0)
