"""What a conversation remembers, in no vendor's format."""

import secrets
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal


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
    failed: bool = field(default=False, kw_only=True)
    """For a tool's result: the call was refused, or did not succeed."""
    at: float = field(default_factory=lambda: time.time(), compare=False)


@dataclass(frozen=True)
class CallResult:
    text: str
    ok: bool
    foreign: bool = False
    """`text` may hold words that are not the owner's."""
    interrupted: bool = False
    """A person stopped it, and whether it took effect is unknown."""
    invalid: str = ""
    """The parameter whose value the tool's types refused, if that is why it failed."""
