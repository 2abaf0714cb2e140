"""Which skill a sentence is about, by meaning: kernel ridge regression on sentence embeddings.

Fitting is one linear solve, so it is done afresh whenever the skills change.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from importlib import resources

import numpy as np
import trio

from roomtone.audio.pcm import Samples as Vectors
from roomtone.protocols import Encoder
from roomtone.text import plain
from roomtone.understanding.ridge import KernelRidge
from roomtone.understanding.skills import Skill

FOR_FEW = 1.5
"""A tool with few examples scores too low, so its scores grow by this over their number."""
TOO_ALIKE = 0.72
"""A general counter-example this close to a skill's example is about it, and is left out."""


class Classifier:
    def __init__(self, skills: Sequence[Skill], ridge: KernelRidge) -> None:
        self.skills = skills
        self._ridge = ridge

    @classmethod
    async def fit(cls, skills: Sequence[Skill], encoder: Encoder) -> "Classifier":
        shown = await trio.to_thread.run_sync(_examples, skills)
        others = resources.files(__package__).joinpath("other_requests.txt").read_text("utf-8")
        general = [plain(line) for line in others.splitlines() if line and line[0] != "#"]
        vectors = await encoder.encode([*shown, *general], keep=True)
        labels = [*shown.values(), *[-1] * len(general)]
        ridge = await trio.to_thread.run_sync(_solve, vectors, labels, len(shown), len(skills))
        counts = Counter(skills[label].tool for label in labels if label >= 0)
        boost = [1 + FOR_FEW / max(counts[skill.tool], 5) for skill in skills]
        return cls(skills, replace(ridge, weights=ridge.weights * np.array(boost, np.float32)))

    async def scores(self, text: str, encoder: Encoder) -> dict[Skill, float]:
        """Near 1 for a sentence like a skill's examples, and near 0 for any other."""
        (scores,) = self._ridge.predict(await encoder.encode([plain(text)]))
        return dict(zip(self.skills, map(float, scores), strict=True))


def _examples(skills: Sequence[Skill]) -> dict[str, int]:
    for skill in skills:
        _ = skill.topic  # Worked out here, in a thread, and not during the first request.
    shown = {plain(text): -1 for skill in skills for text in skill.tool.counter_examples}
    return shown | {plain(text): i for i, skill in enumerate(skills) for text in skill.samples}


def _solve(vectors: Vectors, labels: list[int], own: int, count: int) -> KernelRidge:
    return _solved(vectors.tobytes(), tuple(labels), own, count)


@lru_cache(1)  # Tests start hundreds of assistants with the same skills.
def _solved(data: bytes, labels: tuple[int, ...], own: int, count: int) -> KernelRidge:
    vectors, classes = np.frombuffer(data, np.float32).reshape(len(labels), -1), np.array(labels)
    nearest = (vectors @ vectors[classes >= 0].T).max(axis=1, initial=0)
    kept = (np.arange(len(labels)) < own) | (nearest < TOO_ALIKE)
    targets = (classes[kept, None] == np.arange(count)).astype(np.float32)
    return KernelRidge.fit(vectors[kept], targets)
