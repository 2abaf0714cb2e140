"""What a recogniser is told, and what it gives back."""

import math
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Transcript:
    text: str
    confidence: float = 1.0
    """From 0 to 1: the geometric mean of the probabilities of its words."""
    unclear: tuple[str, ...] = ()
    """The words that may well have been others. An empty one means that more may have been said."""
    alternatives: tuple[str, ...] = ()
    """Other wordings that are nearly as likely."""


@dataclass(frozen=True)
class Hints:
    name: str = ""
    """The assistant's name, which is to be spotted."""
    likely: Sequence[str] = ()
    """Words and phrases to lean toward, the likeliest first."""
    known: Sequence[str] = ()
    """All that an unclear word may be mended to."""
    awaited: bool = True
    """False if the words matter only after the name, and need no care without it."""
    opens_with_name: bool = False
    """The speech is already known to begin with the name, which need not be spotted."""
    stop: bool = False
    """It is a short sound over a reply, so "stop" is to be spotted. With no name, and nothing
    awaited, that is all that is wanted."""


@dataclass(frozen=True)
class Hypotheses:
    """Evidence is in natural log odds, where 0 is as much as talk gives by chance at its most."""

    plain: Transcript
    with_name: Transcript | None = None
    """The same speech, supposing that the name is where it was spotted."""
    name_evidence: float = -math.inf
    stop_evidence: float = -math.inf
