"""The conversations that callers of `/api/ask` keep under keys of their own."""

import trio

from roomtone.channels.channel import Channel
from roomtone.dialogue.manager import DialogueManager
from roomtone.dialogue.venue import Venue
from roomtone.errors import RoomtoneError

MOST_CONVERSATIONS = 1000
IDLE_SECONDS = 300
"""Longer than any question stays open."""


class Conversations:
    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._kept: dict[str, DialogueManager] = {}
        self._used_at: dict[str, float] = {}

    def named(self, key: str) -> DialogueManager:
        """With no key, one that is not kept."""
        if not key:
            return self._channel.open_conversation(Venue())
        if key not in self._kept:
            self._make_room()
            self._kept[key] = self._channel.open_conversation(Venue())
        self._used_at[key] = trio.current_time()
        return self._kept[key]

    def _make_room(self) -> None:
        if len(self._kept) < MOST_CONVERSATIONS:
            return
        stalest = min(self._used_at, key=self._used_at.__getitem__)
        if trio.current_time() - self._used_at[stalest] < IDLE_SECONDS:
            raise RoomtoneError(
                f"{MOST_CONVERSATIONS:,} conversations are in use. Try again in five minutes."
            )
        del self._kept[stalest], self._used_at[stalest]
