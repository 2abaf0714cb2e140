"""What the companion tells others about itself."""

from dataclasses import dataclass
from typing import Literal

from roomtone import events


@dataclass(frozen=True)
class Tab:
    id: int
    window: int
    url: str
    title: str


@dataclass(frozen=True)
class PausedTab:
    """It is on a site that is not shared, so its address and its title are not known."""

    id: int
    sites: list[str]
    """The origins that are shared in it."""


@dataclass(frozen=True)
class CompanionStatus:
    relay: Literal["off", "stopped", "running", "failed"]
    """`off` until it is paired; `stopped` while it is paired and no assistant is listening."""
    problem: str
    port: int
    extension_id: str
    extension_folder: str
    connected: bool
    refused: str
    """Why a connection was last turned away, unless one has been accepted since."""
    tabs: list[Tab]
    paused: list[PausedTab]
    chosen: int | None
    """The shared tab that the user looked at last. It may be a paused one."""
    flows: dict[int, str]
    """The flow that is working in a tab, by the tab's id."""


@dataclass(frozen=True)
class CompanionChanged(events.Event):
    """The status has changed."""

    event = "companion"
    logged = False


@dataclass(frozen=True)
class CompanionRefused(events.Event):
    event = "companion_refused"
    reason: str
