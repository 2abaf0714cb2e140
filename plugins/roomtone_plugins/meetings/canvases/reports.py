"""Canvases that report on the build. The agent adds words, and cannot alter a figure."""

from collections import Counter
from typing import Literal

from pydantic import Field

from roomtone_plugins.meetings.api import Briefing, Canvas, Task, TestResult
from roomtone_plugins.meetings.canvases.parts import Notes, Paragraph
from roomtone_plugins.meetings.forms import FAILING
from roomtone_plugins.meetings.meeting import CamelModel

MOST_TESTS_SHOWN = 200
_WORST_FIRST = ("failed", "error", "skipped", "passed")


class Health(CamelModel):
    score: int = 0
    grade: str = "F"
    tasks: float = 0
    tests: float = 0
    retries: float = 0
    budget: float = 0


class Blueprint(CamelModel):
    goal: str = ""
    summary: Paragraph = ""
    inputs: Notes = Field(default=[])
    outputs: Notes = Field(default=[])
    tasks: list[Task] = Field(default=[])
    tests: list[TestResult] = Field(default=[])
    test_counts: dict[str, int] = Field(default={})
    """By status. `tests` may hold only some of them."""
    complexity: Literal["simple", "moderate", "complex"] = "simple"
    health: Health = Health()


class BugDetective(CamelModel):
    test: str = ""
    expected: str = ""
    actual: str = ""
    message: str = ""
    notes: Notes = Field(default=[])


class TestDashboard(CamelModel):
    passed: int = 0
    failed: int = 0
    errors: int = 0
    skipped: int = 0
    tests: list[TestResult] = Field(default=[])
    tasks: list[Task] = Field(default=[])
    summary: Paragraph = ""


def health(build: Briefing) -> Health:
    """Skipped tests count neither way, and a build that ran none earns nothing for them."""
    ran = [test for test in build.tests if test.status != "skipped"]
    points = {
        "tasks": 30 * sum(task.status == "done" for task in build.tasks) / max(len(build.tasks), 1),
        "tests": 40 * sum(test.status == "passed" for test in ran) / max(len(ran), 1),
        "retries": 0 if any(task.retries for task in build.tasks) else 20,
        "budget": 10 if build.within_budget else 0,
    }
    score = int(sum(points.values()) + 0.5)
    floors = {"A": 90, "B": 80, "C": 70, "D": 60}
    grade = next((grade for grade, floor in floors.items() if score >= floor), "F")
    return Health(score=score, grade=grade, **{part: round(n, 1) for part, n in points.items()})


def _worst_first(build: Briefing) -> list[TestResult]:
    """Every failure, and then as many of the others as there is room for."""
    failures = sum(test.status in FAILING for test in build.tests)
    tests = sorted(build.tests, key=lambda test: _WORST_FIRST.index(test.status))
    return tests[: max(failures, MOST_TESTS_SHOWN)]


async def _fill_blueprint(data: Blueprint, build: Briefing) -> Blueprint:
    data.goal, data.health = build.goal, health(build)
    data.tasks, data.tests = list(build.tasks), _worst_first(build)
    data.test_counts = dict(Counter[str](test.status for test in build.tests))
    size = len(build.tasks)
    data.complexity = "simple" if size <= 4 else "moderate" if size <= 10 else "complex"
    return data


async def _find_bug(data: BugDetective, build: Briefing) -> BugDetective:
    bug = next((test for test in build.tests if test.status in FAILING), None)
    if bug is None:
        return BugDetective(notes=[] if data.test else data.notes)
    return BugDetective(
        test=bug.name,
        expected=bug.expected,
        actual=bug.actual,
        message=bug.message,
        notes=data.notes if data.test == bug.name else [],
    )


async def _count_tests(data: TestDashboard, build: Briefing) -> TestDashboard:
    tally = Counter(test.status for test in build.tests)
    return TestDashboard(
        passed=tally["passed"],
        failed=tally["failed"],
        errors=tally["error"],
        skipped=tally["skipped"],
        tests=_worst_first(build),
        tasks=list(build.tasks),
        summary=data.summary,
    )


BLUEPRINT = Canvas(
    id="blueprint",
    title="Blueprint",
    model=Blueprint,
    drafted=("summary", "inputs", "outputs"),
    guidance="Sum up how the system works, and list what goes into it and what comes out.",
    refresh=_fill_blueprint,
)
BUG_DETECTIVE = Canvas(
    id="bug-detective",
    title="Bug detective",
    model=BugDetective,
    drafted=("notes",),
    guidance="Each note is one clue, likely cause or next step for the failing test.",
    refresh=_find_bug,
)
TEST_DASHBOARD = Canvas(
    id="test-dashboard",
    title="Test dashboard",
    model=TestDashboard,
    drafted=("summary",),
    guidance="Say in two sentences what the results mean, and what to look at first.",
    refresh=_count_tests,
)
