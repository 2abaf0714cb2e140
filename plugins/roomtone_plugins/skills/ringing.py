"""Ringing for whatever falls due: timers, alarms and reminders."""

import math
import time
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial

import numpy as np
import trio

from roomtone import (
    SAMPLE_RATE,
    Audio,
    Card,
    Host,
    Priority,
    RoomHandle,
    RoomtoneError,
    events,
    say_duration,
)

RING_SECONDS = 300
MISSED_AFTER_SECONDS = 60


@dataclass(frozen=True)
class Due:
    id: int
    at: float
    news: str
    """What it says as it rings."""
    title: str
    """What it is called afterwards: "your pizza timer"."""
    room: str
    """The channel where it was set."""


class Bell:
    """What one plugin is ringing for, so that a request from any room can end it."""

    def __init__(self, host: Host) -> None:
        self._ringing: dict[int, trio.CancelScope] = {}

    def dismiss(self, ids: Iterable[int]) -> None:
        for scope in filter(None, map(self._ringing.get, ids)):
            scope.cancel()

    @contextmanager
    def until_dismissed(self, due: Due) -> Iterator[None]:
        try:
            with trio.CancelScope() as self._ringing[due.id]:
                yield
        finally:
            del self._ringing[due.id]


async def ring_when_due(
    host: Host, find: Callable[[], Awaitable[list[Due]]], finish: Callable[[Due], Awaitable[None]]
) -> None:
    """Each is finished only after it has rung, so that a crash cannot swallow it."""
    ringing, rung = set[int](), dict[int, Due]()

    async def settle() -> None:
        """Finish those that have rung. If that fails, it is retried without ringing again."""
        for due in list(rung.values()):
            with suppress(RoomtoneError):
                await finish(due)
                del rung[due.id]
                ringing.discard(due.id)

    async def handle(due: Due) -> None:
        with host.shared(Bell).until_dismissed(due):
            await _ring_until_dismissed(host, due)
        async with settled:
            rung[due.id] = due
            await settle()

    settled = trio.Lock()
    async with trio.open_nursery() as nursery:
        while True:  # The wall clock is polled: Trio's clock stops while the machine sleeps.
            async with settled:
                await settle()
                for due in await find():
                    if due.id not in ringing:
                        ringing.add(due.id)
                        nursery.start_soon(handle, due)
            await trio.sleep(1)


async def _ring_until_dismissed(host: Host, due: Due) -> None:
    async def run(ending: Callable[[], Awaitable[object]]) -> None:
        await ending()
        nursery.cancel_scope.cancel()

    async def stopped_in_silence() -> None:
        """In a call, or with no speaker, it rings only on the screens: there is no sound to end."""
        async for event in happenings:
            if isinstance(event, events.Stopped) and (
                unheard.is_set() or _place(host, due).status().state == "held"
            ):
                return

    card = Card("ringing", due.news, choices=("Stop",), room=_place(host, due).channel)
    unheard = trio.Event()
    with host.subscribe() as happenings, host.show(card) as showing:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(run, partial(_ring, host, due, unheard))
            nursery.start_soon(run, showing.choice)
            nursery.start_soon(run, stopped_in_silence)


async def _ring(host: Host, due: Due, unheard: trio.Event) -> None:
    late = round(time.time() - due.at)
    missed = late > MISSED_AFTER_SECONDS
    news = f"You missed {due.title}, {say_duration(late // 60 * 60)} ago." if missed else due.news
    host.emit(events.Notice(news, private=True))
    bell = _bell()
    rings = [] if missed else [bell] * math.ceil(RING_SECONDS / bell.seconds)
    opening = Audio(bell.samples[:SAMPLE_RATE])
    with trio.move_on_after(RING_SECONDS):
        while True:
            room = _place(host, due)
            played = await room.say(
                opening, news, *rings, priority=Priority.ALARM, expires_in=math.inf
            )
            can_move = _place(host, due).channel != room.channel
            if played.interrupted or played.finished or (played.heard and not can_move):
                break
            if not can_move:  # There is no speaker just now.
                unheard.set()
                await trio.sleep(5)
        if played.interrupted or missed:
            return
    host.emit(
        events.Notice(f"Nobody answered {due.title}, so it has stopped ringing.", private=True)
    )


def _place(host: Host, due: Due) -> RoomHandle:
    """Where it was set or, if that room is gone, the first that has a speaker."""
    own = host.room(due.room)
    return next((room for room in [own, *host.rooms] if room.can_speak), own)


def _bell() -> Audio:
    moment = np.arange(SAMPLE_RATE // 3) / SAMPLE_RATE
    envelope = 0.4 * np.exp(-14 * moment) * np.minimum(1, 400 * moment)
    strike = envelope * np.sin(2 * np.pi * 1047 * moment)
    return Audio(np.pad(np.tile(strike, 3), (0, 2 * SAMPLE_RATE)).astype(np.float32))
