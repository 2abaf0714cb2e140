"""Shows a room's timers on its device.

A device is never told that one has finished. It would ring with a sound of its own, which nothing
here could stop, and would not say when someone had. The room rings instead.
"""

import math
import time
from collections.abc import Iterable

import trio

from roomtone import Card, RoomHandle
from roomtone_plugins.satellite.link import Link, Timer

PLACES = 8
"""A device keeps its timers between connections. With so few ids, stale ones can all be cleared."""


async def mirror_timers(link: Link, room: RoomHandle) -> None:
    for place in range(PLACES):
        link.timer("CANCELLED", _key(place), Timer("", 0, 0, running=False))
    shown: dict[int, tuple[Card, Timer]] = {}
    while True:
        cards = _timers(room.status().cards.values(), room.channel)
        changed = {place: shown.pop(place) for place in list(shown) if shown[place][0] not in cards}
        for card, _ in shown.values():
            if card in cards:
                cards.remove(card)
        for place, (before, timer) in changed.items():
            if card := next((card for card in cards if card.title == before.title), None):
                cards.remove(card)
                left = _left(card, otherwise=_left(before, otherwise=timer.left))
                shown[place] = card, Timer(card.title, max(timer.total, left), left, _runs(card))
                link.timer("UPDATED", _key(place), shown[place][1])
            else:
                link.timer("CANCELLED", _key(place), timer)
        free = [place for place in range(PLACES) if place not in shown]
        for place, card in zip(free, filter(_runs, cards), strict=False):
            shown[place] = card, Timer(card.title, _left(card), _left(card), running=True)
            link.timer("STARTED", _key(place), shown[place][1])
        await trio.sleep(1)


def _timers(cards: Iterable[Card], channel: str) -> list[Card]:
    """The soonest first."""
    own = (card for card in cards if card.kind == "timer" and card.room == channel)
    return sorted(own, key=lambda card: card.ends_at or math.inf)


def _runs(card: Card) -> bool:
    return card.ends_at is not None


def _left(card: Card, otherwise: int = 0) -> int:
    return otherwise if card.ends_at is None else max(round(card.ends_at - time.time()), 0)


def _key(place: int) -> str:
    return f"roomtone-{place}"
