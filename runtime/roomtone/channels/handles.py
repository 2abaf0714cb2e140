"""Channels and conversations, as the plugins that open them see them."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from roomtone.channels.channel import Channel
from roomtone.dialogue.venue import Venue
from roomtone.exchange import Request, checked_request
from roomtone.messages import CallResult, ToolCall
from roomtone.speech.output import PATIENCE_SECONDS
from roomtone.speech.slots import Playback, Priority


class Conversation:
    """Made by `Host.open_conversation` or `ChannelHandle.open_conversation`."""

    def __init__(self, channel: Channel, venue: Venue | None) -> None:
        self.channel = channel.name
        self._channel = channel  # The app forgets a channel that nothing else holds.
        self._manager = channel.open_conversation(venue or Venue())

    async def ask(self, text: str, *, guest: bool = False, overheard: str = "") -> str:
        """Take a turn, ending any that is under way. Returns the answer as far as it got.

        A guest's words are foreign text, and reach no private data and no action. `overheard` is
        other people's talk, which the model is shown as foreign text for this turn alone.
        """
        request = Request(checked_request(text), guest=guest, overheard=overheard)
        return await self._manager.ask(request)

    def needs_owner(self, text: str) -> bool:
        """An intent would take this request, and would refuse it to a guest."""
        return self._manager.needs_owner(text)

    async def say(self, text: str) -> None:
        """Speak words that answer no request: within the turn under way, or else when free."""
        await self._manager.say(text)

    async def call(
        self, name: str, arguments: Mapping[str, Any], *, foreign: bool = False
    ) -> CallResult:
        """Call a tool that the owner has spelt out, under the kernel's policy, saying nothing.

        `foreign`: the arguments hold foreign text, so the call counts as a swayed model's would. A
        call that needs the owner's word fails unless the venue can `approve` it.
        """
        return await self._manager.call(ToolCall(name, arguments), foreign=foreign)

    @property
    def can_undo(self) -> bool:
        """Its last `call` made the latest change anywhere, and the tool `undo` can revert it."""
        return self._manager.can_undo

    def stop(self) -> None:
        """End the turn and the speech that are under way. A pending confirmation is declined."""
        self._manager.stop()


class ChannelHandle:
    """A speaker that several conversations share, one at a time. Made by `Host.open_channel`."""

    def __init__(self, channel: Channel) -> None:
        assert channel.output
        self._channel = channel
        self._output = channel.output

    @property
    def floor(self) -> int | None:
        """The rank that is being spoken to or answered, if any is. See `Venue.rank`."""
        return self._output.floor

    @property
    def lately_said(self) -> list[str]:
        """The clauses of the latest playback, as far as it got. Any of them may come back."""
        return self._output.lately_said

    def open_conversation(self, venue: Venue | None = None) -> Conversation:
        return Conversation(self._channel, venue)

    async def say(
        self, words: str | Callable[[], str], *, priority: Priority = Priority.NOTICE, rank: int = 0
    ) -> Playback:
        """Speak outside any turn. What has to wait for the floor is dropped after 20 seconds.

        A function is asked for the words only once the floor is theirs.
        """

        def parts() -> Iterator[str]:
            yield words if isinstance(words, str) else words()

        return await self._output.say(parts(), priority, PATIENCE_SECONDS, rank=rank)

    def stop(self) -> None:
        """End the turn and the speech that are under way here, and all that waits for the floor."""
        self._channel.stop()
        self._output.stop(waiting_too=True)
