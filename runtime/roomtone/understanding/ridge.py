"""Kernel ridge regression, which learns from a few examples of each kind in one linear solve."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from roomtone.audio.pcm import Samples as Vectors

SHARPNESS = 2
RIDGE = 0.1


@dataclass(frozen=True)
class KernelRidge:
    examples: Vectors
    weights: Vectors

    @classmethod
    def fit(cls, examples: Vectors, targets: Vectors) -> Self:
        """Each example is a row of unit length, and has a row of targets. It blocks."""
        gram = _kernel(examples, examples)
        gram[np.diag_indices_from(gram)] += RIDGE
        return cls(examples, np.linalg.solve(gram, targets).astype(np.float32))

    def predict(self, vectors: Vectors) -> Vectors:
        return _kernel(vectors, self.examples) @ self.weights


def _kernel(first: Vectors, second: Vectors) -> Vectors:
    likeness: Vectors = first @ second.T
    likeness -= 1
    likeness *= SHARPNESS
    return np.exp(likeness, out=likeness)
