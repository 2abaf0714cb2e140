"""A call's events. Each has a `channel`, so that deleting the call can erase it from the log."""

from dataclasses import dataclass, field

from roomtone import events

CHANNEL = "meet"


@dataclass(frozen=True)
class _CallEvent(events.Event):
    call: int
    channel: str = field(default=CHANNEL, kw_only=True)


@dataclass(frozen=True)
class CallChanged(_CallEvent):
    """`outcome` is empty until the state is `over`. `text` says it in words."""

    event = "meet_call"
    state: str
    text: str
    outcome: str = ""


@dataclass(frozen=True)
class RecordChanged(_CallEvent):
    """The call's record has changed, or has been deleted."""

    event = "meet_record"
    logged = False


@dataclass(frozen=True)
class CallNotice(events.Notice):
    """A notice that holds names or words from a call."""

    private: bool = True
    channel: str = field(default=CHANNEL, kw_only=True)


@dataclass(frozen=True)
class Refused(_CallEvent):
    event = "meet_refused"
    speaker: str
    text: str
