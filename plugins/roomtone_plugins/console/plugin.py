from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING

from roomtone import Host, hookimpl
from roomtone_plugins.console import hookspecs
from roomtone_plugins.console.api import Panel, Section
from roomtone_plugins.console.rooms import rooms_section
from roomtone_plugins.console.transcript import Entry, Transcript

if TYPE_CHECKING:
    from fastapi import APIRouter
    from starlette.types import ASGIApp

WEB = Path(__file__).with_name("web")


def _panels(host: Host) -> dict[str, Panel]:
    """By the path that each one's files are served under."""
    return {f"/panels/{panel.id}": panel for panel in host.gather("register_panels")}


@hookimpl
def register_hookspecs() -> object:
    return hookspecs


@hookimpl
def register_services(host: Host) -> dict[str, Callable[[], Awaitable[None]]]:
    return {"transcript": host.shared(Transcript).keep} if host.live else {}


@hookimpl
def register_sections(host: Host) -> list[Section]:
    return [rooms_section(host)] if host.rooms[1:] else []


@hookimpl
def register_pages(host: Host) -> dict[str, "ASGIApp"]:
    from starlette.staticfiles import StaticFiles

    pages: dict[str, ASGIApp] = {"/console": StaticFiles(directory=WEB, html=True)}
    for path, panel in host.shared(_panels).items():
        if panel.folder.is_dir():  # Otherwise the page says that this one panel failed to load.
            pages[path] = StaticFiles(directory=panel.folder)
    return pages


@hookimpl
def register_routes(host: Host) -> "APIRouter":
    from fastapi import APIRouter

    from roomtone_plugins.console.sections import section_routes

    router = APIRouter(prefix="/console")
    router.include_router(section_routes(host))

    @router.get("/panels")
    async def panels() -> list[dict[str, str]]:
        found = sorted(host.shared(_panels).items(), key=lambda item: item[1].title)
        return [
            {
                "id": panel.id,
                "title": panel.title,
                "icon": panel.icon,
                "module": f"{path}/panel.js",
                "styles": f"{path}/panel.css" if (panel.folder / "panel.css").exists() else "",
            }
            for path, panel in found
        ]

    @router.get("/transcript")
    async def transcript() -> list[Entry]:
        return host.shared(Transcript).entries

    return router
