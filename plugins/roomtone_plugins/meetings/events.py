"""The plugin's events. The names of their fields are part of the API."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

from roomtone.events import Event
from roomtone_plugins.meetings.meeting import Meeting


@dataclass(frozen=True)
class SessionChanged(Event):
    event = "session_changed"
    logged = False
    sessionId: str


@dataclass(frozen=True)
class MeetingEvent(Event):
    # What these hold is stored with the meeting, and must go when that does.
    logged = False
    sessionId: str
    meetingId: str


@dataclass(frozen=True)
class Invited(MeetingEvent):
    event = "meeting_invite"
    meetingTypeId: str
    agentName: str
    title: str
    description: str

    @classmethod
    def to(cls, meeting: Meeting) -> Self:
        about = meeting.meeting_type_id, meeting.agent_name, meeting.title, meeting.description
        return cls(meeting.session_id, meeting.id, *about)


@dataclass(frozen=True)
class Declined(MeetingEvent):
    event = "meeting_declined"
    logged = True
    expired: bool
    withdrawn: bool


@dataclass(frozen=True)
class Started(MeetingEvent):
    event = "meeting_started"
    logged = True
    agentName: str
    canvasType: str


@dataclass(frozen=True)
class Said(MeetingEvent):
    event = "meeting_message"
    role: str
    content: str


@dataclass(frozen=True)
class Activity(MeetingEvent):
    event = "meeting_activity"
    answering: bool
    drawing: bool


@dataclass(frozen=True)
class CanvasUpdated(MeetingEvent):
    event = "meeting_canvas_update"
    canvasType: str
    data: dict[str, Any]


@dataclass(frozen=True)
class OutcomeRecorded(MeetingEvent):
    event = "meeting_outcome"
    outcomeType: str
    data: dict[str, Any]


@dataclass(frozen=True)
class Ended(MeetingEvent):
    event = "meeting_ended"
    outcomes: list[dict[str, Any]]


@dataclass(frozen=True)
class Blocking(MeetingEvent):
    event = "meeting_blocking_task"
    logged = True
    task_id: str
    meeting_type_id: str


@dataclass(frozen=True)
class Unblocking(MeetingEvent):
    event = "meeting_unblocking_task"
    logged = True
    task_id: str


def between(before: Meeting | None, after: Meeting) -> Iterator[Event]:
    """The events that tell of one stored change. `before` is None for a new meeting."""
    ids = after.session_id, after.id
    became = None if before and before.status == after.status else after.status
    was_blocking = bool(before and before.blocking)
    if became == "invited":
        yield Invited.to(after)
    if became == "active":
        yield Started(*ids, after.agent_name, after.canvas_type)
    if after.task_id and after.blocking and not was_blocking:
        yield Blocking(*ids, after.task_id, after.meeting_type_id)
    for remark in after.messages[len(before.messages) if before else 0 :]:
        yield Said(*ids, remark.role, remark.content)
    if after.canvas != (before.canvas if before else {}):
        yield CanvasUpdated(*ids, after.canvas_type, after.canvas)
    for outcome in after.outcomes[len(before.outcomes) if before else 0 :]:
        yield OutcomeRecorded(*ids, outcome.outcome_type, outcome.data)
    if became == "declined":
        yield Declined(*ids, after.expired, after.withdrawn)
    if became == "completed":
        yield Ended(*ids, [outcome.model_dump() for outcome in after.outcomes])
    if after.task_id and was_blocking and not after.blocking:
        yield Unblocking(*ids, after.task_id)
