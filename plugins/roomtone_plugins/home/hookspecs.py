"""The home plugin's own hook."""

from collections.abc import Iterable

from roomtone import Host, hookspec
from roomtone_plugins.home.api import House


@hookspec
def find_house(host: Host) -> Iterable[House]:
    """For other plugins to gather, not to implement."""
