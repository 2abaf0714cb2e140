"""What a plugin has `roomtone setup` ask."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class SetupStep:
    key: str
    """One of the plugin's own settings."""
    question: str
    choices: Callable[[], Awaitable[Mapping[str, str]]] | None = None
    """Gives values by label, to be picked by number. Anything else can still be typed."""
    trial: Callable[[], Awaitable[str]] | None = None
    """Runs with the answer in force. Returns a finding, or raises `RoomtoneError`."""
    before_trial: str = ""
    """What the person should do, or listen for."""
