"""A running plan's line to the meetings. Once it has begun, no fault here can fail the build."""

import json
from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

import httpx
import trio

from roomtone import Command, MisuseError, RoomtoneError
from roomtone_plugins.meetings.forms import ReportedTest

BYTES_A_REQUEST = 900_000
"""Within the API's limit on a body."""
PROMPT_SECONDS = 20
WAIT_SECONDS = 10
_FAULTS = (RoomtoneError, httpx.HTTPError, trio.TooSlowError)


class Reporter:
    def __init__(self, command: Command) -> None:
        self.session_id = ""
        self._command = command
        self._has_warned = False

    async def begin(self, session: dict[str, Any]) -> None:
        """A plan that the assistant finds fault with is refused, before anything has run."""
        try:
            self.session_id = (await self._call("sessions", session))["id"]
        except MisuseError:
            raise
        except _FAULTS as error:
            self._warn(error)

    async def post(self, event: str, **fields: object) -> bool:
        """Returns whether the event's task must wait."""
        if not self.session_id:
            return False
        try:
            answer = await self._call(
                f"sessions/{self.session_id}/events", {"type": event, **fields}
            )
            for meeting_id in answer["invites"]:
                await self._show_invite(meeting_id)
        except _FAULTS as error:
            self._warn(error)
            return False
        return bool(answer["blocked"])

    async def post_tests(self, tests: Sequence[ReportedTest]) -> None:
        """Failures go first, so that a session which is full has turned away none of those."""
        batch, size = list[dict[str, str]](), 0
        for test in sorted(tests, key=lambda test: test.status not in {"failed", "error"}):
            batch.append(test.model_dump(exclude_defaults=True))
            if (size := size + len(json.dumps(batch[-1])) + 2) > BYTES_A_REQUEST:
                await self.post("test_result", tests=batch)
                batch, size = [], 0
        if batch:
            await self.post("test_result", tests=batch)

    async def wait(self, task_id: str) -> None:
        route = f"sessions/{self.session_id}/tasks/{quote(task_id, safe='')}/wait"
        try:
            while (await self._call(f"{route}?timeout={WAIT_SECONDS}"))["blocked"]:
                pass
        except _FAULTS as error:
            self._warn(error)

    async def _show_invite(self, meeting_id: str) -> None:
        meeting = await self._call(f"sessions/{self.session_id}/meetings/{meeting_id}")
        shared = ("sessionId", "meetingTypeId", "agentName", "title", "description")
        self._command.report(
            "meeting_invite",
            f"  Invite: {meeting['description']}",
            meetingId=meeting_id,
            **{field: meeting[field] for field in shared},
        )

    async def _call(self, route: str, body: object = None) -> Any:
        with trio.fail_after(PROMPT_SECONDS):
            return await self._command.api("GET" if body is None else "POST", route, body)

    def _warn(self, error: Exception) -> None:
        if not self._has_warned:
            reason = (
                error if isinstance(error, RoomtoneError) else "The assistant is not answering."
            )
            text = f"{reason} The build goes on, though meetings may be missed."
            self._command.report("notice", text, text=text)
        self._has_warned = True
