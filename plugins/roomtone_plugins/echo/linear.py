"""A purely linear echo canceller: a partitioned Kalman filter in the frequency domain.

It leaves more echo than AEC3, but never touches the words of a person who talks over playback.
"""

import numpy as np

from roomtone import Samples

BLOCK = 160
PARTITIONS = 64
"""640 ms, for the delay through the devices and the room's reverberation together."""
PATH_PERSISTENCE = 0.9995
NOISE_SMOOTHING = 0.5


class LinearCanceller:
    def __init__(self) -> None:
        shape = (PARTITIONS, BLOCK + 1)
        self._path = np.zeros(shape, np.complex64)
        self._uncertainty = np.full(shape, 0.1, np.float32)
        self._played = np.zeros(shape, np.complex64)
        self._noise = np.zeros(BLOCK + 1, np.float32)
        self._previous = np.zeros(BLOCK, np.float32)

    def cancel(self, heard: Samples, played: Samples) -> Samples:
        self._played[1:] = self._played[:-1]
        self._played[0] = np.fft.rfft(np.concatenate((self._previous, played)))
        self._previous = played
        echo = np.fft.irfft((self._path * self._played).sum(axis=0))[BLOCK:]
        residue: Samples = (heard - echo).astype(np.float32)
        self._learn(np.fft.rfft(np.concatenate((np.zeros_like(residue), residue))))
        return residue

    def _learn(self, error: np.ndarray) -> None:
        power = np.abs(self._played) ** 2
        # A person talking raises this estimate, which slows learning instead of derailing it.
        self._noise += (1 - NOISE_SMOOTHING) * (np.abs(error) ** 2 - self._noise)
        step = self._uncertainty / (
            (self._uncertainty * power).sum(axis=0) + 2 * self._noise + 1e-9
        )
        update = np.fft.irfft(step * self._played.conj() * error)
        update[:, BLOCK:] = 0
        self._path += np.fft.rfft(update)
        self._uncertainty *= PATH_PERSISTENCE * (1 - 0.5 * step * power)
        self._uncertainty += (1 - PATH_PERSISTENCE) * np.abs(self._path) ** 2
