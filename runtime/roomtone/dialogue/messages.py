"""What a conversation remembers, in no vendor's format."""

import secrets
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, Literal

from roomtone.errors import MisuseError

LONGEST_REQUEST = 4000


@dataclass(frozen=True)
class ToolCall:
    name: str
    arguments: Mapping[str, Any] | str
    """A mapping, or JSON text as the model wrote it, which may be broken."""
    id: str = field(default_factory=lambda: f"call_{secrets.token_hex(6)}")


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant", "tool"]
    text: str
    calls: tuple[ToolCall, ...] = ()
    call_id: str = ""
    """For a tool's result: the call that it answers."""
    foreign: bool = False
    """It holds, or was made from, words that are not the owner's."""
    cut_short: bool = False
    """It was not heard to its end, and `text` is as much as was."""
    private: bool = False
    """It holds, or was made from, the owner's private data."""
    at: float = field(default_factory=lambda: time.time(), compare=False)


@dataclass(frozen=True)
class CallResult:
    text: str
    ok: bool
    foreign: bool = False
    """`text` may hold words that are not the owner's."""
    interrupted: bool = False
    """A person stopped it, and whether it took effect is unknown."""


class Manner(Enum):
    TYPED = auto()
    SPOKEN = auto()
    OVER_PLAYBACK = auto()


@dataclass(frozen=True)
class Request:
    text: str
    manner: Manner = Manner.TYPED
    addressed: bool = True
    guest: bool = False
    overheard: str = ""


def checked_request(text: str) -> str:
    if len(text) > LONGEST_REQUEST:
        raise MisuseError(
            f"That is over the limit of {LONGEST_REQUEST:,} characters for a request."
        )
    if not text.strip():
        raise MisuseError("The request is empty.")
    # Bytes that were not text arrive from a command line as lone surrogates.
    return text.strip().encode(errors="replace").decode()
