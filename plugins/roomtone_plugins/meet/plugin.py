from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from roomtone import Host, Settings, hookimpl
from roomtone_plugins.console.api import Panel
from roomtone_plugins.meet.manager import CallManager
from roomtone_plugins.meet.records import MIGRATIONS
from roomtone_plugins.meet.settings import MeetSettings

if TYPE_CHECKING:
    from fastapi import APIRouter


@hookimpl
def register_settings() -> type[Settings]:
    return MeetSettings


@hookimpl
def register_migrations() -> list[str]:
    return MIGRATIONS


@hookimpl
def register_services(host: Host) -> dict[str, Callable[[], Awaitable[None]]]:
    return {"calls": host.shared(CallManager).serve}


@hookimpl
def register_routes(host: Host) -> "APIRouter":
    from roomtone_plugins.meet.routes import router

    return router(host)


@hookimpl(optionalhook=True)
def register_panels() -> list[Panel]:
    return [Panel("calls", "Calls", Path(__file__).with_name("web"), icon="phone")]


@hookimpl
def register_checks(host: Host) -> dict[str, Callable[[], Awaitable[str]]]:
    from roomtone_plugins.meet.doctor import check_browser

    return {"browser": partial(check_browser, host)}
