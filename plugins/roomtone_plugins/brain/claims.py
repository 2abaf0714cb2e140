"""What a clause of a model's reply does, so that one which no tool backs can be withheld."""

import math
import re
from collections.abc import Sequence
from enum import Enum

import numpy as np

from roomtone import Encoder, asks_something
from roomtone_plugins.brain.labels import REPLIES, Scores

# By how much another kind must outscore "plain", and the least score that it needs.
BAR = 0.1, 0.43
# For a claim, that lead depends on the request. "It was a Friday" is knowledge after a question of
# history, and a guess after one that may have been about the user.
GENERALITIES = 0.15, 0.9
CLAIM_LEADS = -0.4, 0.45
LEAST_CLAIM = 0.25
PLAINLY_GENERAL = 0.7
"""The answer to such a request can be about the user only where it speaks of them, or of itself."""
_PERSONAL = re.compile(r"(?i)\b(?:i|we|our|you|your)\b")


class Kind(Enum):
    PLAIN = "plain"
    ACT = "act"
    """It says that something has been done, or will be."""
    STATE = "state"
    """It says how something of the user's is now."""
    DENIAL = "denial"
    """It says that the assistant cannot do something."""
    FILLER = "filler"
    """It says nothing yet, so a tool call may follow."""


async def kinds(clauses: Sequence[str], encoder: Encoder | None, request: Scores) -> list[Kind]:
    """`request` has the labels of what they answer."""
    lead = float(np.interp(request["general"], GENERALITIES, CLAIM_LEADS))
    is_general = request["general"] - max(request["order"], 0) > PLAINLY_GENERAL

    def claim_bar(clause: str) -> tuple[float, float]:
        if not encoder:
            return BAR
        return math.inf if is_general and not _PERSONAL.search(clause) else lead, LEAST_CLAIM

    scores = await REPLIES.scores(clauses, encoder)
    return [_kind(c, own, claim_bar(c)) for c, own in zip(clauses, scores, strict=True)]


def _kind(clause: str, scores: Scores, claim_bar: tuple[float, float]) -> Kind:
    if not clause or (clause.endswith("?") and ("," not in clause or asks_something(clause))):
        return Kind.PLAIN
    # "The lights are off" is between these two, and a claim either way.
    claim = max(Kind.ACT, Kind.STATE, key=lambda kind: scores[kind.value])
    lead = {
        claim: scores["act"] + scores["state"],
        Kind.DENIAL: scores["denial"],
        Kind.FILLER: scores["filler"],
    }
    kind = max(lead, key=lead.__getitem__)
    margin, least = claim_bar if kind is claim else BAR
    return kind if lead[kind] > max(scores["plain"] + margin, least) else Kind.PLAIN
