"""A room, as plugins see it."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, AbstractContextManager
from typing import TypeAlias

from roomtone.audio.pcm import Audio
from roomtone.channels.room import Room
from roomtone.protocols import AudioDevice, Responder
from roomtone.speech.slots import Playback, Priority
from roomtone.state.status import Status

RoomAudio: TypeAlias = Callable[["RoomHandle"], AbstractAsyncContextManager[AudioDevice]]


class RoomHandle:
    """From `Host.rooms` or `Host.room`. `Host` has the like-named methods for the first room."""

    def __init__(self, room: Room) -> None:
        self.channel = room.name
        """What its events and turns carry."""
        self.title = room.title
        """What people call it, such as "living room". Empty if the first room has no name."""
        self.settings = room.settings
        self._room = room

    @property
    def can_speak(self) -> bool:
        """Its speaker is there and working."""
        return self._room.can_speak

    def status(self) -> Status:
        return self._room.status.snapshot()

    def set_gain(self, gain: float) -> None:
        self._room.output.gain = gain

    async def mute(self, muted: bool) -> None:
        await self._room.mute(muted)

    def summon(self, *, audibly: bool = True) -> None:
        """Have it listen for a request there, as if it had just heard its name."""
        self._room.summon(audibly=audibly)

    def stop(self) -> None:
        """End the turn and the speech that are under way there."""
        self._room.stop()

    async def say(
        self,
        *parts: str | Audio,
        priority: Priority = Priority.NOTICE,
        expires_in: float | None = None,
        character: int = 0,
    ) -> Playback:
        return await self._room.announcer.say(parts, priority, expires_in, character)

    async def ask(self, question: str, *, expires_in: float = 60, character: int = 0) -> str | None:
        return (await self._room.announcer.ask(question, bool, expires_in, character)).answer

    async def ask_yes_or_no(
        self, question: str, *, risky: bool = False, expires_in: float = 60, character: int = 0
    ) -> bool | None:
        return await self._room.announcer.ask_yes_or_no(question, expires_in, character, risky)

    def hold(self) -> AbstractContextManager[None]:
        return self._room.hold()

    def take_over(self, responder: Responder) -> AbstractContextManager[None]:
        return self._room.conversation.answered_by(responder)

    def latch_mute(self, remedy: str) -> AbstractContextManager[None]:
        return self._room.latch_mute(remedy)
