"""Whose turn it is to be spoken to, and the record of what the assistant said.

A turn that waits for its approval holds the channel, and anything said as a reply would end it.
So short replies are said within that turn, and other people's requests wait here.
"""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

import trio

from roomtone import Conversation, Host, Priority, events
from roomtone_plugins.meet.access import Role
from roomtone_plugins.meet.events import CHANNEL
from roomtone_plugins.meet.minutes import Minutes
from roomtone_plugins.meet.records import Kind
from roomtone_plugins.meet.speaker import CallSpeaker

HOLDING_WORDS = "On it."
DROPPED = "I dropped the request that was waiting for approval."

Work = Callable[[], Awaitable[object]]


@dataclass
class Turn:
    who: str
    role: Role
    conversation: Conversation
    has_card: bool = False


class Floor:
    def __init__(
        self, host: Host, speaker: CallSpeaker, minutes: Minutes, nursery: trio.Nursery
    ) -> None:
        self.channel = host.open_channel(CHANNEL, speaker)
        self.turn: Turn | None = None
        self._host = host
        self._speaker = speaker
        self._minutes = minutes
        self._nursery = nursery
        self._waiting: dict[str, Work] = {}
        """The oldest first. A request's key is who made it, so a person has at most one."""
        self._asides: list[str] = []

    @property
    def card_is_up(self) -> bool:
        return bool(self.turn and self.turn.has_card)

    @property
    def is_answering(self) -> bool:
        return self._speaker.is_sounding and self.channel.lately_said[-1:] != [HOLDING_WORDS]

    @contextmanager
    def card_up(self) -> Iterator[None]:
        """The turn under way waits for its approval meanwhile."""
        turn = self.turn
        assert turn
        turn.has_card = True
        try:
            yield
        finally:
            turn.has_card = False

    def announce(self, text: str) -> None:
        """Said when the floor is free. A guest's request then waits for it."""
        self.defer(text, partial(self.channel.say, text, rank=Role.OWNER))

    def defer(self, who: str, work: Work) -> None:
        self._waiting[who] = work

    async def advance(self) -> None:
        """Give the floor, if it is free, to whoever has waited longest."""
        if self._waiting and self.channel.floor is None:
            await self.start(self._waiting.pop(next(iter(self._waiting))))

    async def request(self, turn: Turn, work: Work) -> None:
        """Take the turn now, or after whatever it may not cut short."""

        async def take() -> None:
            self.turn = turn
            try:
                await work()
            finally:
                if self.turn is turn:
                    self.turn = None

        rank = self.channel.floor
        if (rank is not None and rank > turn.role) or self._is_others_card(turn.who, turn.role):
            self.defer(turn.who, take)
            return
        if self.card_is_up:
            self.announce(DROPPED)
        self._waiting.pop(turn.who, None)
        await self.start(take)

    async def reply(self, role: Role, text: str) -> None:
        """A few words, which cut short an answer that is being spoken but no work."""
        if self.turn and self.channel.floor and (self.card_is_up or not self.is_answering):
            await self.aside(self.turn.conversation, text)
        else:
            await self.start(partial(self.channel.say, text, priority=Priority.REPLY, rank=role))

    async def aside(self, conversation: Conversation, text: str) -> None:
        """It is filed at once, because the turn that it is said in may last a minute more."""
        self._asides.append(text)
        self._nursery.start_soon(conversation.say, text)
        await self._minutes.add(Kind.REPLY, self._minutes.record.name, text)

    def hush(self, who: str, role: Role) -> None:
        """Anyone may ask for quiet, but only the owner cancels what another is waiting for."""
        self._waiting.pop(who, None)
        if (rank := self.channel.floor) is None or self._is_others_card(who, role):
            return
        if role is Role.OWNER:
            self.stop()
            self._host.emit(events.Stopped("voice", CHANNEL))
        elif role >= rank or self.is_answering:
            self.channel.stop()

    def withdraw(self, who: str) -> None:
        """End this person's request, whether it waits or is under way."""
        self._waiting.pop(who, None)
        if self.turn and self.turn.who == who:
            self.channel.stop()

    def stop(self) -> None:
        self._waiting.clear()
        self.channel.stop()

    async def start(self, work: Work) -> None:
        """Returns once it has its place on the channel, so that remarks keep their order."""

        async def run(task_status: trio.TaskStatus[None]) -> None:
            task_status.started()
            await work()

        await self._nursery.start(run)

    async def follow_events(self) -> None:
        with self._host.subscribe() as happenings:
            async for event in happenings:
                match event:
                    case events.Stopped(channel=None):
                        self.stop()
                    case events.Spoken() if event.channel == CHANNEL:
                        await self._file(event.text)

    def _is_others_card(self, who: str, role: Role) -> bool:
        turn = self.turn
        return bool(turn and turn.has_card and turn.who != who and role is not Role.OWNER)

    async def _file(self, spoken: str) -> None:
        began = self._speaker.take_start()
        while self._asides:
            spoken = spoken.replace(self._asides.pop(), "", 1)
        if words := " ".join(spoken.split()):
            with trio.CancelScope(shield=True):  # "Goodbye" is followed at once by the end.
                await self._minutes.add(Kind.REPLY, self._minutes.record.name, words, began)
