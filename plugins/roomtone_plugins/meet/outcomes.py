"""The ways in which a call, or the attempt to join one, ends."""

from enum import StrEnum, auto

from roomtone import RoomtoneError


class Outcome(StrEnum):
    LEFT = auto()
    ALONE = auto()
    ENDED = auto()
    REMOVED = auto()
    DENIED = auto()
    UNANSWERED = auto()
    BLOCKED = auto()
    SIGN_IN_REQUIRED = auto()
    BAD_LINK = auto()
    UNREACHABLE = auto()
    UNRECOGNISED = auto()
    BROWSER_CRASHED = auto()
    INTERRUPTED = auto()

    @property
    def is_failure(self) -> bool:
        return self not in {Outcome.LEFT, Outcome.ALONE, Outcome.ENDED, Outcome.REMOVED}

    @property
    def explanation(self) -> str:
        return _EXPLANATIONS[self]


_EXPLANATIONS = {
    Outcome.LEFT: "It left the call.",
    Outcome.ALONE: "It left, because nobody else was in the call.",
    Outcome.ENDED: "The call ended.",
    Outcome.REMOVED: "Someone removed it from the call.",
    Outcome.DENIED: "Someone in the call denied its request to join.",
    Outcome.UNANSWERED: "Nobody answered its request to join.",
    Outcome.BLOCKED: (
        "Meet blocked it, without asking anyone in the call. Signing its browser in may help."
    ),
    Outcome.SIGN_IN_REQUIRED: "This meeting takes no guests, so its browser must be signed in.",
    Outcome.BAD_LINK: "Meet has no meeting at that link. Check the code.",
    Outcome.UNREACHABLE: "The meeting's page could not be loaded.",
    Outcome.UNRECOGNISED: (
        "It did not recognise the page. If Meet has changed, put the new labels in meet.toml."
    ),
    Outcome.BROWSER_CRASHED: "The browser crashed, hung or was closed.",
    Outcome.INTERRUPTED: "Roomtone itself stopped during the call.",
}


class CallOverError(RoomtoneError):
    """Raised by whichever part of a call learns first that it is over."""

    def __init__(self, outcome: Outcome, detail: str = "") -> None:
        super().__init__(f"{outcome.explanation} {detail}".strip())
        self.outcome = outcome
