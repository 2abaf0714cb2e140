"""What a plugin needs to add a meeting type or a canvas. See docs/meetings.md."""

from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, Literal, TypeVar

from pydantic import BaseModel

__all__ = ["Briefing", "Canvas", "MeetingType", "Milestone", "Task", "TestResult", "Trigger"]

Data = TypeVar("Data", bound=BaseModel)

Milestone = Literal[
    "task_starting",
    "task_completed",
    "task_failed",
    "test_result",
    "composition_started",
    "deploy_started",
    "session_complete",
]


@dataclass(frozen=True)
class Trigger:
    """An event of the build, and conditions that must all hold."""

    event: Milestone
    percent: int = 0
    """At least this share of the tasks is done."""
    keywords: tuple[str, ...] = ()
    """One of these is in the event's task, as a whole word or its plural."""
    deploy_target: str = ""
    needs_box: bool = False
    """A BOX-3 is connected, or is among the build's devices."""


@dataclass(frozen=True, kw_only=True)
class MeetingType:
    id: str
    name: str
    role: str
    """Completes "Scribe is your ...": "documentation guide"."""
    persona: str
    """Tells the model how to behave."""
    topic: str
    """Completes "Would you like to meet Scribe about ...?"."""
    canvas: str
    trigger: Trigger
    opt_in: bool = False
    """It invites only in builds whose `meeting_team` lists it."""
    blocks: bool = False
    """The task whose `task_starting` called it waits until the meeting is over.

    Such an agent reviews each task that meets its trigger. Any other invites once in a build.
    """


@dataclass(frozen=True)
class Task:
    id: str
    title: str
    description: str = ""
    status: Literal["pending", "running", "done", "failed", "skipped", "stopped"] = "pending"
    """`stopped` if the build ended while it was running."""
    retries: int = 0


@dataclass(frozen=True)
class TestResult:
    name: str
    status: Literal["passed", "failed", "error", "skipped"]
    message: str = ""
    expected: str = ""
    actual: str = ""
    task_id: str = ""
    """The task that ran it. Tests of one name in two tasks are two tests."""


@dataclass(frozen=True, kw_only=True)
class Briefing:
    """The build as it stands."""

    goal: str
    workspace: Path
    tasks: Sequence[Task]
    tests: Sequence[TestResult]
    task: Task | None
    """The one that called the meeting."""
    within_budget: bool
    preview_url: str
    audience: Literal["adult", "kid"]


@dataclass(frozen=True, kw_only=True)
class Canvas(Generic[Data]):
    id: str
    title: str
    model: type[Data]
    """The shape of its data. Every field needs a default."""
    drafted: tuple[str, ...]
    """The fields that the agent writes."""
    guidance: str
    """Tells the model what to put in them."""
    editable: bool = False
    begin: Callable[[Briefing], Data] | None = None
    """What it shows before the agent has written anything."""
    refresh: Callable[[Data, Briefing], Awaitable[Data]] | None = None
    """Brings the facts in it up to date, after each change to it or to the build."""
    on_edit: Callable[[Data, Collection[str]], Awaitable[Mapping[str, Any] | None]] | None = None
    """Acts on the fields that the user has set. What it returns is recorded as a decision."""
    files: Callable[[Data], Mapping[str, str]] | None = None
    """What saving writes: text, by its path in the workspace."""
    view: str = ""
    """The URL of an ES module that shows it in the console, served through `register_pages`."""
