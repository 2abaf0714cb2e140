"""A build, and what each event does to it. No I/O."""

import time
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from roomtone import ConflictError, MisuseError, NotFoundError
from roomtone_plugins.meetings.api import Briefing, Task, TestResult
from roomtone_plugins.meetings.forms import MOST_TASKS, MOST_TESTS, BuildEvent, NewMember, NewTask

DESK = "desk"
"""The session that always exists, for meetings outside any build."""

_TASK_STATUS: dict[str, Literal["running", "done", "failed", "skipped"]] = {
    "task_starting": "running",
    "task_completed": "done",
    "task_failed": "failed",
    "task_skipped": "skipped",
}

Status = Literal["running", "completed", "failed", "cancelled", "lost"]
"""`lost` when whatever ran it has gone without saying how it ended."""


class BuildFacts(BaseModel):
    """The part of a build that the API shows as it is."""

    model_config = ConfigDict(defer_build=True)

    id: str
    goal: str = ""
    status: Status = "running"
    created_at: float = Field(default_factory=lambda: time.time())
    ended_at: float | None = None
    workspace: str
    deploy_target: str = ""
    devices: list[str] = []
    audience: Literal["adult", "kid"] = "adult"
    budget_seconds: float | None = None
    preview_url: str = ""
    tasks: list[Task] = []
    tests: list[TestResult] = []
    problem: str = ""
    """Why its counts are short, if they are."""


class Build(BuildFacts):
    over_budget: bool = False
    enabled: dict[str, bool] = {}
    """Where the user has overridden a meeting type's default."""
    personas: dict[str, str] = {}
    members: dict[str, NewMember] = {}
    members_added: int = 0
    fired: list[str] = []
    """The meeting types that have sent their one invite."""
    reviews: list[tuple[str, str]] = []
    """Each review that has been called for, as the ids of its member and its task."""
    waiting_reviews: list[tuple[str, str]] = []
    """Those whose turn has not come."""
    latest_task: str = ""
    reported_at: float | None = None
    journal_offset: int = 0
    """How many bytes of its runner's journal this build reflects."""

    @property
    def tasks_done(self) -> int:
        return sum(task.status == "done" for task in self.tasks)

    @property
    def percent_done(self) -> float:
        return 100 * self.tasks_done / max(len(self.tasks), 1)

    def task(self, task_id: str | None) -> Task | None:
        return next((task for task in self.tasks if task.id == task_id), None)

    def is_running_task(self, task_id: str | None) -> bool:
        return any(task.id == task_id and task.status == "running" for task in self.tasks)

    def briefing(self, task_id: str | None) -> Briefing:
        elapsed = (self.ended_at or time.time()) - self.created_at
        return Briefing(
            goal=self.goal,
            workspace=Path(self.workspace),
            tasks=self.tasks,
            tests=self.tests,
            task=self.task(task_id),
            within_budget=not self.over_budget and elapsed <= (self.budget_seconds or elapsed),
            preview_url=self.preview_url,
            audience=self.audience,
        )

    def require_running(self) -> None:
        if self.status != "running":
            raise ConflictError("That build is no longer running.")

    def add_task(self, new: NewTask) -> Task:
        numbered = (f"task-{number}" for number in count(len(self.tasks) + 1))
        key = new.id or next(each for each in numbered if not self.task(each))
        task = Task(key, new.title, new.description)
        if self.task(task.id):
            raise MisuseError(f"Two tasks have the id {task.id!r}.")
        if len(self.tasks) == MOST_TASKS:
            raise MisuseError(f"A session may have {MOST_TASKS} tasks.")
        self.tasks.append(task)
        return task

    def apply(self, event: BuildEvent, at: float) -> Task | None:
        """Returns the task that the event is about."""
        if self.status == "lost":  # It was only silent.
            self.status, self.ended_at = "running", None
        self.require_running()
        if self.id == DESK:
            raise ConflictError("The desk is no build. Create a session to post events to.")
        if event.type == "test_result" and not event.tests:
            raise MisuseError("test_result needs tests, each with a name and a status.")
        task = self._move_task(event) if event.type in _TASK_STATUS else None
        self.latest_task = task.id if task else self.latest_task
        if event.tests:
            self._add_tests(event, event.task_id or self.latest_task)
        self.reported_at = at
        match event.type:
            case "budget_exceeded":
                self.over_budget = True
            case "session_complete":
                has_failed = any(task.status == "failed" for task in self.tasks)
                self.end("failed" if has_failed else "completed", at)
            case "session_failed":
                self.end("failed", at)
            case "session_cancelled":
                self.end("cancelled", at)
        return task

    def end(self, status: Status, at: float) -> None:
        self.status, self.ended_at = status, at
        self.tasks = [
            replace(task, status="stopped") if task.status == "running" else task
            for task in self.tasks
        ]

    def _add_tests(self, event: BuildEvent, task_id: str) -> None:
        reported = [TestResult(**test.model_dump(), task_id=task_id) for test in event.tests]
        results = {(test.task_id, test.name): test for test in [*self.tests, *reported]}
        if len(results) > MOST_TESTS:
            raise MisuseError(f"A session may have {MOST_TESTS:,} tests.")
        self.tests = list(results.values())

    def _move_task(self, event: BuildEvent) -> Task:
        task = self._task_of(event)
        is_retry = event.type == "task_starting" and task.status == "failed"
        moved = replace(
            task,
            title=event.title or task.title,
            description=event.description or task.description,
            status=_TASK_STATUS[event.type],
            retries=task.retries + is_retry,
        )
        self.tasks[self.tasks.index(task)] = moved
        return moved

    def _task_of(self, event: BuildEvent) -> Task:
        if not (event.task_id or event.title):
            raise MisuseError(f"{event.type} needs a task_id.")
        by_title = (task for task in self.tasks if task.title == event.title)
        if task := self.task(event.task_id) if event.task_id else next(by_title, None):
            return task
        if not event.title:
            raise NotFoundError(f"There is no task {event.task_id!r}. Give a title to add it.")
        return self.add_task(NewTask(id=event.task_id, title=event.title))
