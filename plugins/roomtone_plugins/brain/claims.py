"""What a clause of a model's reply does, so that one which no tool backs can be withheld."""

from collections.abc import Sequence
from enum import Enum

from roomtone import Encoder, asks_something
from roomtone_plugins.brain.labels import REPLIES, Scores

# By how much another kind must outscore "plain".
MARGIN = 0.1
WARY_MARGIN = -0.03
LEAST = 0.43
"""A clause that is like no example at all is plain."""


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


async def kinds(clauses: Sequence[str], encoder: Encoder | None, *, wary: bool) -> list[Kind]:
    """It is `wary` where the request itself may have been about the user's world."""
    margin = WARY_MARGIN if wary and encoder else MARGIN
    scores = await REPLIES.scores(clauses, encoder)
    return [_kind(*pair, margin) for pair in zip(clauses, scores, strict=True)]


def _kind(clause: str, scores: Scores, margin: float) -> Kind:
    if not clause or (clause.endswith("?") and ("," not in clause or asks_something(clause))):
        return Kind.PLAIN
    lead = {
        # "The lights are off" is between these two, and a claim either way.
        max(Kind.ACT, Kind.STATE, key=lambda kind: scores[kind.value]): scores["act"]
        + scores["state"],
        Kind.DENIAL: scores["denial"],
        Kind.FILLER: scores["filler"],
    }
    kind = max(lead, key=lead.__getitem__)
    return kind if lead[kind] > max(scores["plain"] + margin, LEAST) else Kind.PLAIN
