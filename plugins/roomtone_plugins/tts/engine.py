"""Piper itself. Runs in a child process, which also keeps its GPL code out of ours."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from piper import PiperConfig, PiperVoice

from roomtone import Audio, Samples, return_freed_memory

MOST_THREADS = 4
PEAK = 0.7
AUDIBLE = 0.01
LEAD_IN_SECONDS = 0.015
PAUSE_SECONDS = 0.12
FIRST_FRAMES = 20
"""About a quarter of a second. Each later piece is twice as long, and is made while this plays."""
OVERLAP_FRAMES = 10
"""As far as the vocoder looks to either side, so that the pieces join without a seam."""


class Piper:
    def __init__(self, folder: Path, speed: float = 1) -> None:
        config = PiperConfig.from_dict(json.loads((folder / "voice.json").read_bytes()))
        config.length_scale /= speed
        self._encoder = PiperVoice(_load(folder / "encoder.onnx"), config)
        self._vocoder = _load(folder / "vocoder.onnx")
        self._rate = config.sample_rate
        self._pieces: Iterator[Samples] = iter(())
        # A clause's own peak is not known until its end, so one gain serves them all.
        self._gain = np.float32(1)
        sample = np.concatenate(list(self._speak("Hello, how are you all today?")))
        self._gain = PEAK / np.abs(sample).max()
        return_freed_memory()

    def begin(self, text: str) -> Audio | None:
        self._pieces = self._without_lead_in(self._speak(text))
        return self.go_on()

    def go_on(self) -> Audio | None:
        if (samples := next(self._pieces, None)) is None:
            return_freed_memory()  # It is 40 to 70 MB, and costs the next clause 7 ms.
            return None
        return Audio(samples, self._rate)

    def _speak(self, text: str) -> Iterator[Samples]:
        words = re.sub(r"[\[\]]", " ", text)  # Piper takes [[ ]] for raw phonemes.
        for phonemes in filter(None, self._encoder.phonemize(words)):
            latent = self._encoder.phoneme_ids_to_audio(self._encoder.phonemes_to_ids(phonemes))
            yield from self._vocode(np.asarray(latent))
            yield np.zeros(round(PAUSE_SECONDS * self._rate), np.float32)

    def _vocode(self, latent: Samples) -> Iterator[Samples]:
        names = [entry.name for entry in self._vocoder.get_inputs()]
        start, size = 0, FIRST_FRAMES
        while start < latent.shape[1]:
            before = min(start, OVERLAP_FRAMES)
            frames = latent[np.newaxis, :, start - before : start + size + OVERLAP_FRAMES]
            first_speaker = np.zeros(1, np.int64)
            (sound,) = self._vocoder.run(
                None, dict(zip(names, (frames, first_speaker), strict=False))
            )
            hop = sound.size // frames.shape[2]
            yield self._gain * sound.ravel()[before * hop : (before + size) * hop]
            start, size = start + size, 2 * size

    def _without_lead_in(self, pieces: Iterator[Samples]) -> Iterator[Samples]:
        """Silence before the first word would only be added to the wait."""
        for piece in pieces:
            if (audible := np.flatnonzero(np.abs(piece) > AUDIBLE)).size:
                yield piece[max(audible[0] - round(LEAD_IN_SECONDS * self._rate), 0) :]
                yield from pieces


def _load(model: Path) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = min(os.cpu_count() or 1, MOST_THREADS)
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_cpu_mem_arena = False  # It would keep the longest clause's memory for good.
    return onnxruntime.InferenceSession(str(model), options, ["CPUExecutionProvider"])
