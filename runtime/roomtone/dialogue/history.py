"""What a conversation carries from one turn to the next."""

import math
import time
from collections import deque

from roomtone.dialogue.pending import Consent, Pending, Question, Remainder
from roomtone.messages import Message
from roomtone.tools.confirmation import Confirmation
from roomtone.understanding.interpretation import Context

MOST_TURNS = 100
CONTEXT_SECONDS = 300


class History:
    def __init__(self, idle_seconds: float = math.inf) -> None:
        self.pending: Pending | None = None
        self.pending_was_named = False
        """The request that led to it had the name."""
        self.announced: Message | None = None
        """What was said outside any turn, if no turn has come since."""
        self._context, self._context_at = Context(), 0.0
        self._turns: deque[list[Message]] = deque(maxlen=MOST_TURNS)
        self._idle_seconds = idle_seconds
        self._active_at = time.time()
        self._open = False

    @property
    def confirmation(self) -> Confirmation | None:
        return self.pending.confirmation if isinstance(self.pending, Consent) else None

    @property
    def awaits_answer(self) -> bool:
        return self.pending is not None and not isinstance(self.pending, Remainder)

    @property
    def context(self) -> Context:
        return self._context if time.time() - self._context_at < CONTEXT_SECONDS else Context()

    @context.setter
    def context(self, context: Context) -> None:
        self._context, self._context_at = context, time.time()

    @property
    def context_for_request(self) -> Context:
        """While a question is open, a fragment answers that, and corrects nothing."""
        return Context(subject=self.context.subject) if self.pending else self.context

    def begin_turn(self, *, guest: bool) -> list[Message]:
        """The messages so far. A guest is shown only guests' turns."""
        if time.time() - self._active_at > self._idle_seconds:
            self._turns.clear()
        self._open = True
        shown = (turn for turn in self._turns if turn[0].foreign or not guest)
        return [message for turn in shown for message in turn]

    def end_turn(self, messages: list[Message]) -> None:
        if self._open and messages:
            self._turns.append(messages)
            self.announced = None
        self._active_at = time.time()

    def expect(self, pending: Pending | None) -> Pending | None:
        """Returns what was awaited until now, which no longer is."""
        earlier, self.pending = self.pending, pending
        if isinstance(earlier, Question):
            earlier.closed.set()
        return earlier

    def clear(self) -> None:
        """The turn that is under way is left out too."""
        self._turns.clear()
        self.expect(None)
        self.announced, self._context, self._open = None, Context(), False
