"""What a conversation carries from one turn to the next."""

import math
import time
from collections import deque

from roomtone.dialogue.messages import Message
from roomtone.tools.confirmation import Confirmation

MOST_TURNS = 100


class History:
    def __init__(self, idle_seconds: float = math.inf) -> None:
        self.confirmation: Confirmation | None = None
        self.unsaid: list[str] = []
        """The end of a long answer, which "go on" continues with."""
        self._turns: deque[list[Message]] = deque(maxlen=MOST_TURNS)
        self._idle_seconds = idle_seconds
        self._active_at = time.time()
        self._open = False

    def begin_turn(self, *, guest: bool) -> list[Message]:
        """The messages so far. A guest's turn is shown nothing that drew on private data."""
        if time.time() - self._active_at > self._idle_seconds:
            self.clear()
        self._open = True
        shown = (turn for turn in self._turns if not (guest and any(m.private for m in turn)))
        return [message for turn in shown for message in turn]

    def end_turn(self, messages: list[Message]) -> None:
        if self._open and messages:
            self._turns.append(messages)
        self._active_at = time.time()

    def clear(self) -> None:
        """The turn that is under way is left out too."""
        self._turns.clear()
        self.confirmation, self.unsaid, self._open = None, [], False
