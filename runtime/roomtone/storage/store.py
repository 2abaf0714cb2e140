"""One owner-only SQLite file, in which each plugin has its own tables and migrations."""

import sqlite3
import time
from collections.abc import AsyncIterator, Callable, Iterable, Mapping, Sequence
from contextlib import asynccontextmanager, closing, nullcontext
from pathlib import Path
from typing import Any

import trio

from roomtone.errors import RoomtoneError, describe
from roomtone.storage.paths import make_private_folder

_DAMAGED = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB}
_VERSIONS = "CREATE TABLE IF NOT EXISTS migrations (owner TEXT PRIMARY KEY, applied INTEGER)"


class Store:
    """Opened on first use, so that a full disk costs only what needs to be saved."""

    def __init__(
        self, path: Path, migrations: Mapping[str, Sequence[str]], warn: Callable[[str], None]
    ) -> None:
        self.damage = ""
        """What to tell the user, if the file that it found was damaged."""
        self._path = path
        self._pending = dict(migrations)
        self._warn = warn
        self._connection: sqlite3.Connection | None = None
        self._lock = trio.Lock()

    async def execute(self, owner: str, sql: str, *parameters: object) -> list[Any]:
        """Run one statement and return its rows. Outside a transaction, it is then on disk."""
        async with nullcontext() if self._is_ours else self._lock:
            try:
                if self._connection is None:
                    self._connection = await self._open()
                return await trio.to_thread.run_sync(
                    self._execute, self._connection, owner, sql, parameters
                )
            except (sqlite3.DatabaseError, OSError) as error:
                reason = error if isinstance(error, sqlite3.Error) else describe(error)
                raise RoomtoneError(f"The database failed: {reason}.") from error

    @asynccontextmanager
    async def transaction(self, owner: str) -> AsyncIterator[None]:
        """This task's statements are stored together or not at all. An inner block joins in."""
        if self._is_ours:
            yield
            return
        async with self._lock:
            try:
                await self.execute(owner, "BEGIN IMMEDIATE")
                yield
                await self.execute(owner, "COMMIT")
            finally:
                if self._connection and self._connection.in_transaction:
                    with trio.CancelScope(shield=True):
                        await self.execute(owner, "ROLLBACK")

    @property
    def _is_ours(self) -> bool:
        return self._lock.statistics().owner is trio.lowlevel.current_task()

    def close(self) -> None:
        if self._connection:
            self._connection.close()

    async def _open(self) -> sqlite3.Connection:
        try:
            return await trio.to_thread.run_sync(self._connect)
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) not in _DAMAGED:
                raise
        kept = await trio.to_thread.run_sync(self._set_aside)
        self.damage = f"The database was damaged. It is kept as {kept}, and a new one was started."
        self._warn(self.damage)
        return await trio.to_thread.run_sync(self._connect)

    def _connect(self) -> sqlite3.Connection:
        make_private_folder(self._path.parent)
        self._path.touch(mode=0o600)
        connection = sqlite3.connect(self._path, isolation_level=None, check_same_thread=False)
        try:
            if connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise sqlite3.DatabaseError("damaged")
            connection.execute("PRAGMA journal_mode = WAL")
            connection.execute("PRAGMA synchronous = FULL")
            connection.execute("PRAGMA secure_delete = ON")
            connection.execute(_VERSIONS)
        except BaseException:
            connection.close()
            raise
        return connection

    def _set_aside(self) -> Path:
        kept = self._path.with_suffix(time.strftime(".damaged-%Y%m%d-%H%M%S.db"))
        for suffix in ("", "-wal", "-shm"):
            if (part := Path(f"{self._path}{suffix}")).exists():
                part.rename(f"{kept}{suffix}")
        return kept

    def _execute(
        self, connection: sqlite3.Connection, owner: str, sql: str, parameters: Sequence[object]
    ) -> list[Any]:
        if owner in self._pending:
            _migrate(connection, owner, self._pending[owner])
            del self._pending[owner]
        return connection.execute(sql, parameters).fetchall()


def checked_migrations(steps: Iterable[str]) -> list[str]:
    """Tried on an empty database, so that a bad one is found when its plugin loads."""
    steps = list(steps)
    with closing(sqlite3.connect(":memory:")) as connection:
        for number, step in enumerate(steps, 1):
            try:
                connection.execute(step)
            except sqlite3.Error as error:
                raise RoomtoneError(f"Migration {number} cannot run: {error}") from error
    return steps


def _migrate(connection: sqlite3.Connection, owner: str, steps: Sequence[str]) -> None:
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        row = connection.execute("SELECT applied FROM migrations WHERE owner = ?", [owner])
        (applied,) = row.fetchone() or (0,)
        if applied > len(steps):
            raise RoomtoneError(f"The data of {owner} is from a later version. Upgrade to use it.")
        for step in steps[applied:]:
            connection.execute(step)
        if applied < len(steps):
            connection.execute("REPLACE INTO migrations VALUES (?, ?)", [owner, len(steps)])
