"""What people and outside tools send: the tables of a plan, and the bodies of requests."""

import re
from collections import Counter
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    model_validator,
)

from roomtone_plugins.meetings import triggers
from roomtone_plugins.meetings.api import Milestone, Trigger

MOST_TASKS = 500
MOST_TESTS = 50_000
MOST_MEMBERS = 20
LONGEST_DETAIL = 500
FAILING = {"failed", "error"}
"""The statuses of a test that count as a failure."""


def _spelt_with(joint: str) -> BeforeValidator:
    """A fixed word, in any letter case and with a space, - or _ between its parts."""
    return BeforeValidator(
        lambda given: joint.join(triggers.words(given).split()) if isinstance(given, str) else given
    )


def _local_page(url: str) -> str:
    address = urlsplit(url)
    plain = re.fullmatch(r"(?:127\.0\.0\.1|localhost)(?::\d{1,5})?", address.netloc.lower())
    if url and not (address.scheme in {"http", "https"} and plain):
        raise ValueError("it must be a server on this machine, such as http://127.0.0.1:8000")
    return url


def _absolute(folder: str) -> str:
    path = Path.home() / folder[2:] if folder.startswith("~/") else Path(folder)
    if folder and (not path.is_absolute() or "\0" in folder):
        raise ValueError("it must be an absolute path")
    return folder and str(path)


SNAKE, KEBAB = _spelt_with("_"), _spelt_with("-")
Name = Annotated[str, StringConstraints(min_length=1, max_length=200)]
Line = Annotated[str, StringConstraints(max_length=200)]
Text = Annotated[str, StringConstraints(max_length=4000)]
Detail = Annotated[Text, BeforeValidator(lambda text: str(text)[:LONGEST_DETAIL])]
CanvasId = Annotated[Name, KEBAB]
Audience = Annotated[Literal["adult", "kid"], SNAKE]
LocalUrl = Annotated[str, StringConstraints(max_length=2000), AfterValidator(_local_page)]


class Form(BaseModel):
    """Keys may be in snake_case or camelCase. Nulls and unknown keys are passed over."""

    model_config = ConfigDict(str_strip_whitespace=True, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _take_either_spelling(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        known = {_letters(name): field.alias or name for name, field in cls.model_fields.items()}
        return {known.get(_letters(k), k): v for k, v in given.items() if v is not None}


def _letters(key: str) -> str:
    return triggers.words(key).replace(" ", "")


class NewTask(Form):
    id: Line = Field(
        default="", description="What events call it. The default is task-1, task-2, ..."
    )
    title: Name
    description: Text = ""


class TeamChoice(Form):
    id: Name = Field(description="A meeting type")
    persona: Text = ""


ID_ALONE = BeforeValidator(
    lambda given: {"id": given} if isinstance(given, str) else given,
    json_schema_input_type=str | TeamChoice,
)


class NewMember(Form):
    name: Annotated[str, StringConstraints(min_length=1, max_length=60)]
    persona: Text = ""
    canvas: CanvasId = "explain-it"
    event: Annotated[Milestone | None, SNAKE] = None
    condition: Line = Field(default="", description='"at 40%", or keywords: "logo, icon"')

    @property
    def trigger(self) -> Trigger:
        return triggers.parse(self.canvas, self.event, self.condition)

    @model_validator(mode="after")
    def _has_trigger(self) -> Self:
        self.trigger  # noqa: B018 - raises if the condition cannot be read
        return self


class MemberChange(Form):
    enabled: bool | None = None
    persona: Text | None = Field(default=None, description="Empty restores the agent's own")


class SessionOptions(Form):
    goal: Text = ""
    deploy_target: Line = Field(default="", examples=["web"])
    devices: list[Name] = Field(default=[], max_length=20, examples=[["box-3"]])
    audience: Audience = "adult"
    budget_seconds: float | None = Field(default=None, gt=0, allow_inf_nan=False)
    preview_url: LocalUrl = ""


class NewSession(SessionOptions):
    tasks: list[NewTask] = Field(default=[], max_length=MOST_TASKS)
    workspace: Annotated[Text, AfterValidator(_absolute)] = Field(
        default="", description="The absolute path of the folder that files are saved in"
    )
    meeting_team: list[Annotated[TeamChoice, ID_ALONE]] = Field(
        default=[], max_length=100, examples=[["art-agent"]]
    )
    custom_members: list[NewMember] = Field(default=[], max_length=MOST_MEMBERS)


class ReportedTest(Form):
    name: Annotated[Detail, Field(min_length=1)]
    status: Annotated[Literal["passed", "failed", "error", "skipped"], SNAKE]
    message: Detail = ""
    expected: Detail = ""
    actual: Detail = ""


def number_duplicates(tests: list[ReportedTest]) -> list[ReportedTest]:
    """Number the tests that share a name in one report, so that none replaces another."""
    seen = Counter[str]()
    for test in tests:
        seen[test.name] += 1
        if (count := seen[test.name]) > 1:
            test.name = f"{test.name[: LONGEST_DETAIL - len(f' ({count})')]} ({count})"
    return tests


class BuildEvent(Form):
    type: Annotated[
        Literal[
            Milestone, "task_skipped", "budget_exceeded", "session_failed", "session_cancelled"
        ],
        SNAKE,
    ]
    task_id: Line = Field(default="", description="Needed by the task_ events")
    title: Line = Field(default="", description="Adds the task, if the session does not have it")
    description: Text = ""
    tests: Annotated[list[ReportedTest], AfterValidator(number_duplicates)] = Field(
        default=[],
        max_length=MOST_TESTS,
        description="Each replaces an earlier result of the same name in the same task",
    )
