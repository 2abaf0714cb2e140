"""What a plugin has `roomtone setup` ask."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class SetupStep:
    key: str
    """One of the plugin's own settings, unless it has `present` and `save`."""
    question: str
    choices: Callable[[], Awaitable[Mapping[str, str]]] | None = None
    """Gives values by label, to be picked by number. Anything else can still be typed."""
    trial: Callable[[], Awaitable[str]] | None = None
    """Runs with the answer in force. Returns a finding, or raises `RoomtoneError`."""
    before_trial: str = ""
    """What the person should do, or listen for."""
    sample: str = ""
    """Words that are spoken in the room with the answer in force, in place of a trial."""
    present: Callable[[], Awaitable[str]] | None = None
    """Gives the value of something that the plugin keeps itself, outside the settings."""
    save: Callable[[str], Awaitable[None]] | None = None
    """Keeps such a value and puts it in force, before any trial. `MisuseError` refuses it."""
