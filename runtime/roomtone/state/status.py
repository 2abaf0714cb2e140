"""The present state, for anyone who may have missed the events that led to it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from roomtone import events
from roomtone.state.bus import EventBus
from roomtone.state.cards import Card, Cards

Flag = Literal["starting", "listening", "thinking", "speaking", "muted", "held", "cannot_hear"]
State = Literal["idle", Flag]

# The first flag that is raised names the state.
_PRECEDENCE: tuple[Flag, ...] = (
    "speaking",
    "thinking",
    "muted",
    "held",
    "cannot_hear",
    "starting",
    "listening",
)
_NEEDED_TO_HEAR = {"microphone", "listener", "audio", "vad", "stt", "wake"}


@dataclass(frozen=True)
class RoomStatus:
    title: str
    state: State
    muted: bool
    problems: dict[str, str]
    """What is wrong with the room's own parts."""


@dataclass(frozen=True)
class Status:
    name: str
    state: State
    muted: bool
    level: float
    """The microphone's level, from 0 (-60 dBFS or less) to 1 (full scale)."""
    problems: dict[str, str]
    """What is wrong now, by part."""
    downloads: dict[str, float | None]
    """The share of each file that has arrived, or None where its size is unknown."""
    confirmations: dict[str, str]
    """The questions that wait for a yes, by id."""
    cards: dict[str, Card]
    """What plugins are showing, by id, the oldest first."""
    voice_level: float
    """The level of what the room's speaker is playing, on the same scale as `level`."""
    caption: str
    """The words that are being spoken in the room, up to the end of the present clause."""
    rooms: dict[str, RoomStatus] = field(default_factory=dict)
    """Every room by its channel, if there are several. The fields above are the first room's."""


class StatusBoard:
    """What all channels share: cards, downloads, open questions and what is wrong."""

    def __init__(
        self, name: str, bus: EventBus, confirmations: Callable[[], dict[str, str]]
    ) -> None:
        self.name = name
        self.bus = bus
        self.confirmations = confirmations
        self.cards = Cards(bus.emit)
        self.downloads: dict[str, float | None] = {}
        self._problems: dict[tuple[str | None, str], str] = {}
        bus.observe(self._note)

    def problems(self, channel: str) -> dict[str, str]:
        """Those of the shared parts, and of that channel's own."""
        return {
            part: problem
            for (owner, part), problem in self._problems.items()
            if owner in {None, channel} and problem
        }

    def own_problems(self, channel: str) -> dict[str, str]:
        found = self.problems(channel).items()
        return {part: problem for part, problem in found if self._problems.get((channel, part))}

    def _note(self, event: events.Event) -> None:
        match event:
            case events.Download(finished=True):
                self.downloads.pop(event.name, None)
            case events.Download():
                self.downloads[event.name] = event.done / event.total if event.total else None
            case events.MicLost():
                self._problems[event.channel, "microphone"] = event.reason
            case events.MicRecovered():
                self._problems.pop((event.channel, "microphone"), None)
            case events.SpeakerLost():
                self._problems[event.channel, "speaker"] = event.reason
            case events.SpeakerRecovered():
                self._problems.pop((event.channel, "speaker"), None)
            case events.Health(state="failed" | "ok"):
                self._problems[event.channel, event.part] = event.reason


class ChannelStatus:
    def __init__(self, channel: str, board: StatusBoard) -> None:
        self.channel = channel
        self.level = self.voice_level = 0.0
        self.caption = ""
        self._board = board
        self._published = False
        self._flags: set[Flag] = set()

    def publish(self) -> None:
        """Report each change of state from now on, as a room does for the screens."""
        self._published = True
        self._board.bus.observe(self._note)

    def __contains__(self, flag: Flag) -> bool:
        return flag in self._flags

    @property
    def state(self) -> State:
        return next((flag for flag in _PRECEDENCE if flag in self._flags), "idle")

    def set(self, **flags: bool) -> None:
        if all((flag in self._flags) == raised for flag, raised in flags.items()):
            return
        before = self.state
        self._flags = {flag for flag in _PRECEDENCE if flags.get(flag, flag in self._flags)}
        if self.state != before and self._published:
            self._board.bus.emit(events.StateChanged(self.state, self.channel))

    def snapshot(self) -> Status:
        board, muted = self._board, "muted" in self
        problems = board.problems(self.channel)
        return Status(
            board.name,
            self.state,
            muted,
            0.0 if muted or "microphone" in problems else round(self.level, 2),
            problems,
            dict(board.downloads),
            board.confirmations(),
            board.cards.current,
            round(self.voice_level, 2) if self.state == "speaking" else 0.0,
            self.caption,
        )

    def _note(self, event: events.Event) -> None:
        if isinstance(event, events.Health | events.MicLost | events.MicRecovered):
            self.set(cannot_hear=not _NEEDED_TO_HEAR.isdisjoint(self._board.problems(self.channel)))
