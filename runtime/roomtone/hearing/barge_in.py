"""A person heard over a reply pauses it, and the verdict decides if it goes on. No I/O."""

from enum import Enum, auto

from roomtone.hearing.thresholds import Thresholds


class Guard(Enum):
    ARMED = auto()
    """Any voice pauses the reply, which leads to PAUSED."""
    PAUSED = auto()
    """A pause for nothing leads back to ARMED or, once too often, to DISARMED."""
    DISARMED = auto()
    """Only the name or a cancel word interrupts. The reply's end leads to ARMED."""


class BargeIn:
    def __init__(self, limits: Thresholds) -> None:
        self.guard = Guard.ARMED
        self._limits = limits
        self._false_pauses = self._unclear_words = 0
        self._unclear_ended: int | None = None

    @property
    def paused(self) -> bool:
        return self.guard is Guard.PAUSED

    @property
    def person_insists(self) -> bool:
        """Words that could not be made out have come often enough to mean "stop"."""
        return self._unclear_words >= self._limits.unclear_words

    def pause(self) -> bool:
        """True if the reply is to fall silent now."""
        if armed := self.guard is Guard.ARMED:
            self.guard = Guard.PAUSED
        return armed

    def resume(self, *, for_nothing: bool) -> bool:
        """True if there was a pause to end."""
        if paused := self.paused:
            self._false_pauses += for_nothing
            too_many = self._false_pauses >= self._limits.false_pauses
            self.guard = Guard.DISARMED if too_many else Guard.ARMED
        return paused

    def unclear_word(self, onset: int, end: int) -> None:
        # A person waits to hear whether it worked. A dog barks again at once.
        last, self._unclear_ended = self._unclear_ended, end
        self._unclear_words += last is None or onset - last >= self._limits.repeated_after

    def reply_ended(self, *, interrupted: bool) -> None:
        """A pause outlasts a reply that ended otherwise, because its speech is still undecided."""
        self._false_pauses = self._unclear_words = 0
        if interrupted or not self.paused:
            self.guard = Guard.ARMED
