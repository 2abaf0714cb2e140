"""The present state, for anyone who may have missed the events that led to it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from roomtone import events
from roomtone.bus import EventBus
from roomtone.cards import Card, Cards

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


class StatusBoard:
    def __init__(
        self, name: str, bus: EventBus, confirmations: Callable[[], dict[str, str]]
    ) -> None:
        self._confirmations = confirmations
        self.level = self.voice_level = 0.0
        self.caption = ""
        self.cards = Cards(bus.emit)
        self._name = name
        self._bus = bus
        self._flags: set[Flag] = set()
        self._problems: dict[str, str] = {}
        self._downloads: dict[str, float | None] = {}
        bus.observe(self._note)

    @property
    def state(self) -> State:
        return next((flag for flag in _PRECEDENCE if flag in self._flags), "idle")

    @property
    def muted(self) -> bool:
        return "muted" in self._flags

    def set(self, **flags: bool) -> None:
        before = self.state
        self._flags = {flag for flag in _PRECEDENCE if flags.get(flag, flag in self._flags)}
        if self.state != before:
            self._bus.emit(events.StateChanged(self.state))

    def snapshot(self) -> Status:
        level = 0.0 if self.muted or "microphone" in self._problems else round(self.level, 2)
        return Status(
            self._name,
            self.state,
            self.muted,
            level,
            dict(self._problems),
            dict(self._downloads),
            self._confirmations(),
            self.cards.current,
            round(self.voice_level, 2) if self.state == "speaking" else 0.0,
            self.caption,
        )

    def _note(self, event: events.Event) -> None:
        match event:
            case events.Download(finished=True):
                self._downloads.pop(event.name, None)
            case events.Download():
                self._downloads[event.name] = event.done / event.total if event.total else None
            case events.MicLost():
                self._report("microphone", event.reason)
            case events.MicRecovered():
                self._report("microphone", "")
            case events.SpeakerLost():
                self._report("speaker", event.reason)
            case events.SpeakerRecovered():
                self._report("speaker", "")
            case events.Health(state="failed" | "ok"):
                self._report(event.part, event.reason)

    def _report(self, part: str, problem: str) -> None:
        if problem:
            self._problems[part] = problem
        else:
            self._problems.pop(part, None)
        self.set(cannot_hear=not _NEEDED_TO_HEAR.isdisjoint(self._problems))
