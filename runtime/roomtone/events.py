"""Everything notable that happens, as small frozen values."""

import time
from dataclasses import asdict, dataclass, field
from typing import Any, ClassVar, Literal

__all__ = [
    "Asked",
    "BargeIn",
    "CardGone",
    "CardShown",
    "ConfirmationAsked",
    "Download",
    "Erased",
    "Event",
    "Health",
    "Heard",
    "Ignored",
    "LessonsChanged",
    "MicLost",
    "MicRecovered",
    "ModelReady",
    "NarrationDropped",
    "Notice",
    "Ready",
    "RecogniserRebuilt",
    "Reply",
    "Restarting",
    "Resumed",
    "SpeakerLost",
    "SpeakerRecovered",
    "Spoken",
    "StateChanged",
    "Stopped",
    "ToolCalled",
    "ToolResult",
    "TurnDone",
    "TurnEvent",
    "Understood",
    "Wake",
]

FIRST_ROOM = "room"
"""The channel of the microphone and speaker in `[audio]`."""

Taker = Literal["skill", "model", "answer", "stop", "nothing"]
"""What takes a request. An "answer" goes to the question that was open."""

_STARTED = time.monotonic()


@dataclass(frozen=True)
class Event:
    """A plugin's own event is a frozen dataclass under this one, with its own `event` name."""

    event: ClassVar[str]
    logged: ClassVar[bool] = True
    """False keeps it out of the log: for what is frequent, or private and stored elsewhere."""
    t: float = field(
        default_factory=lambda: round(time.monotonic() - _STARTED, 3), kw_only=True, compare=False
    )

    def record(self) -> dict[str, Any]:
        """The JSON form, as `--json` prints it."""
        return {"event": self.event, **asdict(self)}


@dataclass(frozen=True)
class Ready(Event):
    """It is listening, and skills work."""

    event = "ready"


@dataclass(frozen=True)
class Restarting(Event):
    """It is about to start again with new settings, on the same port."""

    event = "restarting"


@dataclass(frozen=True)
class ModelReady(Event):
    """The language model is warm."""

    event = "model_ready"
    model: str


@dataclass(frozen=True)
class StateChanged(Event):
    event = "state"
    logged = False
    state: str
    channel: str = FIRST_ROOM


@dataclass(frozen=True)
class Notice(Event):
    """Something that the user should read."""

    event = "notice"
    text: str
    private: bool = False
    """It holds the user's own words, and so must stay out of a system log."""


@dataclass(frozen=True)
class Health(Event):
    """A plugin, engine or service changed state. `reason` says why it failed."""

    event = "health"
    part: str
    state: Literal["starting", "ok", "failed"]
    reason: str = ""
    channel: str | None = None
    """The room whose own part it is, or None for one that all share."""


@dataclass(frozen=True)
class Download(Event):
    """Progress in bytes. The last event of a file has `finished`, however it ended."""

    event = "download"
    logged = False
    name: str
    done: int
    total: int | None
    finished: bool = False


@dataclass(frozen=True)
class CardShown(Event):
    """It stays in the status until it is gone."""

    event = "card"
    logged = False
    id: str
    kind: str
    title: str
    text: str
    choices: tuple[str, ...]


@dataclass(frozen=True)
class CardGone(Event):
    event = "card_gone"
    logged = False
    id: str


@dataclass(frozen=True)
class Erased(Event):
    """Something private was deleted. Whoever keeps recent turns must drop them."""

    event = "erased"


@dataclass(frozen=True)
class LessonsChanged(Event):
    """A sentence was taught, or one that had been was removed."""

    event = "lessons"
    logged = False


@dataclass(frozen=True)
class Stopped(Event):
    event = "stopped"
    by: str
    channel: str | None = None
    """Where it was told to stop by voice, or None if everything was stopped."""


@dataclass(frozen=True)
class _DeviceEvent(Event):
    reason: str
    channel: str = FIRST_ROOM


class MicLost(_DeviceEvent):
    event = "mic_lost"


class MicRecovered(_DeviceEvent):
    event = "mic_recovered"


class SpeakerLost(_DeviceEvent):
    event = "speaker_lost"


class SpeakerRecovered(_DeviceEvent):
    event = "speaker_recovered"


@dataclass(frozen=True)
class RecogniserRebuilt(Event):
    event = "recogniser_rebuilt"
    reason: str


@dataclass(frozen=True)
class TurnEvent(Event):
    """`turn` is unique within a run, across channels."""

    channel: str
    turn: int


class Wake(TurnEvent):
    """It was addressed by name."""

    event = "wake"


class BargeIn(TurnEvent):
    """A person was heard over playback, which is now paused."""

    event = "barge_in"


class Resumed(TurnEvent):
    event = "resumed"


@dataclass(frozen=True)
class _Words(TurnEvent):
    text: str


class Heard(_Words):
    """The request, without the name."""

    event = "heard"


@dataclass(frozen=True)
class Understood(_Words):
    """How the request is taken. `text` is what it was taught to mean, and is otherwise empty.

    After "nothing", a responder that asks a language model sends another, with no `text`.
    """

    event = "understood"
    logged = False
    by: Taker
    confirmation: str = ""
    """The id of the one that it answers."""


class Reply(_Words):
    """One stretch of the answer as written. One that starts a line begins with the line break."""

    event = "reply"


class Spoken(_Words):
    """What was really played."""

    event = "spoken"


class NarrationDropped(_Words):
    """What the model wrote that was withheld."""

    event = "narration_dropped"


@dataclass(frozen=True)
class ConfirmationAsked(_Words):
    """`text` is the question. It stays in the status until it is answered or lapses."""

    event = "confirmation"
    id: str


@dataclass(frozen=True)
class Asked(_Words):
    """It asked for a detail or a choice. `name` is the tool, and `missing` lists its parameters."""

    event = "asked"
    name: str
    missing: tuple[str, ...]


@dataclass(frozen=True)
class Ignored(TurnEvent):
    """`text` is empty unless the setting `log.overheard` is on."""

    event = "ignored"
    reason: str
    text: str = ""


@dataclass(frozen=True)
class ToolCalled(TurnEvent):
    event = "tool_call"
    call_id: str
    name: str
    arguments: Any


@dataclass(frozen=True)
class ToolResult(TurnEvent):
    event = "tool_result"
    call_id: str
    name: str
    ok: bool
    asks: bool = False
    """It has not failed, but needs a yes or a detail first."""


@dataclass(frozen=True)
class TurnDone(TurnEvent):
    """Times are None for a stage that the turn did not have.

    `endpoint_ms`, `first_audio_ms` and `total_ms` count from the end of the person's speech.
    """

    event = "turn_done"
    outcome: Literal["answered", "interrupted", "failed"]
    total_ms: int
    first_audio_ms: int | None = None
    endpoint_ms: int | None = None
    recognise_ms: int | None = None
    answer_ms: int | None = None
    synthesise_ms: int | None = None
    error: str = ""
