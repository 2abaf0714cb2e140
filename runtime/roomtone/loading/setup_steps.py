"""What a plugin has `roomtone setup` ask, and the console's Settings page show."""

from collections.abc import Awaitable, Callable, Collection, Mapping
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

    section: str = ""
    """The plugin's heading on the page. One step names it, or else it is the plugin's name."""
    label: str = ""
    """The field's name on the page, in place of the key."""
    hint: str = ""
    """The line under the field, in place of the question."""
    show_item: Callable[[str], str] | None = None
    """For a list whose items may be secret: all that is ever shown of one."""
    sent_to: Collection[str] | None = None
    """For a key: the addresses that these settings would send it to. With none, it is not asked
    for. If this is left out, a change to any other text in the table counts as a new address."""
    variables: Collection[str] = ()
    """For a key: the environment variables that are read when no file is named."""
