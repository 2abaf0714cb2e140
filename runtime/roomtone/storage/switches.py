"""The kernel's own table: what a person has turned on until they turn it off, such as a mute."""

from roomtone.storage.store import Store

OWNER = "roomtone"
MIGRATIONS = ["CREATE TABLE switches (name TEXT PRIMARY KEY, is_on INTEGER NOT NULL)"]


class Switches:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def is_on(self, name: str) -> bool:
        rows = await self._store.execute(OWNER, "SELECT is_on FROM switches WHERE name = ?", name)
        return rows == [(True,)]

    async def set(self, name: str, is_on: bool) -> None:
        await self._store.execute(OWNER, "REPLACE INTO switches VALUES (?, ?)", name, is_on)
