"""A meeting, and the moves that its lifecycle allows. No I/O."""

import time
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from roomtone import ConflictError

Status = Literal["invited", "active", "completed", "declined"]
Role = Literal["user", "agent"]
OutcomeType = Literal["decision", "artifact"]

_COMES_FROM: dict[Status, Status] = {
    "active": "invited",
    "declined": "invited",
    "completed": "active",
}


class CamelModel(BaseModel):
    model_config = ConfigDict(
        alias_generator=to_camel, validate_by_name=True, serialize_by_alias=True, defer_build=True
    )


class Remark(CamelModel):
    role: Role
    content: str
    at: float = Field(default_factory=lambda: time.time())


class Outcome(CamelModel):
    outcome_type: OutcomeType
    data: dict[str, Any]
    at: float = Field(default_factory=lambda: time.time())


class MeetingFacts(CamelModel):
    """The part of a meeting that the API shows as it is."""

    id: str
    session_id: str
    meeting_type_id: str
    agent_name: str
    role: str
    title: str
    description: str
    canvas_type: str
    status: Status = "invited"
    started_by_user: bool = False
    task_id: str | None = None
    blocking: bool = False
    created_at: float = Field(default_factory=lambda: time.time())
    expires_at: float
    expired: bool = False
    withdrawn: bool = False
    """The invite was taken back, because its agent, its task or its build had gone."""
    notice: str = ""
    """What the agent's latest update of the canvas left undone, and why."""
    messages: list[Remark] = []
    canvas: dict[str, Any] = {}
    outcomes: list[Outcome] = []


class Meeting(MeetingFacts):
    """It keeps its own copy of the agent, who may be a custom member of a build that has ended."""

    persona: str
    topic: str
    voice: int
    edits: dict[str, int] = {}
    """How often the user has changed each field of the canvas."""
    saved: dict[str, str] = {}
    """The digest of each file as this meeting last wrote it."""

    @property
    def is_open(self) -> bool:
        return self.status in {"invited", "active"}

    @property
    def holds_task(self) -> bool:
        """A lapsed invite holds nothing, even if its expiry could not be stored."""
        return self.blocking and (self.status == "active" or time.time() < self.expires_at)

    def require(self, status: Status) -> None:
        if self.status != status:
            raise ConflictError(f"That meeting is {self.status}, not {status}.")

    def move(self, status: Status) -> None:
        self.require(_COMES_FROM[status])
        self.status = status
        self.blocking &= self.is_open

    def let_go(self) -> None:
        """An invite is withdrawn. A meeting that has begun goes on, and holds no task."""
        if self.status == "invited":
            self.move("declined")
            self.withdrawn = True
        self.blocking = False

    def say(self, role: Role, content: str) -> None:
        self.require("active")
        self.messages.append(Remark(role=role, content=content))

    def record(self, outcome_type: OutcomeType, data: dict[str, Any]) -> None:
        self.outcomes.append(Outcome(outcome_type=outcome_type, data=data))
