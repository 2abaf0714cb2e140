"""The console's own hook."""

from collections.abc import Iterable

from roomtone import Host, hookspec
from roomtone_plugins.console.api import Panel


@hookspec
def register_panels(host: Host) -> Iterable[Panel]:
    """Panels of the console. Each gets a place in its menu."""
