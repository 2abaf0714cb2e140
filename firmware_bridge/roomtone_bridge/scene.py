"""What the assistant is doing, and the one picture that shows it at a given moment."""

from dataclasses import KW_ONLY, dataclass


@dataclass(frozen=True)
class Card:
    kind: str
    """`timer`, `ringing`, `invite`, `approval` or `call`. Any other is shown as plain text."""
    title: str
    text: str = ""
    _: KW_ONLY
    ends_at: float | None = None
    """A moment to count down to, as `time.time` gives it."""
    choices: tuple[str, ...] = ()
    """An invite or an approval shows the first as yes and the last as no."""

    @property
    def is_question(self) -> bool:
        """It fills the screen, and has buttons."""
        return self.kind in ("invite", "approval") and bool(self.choices)


@dataclass(frozen=True)
class Activity:
    """What an `Animator` is told, as often as it asks."""

    state: str = "idle"
    """`idle`, `starting`, `listening`, `thinking`, `speaking`, `muted`, `held` or `cannot_hear`."""
    _: KW_ONLY
    level: float = 0
    """The microphone's level, from 0 (-60 dBFS or less) to 1 (full scale)."""
    voice_level: float = 0
    """The level of the voice as it plays, on the same scale."""
    caption: str = ""
    """While it speaks, the words up to the end of the present clause. Otherwise a remark on the
    state, such as why it cannot hear."""
    card: Card | None = None
    muted: bool = False
    """Shown in a corner whatever the state."""


@dataclass(frozen=True)
class Scene:
    """Equal scenes give equal pictures."""

    state: str = "idle"
    _: KW_ONLY
    level: float = 0
    """How far the listening ring swells, from 0 to 1."""
    mouth: float = 0
    """How far the mouth is open, from 0 to 1."""
    caption: str = ""
    card: Card | None = None
    time: float = 0
    """As `time.time` gives it. It sets the clock and the countdown, and drives what moves."""
    muted: bool = False
    blink: bool = False
    scroll: float | None = None
    """How many characters of the caption have been said. None means all of them."""
    card_age: float = 0
    """Seconds since a question appeared, by which a long one turns its pages."""
    hold: float = 0
    """How far a finger has got with holding an approval's yes, from 0 to 1."""
