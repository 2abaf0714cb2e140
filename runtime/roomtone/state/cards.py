"""What a plugin shows on every screen for a while: a timer, an invite, a call."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import trio

from roomtone.errors import ConflictError, MisuseError
from roomtone.events import CardGone, CardShown, Event


@dataclass(frozen=True)
class Card:
    kind: str
    """Screens know `timer`, `ringing`, `invite`, `approval` and `call`, and show others plainly."""
    title: str
    text: str = ""
    room: str = field(default="", kw_only=True)
    """The channel of the room that it belongs to, if it belongs to one."""
    ends_at: float | None = None
    """A moment to count down to, as `time.time` gives it."""
    choices: tuple[str, ...] = ()
    """Labels of buttons. A screen with room for only yes and no takes the first and the last."""


@dataclass
class _Answer:
    choice: str = ""
    given: trio.Event = field(default_factory=trio.Event)


class Showing:
    """A card on the screens. Made by `Host.show`."""

    def __init__(self, card: Card, answer: _Answer) -> None:
        self.card = card
        """Replace this to change what the screens show."""
        self._answer = answer

    async def choice(self) -> str:
        """The first of the card's choices that the owner picks, on any screen."""
        await self._answer.given.wait()
        return self._answer.choice


class Cards:
    def __init__(self, emit: Callable[[Event], None]) -> None:
        self._emit = emit
        self._shown: dict[str, tuple[Showing, _Answer]] = {}

    @property
    def current(self) -> dict[str, Card]:
        return {key: showing.card for key, (showing, _) in self._shown.items()}

    @contextmanager
    def show(self, card: Card) -> Iterator[Showing]:
        key, answer = secrets.token_hex(8), _Answer()
        self._shown[key] = (showing := Showing(card, answer)), answer
        self._emit(CardShown(key, card.kind, card.title, card.text, card.choices))
        try:
            yield showing
        finally:
            del self._shown[key]
            self._emit(CardGone(key))

    def choose(self, key: str, choice: str) -> None:
        if key not in self._shown or self._shown[key][1].given.is_set():
            raise ConflictError("That card is no longer open.")
        showing, answer = self._shown[key]
        if choice not in showing.card.choices:
            raise MisuseError(f"Choose from: {', '.join(showing.card.choices) or 'nothing'}.")
        answer.choice = choice
        answer.given.set()
