from collections.abc import Awaitable, Callable, Mapping
from typing import TYPE_CHECKING

from roomtone import Effect, Host, Intent, RoomtoneError, Settings, Tool, Turn, hookimpl, tool
from roomtone_plugins.meetings import hookspecs
from roomtone_plugins.meetings.agents import BUILT_IN
from roomtone_plugins.meetings.settings import MeetingsSettings

if TYPE_CHECKING:
    from fastapi import APIRouter
    from starlette.types import ASGIApp

    from roomtone_plugins.console.api import Panel

MIGRATIONS = [
    "CREATE TABLE builds (id TEXT PRIMARY KEY, changed REAL NOT NULL, body TEXT NOT NULL)",
    "CREATE TABLE meetings"
    " (id TEXT PRIMARY KEY, build TEXT NOT NULL, is_open INTEGER NOT NULL, body TEXT NOT NULL)",
    "UPDATE builds SET body = json_set(body, '$.status', 'failed')"
    " WHERE json_extract(body, '$.status') = 'completed' AND EXISTS"
    " (SELECT 1 FROM json_each(body, '$.tasks') WHERE json_extract(value, '$.status') = 'failed')",
]


def _meeting_tool(host: Host) -> Tool:
    @tool(effect=Effect.OWN_STATE, foreign=False, for_model=False)
    async def meet_agent(turn: Turn, agent: str) -> str:
        """Start a meeting with one of the build's agents, such as Buddy, Scribe or Pixel."""
        from roomtone_plugins.meetings.voice import VoiceMeetings

        if not host.live:
            raise RoomtoneError("Meetings need the listening assistant. Start it with `roomtone`.")
        return await host.shared(VoiceMeetings).call_in(agent, turn)

    return meet_agent


@hookimpl
def register_hookspecs() -> object:
    return hookspecs


@hookimpl
def register_settings() -> type[Settings]:
    return MeetingsSettings


@hookimpl
def register_migrations() -> list[str]:
    return MIGRATIONS


@hookimpl
def register_tools(host: Host) -> list[Tool]:
    return [host.shared(_meeting_tool)]


@hookimpl
def register_intents(host: Host) -> list[Intent]:
    wish = "[(let's|lets|can (i|we)|i want to|i'd like to|i would like to)]"
    anyone = f"{wish} (start|begin|open|join|resume) [(a|the)] meeting with [the] {{agent}}"
    # "Talk to me" and "start the timer" are not for us, so these take only a built-in's name.
    by_name = [
        f"{wish} (meet [with]|(talk|speak) (to|with)) [the] {{agent}}",
        f"{wish} (start|begin|join) [(a|the)] {{agent}} [meeting]",
    ]
    names = {member.name.lower() for member in BUILT_IN}
    meet_agent = host.shared(_meeting_tool)
    return [
        Intent(meet_agent, [anyone]),
        Intent(meet_agent, by_name, lambda slots: slots if slots["agent"] in names else None),
    ]


@hookimpl
def register_services(host: Host) -> dict[str, Callable[[], Awaitable[None]]]:
    if not host.live:
        return {}
    from roomtone_plugins.meetings.service import attend

    return {"agents": lambda: attend(host)}


@hookimpl
def register_restart_warnings(host: Host) -> list[Callable[[], Awaitable[list[str]]]]:
    from roomtone_plugins.meetings.store import MeetingStore

    async def running_builds() -> list[str]:
        store = host.shared(MeetingStore)
        builds = [await store.build(build_id) for build_id in await store.build_ids()]
        return [
            f'The build "{build.goal}" is running. It will go on, but its reports may be lost'
            " meanwhile, and a task that waits for a review may start without one."
            for build in builds
            if build.status == "running"
        ]

    return [running_builds]


@hookimpl
def register_routes(host: Host) -> "APIRouter":
    from roomtone_plugins.meetings import meeting_routes, run_routes, session_routes
    from roomtone_plugins.meetings.web import routes as view_routes

    router = session_routes.router(host)
    router.include_router(meeting_routes.router(host))
    router.include_router(run_routes.router(host))
    router.include_router(view_routes.router())
    return router


@hookimpl
def register_pages() -> Mapping[str, "ASGIApp"]:
    from roomtone_plugins.meetings.web.pages import pages

    return pages()


@hookimpl(optionalhook=True)
def register_panels() -> list["Panel"]:
    from roomtone_plugins.meetings.web import PANEL

    return [PANEL]
