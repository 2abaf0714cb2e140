"""Knows an echo that does not come when it should, as after a busy machine starves the speaker.

The filter then takes nothing out, and all of the echo stands above what is expected, as a person
would. But the predicted echo is missing from what is heard, which no person can cause, and what
comes instead is the sound that was predicted a moment earlier. One that stays later than the
filter's reach gets through in the end, and is left to the echo judge.
"""

import numpy as np

from roomtone import Samples
from roomtone_plugins.echo.linear import BLOCK

KEPT_BLOCKS = 96
"""Three seconds. An echo that comes any later is not recognised."""
COMPARED_BLOCKS = 3
SAME_SOUND = 0.55
"""A correlation that no other voice reaches by chance."""
HOLD_BLOCKS = 8
MISSING_SHARE = 0.3
AUDIBLE = 2 * BLOCK * 1e-5
HOLD_WHEN_MISSING = 20


class LateEcho:
    def __init__(self) -> None:
        self._predicted = np.zeros(KEPT_BLOCKS * BLOCK, np.float32)
        self._heard = np.zeros(COMPARED_BLOCKS * BLOCK, np.float32)
        self._held = 0
        self._raw = np.zeros(2 * BLOCK, np.float32)

    def follow(self, heard: Samples, residue: Samples, predicted: Samples) -> bool:
        """True if there is sound, but not the echo that was predicted."""
        self._raw = np.concatenate((self._raw[BLOCK:], heard))
        self._predicted = np.concatenate((self._predicted[BLOCK:], predicted))
        self._heard = np.concatenate((self._heard[BLOCK:], residue))
        self._held = max(self._held - 1, 0)
        raw, expected = self._raw, self._predicted[-2 * BLOCK :]
        energy, loudness = float(expected @ expected), float(raw @ raw)
        is_missing = bool(
            energy > max(0.3 * loudness, AUDIBLE) and raw @ expected < MISSING_SHARE * energy
        )
        self._held = HOLD_WHEN_MISSING if is_missing else self._held
        return is_missing and loudness > MISSING_SHARE * energy

    def is_present(self) -> bool:
        # Differences, because any two voices are alike in their loud low harmonics.
        heard, predicted = np.diff(self._heard), np.diff(self._predicted)
        size = 1 << len(predicted).bit_length()
        cross = np.fft.irfft(np.fft.rfft(predicted, size) * np.fft.rfft(heard, size).conj())
        total = np.concatenate(([0], np.cumsum(predicted.astype(np.float64) ** 2)))
        energy = np.maximum(total[len(heard) :] - total[: -len(heard)], 0.01 * (heard @ heard))
        if (cross[: len(energy)] > SAME_SOUND * np.sqrt(energy * (heard @ heard))).any():
            self._held = max(self._held, HOLD_BLOCKS)
        return self._held > 0
