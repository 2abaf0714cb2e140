import difflib
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TYPE_CHECKING, Annotated

from roomtone import Ask, Effect, Host, Settings, Tool, hookimpl, tool
from roomtone_plugins.box import hookspecs
from roomtone_plugins.box.api import Face
from roomtone_plugins.box.box import MIGRATIONS, Box
from roomtone_plugins.box.display import run_display
from roomtone_plugins.box.doctor import check
from roomtone_plugins.box.settings import BoxSettings
from roomtone_plugins.box.themes import spelt

if TYPE_CHECKING:
    from fastapi import APIRouter


def _set_theme(host: Host) -> Tool:
    @tool(
        effect=Effect.OWN_STATE,
        foreign=False,
        ability="change my face",
        phrase=lambda name: f"use the {name} theme",
        examples=[
            "(use|try|(switch|change|go [back]) to) the {name:forest|sunset|pixel|default} theme",
            "(set|switch|change) your (theme|face) [to {name}]",
        ],
        counter_examples=["play the theme from Jaws", "change the lights to sunset colours"],
    )
    async def set_theme(name: Annotated[str, Ask("To which theme?")]) -> str:
        """Change how your face looks, such as to default, forest, sunset or pixel."""
        box = host.shared(Box)
        known = [theme.name for theme in await box.themes()]
        # A recogniser may write "forrest" or "sun set".
        nearest = difflib.get_close_matches(spelt(name), known, n=1, cutoff=0.8)
        theme = await box.choose(nearest[0] if nearest else name)
        return f"Here's the {theme.name} theme."

    return set_theme


@hookimpl
def register_hookspecs() -> object:
    return hookspecs


@hookimpl
def register_settings() -> type[Settings]:
    return BoxSettings


@hookimpl
def register_migrations() -> list[str]:
    return MIGRATIONS


@hookimpl
def find_face(host: Host) -> list[Face]:
    return [host.shared(Box)]


@hookimpl
def register_tools(host: Host) -> list[Tool]:
    return [_set_theme(host)]


@hookimpl
def register_services(host: Host) -> dict[str, Callable[[], Awaitable[None]]]:
    return {"display": partial(run_display, host)} if host.live else {}


@hookimpl
def register_checks(host: Host) -> dict[str, Callable[[], Awaitable[str]]]:
    return {"BOX-3": partial(check, host)}


@hookimpl
def register_routes(host: Host) -> "APIRouter":
    from roomtone_plugins.box.routes import router

    return router(host)
