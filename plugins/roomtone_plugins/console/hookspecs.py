"""The console's own hooks."""

from collections.abc import Iterable

from roomtone import Host, hookspec
from roomtone_plugins.console.api import Panel, Section


@hookspec
def register_panels(host: Host) -> Iterable[Panel]:
    """Panels of the console. Each gets a place in its menu."""


@hookspec
def register_sections(host: Host) -> Iterable[Section]:
    """Sections of the Home page. The console draws them, so they need no JavaScript."""
