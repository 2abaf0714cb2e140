"""Synthesised speech, in two voices at several pitches. Each take is kept, so runs compare."""

import hashlib
import tempfile
from functools import cache
from pathlib import Path

import numpy as np
import trio

from roomtone import SAMPLE_RATE, Audio
from roomtone.storage.downloads import fetch
from roomtone.storage.paths import Paths
from roomtone_plugins.tts.engine import Piper
from roomtone_plugins.tts.plugin import _source

VOICES = ("en_US-john-medium", "en_US-ljspeech-medium")
PITCHES = (1.0, 0.9, 1.1, 0.95, 1.05)
TAKES = Path(tempfile.gettempdir(), "roomtone-benchmark-takes")


@cache
def _piper(voice):
    return Piper(trio.run(fetch, _source(voice), Paths.of_user().models, lambda event: None))


def spoken(text, index):
    voice, pitch = VOICES[index % len(VOICES)], PITCHES[index % len(PITCHES)]
    file = TAKES / f"{hashlib.sha256(f'{voice} {pitch} {text}'.encode()).hexdigest()[:16]}.npy"
    if not file.exists():
        piper = _piper(voice)
        take = Audio.joined([piper.begin(text), *iter(piper.go_on, None)])
        TAKES.mkdir(exist_ok=True)
        np.save(file, Audio(take.samples, round(take.rate * pitch)).resampled(SAMPLE_RATE).samples)
    return np.load(file)
