"""Whisper itself. Runs in a child process."""

import math
import os
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor
from tokenizers import Tokenizer

from roomtone import SAMPLE_RATE, Samples

LONGEST_WINDOW = 30
SILENCE_AFTER = 2
"""Without some silence at the end of its window, Whisper repeats itself."""
MOST_THREADS = 4


class Whisper:
    def __init__(self, folder: Path, shortest_window: float) -> None:
        self._shortest_window = shortest_window
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._encoded: Any = None
        self.device = "cuda" if ctranslate2.get_cuda_device_count() else "cpu"
        try:
            self._load(folder)
        except RuntimeError:
            if self.device == "cpu":
                raise
            self.device = "cpu"  # A GPU whose CUDA libraries are not installed.
            self._load(folder)

    def encode(self, samples: Samples) -> None:
        """The encoder's cost follows its window, so use far less than the usual 30 s."""
        seconds = math.ceil(len(samples) / SAMPLE_RATE + SILENCE_AFTER)
        window = np.zeros(
            round(min(max(seconds, self._shortest_window), LONGEST_WINDOW) * SAMPLE_RATE),
            np.float32,
        )
        window[: len(samples)] = samples[: len(window)]
        features = np.ascontiguousarray(self._features(window, padding=0)[np.newaxis], np.float32)
        self._encoded = self._model.encode(ctranslate2.StorageView.from_array(features))

    def decode(self, context: str, most_tokens: int) -> tuple[str, float]:
        """The text of what was last encoded, and its mean log-probability."""
        language = ["<|en|>", "<|transcribe|>"] if self._model.is_multilingual else []
        prompt = ["<|startoftranscript|>", *language, "<|notimestamps|>"]
        if context:
            earlier = self._tokenizer.encode(f" {context}", add_special_tokens=False).tokens
            prompt = ["<|startofprev|>", *earlier, *prompt]
        # CTranslate2 generates at most half of max_length, and counts the prompt in it.
        length = min(most_tokens + max(most_tokens, len(prompt)), 448)
        (result,) = self._model.generate(
            self._encoded, [prompt], beam_size=1, max_length=length, return_scores=True
        )
        return self._tokenizer.decode(result.sequences_ids[0]).strip(), result.scores[0]

    def _load(self, folder: Path) -> None:
        threads = min(os.cpu_count() or 1, MOST_THREADS)
        self._model = ctranslate2.models.Whisper(
            str(folder), self.device, compute_type="auto", intra_threads=threads
        )
        self._features = FeatureExtractor(feature_size=self._model.n_mels)
        self.encode(np.zeros(SAMPLE_RATE, np.float32))
        self.decode("", most_tokens=2)
