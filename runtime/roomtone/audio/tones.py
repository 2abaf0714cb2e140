"""The assistant's own sounds."""

import numpy as np

from roomtone.audio.pcm import Audio

_RATE = 22_050


def _notes(*pitches: float, seconds: float) -> Audio:
    time = np.arange(round(seconds * _RATE)) / _RATE
    envelope = 0.25 * np.sin(np.pi * time / seconds) ** 2
    notes = [envelope * np.sin(2 * np.pi * pitch * time) for pitch in pitches]
    return Audio(np.concatenate(notes).astype(np.float32), _RATE)


ACKNOWLEDGEMENT = _notes(880, 1320, seconds=0.08)
WORKING = Audio(_notes(660, seconds=0.12).samples * np.float32(0.25), _RATE)
FAILURE = _notes(440, 330, seconds=0.15)
