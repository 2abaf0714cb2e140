"""Undo for a table: its rows as they were, put back."""

import json
from collections.abc import Iterable

from roomtone import Host, Undo


class Table:
    def __init__(self, host: Host, name: str) -> None:
        self._host = host
        self._name = name

    async def delete(self, ids: Iterable[int]) -> None:
        await self._host.sql(f"DELETE FROM {self._name} WHERE {_AMONG}", json.dumps(list(ids)))

    def remover(self, ids: Iterable[int], reply: str) -> Undo:
        """For rows that have just been added."""
        added = list(ids)

        async def undo() -> str:
            await self.delete(added)
            return reply

        return undo

    async def restorer(self, ids: Iterable[int], reply: str) -> Undo:
        """For rows that are about to be changed or deleted."""
        select = f"SELECT * FROM {self._name} WHERE {_AMONG}"
        rows = await self._host.sql(select, json.dumps(list(ids)))

        async def undo() -> str:
            columns = ", ".join(
                f"json_extract(value, '$[{index}]')" for index in range(len(rows[0]))
            )
            await self._host.sql(
                f"REPLACE INTO {self._name} SELECT {columns} FROM json_each(?)", json.dumps(rows)
            )
            return reply

        return undo


_AMONG = "id IN (SELECT value FROM json_each(?))"
