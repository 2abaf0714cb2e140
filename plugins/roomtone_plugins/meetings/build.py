"""A build, and what each event does to it. No I/O."""

import time
from dataclasses import replace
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


class BuildFacts(BaseModel):
    """The part of a build that the API shows as it is."""

    model_config = ConfigDict(defer_build=True)

    id: str
    goal: str = ""
    status: Literal["running", "completed", "cancelled"] = "running"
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


class Build(BuildFacts):
    over_budget: bool = False
    enabled: dict[str, bool] = {}
    """Where the user has overridden a meeting type's default."""
    personas: dict[str, str] = {}
    members: dict[str, NewMember] = {}
    members_added: int = 0
    fired: list[str] = []
    """The meeting types that have sent their one invite."""

    @property
    def tasks_done(self) -> int:
        return sum(task.status == "done" for task in self.tasks)

    @property
    def percent_done(self) -> float:
        return 100 * self.tasks_done / max(len(self.tasks), 1)

    def task(self, task_id: str | None) -> Task | None:
        return next((task for task in self.tasks if task.id == task_id), None)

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
            raise ConflictError(f"That session is {self.status}.")

    def add_task(self, new: NewTask) -> Task:
        task = Task(new.id or f"task-{len(self.tasks) + 1}", new.title, new.description)
        if self.task(task.id):
            raise MisuseError(f"Two tasks have the id {task.id!r}.")
        if len(self.tasks) == MOST_TASKS:
            raise MisuseError(f"A session may have {MOST_TASKS} tasks.")
        self.tasks.append(task)
        return task

    def apply(self, event: BuildEvent) -> Task | None:
        """Returns the task that the event is about."""
        self.require_running()
        if self.id == DESK:
            raise ConflictError("The desk is no build. Create a session to post events to.")
        if event.type == "test_result" and not event.tests:
            raise MisuseError("test_result needs tests, each with a name and a status.")
        results = {test.name: test for test in self.tests}
        results |= {test.name: TestResult(**test.model_dump()) for test in event.tests}
        if len(results) > MOST_TESTS:
            raise MisuseError(f"A session may have {MOST_TESTS:,} tests.")
        self.tests = list(results.values())
        match event.type:
            case "budget_exceeded":
                self.over_budget = True
            case "session_complete":
                self.status, self.ended_at = "completed", time.time()
            case "session_cancelled":
                self.status, self.ended_at = "cancelled", time.time()
            case kind if kind in _TASK_STATUS:
                return self._move_task(event)
        return None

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
