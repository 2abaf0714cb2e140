"""Whisper itself. Runs in a child process."""

import math
import os
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor
from tokenizers import Tokenizer

from roomtone import SAMPLE_RATE, Samples

LONGEST_WINDOW = 30
SILENCE_AFTER = 1
"""Without some silence at the end of its window, Whisper repeats itself."""
MOST_THREADS = 4
_ALIGNED_FRAMES = 100  # Only the tokens' probabilities are used, and they do not depend on this.


class Whisper:
    def __init__(self, folder: Path, shortest_window: float) -> None:
        self._shortest_window = shortest_window
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._encoded: Any = None
        self._samples: Samples = np.zeros(0, np.float32)
        self._opened_with = ("", self._samples)
        """A name, and the latest audio that was shown to begin with it."""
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
        self._samples = samples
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
        prompt = self._prompt(context)
        # CTranslate2 generates at most half of max_length, and counts the prompt in it.
        length = min(most_tokens + max(most_tokens, len(prompt)), 448)
        (result,) = self._model.generate(
            self._encoded, [prompt], beam_size=1, max_length=length, return_scores=True
        )
        (tokens,), (score,) = result.sequences_ids, result.scores
        # The score includes the end-of-text token, which its own average does not count.
        return self._tokenizer.decode(tokens).strip(), score * len(tokens) / (len(tokens) + 1)

    def opening_chance(self, context: str, word: str) -> float:
        """The probability that what was last encoded begins with this word of one token."""
        prompt = self._prompt(context)
        (result,) = self._model.generate(
            self._encoded,
            [prompt],
            beam_size=1,
            max_length=len(prompt) + 1,
            return_logits_vocab=True,
            suppress_tokens=[],
        )
        logits = np.array(result.logits[0][0].to_device(ctranslate2.Device.cpu), np.float32).ravel()
        chances = np.exp(logits - logits.max())
        spellings = [self._tokens(f" {spelling}")[0] for spelling in (word.title(), word.lower())]
        return float(chances[spellings].sum() / chances.sum())

    def evidence(self, lead: str, name: str, enough: float) -> float:
        """How much likelier `name` is after `lead` in what was last encoded than in silence.

        A log-ratio, taken with no context to sway it. The count stops once it is `enough`.
        """
        known, opening = self._opened_with
        if not lead and name == known and np.array_equal(self._samples[: len(opening)], opening):
            return enough
        for chance in accumulate(self._chances(self._encoded, lead, name)):
            if (evidence := math.log(chance / self._baseline(lead, name))) >= enough:
                self._opened_with = self._opened_with if lead else (name, self._samples)
                break
        return evidence

    def _chances(self, encoded: Any, lead: str, name: str) -> Iterator[float]:
        task = [self._tokenizer.token_to_id(token) for token in self._task]
        before = self._tokens(f" {lead}".rstrip())
        for spelling in (name.title(), name.lower()):
            forced = before + self._tokens(f" {spelling}")
            (alignment,) = self._model.align(encoded, task, [forced], _ALIGNED_FRAMES)
            yield math.prod(alignment.text_token_probs[len(before) :]) + 1e-300

    def _prompt(self, context: str) -> list[str]:
        earlier = self._tokenizer.encode(f" {context}", add_special_tokens=False).tokens
        lead = ["<|startofprev|>", *earlier] if context else []
        return [*lead, *self._task, "<|notimestamps|>"]

    def _tokens(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def _load(self, folder: Path) -> None:
        threads = min(os.cpu_count() or 1, MOST_THREADS)
        self._model = ctranslate2.models.Whisper(
            str(folder), self.device, compute_type="auto", intra_threads=threads
        )
        self._features = FeatureExtractor(feature_size=self._model.n_mels)
        language = ["<|en|>", "<|transcribe|>"] if self._model.is_multilingual else []
        self._task = ["<|startoftranscript|>", *language]
        self.encode(np.zeros(SAMPLE_RATE, np.float32))
        silence = self._encoded
        self._baseline = lru_cache(32)(lambda *words: sum(self._chances(silence, *words)))
        self.decode("", most_tokens=2)
