"""Invited, then active, then completed; or invited, then declined."""

import secrets
import time
from typing import TYPE_CHECKING, Any

from roomtone import Host
from roomtone_plugins.meetings import wording
from roomtone_plugins.meetings.api import MeetingType, Task
from roomtone_plugins.meetings.build import Build
from roomtone_plugins.meetings.canvas_editor import CanvasEditor
from roomtone_plugins.meetings.meeting import Meeting, OutcomeType
from roomtone_plugins.meetings.settings import MeetingsSettings
from roomtone_plugins.meetings.store import MeetingStore
from roomtone_plugins.meetings.team import Team, is_enabled
from roomtone_plugins.meetings.triggers import BuildState, words

if TYPE_CHECKING:
    from roomtone_plugins.box.api import Face


class Lifecycle:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._store = host.shared(MeetingStore)
        self._team = host.shared(Team)
        self._editor = host.shared(CanvasEditor)

    async def invite_due(self, build: Build, event: str, task: Task | None) -> list[Meeting]:
        """Send the invites that this event calls for. The store must be locked."""
        moment = BuildState(
            event, task, build.percent_done, build.deploy_target, self._has_box(build)
        )
        due = [
            member
            for member in self._team.of(build).values()
            if is_enabled(build, member) and member.id not in build.fired
            if moment.meets(member.trigger)
        ]
        invites: list[Meeting] = []
        for member in due:
            # With nobody listening, nobody could answer, so nothing waits.
            blocking = member.blocks and event == "task_starting" and self._host.live
            if blocking and await self.held_tasks(build.id):
                continue
            meeting = self._convene(build, member, task, blocking=blocking)
            async with self._store.together():
                async with self._store.changing_build(build.id) as now:
                    now.fired.append(member.id)
                await self._store.add_meeting(meeting)
            invites.append(meeting)
        return invites

    async def held_tasks(self, build_id: str) -> dict[str, str]:
        """The meeting that holds up each task."""
        meetings = await self._store.open_meetings(build_id)
        return {m.task_id: m.id for m in meetings if m.task_id and m.holds_task}

    async def invite(self, build_id: str, member_id: str) -> Meeting:
        """Whatever the agent's trigger. An invite that is still open is not doubled."""
        async with self._store.locked():
            build = await self._store.build(build_id)
            member = self._team.member(build, member_id)
            meeting = await self._open_meeting(build, member, member.canvas)
            if not (meeting and meeting.status == "invited" and time.time() < meeting.expires_at):
                await self._store.add_meeting(meeting := self._convene(build, member))
            return meeting

    async def start(self, build_id: str, member_id: str, canvas_id: str = "") -> Meeting:
        """At the user's wish. This takes up the agent's invite, or rejoins their meeting."""
        async with self._store.locked():
            build = await self._store.build(build_id)
            member = self._team.member(build, member_id)
            canvas_id = self._team.canvas(canvas_id or member.canvas).id
            if meeting := await self._open_meeting(build, member, canvas_id):
                return await self.accept(meeting) if meeting.status == "invited" else meeting
            meeting = self._convene(build, member)
            meeting.canvas_type, meeting.started_by_user = canvas_id, True
            await self._begin(meeting)
            await self._store.add_meeting(meeting)
            return meeting

    async def accept(self, meeting: Meeting) -> Meeting:
        async with self._store.changing(meeting) as now:
            await self._begin(now)
        return now

    async def decline(self, meeting: Meeting, *, expired: bool = False) -> Meeting:
        async with self._store.locked():
            async with self._store.changing(meeting) as now:
                now.move("declined")
                now.expired = expired
            await self._call_next_review(meeting)
        return now

    async def end(self, meeting: Meeting, farewell: str = "") -> Meeting:
        async with self._store.locked():
            async with self._store.changing(meeting) as now:
                if farewell:
                    now.say("agent", farewell)
                now.move("completed")
            await self._call_next_review(meeting)
        return now

    async def record(self, meeting: Meeting, kind: OutcomeType, data: dict[str, Any]) -> Meeting:
        async with self._store.changing(meeting) as now:
            now.require("active")
            now.record(kind, data)
        return now

    async def _begin(self, meeting: Meeting) -> None:
        meeting.move("active")
        await self._editor.set_up(meeting)
        meeting.say("agent", wording.greeting(meeting, await self._editor.briefing(meeting)))

    async def _call_next_review(self, over: Meeting) -> None:
        """Reviews go one at a time, so another may have been waiting for the same task."""
        if over.blocking:
            build = await self._store.build(over.session_id)
            task = build.task(over.task_id)
            if build.status == "running" and task and task.status == "running":
                await self.invite_due(build, "task_starting", task)

    async def _open_meeting(self, build: Build, member: MeetingType, canvas: str) -> Meeting | None:
        meetings = reversed(await self._store.open_meetings(build.id))
        theirs = (m for m in meetings if (m.meeting_type_id, m.canvas_type) == (member.id, canvas))
        return next(theirs, None)

    def _convene(
        self, build: Build, member: MeetingType, task: Task | None = None, *, blocking: bool = False
    ) -> Meeting:
        return Meeting(
            id=secrets.token_hex(6),
            session_id=build.id,
            meeting_type_id=member.id,
            agent_name=member.name,
            role=member.role,
            title=member.topic[:1].upper() + member.topic[1:],
            description=wording.description(member, task if blocking else None),
            canvas_type=member.canvas,
            task_id=task.id if task else None,
            blocking=blocking,
            expires_at=time.time() + self._host.settings(MeetingsSettings).invite_seconds,
            persona=member.persona,
            topic=member.topic,
            voice=self._team.voice_of(build, member),
        )

    def _has_box(self, build: Build) -> bool:
        faces: list[Face] = self._host.gather("find_face")
        listed = any("box3" in words(device).replace(" ", "") for device in build.devices)
        return listed or any(face.connected for face in faces)
