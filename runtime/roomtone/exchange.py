"""All that passes between hearing and dialogue: a request one way, an expectation the other."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple, Protocol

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
    alternatives: Sequence[str] = ()
    """Other wordings that hearing could not tell from this one."""
    amends: bool = False
    """It takes the place of the last request, which was cut at a pause."""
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


class Vocabulary(NamedTuple):
    likely: Sequence[str] = ()
    """The few words that the recogniser should favour, the likeliest first."""
    known: Sequence[str] = ()


class Expectation(Protocol):
    """Nothing here has an effect, so the words may be provisional, or meant for someone else."""

    @property
    def awaited(self) -> Awaited: ...

    def is_complete(self, text: str) -> bool:
        """These words would do as a whole request."""

    def hinges_on(self, text: str, unclear: Sequence[str], others: Sequence[str]) -> bool:
        """It would ask for something else if those words were wrong, or in another wording."""

    def cannot_amend(self, text: str) -> bool:
        """More could be said of this request, and what it does could not be taken back."""

    async def vocabulary(self, heard: str) -> Vocabulary:
        """The words that may come next. `heard` is a first transcript of them, if there is one."""

    async def is_meant(self, text: str) -> bool:
        """Though it lacks the name, it is an answer, a skill's request, or follows on."""

    async def continued(self, text: str) -> str | None:
        """The last request with these words at its end, if they are the rest of it."""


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
