"""What a conversation remembers, in no vendor's format."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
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
    """The person interrupted, and `text` is as much as they heard."""


def checked_request(text: str) -> str:
    if len(text) > LONGEST_REQUEST:
        raise MisuseError(
            f"That is over the limit of {LONGEST_REQUEST:,} characters for a request."
        )
    if not text.strip():
        raise MisuseError("The request is empty.")
    # Bytes that were not text arrive from a command line as lone surrogates.
    return text.strip().encode(errors="replace").decode()
