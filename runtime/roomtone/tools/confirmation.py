"""One call that waits for the owner's word. Silence is no."""

import logging
import secrets
import time
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from roomtone.text import as_words, join_with_and
from roomtone.tools.results import Returned
from roomtone.tools.tool import Tool

log = logging.getLogger(__name__)

LASTS_SECONDS = 45
SAY_GO_AHEAD = "Say go ahead, or cancel."
_SPOKEN_CHARACTERS_A_SECOND = 12


@dataclass(frozen=True)
class Approval:
    """One call that a `Venue` is asked to get the owner's word for."""

    action: str
    """The call in words, stated by code: "set timer, with seconds 300"."""
    risky: bool
    """The tool wants every call confirmed, so an earlier yes must not cover it."""


Approver: TypeAlias = Callable[[Approval], Awaitable[bool]]


@dataclass(frozen=True)
class Confirmation:
    name: str
    arguments: Mapping[str, Any]
    composed: bool
    action: str
    risky: bool = True
    """It needs more than a lone spoken "yes"."""
    then: Callable[[], Awaitable[Returned]] | None = None
    """What the tool left to be done, if it was the tool that asked."""
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    asked_at: float = field(default_factory=lambda: time.time())  # A sleeping laptop counts.

    @property
    def question(self) -> str:
        question = f"Shall I {self.action}?"
        return f"{question} {SAY_GO_AHEAD}" if self.risky else question

    @property
    def expired(self) -> bool:
        asking = len(self.question) / _SPOKEN_CHARACTERS_A_SECOND
        return not 0 <= time.time() - self.asked_at <= asking + LASTS_SECONDS


def state_call(tool: Tool, arguments: Mapping[str, Any]) -> str:
    """The whole call in words. Code writes them, because a model could leave something out."""
    if phrase := tool.implementation.phrase:
        try:
            return say_value(phrase(dict(arguments)))
        except Exception:
            log.exception("The phrase of the tool %s crashed", tool.name)
    return f"{tool.title}, with {say_value(arguments)}" if arguments else tool.title


def say_value(value: object) -> str:
    """An argument in words, with nothing left out."""
    match value:
        case bool():
            return "yes" if value else "no"
        case Mapping() if value:
            return ", ".join(f"{as_words(str(k))} {say_value(v)}" for k, v in value.items())
        case list() if value:
            return join_with_and(list(map(say_value, value)))
        case None | "" | [] | {}:
            return "empty"
    return " ".join(str(value).split())
