"""What goes into turn-taking, and the commands that come out."""

from dataclasses import dataclass
from enum import Enum, auto

from roomtone.hearing.transcripts import Hypotheses


class SpeechKind(Enum):
    NOISE = auto()
    """A cough, "mhm", an echo, or nothing."""
    OVERHEARD = auto()
    UNCLEAR = auto()
    """A short word over a reply, which could not be made out."""
    CANCEL = auto()
    NAME = auto()
    """The name alone."""
    UNFINISHED = auto()
    REQUEST = auto()
    BRIEF = auto()
    """A short request that sounds whole."""
    COMPLETE = auto()
    """A request that an intent takes as it stands."""


class Doubt(Enum):
    """What a second opinion must settle before a verdict is acted on."""

    NONE = auto()
    WORDS = auto()
    NAME = auto()
    """Whether the name was said at all."""
    STOP = auto()


@dataclass(frozen=True)
class Verdict:
    """What a transcript turned out to be."""

    kind: SpeechKind
    text: str = ""
    opening: str = ""
    """The request's first sentence. In a crowd, what follows is probably someone else's."""
    named: bool = False
    reason: str = ""
    """Why it is ignored."""
    doubt: Doubt = Doubt.NONE
    first: Hypotheses | None = None
    """With a doubt: what was heard, for the second opinion to be weighed with."""
    alternatives: tuple[str, ...] = ()
    amends: bool = False
    """It is the last request, with the words that went on after a pause."""

    @property
    def addressed(self) -> bool:
        return self.kind not in _UNADDRESSED


_UNADDRESSED = {SpeechKind.NOISE, SpeechKind.OVERHEARD, SpeechKind.UNCLEAR, SpeechKind.CANCEL}


@dataclass(frozen=True, kw_only=True)
class Recognise:
    """Recognise the audio from `start` to `end`, and report back through `TurnTaker.decide`."""

    start: int = 0
    end: int = 0
    onset: int = 0
    last_speech: int = 0
    doubted: Verdict | None = None
    """The earlier verdict, when this job seeks a second opinion on it."""
    goes_on: bool = False
    """It began so soon after a request that it may be the rest of it."""
    invited: bool = False
    """The name is not needed."""
    summoned: bool = False
    """The name has just been said alone, and this speech follows it."""
    crowded: bool = False
    foreground: bool = False
    """It is one voice that stood out from the crowd, whose soft syllables passed for silence."""
    opens_with_pause: bool = False
    """Its first word or two stood apart from the rest, as a name does when someone is called."""
    over_output: bool = False
    """A reply or an announcement is under way."""
    near_playback: bool = False
    person: bool = False
    outlasted_playback: bool = False

    @property
    def speech_ms(self) -> int:
        return self.last_speech - self.onset


@dataclass(frozen=True)
class Discard:
    """Abandon the outstanding `Recognise`."""


@dataclass(frozen=True)
class Respond:
    text: str
    named: bool
    silence: int
    summoned: bool
    over_playback: bool
    alternatives: tuple[str, ...]
    amends: bool


@dataclass(frozen=True)
class Acknowledge:
    """It heard its name alone, and is waiting for the request."""


@dataclass(frozen=True)
class Ignore:
    reason: str
    text: str = ""


@dataclass(frozen=True)
class RefuseAsTooLong: ...


@dataclass(frozen=True)
class Pause: ...


@dataclass(frozen=True)
class Resume: ...


@dataclass(frozen=True)
class Stop: ...


Command = (
    Recognise | Discard | Respond | Acknowledge | Ignore | RefuseAsTooLong | Pause | Resume | Stop
)
