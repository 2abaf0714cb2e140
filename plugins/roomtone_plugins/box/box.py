"""What the plugin's service, routes and tool share: the chosen theme, and the board if any."""

from functools import cached_property

import trio

from roomtone import Host
from roomtone_bridge import THEMES, BoardError, Connected, Disconnected, Theme, visit
from roomtone_plugins.box.api import ThemeChanged
from roomtone_plugins.box.lease import PortLease
from roomtone_plugins.box.settings import BoxSettings
from roomtone_plugins.box.themes import Catalogue, read_catalogue

MIGRATIONS = ["CREATE TABLE box_theme (only_row INTEGER PRIMARY KEY, name TEXT NOT NULL)"]


class Box:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._theme: Theme | None = None
        self.settings = host.settings(BoxSettings)
        self.lease = PortLease()
        self.state: Connected | Disconnected = Disconnected("It has not looked for a board yet.")

    @property
    def connected(self) -> bool:
        return isinstance(self.state, Connected)

    async def look(self) -> Connected | Disconnected:
        """Only the listening assistant keeps a link. A command connects briefly instead."""
        if self._host.live:
            return self.state
        try:
            return await visit(self.settings.port, await self.theme())
        except BoardError as error:
            return Disconnected(str(error))

    async def catalogue(self) -> Catalogue:
        """Read afresh, so that a new or edited file needs no restart."""
        folder = self._host.folder / "themes"
        return await trio.to_thread.run_sync(read_catalogue, folder, self._offered)

    async def themes(self) -> list[Theme]:
        return list((await self.catalogue()).themes.values())

    async def theme(self) -> Theme:
        """While the chosen one is missing, the default stands in and the choice is kept."""
        if self._theme is None:
            rows = await self._host.sql("SELECT name FROM box_theme")
            themes = (await self.catalogue()).themes
            stored = themes.get(rows[0][0] if rows else "default", THEMES["default"])
            self._theme = self._theme or stored  # One may have been chosen meanwhile.
        return self._theme

    async def choose(self, name: str) -> Theme:
        theme = (await self.catalogue()).named(name)
        await self._host.sql("REPLACE INTO box_theme VALUES (1, ?)", theme.name)
        self._theme = theme
        self._host.emit(ThemeChanged(theme.name))
        return theme

    @cached_property
    def _offered(self) -> list[Theme]:
        return self._host.gather("register_themes")
