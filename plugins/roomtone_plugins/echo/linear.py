"""A purely linear echo canceller: a partitioned Kalman filter in the frequency domain.

It leaves more echo than AEC3, but never touches the words of a person who talks over playback.
What it has learnt of the room lasts from one reply to the next.
"""

from collections import deque
from typing import Any

import numpy as np
import numpy.typing as npt

from roomtone import Samples

Spectrum = npt.NDArray[Any]

BLOCK = 512
PARTITIONS = 24
"""770 ms, for the delay through the devices and the room's reverberation together."""
PATH_CHANGE = 3e-4
"""How much of the room is expected to be different after each block."""
CHANGED_SINCE = 0.003
"""How much of the room is expected to be different after a restart."""
DOUBT_STEP = 0.02
DRIFT_GAIN = 0.01
DRIFT_GAIN_WHILE_LEARNING = 0.04
LEARNING_BLOCKS = 80
KEPT_BLOCKS = 48
REVIEWS = 6
"""In its first seconds of playback, each new block is followed by this many recent ones again."""
RELOCK_BLOCKS = 10
RELOCK_REACH = 4 * BLOCK
RELOCK_CORRELATION = 0.65
RELOCK_REACH_ON_A_TONE = 2
"""A chime fits as well at any whole number of its periods, so it tells little of the delay."""
TONE_BINS, TONE_SHARE = 14, 0.97

_FREQUENCIES = np.linspace(0, np.pi, BLOCK + 1, dtype=np.float32)
_VOICED = slice(8, 200)
# The echo begins somewhere in the first quarter of a second, and then dies away.
_PRIOR = (1.5 * np.minimum(1, 0.75 ** (np.arange(PARTITIONS) - 6.0))).astype(np.float32)[:, None]


class LinearCanceller:
    def __init__(self) -> None:
        self.predicted = np.zeros(BLOCK, np.float32)
        """The echo that it expected in the latest block."""
        shape = (PARTITIONS, BLOCK + 1)
        self._path = np.zeros(shape, np.complex64)
        self._uncertainty = np.broadcast_to(_PRIOR, shape).copy()
        self._played = np.zeros(shape, np.complex64)
        self._previous = np.zeros(BLOCK, np.float32)
        self._noise = np.zeros(BLOCK + 1, np.float32)
        self._drift = 0.0  # Samples a block by which the two devices' clocks part.
        self._recent = np.zeros((2, RELOCK_BLOCKS * BLOCK), np.float32)  # Heard, and predicted.
        self._learning = LEARNING_BLOCKS
        self._kept: deque[tuple[Samples, Spectrum]] = deque(maxlen=KEPT_BLOCKS)
        self._random = np.random.default_rng(0)

    def cancel(self, heard: Samples, played: Samples) -> Samples:
        self._played[1:] = self._played[:-1]
        self._played[0] = np.fft.rfft(np.concatenate((self._previous, played)))
        self._previous = played
        telling = not _is_tone_or_silence(self._played)
        self._path *= np.exp(1j * _FREQUENCIES * np.float32(self._drift))
        echo = self._predict(self._played)
        self._recent = np.concatenate((self._recent[:, BLOCK:], (heard, echo)), axis=1)
        if self._relock(RELOCK_REACH if telling else RELOCK_REACH_ON_A_TONE):
            echo = self._predict(self._played)
        self.predicted = echo
        residue: Samples = heard - echo
        self._learn(error := _spectrum(residue))
        if telling:
            self._follow_drift(error, _spectrum(echo))
        if self._learning and telling:
            self._learning -= bool(played.any())
            self._kept.append((heard, self._played.copy()))
            self._review()
        else:
            self._kept.clear()  # By the next reply, the delay may be another.
        # With little or no echo, what it has learnt is mostly noise, and would add to the signal.
        return residue if residue @ residue < heard @ heard else heard

    @property
    def room(self) -> Spectrum:
        """All that it has learnt: the echo's path, and how unsure it is of that."""
        return np.stack((self._path.real, self._path.imag, self._uncertainty))

    def resume(self, room: Spectrum) -> None:
        """It still learns as fast as it would from nothing, in case the room has changed."""
        real, imaginary, uncertainty = room.reshape(3, *self._path.shape)
        self._path[:] = real + 1j * imaginary
        self._uncertainty[:] = uncertainty + CHANGED_SINCE * _PRIOR

    def doubt(self) -> None:
        """The echo is not where it was. If that goes on, the path is learnt afresh."""
        self._uncertainty += DOUBT_STEP * (_PRIOR - self._uncertainty)

    def echo_power(self) -> tuple[Spectrum, Spectrum]:
        """By frequency: the echo that it has modelled, and how much it may have missed."""
        power = np.abs(hann(self._played)) ** 2
        path = np.abs(self._path) ** 2
        path[:-1] += 0.3 * path[1:]  # The echo may come a little sooner than it did.
        return (path * power).sum(axis=0), (self._uncertainty * power).sum(axis=0)

    def _predict(self, played: Spectrum) -> Samples:
        return np.fft.irfft((self._path * played).sum(axis=0))[BLOCK:].astype(np.float32)

    def _learn(self, error: Spectrum) -> None:
        power = np.abs(self._played) ** 2
        # A person talking raises this estimate, which slows learning instead of derailing it.
        self._noise += 0.5 * (np.abs(error) ** 2 - self._noise)
        step = self._uncertainty / (
            (self._uncertainty * power).sum(axis=0) + 2 * self._noise + 1e-9
        )
        self._adjust(step * self._played.conj() * error)
        self._uncertainty *= 1 - 0.5 * step * power
        self._uncertainty += PATH_CHANGE * (np.abs(self._path) ** 2 + 1e-3 * _PRIOR)

    def _follow_drift(self, error: Spectrum, echo: Spectrum) -> None:
        # Drift turns every frequency's phase in proportion, far faster than the path could follow.
        weight = _FREQUENCIES / (self._noise + 0.01 * np.abs(echo) ** 2 + 1e-9)
        slope = (
            weight @ (error * echo.conj()).imag / (weight @ (_FREQUENCIES * np.abs(echo) ** 2) + 50)
        )
        gain = DRIFT_GAIN_WHILE_LEARNING if self._learning else DRIFT_GAIN
        self._drift = float(np.clip(self._drift + gain * slope, -0.25, 0.25))

    def _review(self) -> None:
        """Going over the same sound again takes out 8 dB more, when "stop" is hardest to hear."""
        energy = (np.abs(self._path[:, _VOICED]) ** 2).mean(axis=1, keepdims=True)
        weight = energy + 0.01 * energy.max()
        for index in self._random.integers(len(self._kept), size=REVIEWS):
            heard, played = self._kept[index]
            drifted = np.float32(self._drift * (len(self._kept) - 1 - index))
            played = played * np.exp(-1j * _FREQUENCIES * drifted)
            error = _spectrum(heard - self._predict(played))
            expected = (weight * np.abs(played) ** 2).sum(axis=0) + np.abs(error) ** 2 + 1e-6
            self._adjust(weight / expected * played.conj() * error)

    def _adjust(self, change: Spectrum) -> None:
        taps = np.fft.irfft(change)
        taps[:, BLOCK:] = 0
        self._path += np.fft.rfft(taps)

    def _relock(self, reach: int) -> bool:
        """A restarted stream or a new volume moves or scales the whole path. Follow it at once."""
        heard, echo = self._recent
        energy = float(echo @ echo)
        if energy < 1e-4 or np.sum((heard - echo) ** 2) < 0.3 * energy:
            return False
        size, fine = 4 * len(heard), 8
        cross = np.fft.rfft(heard, size // 2) * np.fft.rfft(echo, size // 2).conj()
        lags = np.arange(-reach * fine, reach * fine)
        match = np.fft.irfft(cross, size // 2 * fine)[lags] * fine
        lag = float(lags[match.argmax()]) / fine
        # Only the parts that overlap at this lag can be compared.
        late, early = max(round(lag), 0), max(-round(lag), 0)
        heard, echo = heard[late : len(heard) - early], echo[early : len(echo) - late]
        gain = match.max() / (echo @ echo + 1e-9)
        if match.max() < RELOCK_CORRELATION * np.sqrt((heard @ heard) * (echo @ echo)):
            return False
        if abs(lag) < 0.3 and 0.7 < gain < 1.5:
            return False
        self._move(lag, float(np.clip(gain, 0.1, 10)) if abs(lag) < 0.3 else 1.0)
        return True

    def _move(self, lag: float, gain: float) -> None:
        taps = np.fft.irfft(self._path)[:, :BLOCK].ravel()
        spectrum = np.fft.rfft(taps, 2 * len(taps))
        moved = np.fft.irfft(spectrum * np.exp(-1j * lag * np.linspace(0, np.pi, len(spectrum))))
        self._path[:] = gain * np.fft.rfft(moved[: len(taps)].reshape(PARTITIONS, BLOCK), 2 * BLOCK)
        self._uncertainty += 0.03 * np.abs(self._path) ** 2
        self._recent[:] = 0
        self._kept.clear()


def hann(spectrum: Spectrum) -> Spectrum:
    """The spectrum that the same block would have had under a Hann window."""
    windowed = 0.5 * spectrum
    windowed[..., 1:] -= 0.25 * spectrum[..., :-1]
    windowed[..., :-1] -= 0.25 * spectrum[..., 1:]
    return windowed


def _is_tone_or_silence(blocks: Spectrum) -> bool:
    power = np.sort((np.abs(hann(blocks)) ** 2).sum(axis=0))
    return bool(power[-TONE_BINS:].sum() >= TONE_SHARE * power.sum())


def _spectrum(block: Samples) -> Spectrum:
    return np.fft.rfft(np.concatenate((np.zeros_like(block), block)))
