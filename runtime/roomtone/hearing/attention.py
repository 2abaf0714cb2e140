"""When a request needs no name. No I/O and no clock."""

from enum import Enum, auto

from roomtone.hearing.thresholds import Thresholds


class Focus(Enum):
    ASLEEP = auto()
    """Only the name gets its attention."""
    SUMMONED = auto()
    """It heard its name alone, or asked something. It falls ASLEEP if no request comes."""
    REPLYING = auto()
    """A request may interrupt the reply. The reply's end leads to FOLLOW_UP."""
    FOLLOW_UP = auto()
    """It falls ASLEEP if no request comes."""


class Invitation(Enum):
    """What the focus allows the speech that began under it."""

    NONE = auto()
    BRIEF = auto()
    """It needs no name if it ends soon. What goes on for longer is talk among people."""
    OPEN = auto()


class Attention:
    def __init__(self, limits: Thresholds) -> None:
        self.summoned = False
        """The present speech answers a summons."""
        self.goes_on = False
        """The present speech began in what may be only a pause in the last request."""
        self._request_ended: int | None = None
        self._limits = limits
        self._focus = Focus.ASLEEP
        self._until: int | None = None
        self._invitation = Invitation.NONE
        self._onset = 0
        self._nameless_turns = 0

    def focus(self, at: int) -> Focus:
        return Focus.ASLEEP if self._until is not None and at > self._until else self._focus

    def awaits_request(self, at: int) -> bool:
        return self.focus(at) in {Focus.SUMMONED, Focus.FOLLOW_UP}

    def invites(self, at: int) -> bool:
        """The present speech needs no name, if it ends by then."""
        return self._invitation is not Invitation.NONE and not self.has_lapsed(at)

    def has_lapsed(self, at: int) -> bool:
        late = at > self._onset + self._limits.longest_follow_up
        return self._invitation is Invitation.BRIEF and late

    def speech_began(self, onset: int, *, crowded: bool, may_interrupt: bool) -> None:
        focus, self._onset = self.focus(onset), onset
        self.summoned = focus is Focus.SUMMONED
        ended = self._request_ended
        is_soon = ended is not None and onset - ended <= self._limits.goes_on_within
        self.goes_on = is_soon and not crowded
        interrupts = focus is Focus.REPLYING and may_interrupt and self._may_go_nameless
        if self.summoned and not crowded:
            self._invitation = Invitation.OPEN
        elif self.awaits_request(onset) or interrupts:
            self._invitation = Invitation.BRIEF
        else:
            self._invitation = Invitation.NONE

    def summon(self, now: int) -> None:
        self._nameless_turns, self._request_ended = 0, None
        self._focus, self._until = Focus.SUMMONED, now + self._limits.request_window

    def take_request(self, ended: int, *, named: bool) -> None:
        self._request_ended = ended
        self._nameless_turns = 0 if named or self.summoned else self._nameless_turns + 1
        self._focus, self._until = Focus.REPLYING, None

    def replied(self, now: int, *, crowded: bool, asked: bool) -> None:
        if not crowded and (asked or self._may_go_nameless):
            window = self._limits.answer_window if asked else self._limits.follow_up_window
            self._focus, self._until = Focus.FOLLOW_UP, now + window
        elif self._focus is Focus.REPLYING:
            self._focus = Focus.ASLEEP

    def dismiss(self) -> None:
        self._focus, self._until, self._invitation = Focus.ASLEEP, None, Invitation.NONE
        self._request_ended, self.goes_on = None, False

    @property
    def _may_go_nameless(self) -> bool:
        """Turns without the name are limited, or a television could talk with it for ever."""
        return self._nameless_turns < self._limits.turns_without_name
