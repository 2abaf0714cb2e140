"""Invited, then active, then completed; or invited, then declined."""

import secrets
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from roomtone import Host
from roomtone_plugins.meetings import wording
from roomtone_plugins.meetings.api import MeetingType, Task
from roomtone_plugins.meetings.build import Build
from roomtone_plugins.meetings.canvas_editor import CanvasEditor
from roomtone_plugins.meetings.forms import BuildEvent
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

    async def apply(
        self, build: Build, event: BuildEvent, at: float
    ) -> tuple[Task | None, list[Meeting]]:
        """Call this within `changing_build`. Returns the event's task and the new invites."""
        task = build.apply(event, at)
        if event.type == "session_cancelled":
            await self._let_go(build, lambda meeting: True)
        # An event that is read late calls no meeting whose invite would have lapsed by now.
        is_recent = time.time() < at + self._host.settings(MeetingsSettings).invite_seconds
        invites = []
        for member in self._due(build, event.type, task) if is_recent else []:
            # With nobody listening, nobody could answer, so nothing waits.
            if task and member.blocks and event.type == "task_starting" and self._host.live:
                build.reviews.append((member.id, task.id))
                build.waiting_reviews.append((member.id, task.id))
            else:
                build.fired.append(member.id)
                invites.append(self._convene(build, member, task))
                await self._store.add_meeting(invites[-1])
        invites += await self.settle_reviews(build)
        if build.status != "running":
            build.members.clear()
        return task, invites

    async def settle_reviews(self, build: Build) -> list[Meeting]:
        """Drop the reviews of tasks that are over. Call this within `changing_build`.

        Reviews go one at a time. Returns the invite to the next, if its turn has come.
        """
        await self._let_go(build, lambda m: m.blocking and not build.is_running_task(m.task_id))
        build.waiting_reviews = [r for r in build.waiting_reviews if build.is_running_task(r[1])]
        if not await self._is_next_review_due(build):
            return []
        member_id, task_id = build.waiting_reviews.pop(0)
        if not (member := self._team.of(build).get(member_id)):  # Its plugin has been removed.
            return await self.settle_reviews(build)
        invite = self._convene(build, member, build.task(task_id), blocking=True)
        await self._store.add_meeting(invite)
        return [invite]

    async def call_next_review(self, build_id: str) -> None:
        if await self._is_next_review_due(await self._store.build(build_id)):
            async with self._store.changing_build(build_id) as build:
                await self.settle_reviews(build)

    async def dismiss(self, build: Build, member_id: str) -> None:
        """Withdraw a member's invites and reviews. Call this within `changing_build`."""
        build.waiting_reviews = [r for r in build.waiting_reviews if r[0] != member_id]
        await self._let_go(build, lambda meeting: meeting.meeting_type_id == member_id)
        await self.settle_reviews(build)

    async def held_tasks(self, build_id: str) -> dict[str, str]:
        """The meeting that holds up each task: its own review, or the one that it waits behind."""
        if not (review := await self._current_review(build_id)):
            return {}
        waiting = [task_id for _, task_id in (await self._store.build(build_id)).waiting_reviews]
        return dict.fromkeys(filter(None, [review.task_id, *waiting]), review.id)

    async def invite(self, build_id: str, member_id: str) -> Meeting:
        """Send an agent's invite, whatever their trigger, or return the one that is still open."""
        async with self._store.locked():
            build = await self._store.build(build_id)
            member = self._team.member(build, member_id)
            meeting = await self._open_meeting(build, member, member.canvas)
            if not (meeting and meeting.status == "invited" and time.time() < meeting.expires_at):
                await self._store.add_meeting(meeting := self._convene(build, member))
            return meeting

    async def start(self, build_id: str, member_id: str, canvas_id: str = "") -> Meeting:
        """Start a meeting that the user asked for. An open invite or meeting is used instead."""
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
        async with self._store.together():
            async with self._store.changing(meeting) as now:
                now.move("declined")
                now.expired = expired
            await self.call_next_review(meeting.session_id)
        return now

    async def end(self, meeting: Meeting, farewell: str = "") -> Meeting:
        async with self._store.together():
            async with self._store.changing(meeting) as now:
                if farewell:
                    now.say("agent", farewell)
                now.move("completed")
            await self.call_next_review(meeting.session_id)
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

    def _due(self, build: Build, event: str, task: Task | None) -> list[MeetingType]:
        state = BuildState(
            event, task, build.percent_done, build.deploy_target, self._has_box(build)
        )
        return [
            member
            for member in self._team.of(build).values()
            if is_enabled(build, member) and member.id not in build.fired
            if not (task and (member.id, task.id) in build.reviews)
            if state.meets(member.trigger)
        ]

    async def _current_review(self, build_id: str) -> Meeting | None:
        return next((m for m in await self._store.open_meetings(build_id) if m.holds_task), None)

    async def _is_next_review_due(self, build: Build) -> bool:
        is_wanted = self._host.live and bool(build.waiting_reviews)
        return is_wanted and not await self._current_review(build.id)

    async def _let_go(self, build: Build, is_moot: Callable[[Meeting], bool]) -> None:
        for meeting in filter(is_moot, await self._store.open_meetings(build.id)):
            async with self._store.changing(meeting) as now:
                now.let_go()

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
