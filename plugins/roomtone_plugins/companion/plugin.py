from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING

from roomtone import Host, Intent, Settings, Tool, hookimpl
from roomtone_plugins.companion.browser import Browser
from roomtone_plugins.companion.page_questions import page_intent
from roomtone_plugins.companion.relay_service import CompanionSettings
from roomtone_plugins.console.api import Panel

if TYPE_CHECKING:
    from fastapi import APIRouter

    from roomtone_plugins.flows import api as flows


@hookimpl
def register_settings() -> type[Settings]:
    return CompanionSettings


@hookimpl
def register_tools(host: Host) -> list[Tool]:
    return [host.shared(page_intent).tool]


@hookimpl
def register_intents(host: Host) -> list[Intent]:
    return [host.shared(page_intent)]


@hookimpl
def register_services(host: Host) -> dict[str, Callable[[], Awaitable[None]]]:
    return {"relay": host.shared(Browser).service.serve} if host.live else {}


@hookimpl
def register_routes(host: Host) -> "APIRouter":
    from roomtone_plugins.companion.routes import router

    return router(host.shared(Browser))


@hookimpl
def register_checks(host: Host) -> dict[str, Callable[[], Awaitable[str]]]:
    service = host.shared(Browser).service

    async def check() -> str:
        if not service.paired:
            return "off until `roomtone companion pair`"
        from roomtone_plugins.companion.doctor import examine

        return await examine(service.pairing())

    return {"browser companion": check}


@hookimpl(optionalhook=True)
def find_browser(host: Host) -> list["flows.Browser"]:
    return [host.shared(Browser)]


@hookimpl(optionalhook=True)
def register_panels() -> list[Panel]:
    return [Panel("browser", "Browser", Path(__file__).with_name("web"), icon="browser")]
