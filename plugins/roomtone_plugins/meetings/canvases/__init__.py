"""The built-in canvases. Their views are in ../web."""

from typing import Any

from roomtone import Host
from roomtone_plugins.meetings.api import Canvas
from roomtone_plugins.meetings.canvases import documents, pages, reports, themes, workbench


def built_in(host: Host) -> list[Canvas[Any]]:
    return [
        reports.BLUEPRINT,
        documents.EXPLAIN_IT,
        documents.DESIGN_PREVIEW,
        pages.CAMPAIGN,
        pages.LAUNCH_PAD,
        themes.picker(host),
        documents.INTERFACE_DESIGNER,
        reports.BUG_DETECTIVE,
        reports.TEST_DASHBOARD,
        workbench.CODE_EXPLORER,
        workbench.WHITEBOARD,
        workbench.LIVE_PREVIEW,
        workbench.EMPTY_STUDIO,
    ]
