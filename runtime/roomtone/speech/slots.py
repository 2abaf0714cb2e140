"""A place in an output queue, and what came of it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum

import trio


class Priority(IntEnum):
    NOTICE = 10
    ALARM = 20
    """Goes before waiting notices."""
    REPLY = 30
    """Answers a person, so it also ends whatever is playing."""


@dataclass(frozen=True)
class Playback:
    heard: str
    """The words that were really played."""
    finished: bool
    """All of it was played."""
    interrupted: bool
    """A person stopped it. If neither is true, it expired or could not be played."""


@dataclass(eq=False)
class Slot:
    turn: int
    priority: Priority
    brief: bool
    """A blip that is over too soon to be worth interrupting."""
    rank: int
    """Whom it is for. See `Venue.rank`."""
    outranked: bool
    """A reply that found a higher rank on the floor, and so waits like a notice."""
    scope: trio.CancelScope = field(default_factory=trio.CancelScope)
    character: Callable[[], int] = lambda: 0
    """Which voice. A turn may choose that after it has taken its place."""
    caption: str = ""
    heard: list[str] = field(default_factory=list)
    """One entry for each clause that has begun. The last may be partial."""
    first_audio_at: float | None = None
    problem: str = ""
    paused: bool = False
    finished: bool = False

    @property
    def urgency(self) -> Priority:
        return Priority.NOTICE if self.outranked else self.priority

    @property
    def playback(self) -> Playback:
        whole = self.finished and not self.problem
        return Playback(" ".join(filter(None, self.heard)), whole, self.scope.cancelled_caught)
