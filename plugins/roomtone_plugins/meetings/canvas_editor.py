"""A meeting's canvas: filled from the build, changed by the agent and the user, and saved."""

import logging
from collections.abc import Mapping
from functools import partial
from typing import Any

import trio
from pydantic import ValidationError

from roomtone import ConflictError, Host, MisuseError, describe, describe_invalid
from roomtone_plugins.meetings import salvage, workspace
from roomtone_plugins.meetings.api import Briefing, Canvas
from roomtone_plugins.meetings.meeting import Meeting
from roomtone_plugins.meetings.store import MeetingStore
from roomtone_plugins.meetings.team import Team

log = logging.getLogger(__name__)


class CanvasEditor:
    def __init__(self, host: Host) -> None:
        self._store = host.shared(MeetingStore)
        self._team = host.shared(Team)

    def canvas(self, meeting: Meeting) -> Canvas[Any]:
        return self._team.canvas(meeting.canvas_type)

    async def briefing(self, meeting: Meeting) -> Briefing:
        return (await self._store.build(meeting.session_id)).briefing(meeting.task_id)

    async def set_up(self, meeting: Meeting) -> None:
        """Give a meeting its first canvas. Call this within `MeetingStore.changing`."""
        canvas = self.canvas(meeting)
        data = canvas.begin(await self.briefing(meeting)) if canvas.begin else canvas.model()
        await self._show(meeting, data)

    async def refresh(self, build_id: str | None = None) -> None:
        for meeting in await self._store.open_meetings(build_id):
            try:
                async with self._store.changing(meeting) as now:
                    if now.status == "active":
                        await self._show(now, self._with(now, {}))
            except Exception:  # A plugin's canvas must not fail the build's event.
                log.exception("The canvas %s could not be refreshed", meeting.canvas_type)

    async def edit(self, meeting: Meeting, fields: Mapping[str, Any]) -> Meeting:
        canvas = self.canvas(meeting)
        async with self._store.changing(meeting) as now:
            now.require("active")
            if not canvas.editable:
                raise ConflictError(f"The {canvas.id} canvas cannot be edited.")
            if unknown := fields.keys() - now.canvas.keys():
                raise MisuseError(f"The {canvas.id} canvas has no field {min(unknown)!r}.")
            data = self._with(now, fields)
            for name in fields:
                now.edits[name] = now.edits.get(name, 0) + (fields[name] != now.canvas[name])
            if canvas.on_edit and (decision := await canvas.on_edit(data, fields.keys())):
                now.record("decision", dict(decision))
            await self._show(now, data)
        return now

    async def take_draft(self, seen: Meeting, fields: Mapping[str, Any]) -> list[str]:
        """`seen` is what the agent worked from. What the user has changed since then stays.

        Returns the names of the parts that could not be used.
        """
        async with self._store.changing(seen) as now:
            now.require("active")
            free = {k: v for k, v in fields.items() if now.edits.get(k, 0) == seen.edits.get(k, 0)}
            sound, left_out = salvage.sound_parts(self.canvas(now).model, now.canvas, free)
            await self._show(now, self._with(now, sound))
        return left_out

    def files(self, meeting: Meeting) -> dict[str, str]:
        canvas = self.canvas(meeting)
        if not meeting.canvas:
            meeting.require("active")
        return dict(canvas.files(self._with(meeting, {}))) if canvas.files else {}

    async def save(self, meeting: Meeting, *, replace: bool) -> list[str]:
        """Write the files, even if the meeting has ended. Returns their workspace paths."""
        async with self._store.changing(meeting) as now:
            if files := self.files(now):
                folder = (await self.briefing(now)).workspace
                write = partial(workspace.save, folder, files, now.saved, replace=replace)
                try:
                    now.saved |= await trio.to_thread.run_sync(write)
                except OSError as error:
                    raise ConflictError(f"Saving failed. {describe(error)}.") from error
                now.record("artifact", {"files": list(files)})
        return list(files)

    def _with(self, meeting: Meeting, fields: Mapping[str, Any]) -> Any:
        try:
            return self.canvas(meeting).model.model_validate({**meeting.canvas, **fields})
        except ValidationError as error:
            problem = error.errors()[0]
            place = salvage.in_words(problem["loc"])
            reason = describe_invalid(problem)
            raise MisuseError(f"The canvas cannot take that {place}: {reason}.") from None

    async def _show(self, meeting: Meeting, data: Any) -> None:
        if refresh := self.canvas(meeting).refresh:
            data = await refresh(data, await self.briefing(meeting))
        meeting.canvas = data.model_dump(mode="json", by_alias=True)
