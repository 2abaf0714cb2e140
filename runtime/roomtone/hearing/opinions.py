"""One or two recognisers' hypotheses about the same speech, taken together."""

import math
from dataclasses import dataclass

from roomtone.hearing.transcripts import Hypotheses, Transcript
from roomtone.text import plain

LEAST_EVIDENCE = -4.0
"""One recogniser's missing a word counts no further against it than this."""


@dataclass(frozen=True)
class Opinions:
    first: Hypotheses
    second: Hypotheses | None = None
    is_first: bool = True
    """A second opinion has not been sought yet."""

    @property
    def plain(self) -> Transcript:
        return (self.second or self.first).plain

    @property
    def with_name(self) -> Transcript | None:
        return (self.second and self.second.with_name) or self.first.with_name

    @property
    def name_evidence(self) -> float:
        return _mean([each.name_evidence for each in (self.first, self.second) if each])

    @property
    def stop_evidence(self) -> float:
        return _mean([each.stop_evidence for each in (self.first, self.second) if each])

    @property
    def agree(self) -> bool:
        """Two recognisers make the same words out of speech, but not out of a sneeze."""
        if self.second is None:
            return True
        one, other = (plain(each.plain.text).split() for each in (self.first, self.second))
        return bool(set(one[-2:]) & set(other) and (len(other) > 2 or one[-1] == other[-1]))

    def alternatives(self, chosen: Transcript) -> tuple[str, ...]:
        """The wordings that it cannot tell from the chosen one."""
        first = self.first.plain if chosen is self.plain else self.first.with_name
        is_open = first and chosen.unclear and first.confidence > chosen.confidence
        return (*chosen.alternatives, first.text) if first and is_open else chosen.alternatives


def _mean(evidence: list[float]) -> float:
    if not evidence[1:] or max(evidence) == -math.inf:
        return evidence[0]
    return sum(max(each, LEAST_EVIDENCE) for each in evidence) / len(evidence)
