"""For `roomtone doctor`: start the browser as a call would, on an empty page."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from roomtone import Host
from roomtone_plugins.meet.browser import open_tab
from roomtone_plugins.meet.chrome import Chrome, has_display
from roomtone_plugins.meet.landmarks import Landmarks


async def check_browser(host: Host) -> str:
    chrome, landmarks = Chrome.find(host), Landmarks.load(host.folder)
    # Not the real profile, which a call may be using, but beside it: a snap cannot write there.
    with TemporaryDirectory(dir=host.data_folder, ignore_cleanup_errors=True) as folder:
        spare = replace(chrome, profile=Path(folder))
        async with open_tab(spare, landmarks, face={}, offline=True) as tab:
            await tab.go("about:blank")
            finding = f"{chrome.program}, version {tab.browser_version}"
    return (
        finding if has_display() else f"{finding}. With no screen it is headless: Meet may block it"
    )
