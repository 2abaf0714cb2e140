"""Reads the assistant's status as what the face should show."""

import math
import re
from dataclasses import dataclass

from roomtone import Status
from roomtone_bridge import Activity, Card

BUSY_STATES = ("listening", "thinking", "speaking")
_MOST_PRESSING_FIRST = ("ringing", "approval", "invite", "call", "timer")


@dataclass(frozen=True)
class FaceState:
    activity: Activity
    card_id: str = ""
    """The id of the card on show, or of the confirmation that it stands for."""
    is_confirmation: bool = False

    @property
    def asks(self) -> str:
        """`invite` or `approval` if the screen shows one with its buttons."""
        card = self.activity.card
        return card.kind if card and card.is_question else ""

    @property
    def can_decline(self) -> bool:
        return bool(self.activity.card and len(self.activity.card.choices) > 1)

    @property
    def is_busy(self) -> bool:
        """There is something for a touch to stop."""
        card = self.activity.card
        ringing = card is not None and card.kind == "ringing"
        return ringing or self.activity.state in BUSY_STATES

    def is_same_question(self, other: "FaceState") -> bool:
        return (self.card_id, self.activity.card) == (other.card_id, other.activity.card)


def read(status: Status) -> FaceState:
    cards = {
        key: Card(
            card.kind, card.title, card.text, ends_at=card.ends_at, choices=tuple(card.choices)
        )
        for key, card in status.cards.items()
    }
    for key, question in status.confirmations.items():
        cards[key] = Card("approval", "Go ahead?", question, choices=("Yes", "No"))
    key = min(cards, key=lambda key: _urgency(cards[key]), default="")
    activity = Activity(
        status.state,
        level=status.level,
        voice_level=status.voice_level,
        caption=_caption(status),
        card=cards.get(key),
        muted=status.muted,
    )
    return FaceState(activity, key, key in status.confirmations)


def _urgency(card: Card) -> tuple[int, float]:
    known = card.kind in _MOST_PRESSING_FIRST
    rank = _MOST_PRESSING_FIRST.index(card.kind) if known else len(_MOST_PRESSING_FIRST)
    return rank, card.ends_at or math.inf


def _caption(status: Status) -> str:
    if status.state == "speaking":
        return status.caption
    if status.state == "cannot_hear":
        problem = status.problems.get("microphone") or next(iter(status.problems.values()), "")
        return re.split(r"[:.] ", problem)[0]  # There is room for the cause, but not the remedy.
    if status.state == "starting":
        for share in status.downloads.values():
            return "Downloading" if share is None else f"Downloading, {share:.0%}"
    return ""
