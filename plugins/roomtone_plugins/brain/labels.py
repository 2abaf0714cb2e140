"""Labels a sentence by the examples in a folder, by its meaning and by its wording.

Embeddings barely tell "I set a timer" from "set a timer", so the words themselves count too. With
no encoder, they are all that there is.
"""

import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from importlib import resources

import numpy as np
import trio

from roomtone import FUNCTION_WORDS, Encoder, KernelRidge, Samples, plain, return_freed_memory, stem

WORD_SLOTS = 512
WORD_SLOTS_ALONE = 1024
WORDING = 0.3
"""The share of likeness that comes from the words."""
LONGEST = 400
"""In characters. How a long text begins says what it is."""
_ENDING = re.compile(r"(?:ed|ing|s|)$")

Scores = dict[str, float]


class Labeller:
    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._fitted: dict[bool, tuple[Encoder | None, list[str], KernelRidge]] = {}

    async def scores(self, texts: Sequence[str], encoder: Encoder | None) -> list[Scores]:
        """Each label's is near 1 for a text like its examples, and near 0 for any other."""
        if (fitted := self._fitted.get(encoder is None)) is None or fitted[0] is not encoder:
            fitted = self._fitted[encoder is None] = encoder, *await self._fit(encoder)
            return_freed_memory()
        _, labels, ridge = fitted
        rows = ridge.predict(await self._features(texts, encoder)) if texts else ()
        return [dict(zip(labels, map(float, row), strict=True)) for row in rows]

    def forget_words_alone(self) -> None:
        self._fitted.pop(True, None)

    async def _fit(self, encoder: Encoder | None) -> tuple[list[str], KernelRidge]:
        examples = _read(self._folder)
        labels = sorted({label for own in examples.values() for label in own})
        targets = [[label in own for label in labels] for own in examples.values()]
        features = await self._features(list(examples), encoder, keep=True)
        name = self._folder if encoder else f"{self._folder}-by-words"
        return labels, await trio.to_thread.run_sync(
            KernelRidge.fit_once, name, features, np.array(targets, np.float32)
        )

    async def _features(
        self, texts: Sequence[str], encoder: Encoder | None, *, keep: bool = False
    ) -> Samples:
        wording = partial(_wording, texts, WORD_SLOTS if encoder else WORD_SLOTS_ALONE)
        words = await trio.to_thread.run_sync(wording) if keep else wording()
        if encoder is None:
            return words
        meanings = await embed(texts, encoder, keep=keep)
        return np.hstack([meanings * (1 - WORDING) ** 0.5, words * WORDING**0.5])


async def embed(texts: Sequence[str], encoder: Encoder | None, *, keep: bool = False) -> Samples:
    if encoder is None:
        return _hashed(texts, _stems, WORD_SLOTS_ALONE)
    return await encoder.encode([plain(text[:LONGEST]) for text in texts], keep=keep)


def _wording(texts: Sequence[str], slots: int) -> Samples:
    return _unit(_hashed(texts, _stems, slots) + _hashed(texts, _frames, slots))


def _stems(words: list[str]) -> set[str]:
    return set(map(stem, words))


def _frames(words: list[str]) -> set[str]:
    """Runs of small words and endings. By them, "I added" teaches it "I dimmed"."""
    frame = ["^", *(w if w in FUNCTION_WORDS else f"-{_ENDING.findall(w)[0]}" for w in words)]
    return {f"~{' '.join(frame[at : at + n])}" for n in (1, 2, 3) for at in range(len(frame))}


def _hashed(texts: Sequence[str], terms: Callable[[list[str]], set[str]], slots: int) -> Samples:
    vectors = np.zeros((len(texts), slots), np.float32)
    for row, text in zip(vectors, texts, strict=True):
        for term in terms(plain(text[:LONGEST]).replace("'", " ").split()) or {""}:
            slot, sign = divmod(zlib.crc32(term.encode()) % (2 * slots), 2)
            row[slot] += 1 if sign else -1
    return _unit(vectors)


def _unit(rows: Samples) -> Samples:
    rows /= np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-6)
    return rows


def _read(folder: str) -> dict[str, set[str]]:
    """Each example's labels, which are the words of the heading above it."""
    examples, labels = defaultdict[str, set[str]](set), list[str]()
    files = sorted(resources.files(__package__).joinpath(folder).iterdir(), key=str)
    for line in "".join(file.read_text("utf-8") for file in files).splitlines():
        if line.startswith("["):
            labels = line.strip("[]").split()
        elif line and not line.startswith("#"):
            for example in line.split(" | "):
                examples[example].update(labels)
    return examples


REQUESTS = Labeller("requests")
"""By subject, or as "general", a "remark" or some other "task".

An "order" also asks for a change, and "tools" marks descriptions of the tools for a subject.
"""
REPLIES = Labeller("replies")


async def prepare(encoder: Encoder | None) -> None:
    for labeller in (REQUESTS, REPLIES):
        labeller.forget_words_alone()
        await labeller.scores([], encoder)
