"""What a conversation carries from one turn to the next."""

import math
import time
from collections import deque
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

import trio

from roomtone.messages import Message
from roomtone.tools.confirmation import Confirmation

MOST_TURNS = 100
QUESTION_SECONDS = 60


@dataclass
class OpenQuestion:
    """Something that a plugin has asked, which the next turn may answer."""

    fits: Callable[[str], bool]
    then: Callable[[str], Awaitable[str]] | None = None
    """Gives the reply to the answer."""
    answer: str | None = None
    sure: bool = False
    """The answer would do to confirm a risky action."""
    asked_at: float = field(default_factory=lambda: time.time())
    closed: trio.Event = field(default_factory=trio.Event)


class History:
    def __init__(self, idle_seconds: float = math.inf) -> None:
        self.confirmation: Confirmation | None = None
        self.question: OpenQuestion | None = None
        self.unsaid: list[str] = []
        """The end of a long answer, which "go on" continues with."""
        self._turns: deque[list[Message]] = deque(maxlen=MOST_TURNS)
        self._idle_seconds = idle_seconds
        self._active_at = time.time()
        self._open = False

    def begin_turn(self, *, guest: bool) -> list[Message]:
        """The messages so far. A guest is shown only guests' turns."""
        if time.time() - self._active_at > self._idle_seconds:
            self.clear()
        self._open = True
        shown = (turn for turn in self._turns if turn[0].foreign or not guest)
        return [message for turn in shown for message in turn]

    def end_turn(self, messages: list[Message]) -> None:
        if self._open and messages:
            self._turns.append(messages)
        self._active_at = time.time()

    def ask(self, question: OpenQuestion) -> None:
        self.take_question()
        self.question = question

    def take_question(self) -> OpenQuestion | None:
        question, self.question = self.question, None
        if question:
            question.closed.set()
        return question if question and time.time() - question.asked_at < QUESTION_SECONDS else None

    def clear(self) -> None:
        """The turn that is under way is left out too."""
        self._turns.clear()
        self.confirmation, self.unsaid, self._open = None, [], False
