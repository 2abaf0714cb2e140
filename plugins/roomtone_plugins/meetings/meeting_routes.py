"""The routes of meetings. docs/meetings.md describes them."""

from dataclasses import dataclass
from typing import Annotated, Any

import pydantic_core
from fastapi import APIRouter, Depends
from fastapi.responses import JSONResponse
from pydantic import AfterValidator, ConfigDict, Field
from pydantic.alias_generators import to_camel

from roomtone import Host
from roomtone_plugins.meetings.answers import Answers
from roomtone_plugins.meetings.canvas_editor import CanvasEditor
from roomtone_plugins.meetings.forms import SNAKE, Form, Line, Name, Text
from roomtone_plugins.meetings.lifecycle import Lifecycle
from roomtone_plugins.meetings.meeting import Meeting, MeetingFacts, OutcomeType
from roomtone_plugins.meetings.store import MeetingStore
from roomtone_plugins.meetings.workspace import InTheWayError

LARGEST_OUTCOME = 20_000
DEEPEST_OUTCOME = 20


def _storable(data: dict[str, Any]) -> dict[str, Any]:
    level: list[Any] = [data]
    for _ in range(DEEPEST_OUTCOME):
        inside = (part.values() if isinstance(part, dict) else part for part in level)
        level = [each for part in inside for each in part if isinstance(each, dict | list)]
    if level or len(pydantic_core.to_json(data)) > LARGEST_OUTCOME:
        raise ValueError(f"it may be {LARGEST_OUTCOME:,} bytes, and {DEEPEST_OUTCOME} levels deep")
    return data


class _CamelForm(Form):
    model_config = ConfigDict(alias_generator=to_camel)


class Invitation(_CamelForm):
    meeting_type_id: Name = Field(examples=["buddy-agent"])


class Start(Invitation):
    canvas_type: Line = Field(default="", description="In place of the agent's own canvas")


class NewMessage(_CamelForm):
    content: Annotated[Text, Field(min_length=1)]


class NewOutcome(_CamelForm):
    outcome_type: Annotated[OutcomeType, SNAKE]
    data: Annotated[dict[str, Any], AfterValidator(_storable)] = Field(default={})


class Edit(_CamelForm):
    data: dict[str, Any] = Field(description="Top-level fields of the canvas. See /api/canvases")


class Saving(_CamelForm):
    replace: bool = Field(
        default=False, description="Replace the files that a 409 named in `existing`"
    )
    data: dict[str, Any] = Field(default={}, description="Edits to make first")


class MeetingView(MeetingFacts):
    answering: bool
    drawing: bool


@dataclass
class Saved:
    files: list[str]
    workspace: str


def router(host: Host) -> APIRouter:
    store, lifecycle = host.shared(MeetingStore), host.shared(Lifecycle)
    editor, answers = host.shared(CanvasEditor), host.shared(Answers)
    routes, under = APIRouter(tags=["meetings"]), "/sessions/{session_id}/meetings"

    async def named(session_id: str, meeting_id: str) -> Meeting:
        return await store.meeting(session_id, meeting_id)

    This = Annotated[Meeting, Depends(named)]

    def shown(meeting: Meeting) -> MeetingView:
        busy = answers.activity(meeting.session_id, meeting.id)
        return MeetingView(**dict(meeting), answering=busy.answering, drawing=busy.drawing)

    @routes.get("/meetings")
    async def list_open_meetings() -> list[MeetingView]:
        """Those that are invited or active, in every session."""
        return [shown(meeting) for meeting in await store.open_meetings()]

    @routes.get(under)
    async def list_meetings(session_id: str) -> list[MeetingView]:
        await store.build(session_id)
        return [shown(meeting) for meeting in await store.meetings(session_id)]

    @routes.post(under + "/start")
    async def start(session_id: str, body: Start) -> MeetingView:
        """Meet any agent now. If they have an open invite or meeting, this is that one."""
        return shown(await lifecycle.start(session_id, body.meeting_type_id, body.canvas_type))

    @routes.post(under + "/invite")
    async def invite(session_id: str, body: Invitation) -> MeetingView:
        """Have any agent invite the user now, whatever their trigger."""
        return shown(await lifecycle.invite(session_id, body.meeting_type_id))

    @routes.get(under + "/{meeting_id}")
    async def get_meeting(meeting: This) -> MeetingView:
        return shown(meeting)

    @routes.post(under + "/{meeting_id}/accept")
    async def accept(meeting: This) -> MeetingView:
        return shown(await lifecycle.accept(meeting))

    @routes.post(under + "/{meeting_id}/decline")
    async def decline(meeting: This) -> MeetingView:
        return shown(await lifecycle.decline(meeting))

    @routes.post(under + "/{meeting_id}/message")
    async def message(meeting: This, body: NewMessage) -> MeetingView:
        """Answers at once. The agent's chat and canvas follow, while `answering` and `drawing`."""
        return shown(await answers.to_typed(meeting, body.content))

    @routes.post(under + "/{meeting_id}/outcome")
    async def outcome(meeting: This, body: NewOutcome) -> MeetingView:
        return shown(await lifecycle.record(meeting, body.outcome_type, body.data))

    @routes.post(under + "/{meeting_id}/end")
    async def end(meeting: This) -> MeetingView:
        return shown(await lifecycle.end(meeting))

    @routes.put(under + "/{meeting_id}/canvas")
    async def edit_canvas(meeting: This, body: Edit) -> MeetingView:
        """Setting the theme picker's `currentTheme` sends that theme to the BOX-3."""
        return shown(await editor.edit(meeting, body.data))

    @routes.get(under + "/{meeting_id}/files")
    async def preview_files(meeting: This) -> dict[str, str]:
        """What `materialize` would write, by path."""
        return editor.files(meeting)

    @routes.post(under + "/{meeting_id}/materialize", response_model=Saved)
    async def materialize(meeting: This, body: Saving | None = None) -> Saved | JSONResponse:
        """Save the canvas in the workspace. A file of the user's in the way is a 409."""
        body = body or Saving()
        if body.data:
            await editor.edit(meeting, body.data)
        try:
            files = await editor.save(meeting, replace=body.replace)
        except InTheWayError as error:
            return JSONResponse({"detail": str(error), "existing": error.paths}, 409)
        return Saved(files, str((await editor.briefing(meeting)).workspace))

    return routes
