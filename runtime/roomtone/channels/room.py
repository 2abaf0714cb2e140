"""A channel with a microphone, which can therefore be muted, held, and spoken to first."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from urllib.parse import quote

import trio

from roomtone import events
from roomtone.channels.announcer import Announcer
from roomtone.channels.channel import Channel, SpeakerSource
from roomtone.channels.listener import Listener
from roomtone.channels.microphone import Microphone, RoomEngines
from roomtone.channels.neighbours import Neighbour
from roomtone.channels.plan import RoomPlan
from roomtone.channels.resources import ChannelResources
from roomtone.dialogue.venue import Venue
from roomtone.errors import ConflictError, RoomtoneError
from roomtone.running.supervision import supervise
from roomtone.speech.output import OutputQueue

IDLE_SECONDS = 300
"""Whoever speaks in a room after this long is starting a new conversation."""


class Room(Channel):
    output: OutputQueue

    def __init__(
        self, plan: RoomPlan, shared: ChannelResources, speaker: SpeakerSource, engines: RoomEngines
    ) -> None:
        name, self.title, self.settings = plan
        self.fault = plan.fault
        super().__init__(name, shared, speaker)
        self.status.publish()
        self.conversation = self.open_conversation(Venue(), IDLE_SECONDS)
        neighbour = Neighbour(shared.neighbourhood, self.status, self.output)
        listener = partial(Listener, shared, self.conversation, neighbour)
        self.microphone = Microphone(
            engines,
            self.status,
            shared.bus,
            listener,
            shared.room_files / f"{quote(name, safe='')}.echo",
        )
        self.announcer = Announcer(
            self.conversation.history, self.output, self.status, self.microphone, shared.quiet_hours
        )
        self._mute_switch = "mute" if name == events.FIRST_ROOM else f"mute {name}"
        self._mute_latches: list[str] = []
        self._holds = 0

    @property
    def can_speak(self) -> bool:
        is_open = self.microphone.engines.audio.current is not None
        return is_open and "speaker" not in self._shared.board.problems(self.name)

    async def listen(
        self,
        engines_ready: trio.Event,
        task_status: trio.TaskStatus[None] = trio.TASK_STATUS_IGNORED,
    ) -> None:
        """Listen until cancelled. It has started once its own engines and the shared ones have."""
        self.status.set(starting=True)
        await self._restore_mute()
        async with trio.open_nursery() as nursery:
            listen, bus = self.microphone.listen, self._shared.bus
            nursery.start_soon(supervise, "listener", listen, bus, self.name)
            await self.microphone.start()
            await engines_ready.wait()
            self.status.set(starting=False)
            task_status.started()

    def stop(self) -> None:
        super().stop()
        if listener := self.microphone.listener:
            listener.dismiss()

    def summon(self, *, audibly: bool = True) -> None:
        if listener := self.microphone.open_listener:
            listener.summon(audibly=audibly)

    async def mute(self, muted: bool) -> None:
        """Takes effect at once, and lasts across restarts."""
        if self._mute_latches and not muted:
            raise ConflictError(self._mute_latches[0])
        self.status.set(muted=muted)
        if muted:
            self._forget_audio()
        try:
            await self.save_mute(muted)
            saved = events.Health("mute", "ok", channel=self.name)
        except RoomtoneError as error:
            reason = f"{error} So a restart may undo the last {'mute' if muted else 'unmute'}."
            saved = events.Health("mute", "failed", reason, self.name)
        if saved.reason or "mute" in self.status.snapshot().problems:
            self._shared.bus.emit(saved)

    async def save_mute(self, muted: bool) -> None:
        await self._shared.switches.set(self._mute_switch, muted)

    @contextmanager
    def latch_mute(self, remedy: str) -> Iterator[None]:
        self._mute_latches.append(remedy)
        try:
            yield
        finally:
            self._mute_latches.remove(remedy)

    @contextmanager
    def hold(self) -> Iterator[None]:
        self._holds += 1
        self._forget_audio()
        self.announcer.put_off()
        self.status.set(held=True)
        try:
            yield
        finally:
            self._holds -= 1
            self.status.set(held=bool(self._holds))

    def _forget_audio(self) -> None:
        if listener := self.microphone.listener:
            listener.forget()

    async def _restore_mute(self) -> None:
        try:
            if await self._shared.switches.is_on(self._mute_switch):
                self.status.set(muted=True)
        except RoomtoneError as error:
            self._shared.bus.emit(
                events.Notice(f"{error} Nothing can be saved until that is mended.")
            )
