"""Builds and meetings in the database, which is their only copy.

A change is announced once it is stored, so nothing is ever shown that a restart would lose.
"""

import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, nullcontext

import trio

from roomtone import Host, NotFoundError
from roomtone.events import Event
from roomtone_plugins.meetings import events
from roomtone_plugins.meetings.build import DESK, Build
from roomtone_plugins.meetings.meeting import Meeting


class MeetingStore:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._lock = trio.Lock()
        self._changed = trio.Event()
        self._unannounced: list[Event] | None = None

    @asynccontextmanager
    async def locked(self) -> AsyncIterator[None]:
        """Makes several changes look like one to other tasks. Blocks may be nested."""
        held = self._lock.statistics().owner is trio.lowlevel.current_task()
        async with nullcontext() if held else self._lock:
            yield

    @asynccontextmanager
    async def together(self) -> AsyncIterator[None]:
        """As `locked`, and the changes are stored whole or not at all. Blocks may be nested."""
        async with self.locked():
            if self._unannounced is not None:
                yield
                return
            self._unannounced = news = list[Event]()
            try:
                async with self._host.transaction():
                    yield
            finally:
                self._unannounced = None
            self._announce(*news)

    async def until(self, holds: Callable[[], Awaitable[bool]]) -> None:
        while True:
            async with self.locked():
                changed = self._changed
                if await holds():
                    return
            await changed.wait()

    async def build(self, build_id: str) -> Build:
        if rows := await self._host.sql("SELECT body FROM builds WHERE id = ?", build_id):
            return Build.model_validate_json(rows[0][0])
        if build_id == DESK:
            return Build(id=DESK, workspace=self.own_workspace(DESK))
        raise NotFoundError(f"There is no session {build_id!r}.")

    async def build_ids(self) -> list[str]:
        """The newest first."""
        rows = await self._host.sql("SELECT id FROM builds WHERE id != ? ORDER BY rowid DESC", DESK)
        return [build_id for (build_id,) in rows]

    async def running_unchanged_since(self, moment: float) -> list[str]:
        query = (
            "SELECT id FROM builds"
            " WHERE id != ? AND changed < ? AND json_extract(body, '$.status') = 'running'"
        )
        return [build_id for (build_id,) in await self._host.sql(query, DESK, moment)]

    async def journal_offset(self, build_id: str) -> int:
        """Without loading the build, which may hold thousands of tests."""
        query = "SELECT json_extract(body, '$.journal_offset') FROM builds WHERE id = ?"
        return next((offset or 0 for (offset,) in await self._host.sql(query, build_id)), 0)

    def own_workspace(self, build_id: str) -> str:
        return str(self._host.data_folder / build_id)

    async def add_build(self, build: Build) -> None:
        async with self.locked():
            await self._store_build(build)

    @asynccontextmanager
    async def changing_build(self, build_id: str) -> AsyncIterator[Build]:
        """It is stored when the block ends, `together` with the block's other changes."""
        async with self.together():
            yield (build := await self.build(build_id))
            await self._store_build(build)

    async def delete_build(self, build_id: str) -> None:
        async with self.together():
            await self._host.sql("DELETE FROM meetings WHERE build = ?", build_id)
            await self._host.sql("DELETE FROM builds WHERE id = ?", build_id)
            self._announce(events.SessionChanged(build_id))

    async def meeting(self, build_id: str, meeting_id: str) -> Meeting:
        if found := await self._meetings("build = ? AND id = ?", build_id, meeting_id):
            return found[0]
        raise NotFoundError(f"There is no meeting {meeting_id!r} in session {build_id!r}.")

    async def meetings(self, build_id: str) -> list[Meeting]:
        return await self._meetings("build = ?", build_id)

    async def open_meetings(self, build_id: str | None = None) -> list[Meeting]:
        return await self._meetings("is_open AND build = coalesce(?, build)", build_id)

    async def until_no_longer(self, meeting: Meeting) -> None:
        """Wait until the stored meeting has a different status, or is deleted."""

        async def has_moved() -> bool:
            query = "SELECT json_extract(body, '$.status') FROM meetings WHERE id = ?"
            return await self._host.sql(query, meeting.id) != [(meeting.status,)]

        await self.until(has_moved)

    async def add_meeting(self, meeting: Meeting) -> None:
        async with self.locked():
            await self._store_meeting(None, meeting)

    @asynccontextmanager
    async def changing(self, meeting: Meeting) -> AsyncIterator[Meeting]:
        """The meeting as it is now. It is stored when the block ends, unless that raises."""
        async with self.locked():
            before = await self.meeting(meeting.session_id, meeting.id)
            yield (after := before.model_copy(deep=True))
            if after != before:
                await self._store_meeting(before, after)

    async def _meetings(self, condition: str, *values: object) -> list[Meeting]:
        query = f"SELECT body FROM meetings WHERE {condition} ORDER BY rowid"
        return [Meeting.model_validate_json(row[0]) for row in await self._host.sql(query, *values)]

    async def _store_build(self, build: Build) -> None:
        await self._host.sql(
            "INSERT INTO builds VALUES (?, ?, ?)"
            " ON CONFLICT (id) DO UPDATE SET changed = excluded.changed, body = excluded.body",
            build.id,
            time.time(),
            build.model_dump_json(),
        )
        self._announce(events.SessionChanged(build.id))

    async def _store_meeting(self, before: Meeting | None, after: Meeting) -> None:
        news = list(events.between(before, after))
        await self._host.sql(
            "INSERT INTO meetings VALUES (?, ?, ?, ?)"
            " ON CONFLICT (id) DO UPDATE SET is_open = excluded.is_open, body = excluded.body",
            after.id,
            after.session_id,
            after.is_open,
            after.model_dump_json(),
        )
        self._announce(*news)

    def _announce(self, *news: Event) -> None:
        if self._unannounced is not None:
            self._unannounced += news
            return
        for event in news:
            self._host.emit(event)
        self._changed.set()
        self._changed = trio.Event()
