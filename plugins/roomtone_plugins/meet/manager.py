"""The one call at a time, and the calls before it."""

import shutil
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

import trio

from roomtone import ConflictError, Host, MisuseError, NotFoundError, RoomtoneError
from roomtone_plugins.meet.chrome import Chrome, forget_visits, has_display, profile_of
from roomtone_plugins.meet.events import CHANNEL, RecordChanged
from roomtone_plugins.meet.landmarks import Landmarks
from roomtone_plugins.meet.links import meeting_link
from roomtone_plugins.meet.names import identity, shown_name
from roomtone_plugins.meet.records import Kind, Record, Records
from roomtone_plugins.meet.summary import summarise

if TYPE_CHECKING:
    from roomtone_plugins.meet.call import Call
    from roomtone_plugins.meet.participant import Participant


class CallManager:
    def __init__(self, host: Host) -> None:
        self.records = Records(host)
        self._host = host
        self._call: Call | None = None
        self._nursery: trio.Nursery | None = None
        self._is_signing_in = False
        self._joining = trio.StrictFIFOLock()
        self._summarising = trio.StrictFIFOLock()

    async def serve(self) -> None:
        async with trio.open_nursery() as self._nursery:
            await trio.sleep_forever()

    @property
    def current(self) -> Record | None:
        return self._call.record if self._call and not self._call.over.is_set() else None

    async def present(self) -> Record | None:
        """As `current`, but never in the gap between a call and the one that replaces it."""
        async with self._joining:
            return self.current

    async def join(
        self, url: str, owner: str | None, *, room: str, show: bool, replace: bool
    ) -> Record:
        """Returns as soon as the attempt has begun. Nothing ends for a request that is wrong."""
        link, landmarks = meeting_link(url), Landmarks.load(self._host.folder)
        name, channel = self._host.name.title(), self._host.room_named(room).channel
        owner = self._checked(await self.records.owner() if owner is None else owner, landmarks)
        if show and not has_display():
            raise MisuseError("The assistant has no screen to show the browser on.")
        chrome = Chrome.find(self._host)
        # Playwright takes long to import, and the room is being listened to meanwhile.
        await trio.to_thread.run_sync(import_module, "roomtone_plugins.meet.call")
        from roomtone_plugins.meet.call import Call

        async with self._joining:
            self._check_browser_is_free()
            if self.current and not replace:
                raise ConflictError(f"It is already in a call, at {self.current.url}")
            await self.leave()
            record = await self.records.begin(link, owner, name)
            record.room = channel
            self._call = call = Call(self._host, record, chrome, landmarks, self._folder(record.id))
            assert self._nursery
            self._nursery.start_soon(self._attend, call, show)
        return record

    async def leave(self) -> Record | None:
        """Returns the call's record once the browser has closed, or None if there was no call."""
        if not (self._call and (record := self.current)):
            return None
        self._call.leaving.set()
        await self._call.over.wait()
        return record

    async def sign_in(self) -> None:
        """Returns once the user has closed the browser."""
        async with self._joining:
            self._check_browser_is_free()
            if self.current:
                raise ConflictError("Its browser is in a call. Leave that first.")
            self._is_signing_in = True
        try:
            await Chrome.find(self._host).sign_in()
        finally:
            self._is_signing_in = False

    async def set_owner(self, name: str) -> Record:
        """Correct the owner's name, for the call under way and those to come."""
        record, participant = self._under_way()
        record.owner = self._checked(name, Landmarks.load(self._host.folder))
        participant.set_owner(record.owner)
        await self.records.set_owner(record.id, record.owner)
        return record

    def revoke(self, name: str) -> Record:
        record, participant = self._under_way()
        if identity(name) not in map(identity, record.admitted):
            raise NotFoundError(f"{name} is not an admitted guest.")
        participant.revoke(name)
        return record

    async def newest(self, most: int) -> list[Record]:
        return [self._up_to_date(record) for record in await self.records.newest(most)]

    async def get(self, call: int) -> Record:
        return self._up_to_date(await self.records.get(call))

    async def summarise(self, call: int) -> Record:
        """Write the call's summary, unless it has one."""
        async with self._summarising:
            record = await self._finished(call)
            lines = await self.records.lines(call) if record.summary is None else []
            if any(line.kind is not Kind.REPLY for line in lines):
                summary = await summarise(await self._host.model(), lines)
                await self.records.save_summary(call, summary.text, summary.action_items)
                self._host.emit(RecordChanged(call))
        return await self.get(call)

    async def delete(self, call: int) -> None:
        during = (await self._finished(call)).started, await self.records.next_start(call)
        await self.records.delete(call)
        await trio.to_thread.run_sync(shutil.rmtree, self._folder(call), True)
        async with self._joining:
            # Otherwise it is done when a call's browser next closes.
            if not (self.current or self._is_signing_in):
                await trio.to_thread.run_sync(forget_visits, profile_of(self._host))
        await self._host.erase((), channel=CHANNEL, during=during)
        self._host.emit(RecordChanged(call))

    async def _attend(self, call: "Call", show: bool) -> None:
        await call.run(show)
        with suppress(RoomtoneError):  # Whoever asks for the summary is told why there is none.
            await self.summarise(call.record.id)

    async def _finished(self, call: int) -> Record:
        if (record := await self.get(call)) is self.current:
            raise ConflictError("That call is still under way. Leave it first.")
        return record

    def _under_way(self) -> tuple[Record, "Participant"]:
        if not (self.current and self._call and self._call.session):
            raise ConflictError("It is not in a call.")
        return self.current, self._call.session.participant

    def _checked(self, owner: str, landmarks: Landmarks) -> str:
        if not (owner := shown_name(owner)):
            raise MisuseError("Give the owner's name as Meet shows it.")
        if identity(owner) in map(identity, (self._host.name, *landmarks.you)):
            raise MisuseError(f"The owner cannot be {owner}: in a call, that is the assistant.")
        return owner

    def _check_browser_is_free(self) -> None:
        if self._is_signing_in:
            raise MisuseError("Its browser is open for signing in. Close that window first.")

    def _up_to_date(self, stored: Record) -> Record:
        return self.current if self.current and self.current.id == stored.id else stored

    def _folder(self, call: int) -> Path:
        return self._host.data_folder / f"call-{call}"
