"""A plan: the TOML file that `roomtone build run` follows."""

from difflib import get_close_matches
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from roomtone import Document
from roomtone_plugins.meetings import forms
from roomtone_plugins.meetings.forms import MOST_TASKS, SNAKE, Name, Text
from roomtone_plugins.meetings.triggers import words


class PlannedTask(Document, forms.NewTask):
    command: str = Field(min_length=1, pattern=r"^[^\x00]*$")
    dependencies: list[Name] = Field(default=[])
    """Ids or titles. Once the plan has been read, ids."""
    junit: Text = ""
    retries: int = Field(default=0, ge=0, le=10)
    stage: Annotated[Literal["composition", "deploy"] | None, SNAKE] = None


class _Choice(Document, forms.TeamChoice):
    pass


class _Member(Document, forms.NewMember):
    pass


class Plan(Document, forms.SessionOptions):
    workspace: Text = "."
    meeting_team: list[Annotated[_Choice, forms.ID_ALONE]] = Field(default=[])
    custom_members: list[_Member] = Field(default=[], max_length=forms.MOST_MEMBERS)
    tasks: list[PlannedTask] = Field(min_length=1, max_length=MOST_TASKS)

    def as_session(self, workspace: Path) -> dict[str, Any]:
        """The body for POST /api/sessions. Commands may hold secrets, so they stay here."""
        tasks = [task.model_dump(include={"id", "title", "description"}) for task in self.tasks]
        return self.model_dump() | {"workspace": str(workspace), "tasks": tasks}

    @model_validator(mode="after")
    def _link_tasks(self) -> Self:
        titles: dict[str, str] = {}
        for number, task in enumerate(self.tasks, 1):
            task.id = task.id or f"task-{number}"
            if task.id in titles:
                raise ValueError(f"two tasks have the id {task.id!r}")
            titles[task.id] = task.title
        for task in self.tasks:
            task.dependencies = [self._id_of(name, task) for name in task.dependencies]
        try:
            TopologicalSorter({task.id: task.dependencies for task in self.tasks}).prepare()
        except CycleError as cycle:
            loop = ", then ".join(repr(titles[task_id]) for task_id in cycle.args[1])
            raise ValueError(f"the dependencies go in a circle: {loop}") from None
        return self

    def _id_of(self, name: str, needed_by: PlannedTask) -> str:
        found = (
            [task for task in self.tasks if name == task.id]
            or [task for task in self.tasks if name.casefold() == task.title.casefold()]
            or [task for task in self.tasks if words(name) in {words(task.id), words(task.title)}]
        )
        if len(found) == 1:
            return found[0].id
        problem = f"{needed_by.title!r} depends on {name!r}, which"
        if found:
            raise ValueError(f"{problem} names several tasks. Give each its own id")
        names = [each for task in self.tasks for each in (task.id, task.title)]
        hint = "".join(f". Use {near!r}" for near in get_close_matches(name, names, n=1))
        raise ValueError(f"{problem} is no task{hint}")
