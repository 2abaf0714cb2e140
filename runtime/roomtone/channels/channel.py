"""A place where a conversation happens: a room, typed input, a call."""

import math
import weakref
from collections.abc import Awaitable, Callable

from roomtone.channels.resources import ChannelResources
from roomtone.dialogue.manager import DialogueManager
from roomtone.dialogue.venue import Venue
from roomtone.protocols import Speaker
from roomtone.speech.output import OutputQueue
from roomtone.state.status import ChannelStatus

SpeakerSource = Callable[[], Awaitable[Speaker]]


class Channel:
    def __init__(self, name: str, shared: ChannelResources, speaker: SpeakerSource | None) -> None:
        self.name = name
        self.status = ChannelStatus(name, shared.board)
        self.output = speaker and OutputQueue(
            speaker, shared.synthesiser, shared.dialogue.filters, self.status, shared.bus
        )
        self.conversations = weakref.WeakSet[DialogueManager]()
        self._shared = shared

    def open_conversation(self, venue: Venue, idle_seconds: float = math.inf) -> DialogueManager:
        """A history of its own. A call has one for each person whose turns are not the others'."""
        opened = DialogueManager(self.name, self._shared.dialogue, self.output, venue, idle_seconds)
        self.conversations.add(opened)
        return opened

    def stop(self) -> None:
        for conversation in self.conversations:
            conversation.stop()
        if self.output:
            self.output.stop()


def always(speaker: Speaker) -> SpeakerSource:
    async def get() -> Speaker:
        return speaker

    return get
