"""Shows a room's timers on its device.

A device is never told that one has finished. It would ring with a sound of its own, which nothing
here could stop, and would not say when someone had. The room rings instead.
"""

import math
import time

import trio

from roomtone import Card, RoomHandle
from roomtone_plugins.satellite.link import Link, Timer

PLACES = 8
"""A device keeps its timers between connections. With so few ids, stale ones can all be cleared."""


class TimerDisplay:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._shown: dict[int, tuple[Card, Timer]] = {}
        for place in range(PLACES):
            link.timer("CANCELLED", place, Timer("", 0, 0, running=False))

    def show(self, cards: list[Card]) -> None:
        """A card that is paused or changed is replaced by another of the same title."""
        new, outdated = sorted(cards, key=lambda card: card.ends_at or math.inf), []
        for place, (card, _) in self._shown.items():
            if card in new:
                new.remove(card)
            else:
                outdated.append(place)
        for place in outdated:
            before, timer = self._shown.pop(place)
            if successor := next((card for card in new if card.title == before.title), None):
                new.remove(successor)
                left = _left(successor) or _left(before) or timer.left
                self._put("UPDATED", place, successor, max(timer.total, left), left)
            else:
                self._link.timer("CANCELLED", place, timer)
        free = [place for place in range(PLACES) if place not in self._shown]
        for place, card in zip(free, filter(_left, new), strict=False):
            self._put("STARTED", place, card, _left(card), _left(card))

    def _put(self, change: str, place: int, card: Card, total: int, left: int) -> None:
        timer = Timer(card.title, total, left, running=card.ends_at is not None)
        self._shown[place] = card, timer
        self._link.timer(change, place, timer)


async def mirror_timers(link: Link, room: RoomHandle) -> None:
    display = TimerDisplay(link)
    while True:
        cards = room.status().cards.values()
        display.show([card for card in cards if card.kind == "timer" and card.room == room.channel])
        await trio.sleep(1)


def _left(card: Card) -> int:
    """Seconds left. A paused timer's card does not say, which gives zero."""
    return 0 if card.ends_at is None else max(round(card.ends_at - time.time()), 0)
