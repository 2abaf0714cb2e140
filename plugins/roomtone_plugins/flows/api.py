"""What a plugin implements to be the tool `browser` in flows. See the hook `find_browser`."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from typing import Protocol

from roomtone import Tool

__all__ = ["Browser"]


class Browser(Protocol):
    @property
    def connected(self) -> bool: ...

    @property
    def actions(self) -> Mapping[str, Tool]:
        """The tool behind each action, whether or not it is on offer now. It may be slow."""

    def choose_tab(self, wanted: int | None = None) -> int:
        """The tab that a run would get. Raises `RoomtoneError`, saying what is missing."""

    def reserve(self, flow: str, tab: int | None) -> AbstractContextManager[None]:
        """Within the block the tools are on offer, and this task's calls all go to that tab."""
