from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from roomtone import Host, Intent, Tool, hookimpl
from roomtone_plugins.flows import hookspecs
from roomtone_plugins.flows.runner import Runner
from roomtone_plugins.flows.spoken import SpokenFlows

if TYPE_CHECKING:
    from fastapi import APIRouter


@hookimpl
def register_hookspecs() -> object:
    return hookspecs


@hookimpl
def register_tools(host: Host) -> list[Tool]:
    return [host.shared(SpokenFlows).intent.tool]


@hookimpl
def register_intents(host: Host) -> list[Intent]:
    return [host.shared(SpokenFlows).intent]


@hookimpl
def register_services(host: Host) -> dict[str, Callable[[], Awaitable[None]]]:
    return {"runs": host.shared(Runner).serve} if host.live else {}


@hookimpl
def register_routes(host: Host) -> "APIRouter":
    from roomtone_plugins.flows.routes import router

    return router(host.shared(Runner))
