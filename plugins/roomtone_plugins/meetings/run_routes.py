"""The routes that `roomtone build run` calls. They are private to it."""

from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, Path

from roomtone import Host
from roomtone_plugins.meetings.events import Invited
from roomtone_plugins.meetings.forms import NewSession
from roomtone_plugins.meetings.lifecycle import Lifecycle
from roomtone_plugins.meetings.sessions import Sessions
from roomtone_plugins.meetings.store import MeetingStore
from roomtone_plugins.meetings.tracking import Tracker

BuildId = Annotated[str, Path(pattern=r"^[0-9a-f]{8}$")]


def router(host: Host) -> APIRouter:
    routes, store = APIRouter(prefix="/runs", include_in_schema=False), host.shared(MeetingStore)

    @routes.get("")
    async def journal_folder() -> dict[str, str]:
        return {"folder": str(host.data_folder)}

    @routes.put("/{build_id}")
    async def begin(build_id: BuildId, body: NewSession) -> dict[str, str]:
        """The runner chooses the id, so that its journal is there before the build is."""
        return {"id": (await host.shared(Sessions).create(body, build_id)).id}

    @routes.post("/{build_id}")
    async def read_journal(build_id: BuildId) -> dict[str, Any]:
        async with store.locked():
            await host.shared(Tracker).read_journal(build_id)
            invites = [m for m in await store.open_meetings(build_id) if m.status == "invited"]
            return {
                "problem": (await store.build(build_id)).problem,
                "blocked": list(await host.shared(Lifecycle).held_tasks(build_id)),
                "invites": [asdict(Invited.to(meeting)) for meeting in invites],
            }

    return routes
