"""Piper itself. Runs in a child process, which also keeps its GPL code out of ours."""

import json
import os
import re
from pathlib import Path

import numpy as np
import onnxruntime
from piper import PiperConfig, PiperVoice

from roomtone import Audio

MOST_THREADS = 4
PEAK = 0.8
AUDIBLE = 0.01
LEAD_IN_SECONDS = 0.015
PAUSE_SECONDS = 0.12


class Piper:
    def __init__(self, model: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = min(os.cpu_count() or 1, MOST_THREADS)
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.enable_cpu_mem_arena = False  # It would keep the longest clause's memory for good.
        self._voice = PiperVoice(
            onnxruntime.InferenceSession(str(model), options, ["CPUExecutionProvider"]),
            PiperConfig.from_dict(json.loads(Path(f"{model}.json").read_bytes())),
        )
        self.synthesise("Ready.")

    def synthesise(self, text: str) -> Audio:
        rate = self._voice.config.sample_rate
        words = re.sub(r"[\[\]]", " ", text)  # Piper takes [[ ]] for raw phonemes.
        chunks = [chunk.audio_float_array for chunk in self._voice.synthesize(words)]
        samples = np.concatenate([*chunks, np.zeros(round(PAUSE_SECONDS * rate), np.float32)])
        # Silence before the first word would only be added to the wait.
        start = int(np.argmax(np.abs(samples) > AUDIBLE)) - round(LEAD_IN_SECONDS * rate)
        return Audio(samples[max(start, 0) :] * np.float32(PEAK), rate)
