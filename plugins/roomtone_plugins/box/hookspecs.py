"""The box plugin's own hooks."""

from collections.abc import Iterable

from roomtone import Host, hookspec
from roomtone_bridge import Theme
from roomtone_plugins.box.api import Face


@hookspec
def register_themes(host: Host) -> Iterable[Theme]:
    """More themes for the face. A user's theme file of the same name takes precedence."""


@hookspec
def find_face(host: Host) -> Iterable[Face]:
    """For other plugins to gather, not to implement."""
