"""Reports a running plan to the assistant. Once it has begun, no fault here can fail the build.

Each event goes into the build's journal, and the assistant is then asked to read that. So an event
still counts if no assistant answers.
"""

import secrets
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any
from urllib.parse import quote

import httpx
import trio

from roomtone import Command, MisuseError, RoomtoneError, describe
from roomtone_plugins.meetings.forms import FAILING, BuildEvent, ReportedTest
from roomtone_plugins.meetings.journal import Journal

TESTS_AN_EVENT = 1000
PROMPT_SECONDS = 20
WAIT_SECONDS = 10
_FAULTS = (RoomtoneError, OSError, httpx.HTTPError, trio.TooSlowError)


class Reporter(ExitStack):
    """The build counts as running until this is closed."""

    def __init__(self, command: Command) -> None:
        super().__init__()
        self.session_id = ""
        self._command = command
        self._append: Callable[[BuildEvent], None] = lambda event: None
        self._unwritten = deque[BuildEvent]()
        """Events that a full disk refused. They are written before any later one."""
        self._invites_shown = set[str]()
        self._notices = set[str]()

    async def begin(self, session: dict[str, Any]) -> None:
        """A plan that the assistant finds fault with is refused, before anything has run."""
        build_id = secrets.token_hex(4)
        try:
            folder = Path((await self._call("GET", "runs"))["folder"])
            self._append = self.enter_context(Journal(folder, build_id).writing())
            self.session_id = (await self._call("PUT", f"runs/{build_id}", session))["id"]
        except MisuseError:
            raise
        except _FAULTS as error:
            self._warn(error)

    async def post(self, event: str, task_id: str = "") -> bool:
        """Returns whether the event's task must wait."""
        return task_id in await self._send({"type": event, "task_id": task_id})

    async def post_tests(self, task_id: str, tests: Sequence[ReportedTest]) -> None:
        """Failures go first, so that a session which is full has turned away none of those."""
        ordered = sorted(tests, key=lambda test: test.status not in FAILING)
        batches = (ordered[n : n + TESTS_AN_EVENT] for n in range(0, len(tests), TESTS_AN_EVENT))
        await self._send(
            *({"type": "test_result", "task_id": task_id, "tests": b} for b in batches)
        )

    async def wait(self, task_id: str) -> None:
        route = f"sessions/{self.session_id}/tasks/{quote(task_id, safe='')}/wait"
        try:
            while (await self._call("GET", f"{route}?timeout={WAIT_SECONDS}"))["blocked"]:
                pass
        except _FAULTS as error:
            self._warn(error)

    async def _send(self, *events: dict[str, Any]) -> list[str]:
        """Returns the tasks that must wait."""
        if not self.session_id:
            return []
        self._unwritten += map(BuildEvent.model_validate, events)
        try:
            while self._unwritten:
                await trio.to_thread.run_sync(self._append, self._unwritten[0])
                self._unwritten.popleft()
            answer = await self._call("POST", f"runs/{self.session_id}")
        except _FAULTS as error:
            self._warn(error)
            return []
        for invite in answer["invites"]:
            if invite["meetingId"] not in self._invites_shown:
                self._invites_shown.add(invite["meetingId"])
                text = f"  Invite: {invite['description']}"
                self._command.report("meeting_invite", text, **invite)
        if answer["problem"]:
            self._notify(answer["problem"])
        return list(answer["blocked"])

    async def _call(self, method: str, route: str, body: object = None) -> Any:
        with trio.fail_after(PROMPT_SECONDS):
            return await self._command.api(method, route, body)

    def _warn(self, error: Exception) -> None:
        is_explained = isinstance(error, RoomtoneError | OSError)
        reason = describe(error) if is_explained else "The assistant is not answering."
        self._notify(f"{reason.rstrip('.')}. The build goes on, though meetings may be missed.")

    def _notify(self, text: str) -> None:
        if text not in self._notices:
            self._notices.add(text)
            self._command.report("notice", text, text=text)
