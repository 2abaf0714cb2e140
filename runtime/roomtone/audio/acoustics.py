"""What a room does to a sound: reverberation and noise."""

import numpy as np

from roomtone.audio.pcm import SAMPLE_RATE, Samples, decibels


def reverberate(samples: Samples, response: Samples) -> Samples:
    """Convolve with a room's impulse response, keeping the energy."""
    length = len(samples) + len(response) - 1
    size = 1 << length.bit_length()
    wet = np.fft.irfft(np.fft.rfft(samples, size) * np.fft.rfft(response, size))[:length]
    return (wet * np.sqrt((samples @ samples) / (wet @ wet + 1e-12))).astype(np.float32)


def at_level(samples: Samples, level_db: float) -> Samples:
    return samples * np.float32(10 ** ((level_db - decibels(samples)) / 20))


def synthetic_response(decay_seconds: float = 0.3, seed: int = 0) -> Samples:
    """A direct path, and a diffuse tail 6 dB below it that falls by 60 dB in `decay_seconds`."""
    length = round(decay_seconds * SAMPLE_RATE)
    tail = np.random.default_rng(seed).standard_normal(length) * np.logspace(0, -3, length)
    tail *= 0.5 / np.linalg.norm(tail)
    tail[0] = 1
    return tail.astype(np.float32)


def hiss(length: int, level_db: float, seed: int = 0) -> Samples:
    return at_level(np.random.default_rng(seed).standard_normal(length, np.float32), level_db)


def in_a_small_room(speech: Samples) -> Samples:
    wet = np.pad(reverberate(at_level(speech, -24), synthetic_response()), SAMPLE_RATE // 2)
    return wet + hiss(len(wet), -55)
