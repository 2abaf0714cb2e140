"""All that passes between hearing and dialogue: a request one way, an expectation the other."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from roomtone.errors import MisuseError

LONGEST_REQUEST = 4000


class Manner(Enum):
    TYPED = auto()
    SPOKEN = auto()
    OVER_PLAYBACK = auto()


@dataclass(frozen=True)
class Request:
    text: str
    manner: Manner = Manner.TYPED
    addressed: bool = True
    """False for speech without the name, which may have been meant for someone else."""
    guest: bool = False
    overheard: str = ""
    pressed: bool | None = None
    """It is a button's yes or no, and `text` only describes that."""
    turn: int | None = None
    """The turn's number, if events have already used one."""
    speech_ended: float | None = None
    """On Trio's clock."""
    recognition_seconds: float | None = None


class Awaited(Enum):
    NOTHING = auto()
    FOLLOW_UP = auto()
    """It has just replied, and the person may go on."""
    ANSWER = auto()
    """It has asked a question."""


@dataclass(frozen=True)
class Expectation:
    awaited: Awaited
    is_complete: Callable[[str], bool]
    """Would these words do as a whole request? It has no effects, so they may be provisional."""


def checked_request(text: str) -> str:
    if len(text) > LONGEST_REQUEST:
        raise MisuseError(
            f"That is over the limit of {LONGEST_REQUEST:,} characters for a request."
        )
    if not text.strip():
        raise MisuseError("The request is empty.")
    # Other encodings arrive as lone surrogates or, from UTF-16, as a NUL beside each letter.
    if re.search(r"[\x00\ud800-\udfff]", text):
        raise MisuseError("The request is not UTF-8 text. Save or type it as UTF-8.")
    return text.strip()
