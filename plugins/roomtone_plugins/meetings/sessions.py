"""What a plan's runner or an outside tool does with a build: begin it, report on it, wait."""

import secrets
import time
from contextlib import suppress

import trio

from roomtone import Host, MisuseError, NotFoundError, RoomtoneError
from roomtone_plugins.meetings.build import Build
from roomtone_plugins.meetings.canvas_editor import CanvasEditor
from roomtone_plugins.meetings.forms import BuildEvent, MemberChange, NewSession
from roomtone_plugins.meetings.journal import Journal
from roomtone_plugins.meetings.lifecycle import Lifecycle
from roomtone_plugins.meetings.meeting import Meeting
from roomtone_plugins.meetings.store import MeetingStore
from roomtone_plugins.meetings.team import Team

_MADE_HERE = {"tasks", "workspace", "meeting_team", "custom_members"}


class Sessions:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._store = host.shared(MeetingStore)
        self._team = host.shared(Team)
        self._editor = host.shared(CanvasEditor)
        self._lifecycle = host.shared(Lifecycle)

    async def create(self, new: NewSession, build_id: str = "") -> Build:
        build_id = build_id or secrets.token_hex(4)
        workspace = new.workspace or self._store.own_workspace(build_id)
        build = Build(id=build_id, workspace=workspace, **new.model_dump(exclude=_MADE_HERE))
        for task in new.tasks:
            build.add_task(task)
        try:
            for choice in new.meeting_team:
                change = MemberChange(enabled=True, persona=choice.persona)
                self._team.change(build, choice.id, change)
            for member in new.custom_members:
                self._team.add(build, member)
        except NotFoundError as error:  # The body is at fault, not the address.
            raise MisuseError(str(error)) from None
        await self._store.add_build(build)
        return build

    async def report(self, build_id: str, event: BuildEvent) -> tuple[list[Meeting], bool]:
        """Returns the invites that it caused, and whether its task must now wait."""
        async with self._store.locked():
            async with self._store.changing_build(build_id) as build:
                task, invites = await self._lifecycle.apply(build, event, time.time())
            await self._editor.refresh(build_id)
            return invites, task is not None and await self._is_held(build_id, task.id)

    async def wait(self, build_id: str, task_id: str, seconds: float) -> bool:
        """Returns whether the task must still wait."""
        if not (await self._store.build(build_id)).task(task_id):
            raise NotFoundError(f"There is no task {task_id!r}.")

        async def is_free() -> bool:
            return not await self._is_held(build_id, task_id)

        with trio.move_on_after(seconds):
            await self._store.until(is_free)
        return await self._is_held(build_id, task_id)

    async def delete(self, build_id: str) -> None:
        """Delete the build and its meetings. Files in its workspace stay."""
        async with self._store.locked():
            await self._store.build(build_id)
            for meeting in await self._store.open_meetings(build_id):
                async with self._store.changing(meeting) as now:
                    now.move("completed" if now.status == "active" else "declined")
            meetings = await self._store.meetings(build_id)
            await self._store.delete_build(build_id)
            Journal(self._host.data_folder, build_id).delete()
        said = [remark.content for meeting in meetings for remark in meeting.messages]
        await self._host.erase((), sentences=said)

    async def _is_held(self, build_id: str, task_id: str) -> bool:
        async with self._store.locked():
            # An invite lapses a moment before that is stored, and no task may slip out between.
            with suppress(RoomtoneError):
                await self._lifecycle.call_next_review(build_id)
            return task_id in await self._lifecycle.held_tasks(build_id)
