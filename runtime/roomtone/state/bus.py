"""Delivers events to whoever wants them, without ever making the sender wait."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import count

import trio

from roomtone import events
from roomtone.errors import without_secrets
from roomtone.events import Event

log = logging.getLogger(__name__)

BACKLOG = 1000
_WITH_WORDS = (
    events.Heard,
    events.Understood,
    events.Reply,
    events.Spoken,
    events.NarrationDropped,
    events.ConfirmationAsked,
    events.Asked,
)


class EventBus:
    def __init__(self) -> None:
        self._observers: list[Callable[[Event], None]] = []
        self._turns = count(1)

    def next_turn(self) -> int:
        """A number that ties one turn's events together, across all channels."""
        return next(self._turns)

    def emit(self, event: Event) -> None:
        if isinstance(event, _WITH_WORDS):
            event = replace(event, text=without_secrets(event.text))
        for observer in list(self._observers):
            observer(event)

    def observe(self, observer: Callable[[Event], None]) -> None:
        """Call `observer` inside every `emit` from now on. It must neither block nor raise."""
        self._observers.append(observer)

    @contextmanager
    def subscribe(self) -> Iterator[trio.MemoryReceiveChannel[Event]]:
        """Events from now on. A subscriber that falls `BACKLOG` behind loses the oldest."""
        sender, receiver = trio.open_memory_channel[Event](BACKLOG)

        def deliver(event: Event) -> None:
            if sender.statistics().current_buffer_used == BACKLOG:
                log.debug("A slow subscriber lost a %s event", receiver.receive_nowait().event)
            sender.send_nowait(event)

        with sender, receiver:
            self._observers.append(deliver)
            try:
                yield receiver
            finally:
                self._observers.remove(deliver)
