from roomtone import Host, hookspec
from roomtone_plugins.flows.api import Browser


@hookspec
def find_browser(host: Host) -> list[Browser]:
    """What steps with the tool `browser` go to."""
