"""Kernel ridge regression, which learns from a few examples of each kind in one linear solve."""

import hashlib
import io
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

import numpy as np

from roomtone.audio.pcm import Samples as Vectors
from roomtone.storage.paths import model_cache, write_privately

SHARPNESS = 2
RIDGE = 0.1
BLOCK = 1000


@dataclass(frozen=True)
class KernelRidge:
    examples: Vectors
    weights: Vectors

    @classmethod
    def fit(cls, examples: Vectors, targets: Vectors) -> Self:
        """Each example is a row of unit length, and has a row of targets. It blocks."""
        gram = _kernel(examples, examples)
        gram[np.diag_indices_from(gram)] += RIDGE
        return cls(examples, _solve(gram, targets).astype(np.float32))

    @classmethod
    def fit_once(cls, name: str, examples: Vectors, targets: Vectors) -> Self:
        """As `fit`, for so many examples that the weights are worth a file in the cache."""
        digest = hashlib.sha256(f"{SHARPNESS} {RIDGE}".encode())
        for part in (examples, targets):
            digest.update(part.data)
        file = model_cache() / "fitted" / f"{name}.{digest.hexdigest()[:16]}.npy"
        with suppress(OSError, ValueError, EOFError):
            return cls(examples, np.load(file))
        fitted = cls.fit(examples, targets)
        np.save(saved := io.BytesIO(), fitted.weights)
        with suppress(OSError):  # A full or read-only disk costs nothing but time.
            for stale in file.parent.glob(f"{name}.*"):
                stale.unlink()
            write_privately(file, saved.getvalue())
        return fitted

    def predict(self, vectors: Vectors) -> Vectors:
        return _kernel(vectors, self.examples) @ self.weights


def _solve(gram: Vectors, targets: Vectors) -> Vectors:
    """By blocks and in place, since numpy would make two copies of it all in double precision."""
    if len(gram) <= BLOCK:
        return np.linalg.solve(gram, targets)
    inverse = np.linalg.inv(gram[:BLOCK, :BLOCK])
    edge, rest = gram[:BLOCK, BLOCK:], gram[BLOCK:, BLOCK:]
    scaled = inverse @ edge
    rest -= edge.T @ scaled
    later = _solve(rest, (targets[BLOCK:] - scaled.T @ targets[:BLOCK]).astype(np.float32))
    return np.vstack([inverse @ targets[:BLOCK] - scaled @ later, later])


def _kernel(first: Vectors, second: Vectors) -> Vectors:
    likeness: Vectors = first @ second.T
    likeness -= 1
    likeness *= SHARPNESS
    return np.exp(likeness, out=likeness)
