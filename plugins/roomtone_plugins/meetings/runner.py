"""Runs a plan's tasks one at a time. While a review holds one task, the others go on."""

import os
import sys
from collections import Counter
from pathlib import Path

import trio

from roomtone import Changes, Command, MisuseError, RoomtoneError, describe
from roomtone_plugins.meetings import guardian, junit
from roomtone_plugins.meetings.forms import ReportedTest
from roomtone_plugins.meetings.plan import Plan, PlannedTask
from roomtone_plugins.meetings.reporter import Reporter

GRACE_SECONDS = 3
_ALONE = "No assistant is listening, so no task will wait for a meeting. Start one with `roomtone`."


async def run(command: Command, file: Path) -> None:
    """Raises `RoomtoneError` if a task failed."""
    plan, workspace = await trio.to_thread.run_sync(_prepare, file)
    with Reporter(command) as reporter:
        try:
            await reporter.begin(plan.as_session(workspace))
        except MisuseError as error:
            raise MisuseError(f"{file}: {error}") from None
        opening = [plan.goal or file.name] + [_ALONE] * (not command.attached)
        command.report("session_started", "\n".join(opening), session_id=reporter.session_id)
        try:
            states = await _Run(command, reporter, plan, workspace).all_tasks()
        except BaseException as error:
            ending = "session_failed" if isinstance(error, Exception) else "session_cancelled"
            with trio.move_on_after(GRACE_SECONDS, shield=True):
                await reporter.post(ending)
            raise
        await reporter.post("session_complete")
    tally = Counter(states.values())
    counts = {state: tally[state] for state in ("done", "failed", "skipped")}
    summary = f"{tally['done']} of {len(states)} tasks done."
    command.report("session_complete", summary, session_id=reporter.session_id, **counts)
    if failed := [task.title for task in plan.tasks if states[task.id] == "failed"]:
        raise RoomtoneError(f"The build failed at: {', '.join(failed)}.")


def _prepare(file: Path) -> tuple[Plan, Path]:
    plan = Plan.read(file)
    workspace = Path(os.path.realpath(file.parent / os.path.expanduser(plan.workspace)))  # noqa: PTH111
    workspace.mkdir(parents=True, exist_ok=True)
    return plan, workspace


class _Run:
    def __init__(self, command: Command, reporter: Reporter, plan: Plan, workspace: Path) -> None:
        self._command = command
        self._reporter = reporter
        self._tasks = plan.tasks
        self._workspace = workspace
        self._states = {task.id: "pending" for task in plan.tasks}
        """pending, then perhaps held and released, then done, failed or skipped."""
        self._changes = Changes()

    async def all_tasks(self) -> dict[str, str]:
        async with trio.open_nursery() as nursery:
            while True:
                await self._changes.until(
                    lambda: self._next() or "held" not in self._states.values()
                )
                if (task := self._next()) is None:
                    break
                if any(self._states[needed] != "done" for needed in task.dependencies):
                    self._states[task.id] = "skipped"
                    await self._tell("task_skipped", task, f"Skipped: {task.title}")
                elif self._states[task.id] == "pending" and await self._announce(task):
                    self._states[task.id] = "held"
                    nursery.start_soon(self._await_release, task)
                else:
                    self._states[task.id] = "done" if await self._perform(task) else "failed"
        return self._states

    def _next(self) -> PlannedTask | None:
        """The first in the plan whose dependencies are over, one way or another."""
        over = {
            key for key, state in self._states.items() if state in {"done", "failed", "skipped"}
        }
        free = (task for task in self._tasks if self._states[task.id] in {"pending", "released"})
        return next((task for task in free if over.issuperset(task.dependencies)), None)

    async def _announce(self, task: PlannedTask) -> bool:
        if task.stage:
            await self._reporter.post(f"{task.stage}_started")
        return await self._tell("task_starting", task, f"> {task.title}")

    async def _await_release(self, task: PlannedTask) -> None:
        text = "  It waits for a design review. Answer in the assistant or in `roomtone console`."
        self._command.report("meeting_blocking_task", text, task_id=task.id)
        await self._reporter.wait(task.id)
        self._command.report("meeting_unblocking_task", f"Released: {task.title}", task_id=task.id)
        self._states[task.id] = "released"
        self._changes.announce()

    async def _perform(self, task: PlannedTask) -> bool:
        for attempt in range(task.retries + 1):
            if attempt and await self._tell("task_starting", task, f"> {task.title}, again"):
                await self._reporter.wait(task.id)
            earlier = await trio.to_thread.run_sync(junit.find, self._workspace, task.junit)
            # Under --json, stdout is for events alone.
            status = await _shell(task.command, self._workspace, to_stderr=self._command.json)
            if task.junit:
                await self._collect_tests(task, earlier)
            if status == 0:
                await self._tell("task_completed", task, f"Done: {task.title}")
                return True
            await self._tell("task_failed", task, f"Failed with exit status {status}: {task.title}")
        return False

    async def _collect_tests(self, task: PlannedTask, earlier: dict[Path, int]) -> None:
        def read_fresh() -> list[ReportedTest]:
            reports = junit.find(self._workspace, task.junit).items()
            if not (fresh := [path for path, changed in reports if earlier.get(path) != changed]):
                raise RoomtoneError(f"The task wrote no {task.junit}.")
            return junit.read(*fresh)

        try:
            tests = await trio.to_thread.run_sync(read_fresh)
        except (RoomtoneError, OSError) as error:
            self._command.report("notice", f"  {describe(error)}", text=describe(error))
            return
        tally = Counter[str](test.status for test in tests)
        text = ", ".join(f"{count} {status}" for status, count in tally.items()) or "none"
        self._command.report("test_result", f"  Tests: {text}", task_id=task.id, **tally)
        await self._reporter.post_tests(task.id, tests)

    async def _tell(self, event: str, task: PlannedTask, line: str) -> bool:
        self._command.report(event, line, task_id=task.id, title=task.title)
        return await self._reporter.post(event, task_id=task.id)


async def _shell(line: str, folder: Path, *, to_stderr: bool) -> int:
    """Under a guardian, which ends the task when its pipe from this process closes."""
    theirs, ours = os.pipe()
    with os.fdopen(theirs, "rb") as watched, os.fdopen(ours, "wb") as lifeline:

        async def let_go(_: trio.Process) -> None:
            lifeline.close()

        finished = await trio.run_process(
            [sys.executable, "-P", guardian.__file__, line],
            cwd=folder,
            stdin=watched,
            stdout=sys.stderr if to_stderr else None,
            check=False,
            start_new_session=True,
            deliver_cancel=let_go,
        )
    return finished.returncode
