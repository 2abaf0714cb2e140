"""The routes of builds and their teams. docs/meetings.md describes them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import trio
from fastapi import APIRouter, Query

from roomtone import Host
from roomtone_plugins.meetings import triggers, workspace
from roomtone_plugins.meetings.api import MeetingType
from roomtone_plugins.meetings.build import DESK, Build, BuildFacts
from roomtone_plugins.meetings.forms import BuildEvent, MemberChange, NewMember, NewSession
from roomtone_plugins.meetings.lifecycle import Lifecycle
from roomtone_plugins.meetings.sessions import Sessions
from roomtone_plugins.meetings.store import MeetingStore
from roomtone_plugins.meetings.team import Team, is_enabled
from roomtone_plugins.meetings.tracking import Tracker


@dataclass
class Member:
    id: str
    name: str
    role: str
    persona: str
    canvas: str
    when: str
    opt_in: bool
    blocks: bool
    enabled: bool
    custom: bool


class Session(BuildFacts):
    blocked: dict[str, str]
    team: list[Member]


@dataclass
class SessionSummary:
    id: str
    goal: str
    status: str
    created_at: float
    tasks_done: int
    tasks_total: int


@dataclass
class Waited:
    blocked: bool


@dataclass
class Reported(Waited):
    invites: list[str]


def _member(build: Build, member: MeetingType) -> Member:
    return Member(
        id=member.id,
        name=member.name,
        role=member.role,
        persona=member.persona,
        canvas=member.canvas,
        when=triggers.in_words(member.trigger),
        opt_in=member.opt_in,
        blocks=member.blocks,
        enabled=is_enabled(build, member),
        custom=member.id in build.members,
    )


def router(host: Host) -> APIRouter:
    routes = APIRouter(tags=["builds"])
    _add_sessions(routes, host)
    _add_team(routes, host)
    _add_workspace(routes, host)
    return routes


def _add_sessions(routes: APIRouter, host: Host) -> None:
    store, sessions, team = host.shared(MeetingStore), host.shared(Sessions), host.shared(Team)

    async def shown(build: Build) -> Session:
        blocked = await host.shared(Lifecycle).held_tasks(build.id)
        members = [_member(build, member) for member in team.of(build).values()]
        return Session(**dict(build), blocked=blocked, team=members)

    @routes.get("/sessions")
    async def list_sessions() -> list[SessionSummary]:
        """The newest first. The session `desk`, for meetings outside a build, is not listed."""
        await host.shared(Tracker).update_all()
        async with store.locked():
            builds = [await store.build(build_id) for build_id in await store.build_ids()]
        return [
            SessionSummary(b.id, b.goal, b.status, b.created_at, b.tasks_done, len(b.tasks))
            for b in builds
        ]

    @routes.post("/sessions")
    async def create_session(body: NewSession) -> Session:
        """Begin a build. Post its events to the `id` that comes back."""
        return await shown(await sessions.create(body))

    @routes.get("/sessions/{session_id}")
    async def get_session(session_id: str) -> Session:
        await host.shared(Tracker).update_all()
        return await shown(await store.build(session_id))

    @routes.delete("/sessions/{session_id}")
    async def delete_session(session_id: str) -> dict[str, str]:
        """Delete it and its meetings. Files in its workspace stay."""
        await sessions.delete(session_id)
        return {"deleted": session_id}

    @routes.post("/sessions/{session_id}/events")
    async def post_event(session_id: str, body: BuildEvent) -> Reported:
        """Report what the build is doing. If `blocked` is true, wait before starting the task."""
        invites, blocked = await sessions.report(session_id, body)
        return Reported(blocked, [meeting.id for meeting in invites])

    @routes.get("/sessions/{session_id}/tasks/{task_id:path}/wait")
    async def wait_for_task(
        session_id: str,
        task_id: str,
        seconds: Annotated[float, Query(alias="timeout", ge=0, le=3600)] = 600,
    ) -> Waited:
        """Answers once no meeting holds the task up, or after `timeout` seconds."""
        return Waited(await sessions.wait(session_id, task_id, seconds))


def _add_team(routes: APIRouter, host: Host) -> None:
    store, team, lifecycle = host.shared(MeetingStore), host.shared(Team), host.shared(Lifecycle)

    @routes.get("/meeting-types")
    async def list_meeting_types() -> list[Member]:
        untouched = Build(id=DESK, workspace="")
        return [_member(untouched, member) for member in team.types.values()]

    @routes.get("/canvases")
    async def list_canvases() -> list[dict[str, Any]]:
        """Each has `id`, `title`, `saves`, `editable`, `view`, and its data's `schema`."""
        return [
            {
                "id": canvas.id,
                "title": canvas.title,
                "saves": canvas.files is not None,
                "editable": canvas.editable,
                "view": canvas.view,
                "schema": await trio.to_thread.run_sync(canvas.model.model_json_schema),
            }
            for canvas in team.canvases.values()
        ]

    @routes.post("/sessions/{session_id}/team")
    async def add_member(session_id: str, body: NewMember) -> Member:
        async with store.changing_build(session_id) as build:
            member_id = team.add(build, body)
        return _member(build, team.member(build, member_id))

    @routes.patch("/sessions/{session_id}/team/{member_id}")
    async def change_member(session_id: str, member_id: str, body: MemberChange) -> Member:
        async with store.changing_build(session_id) as build:
            team.change(build, member_id, body)
            if body.enabled is False:
                await lifecycle.dismiss(build, team.member(build, member_id).id)
        return _member(build, team.member(build, member_id))

    @routes.delete("/sessions/{session_id}/team/{member_id}")
    async def remove_member(session_id: str, member_id: str) -> dict[str, str]:
        async with store.changing_build(session_id) as build:
            member = team.member(build, member_id)
            team.remove(build, member.id)
            await lifecycle.dismiss(build, member.id)
        return {"deleted": member_id}


def _add_workspace(routes: APIRouter, host: Host) -> None:
    async def folder_of(session_id: str) -> Path:
        return Path((await host.shared(MeetingStore).build(session_id)).workspace)

    @routes.get("/sessions/{session_id}/workspace")
    async def list_files(session_id: str) -> list[str]:
        return await trio.to_thread.run_sync(workspace.listing, await folder_of(session_id))

    @routes.get("/sessions/{session_id}/workspace/{path:path}")
    async def read_file(session_id: str, path: str) -> dict[str, str]:
        text = await trio.to_thread.run_sync(workspace.read, await folder_of(session_id), path)
        return {"path": path, "text": text}
