"""Implement these with `hookimpl(optionalhook=True)`. A plugin's id replaces a built-in's."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from roomtone import hookspec

if TYPE_CHECKING:
    from collections.abc import Iterable

    from roomtone import Host
    from roomtone_plugins.meetings.api import Canvas, MeetingType


@hookspec
def register_meeting_types(host: Host) -> Iterable[MeetingType]:
    """Agents, each of whom invites the user at most once in a build."""


@hookspec
def register_canvases(host: Host) -> Iterable[Canvas[Any]]:
    """What agents show and work on in their meetings."""
