"""What a plugin shows on every screen for a while: a timer, an invite, a call."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import trio

from roomtone.errors import ConflictError, MisuseError
from roomtone.events import CardGone, CardShown, Event


@dataclass(frozen=True)
class Card:
    kind: str
    """Screens know `timer`, `ringing`, `invite`, `approval` and `call`, and show others plainly."""
    title: str
    text: str = ""
    ends_at: float | None = None
    """A moment to count down to, as `time.time` gives it."""
    choices: tuple[str, ...] = ()
    """Labels of buttons. A screen with room for only yes and no takes the first and the last."""


class Showing:
    """A card on the screens. Made by `Host.show`."""

    def __init__(self, card: Card) -> None:
        self.card = card
        """Replace this to change what the screens show."""
        self._chosen = ""
        self._answered = trio.Event()

    async def choice(self) -> str:
        """The first of the card's choices that the owner picks, on any screen."""
        await self._answered.wait()
        return self._chosen


class Cards:
    def __init__(self, emit: Callable[[Event], None]) -> None:
        self._emit = emit
        self._shown: dict[str, Showing] = {}

    @property
    def current(self) -> dict[str, Card]:
        return {key: showing.card for key, showing in self._shown.items()}

    @contextmanager
    def show(self, card: Card) -> Iterator[Showing]:
        key = secrets.token_hex(8)
        self._shown[key] = Showing(card)
        self._emit(CardShown(key, card.kind, card.title, card.text, card.choices))
        try:
            yield self._shown[key]
        finally:
            del self._shown[key]
            self._emit(CardGone(key))

    def choose(self, key: str, choice: str) -> None:
        showing = self._shown.get(key)
        if showing is None or showing._answered.is_set():
            raise ConflictError("That card is no longer open.")
        if choice not in showing.card.choices:
            raise MisuseError(f"Choose from: {', '.join(showing.card.choices) or 'nothing'}.")
        showing._chosen = choice
        showing._answered.set()
