"""The call's microphone, as the kernel's `Speaker`."""

import math
from collections import deque

import trio

from roomtone import Audio, Changes, Host, Priority
from roomtone_plugins.meet.records import Record
from roomtone_plugins.meet.tab import Tab

PIECES_FOR_THE_ROOM = 8
PAUSE_SECONDS = 2
"""After this much silence, a new stretch of speech begins."""


class CallSpeaker:
    def __init__(self, tab: Tab, record: Record) -> None:
        self.ends_at = -math.inf
        self._began_at: float | None = None
        self._tab = tab
        self._record = record
        self._for_room = deque[Audio](maxlen=PIECES_FOR_THE_ROOM)
        self._changes = Changes()
        self._in_room = trio.CancelScope()

    @property
    def is_sounding(self) -> bool:
        return trio.current_time() < self.ends_at

    def take_start(self) -> float | None:
        """When the latest stretch of speech began. What is written next begins another."""
        began, self._began_at = self._began_at, None
        return began

    async def write(self, audio: Audio) -> None:
        if not audio.seconds:
            return
        if self._began_at is None or trio.current_time() > self.ends_at + PAUSE_SECONDS:
            self._began_at = trio.current_time()
        queued = await self._tab.play(audio)
        self.ends_at = trio.current_time() + queued
        self._record.seconds_spoken += audio.seconds
        self._for_room.append(audio)
        self._changes.announce()

    async def drain(self) -> None:
        await trio.sleep_until(self.ends_at)

    def flush(self) -> float:
        self._tab.flush()
        self._for_room.clear()
        self._in_room.cancel()
        unplayed = max(self.ends_at - trio.current_time(), 0)
        self.ends_at = min(self.ends_at, trio.current_time())
        self._record.seconds_spoken = max(self._record.seconds_spoken - unplayed, 0)
        return unplayed

    async def repeat_in_room(self, host: Host) -> None:
        """Play the same to the owner. As a reply, since their room holds everything else back."""
        room = host.room(self._record.room)
        while True:
            await self._changes.until(lambda: self._for_room)
            with trio.CancelScope() as self._in_room:
                await room.say(self._for_room.popleft(), priority=Priority.REPLY)
