"""What a clause of a model's reply does, so that one which no tool backs can be withheld."""

import re
from collections.abc import Sequence
from enum import Enum

from roomtone import Encoder, asks_something
from roomtone_plugins.brain.labels import REPLIES, Scores

# By how much another kind must outscore "plain", and the least score that it needs.
BAR = 0.1, 0.43
# Most examples are plain, so by meaning a claim falls short of that, and has lower bars.
CLAIM_BAR = -0.03, 0.3
WARY_CLAIM_BAR = -0.12, 0.25
FOR_I_DID = 0.4
_I_DID = re.compile(
    r"I(?:'ve| have)?(?: just| also| already)?"
    r" (?:\w+[^e]ed|sent|went|put|set|told|paid|made|let|got)\b"
)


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


async def kinds(
    clauses: Sequence[str], encoder: Encoder | None, *, wary: bool, to_remark: bool
) -> list[Kind]:
    """It is `wary` where the request itself may have been about the user's world."""
    claim_bar = (WARY_CLAIM_BAR if wary else CLAIM_BAR) if encoder else BAR
    scores = await REPLIES.scores(clauses, encoder)
    for clause, own in zip(clauses, scores, strict=True):
        # Asked for a joke or a poem, it may well say what "I" did. After a remark it has no cause.
        own["act"] += FOR_I_DID * bool(to_remark and _I_DID.match(clause))
    return [_kind(*pair, claim_bar) for pair in zip(clauses, scores, strict=True)]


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
