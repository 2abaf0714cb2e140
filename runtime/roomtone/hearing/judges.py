"""Between the recogniser and the conversation: whose words are these, and are they for us?"""

import logging
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from typing import Protocol

log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Utterance:
    """A transcript and its circumstances. A judge rewrites one with `dataclasses.replace`."""

    text: str
    confidence: float = 1.0
    named: bool = False
    """It was addressed by name. A wake judge sets this, and takes the name out of `text`."""
    crowded: bool = False
    """Others keep talking, so their words may run into the request."""
    playback: str = ""
    """What the assistant was saying, or had just said, when this began."""
    person: bool = False
    """There is acoustic evidence of a person, and not only of the playback."""
    outlasted_playback: bool = False
    """It went on for longer than an echo could have."""


@dataclass(frozen=True)
class Rejection:
    reason: str
    """A short label for the `ignored` event. It must not quote the words."""


class Stage(IntEnum):
    ECHO = 10
    WAKE = 20
    IDENTITY = 30


class Judge(Protocol):
    @property
    def stage(self) -> Stage: ...

    def judge(self, utterance: Utterance) -> Utterance | Rejection: ...


def consult(judges: Iterable[Judge], utterance: Utterance) -> Utterance | Rejection:
    for judge in sorted(judges, key=lambda judge: judge.stage):
        try:
            verdict = judge.judge(utterance)
        except Exception:
            log.exception("The judge %s crashed", type(judge).__name__)
            return Rejection("judge_failed")
        if isinstance(verdict, Rejection):
            return verdict
        utterance = verdict
    return utterance
