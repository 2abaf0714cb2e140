"""Keeps each stored build true to its runner, whichever of the two processes stopped or crashed."""

import time
from contextlib import suppress

import trio

from roomtone import Host, MisuseError, NotFoundError, RoomtoneError
from roomtone_plugins.meetings.build import Build
from roomtone_plugins.meetings.canvas_editor import CanvasEditor
from roomtone_plugins.meetings.journal import Entry, Journal
from roomtone_plugins.meetings.lifecycle import Lifecycle
from roomtone_plugins.meetings.store import MeetingStore

CHECK_SECONDS = 2
SILENT_SECONDS = 24 * 3600
"""An outside tool keeps no journal, so only a long silence shows that it has gone."""


class Tracker:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._store = host.shared(MeetingStore)
        self._lifecycle = host.shared(Lifecycle)
        self._editor = host.shared(CanvasEditor)

    async def run(self) -> None:
        """Poll the journals, because a runner that was killed or cut off makes no request."""

        async def has_journals() -> bool:
            return bool(Journal.build_ids(self._host.data_folder))

        while True:
            await self._store.until(has_journals)
            with suppress(RoomtoneError):  # The kernel reports a database that has failed.
                await self._read_journals()
            await trio.sleep(CHECK_SECONDS)

    async def update_all(self) -> None:
        followed = await self._read_journals()
        async with self._store.locked():
            for build_id in await self._store.running_unchanged_since(time.time() - SILENT_SECONDS):
                if build_id not in followed and not await self._lifecycle.held_tasks(build_id):
                    async with self._store.changing_build(build_id) as build:
                        await self._lose(build)

    async def read_journal(self, build_id: str) -> None:
        journal = Journal(self._host.data_folder, build_id)
        async with self._store.locked():
            # Asked first, so that whatever a runner wrote before it went is read below.
            has_writer = await trio.to_thread.run_sync(journal.has_writer)
            offset = await self._store.journal_offset(build_id)
            entries = await trio.to_thread.run_sync(journal.entries_from, offset)
            if has_writer and not entries:
                return
            try:
                async with self._store.changing_build(build_id) as build:
                    for end, entry in entries.items():
                        await self._take_in(build, end, entry)
                    if build.status == "running" and not has_writer:
                        await self._lose(build)
            except NotFoundError:  # It has been deleted, or was never created.
                journal.delete()
                return
            if build.status != "running":
                journal.delete()
            await self._editor.refresh(build_id)

    async def _read_journals(self) -> list[str]:
        build_ids = Journal.build_ids(self._host.data_folder)
        for build_id in build_ids:
            await self.read_journal(build_id)
        return build_ids

    async def _take_in(self, build: Build, end: int, entry: Entry | None) -> None:
        if end <= build.journal_offset or build.status != "running":
            return  # Another process was there first.
        build.journal_offset = end
        if entry is None:
            build.problem = "Part of this build's record is damaged, so its counts may be short."
            return
        try:
            await self._lifecycle.apply(build, entry.event, entry.at)
        except MisuseError as refusal:
            build.problem = f"{refusal} The rest are not counted."

    async def _lose(self, build: Build) -> None:
        build.end("lost", build.reported_at or build.created_at)
        await self._lifecycle.settle_reviews(build)
