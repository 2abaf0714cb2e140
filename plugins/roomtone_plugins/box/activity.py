"""Reads the assistant's status as what the face should show."""

from contextlib import suppress
from dataclasses import dataclass

import trio

from roomtone import Status
from roomtone.events import Event
from roomtone_bridge import Activity, Card

_MOST_PRESSING_FIRST = ("ringing", "approval", "invite", "call", "timer")
YES, NO = "Yes", "No"


@dataclass(frozen=True)
class Reading:
    activity: Activity
    card_id: str = ""
    """The id of the card on show, or of the confirmation that it stands for."""
    is_confirmation: bool = False


def read(status: Status) -> Reading:
    cards = {
        key: Card(card.kind, card.title, card.text, card.ends_at, tuple(card.choices))
        for key, card in status.cards.items()
    }
    for key, question in status.confirmations.items():
        cards[key] = Card("approval", "Go ahead?", question, choices=(YES, NO))
    key = min(cards, key=lambda key: _urgency(cards[key]), default="")
    activity = Activity(
        status.state,
        status.level,
        status.voice_level,
        _caption(status),
        cards.get(key),
        status.muted,
    )
    return Reading(activity, key, key in status.confirmations)


def _urgency(card: Card) -> tuple[int, float]:
    known = card.kind in _MOST_PRESSING_FIRST
    rank = _MOST_PRESSING_FIRST.index(card.kind) if known else len(_MOST_PRESSING_FIRST)
    return rank, card.ends_at or 0


def _caption(status: Status) -> str:
    if status.state == "speaking":
        return status.caption
    if status.state == "cannot_hear":
        return status.problems.get("microphone") or next(iter(status.problems.values()), "")
    if status.state == "starting":
        for share in status.downloads.values():
            return "Downloading" if share is None else f"Downloading, {share:.0%}"
    return ""


async def rest(events: trio.MemoryReceiveChannel[Event], seconds: float) -> None:
    """Sleep for that long, or until the assistant does something."""
    with trio.move_on_after(seconds):
        await events.receive()
    with suppress(trio.WouldBlock):
        while True:  # One look at the status covers them all.
            events.receive_nowait()
