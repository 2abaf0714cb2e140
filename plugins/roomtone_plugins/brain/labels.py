"""Labels a sentence by the examples in a folder, by its meaning and by its wording.

Embeddings barely tell "I set a timer" from "set a timer", so the words themselves count too. With
no encoder, they are all that there is.
"""

import re
import zlib
from collections import defaultdict
from collections.abc import Sequence
from importlib import resources
from itertools import pairwise

import numpy as np
import trio

from roomtone import Encoder, KernelRidge, Samples, plain, stem

WORD_SLOTS = 1024
LONGEST = 400
"""In characters. How a long text begins says what it is."""
_ENDING = re.compile(r"^(?:\w{2,}(ed|ing)|\d+)$")

Scores = dict[str, float]


class Labeller:
    def __init__(self, folder: str, wording: float) -> None:
        """`wording` is the share of likeness that comes from the words."""
        self._folder = folder
        self._wording = wording
        self._fitted: dict[bool, tuple[Encoder | None, list[str], KernelRidge]] = {}

    async def scores(self, texts: Sequence[str], encoder: Encoder | None) -> list[Scores]:
        """Each label's is near 1 for a text like its examples, and near 0 for any other."""
        if (fitted := self._fitted.get(encoder is None)) is None or fitted[0] is not encoder:
            fitted = self._fitted[encoder is None] = encoder, *await self._fit(encoder)
        _, labels, ridge = fitted
        rows = ridge.predict(await self._features(texts, encoder)) if texts else ()
        return [dict(zip(labels, map(float, row), strict=True)) for row in rows]

    async def _fit(self, encoder: Encoder | None) -> tuple[list[str], KernelRidge]:
        examples = _read(self._folder)
        labels = sorted({label for own in examples.values() for label in own})
        targets = [[label in own for label in labels] for own in examples.values()]
        features = await self._features(list(examples), encoder, keep=True)
        return labels, await trio.to_thread.run_sync(
            KernelRidge.fit, features, np.array(targets, np.float32)
        )

    async def _features(
        self, texts: Sequence[str], encoder: Encoder | None, *, keep: bool = False
    ) -> Samples:
        words = await trio.to_thread.run_sync(word_vectors, texts) if keep else word_vectors(texts)
        if encoder is None:
            return words
        meanings = await embed(texts, encoder, keep=keep)
        return np.hstack([meanings * (1 - self._wording) ** 0.5, words * self._wording**0.5])


async def embed(texts: Sequence[str], encoder: Encoder | None, *, keep: bool = False) -> Samples:
    if encoder is None:
        return word_vectors(texts)
    return await encoder.encode([plain(text[:LONGEST]) for text in texts], keep=keep)


def word_vectors(texts: Sequence[str]) -> Samples:
    """Each text's words and pairs of words, hashed into a row of unit length."""
    vectors = np.zeros((len(texts), WORD_SLOTS), np.float32)
    for row, text in zip(vectors, texts, strict=True):
        words = ["^", *plain(text[:LONGEST]).replace("'", " ").split()]
        # The endings let "I added" teach it "I dimmed", whatever the verb.
        stems, shapes = list(map(stem, words)), [_ENDING.sub(r"-\1", word) for word in words]
        pairs = map(" ".join, [*pairwise(stems), *pairwise(shapes)])
        for term in {*stems[1:], *pairs} or {""}:
            slot, sign = divmod(zlib.crc32(term.encode()) % (2 * WORD_SLOTS), 2)
            row[slot] += 1 if sign else -1
        row /= np.linalg.norm(row) or 1
    return vectors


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


REQUESTS = Labeller("requests", wording=0.2)
"""By subject. "order" asks for a change, and "tools" marks descriptions of tools that serve it."""
REPLIES = Labeller("replies", wording=0.3)


async def prepare(encoder: Encoder | None) -> None:
    for labeller in (REQUESTS, REPLIES):
        await labeller.scores([], encoder)
