"""The air of a virtual room: what reaches the microphone while the speaker plays. No I/O."""

from itertools import count

import numpy as np
import soxr

from roomtone.audio.pcm import SAMPLE_RATE, Samples

BLOCK = 160


class Air:
    def __init__(
        self, echo_db: float | None, response: Samples, noise: Samples, drift_ppm: float = 0
    ) -> None:
        self.position = 0
        self.set_echo(echo_db)
        parts = np.pad(response / np.linalg.norm(response), (0, -len(response) % BLOCK)).reshape(
            -1, BLOCK
        )
        self._path = np.fft.rfft(parts, 2 * BLOCK)
        self._history = np.zeros_like(self._path)
        self._previous = np.zeros(BLOCK, np.float32)
        self._noise = noise
        self._sounds: dict[int, tuple[int, Samples]] = {}
        self._numbers = count()
        self._crystal = (
            soxr.ResampleStream(SAMPLE_RATE, SAMPLE_RATE * (1 + drift_ppm / 1e6), 1, quality="LQ")
            if drift_ppm
            else None
        )

    def set_echo(self, echo_db: float | None) -> None:
        self._gain = 0 if echo_db is None else 10 ** (echo_db / 20)

    def add(self, samples: Samples, at: int) -> None:
        self._sounds[next(self._numbers)] = at, samples

    def carry(self, played: Samples) -> Samples:
        """The microphone's next block, given the speaker's."""
        self._history[1:] = self._history[:-1]
        self._history[0] = np.fft.rfft(self._gain * np.concatenate((self._previous, played)))
        self._previous = played
        heard: Samples = np.fft.irfft((self._path * self._history).sum(axis=0))[BLOCK:].astype(
            np.float32
        )
        heard += self._noise[np.arange(self.position, self.position + BLOCK) % len(self._noise)]
        for number, (start, samples) in self._sounds.copy().items():
            offset = self.position - start
            part = samples[max(offset, 0) : max(offset + BLOCK, 0)]
            heard[max(-offset, 0) :][: len(part)] += part
            if offset + BLOCK >= len(samples):
                del self._sounds[number]
        self.position += BLOCK
        return self._crystal.resample_chunk(heard) if self._crystal else heard
