"""The latest changes, on any channel, and the tool that takes them back."""

import time
from collections import deque

from roomtone.errors import RoomtoneError
from roomtone.tools.results import Result, Undo
from roomtone.tools.tool import Effect, Tool, tool

MOST_CHANGES = 20
LASTS_SECONDS = 1800


class UndoStack:
    def __init__(self) -> None:
        self._made: deque[tuple[float, list[Undo | None]]] = deque(maxlen=MOST_CHANGES)
        self._turn = 0

    def note(self, turn: int, undo: Undo | None) -> None:
        """None is a change that cannot be undone. "Undo" must not pass over it."""
        if turn != self._turn or not self._made:
            self._made.append((time.time(), []))
        self._made[-1][1].append(undo)
        self._turn = turn

    def can_undo(self, turn: int) -> bool:
        return turn == self._turn and bool(self._made) and None not in self._made[-1][1]

    def is_for_good(self, turn: int) -> bool:
        """That turn made a change which cannot be taken back."""
        return turn == self._turn and bool(self._made) and None in self._made[-1][1]

    def clear(self) -> None:
        self._made.clear()

    async def undo(self, *, last_call_only: bool = False) -> str:
        """Take back all that the latest sentence changed, or only its last call."""
        if not self._made or time.time() - self._made[-1][0] > LASTS_SECONDS:
            raise RoomtoneError("There is nothing to undo.")
        steps, said = self._made[-1][1], list[str]()
        while steps and not (said and last_call_only):
            if (step := steps[-1]) is None:
                raise RoomtoneError(" ".join([*said, "I can't undo the last thing that I did."]))
            said.append(await step())
            steps.pop()
        if not steps and self._made:  # Erasing a fact has cleared them all.
            self._made.pop()
        self._turn = 0
        return " ".join(said)

    def tool(self) -> Tool:
        @tool(
            effect=Effect.OWN_STATE,
            foreign=False,
            ability="undo a change",
            deletes=True,
            phrase=lambda last_call_only: "undo the last change",
            examples=[
                "(undo|revert|reverse) [that|it]",
                "undo [the|my] last (change|thing|one|action|step|command|bit) [you did|i said]",
                "undo (what i just (said|did)|what you just did|again|that again|all of that)",
                "undo the one before [that]",
                "(take|put|change|bring|set|turn) (that|it|them|those) [all] back [on|again]",
                "(put|change) (it|that) back (how|the way|to how|to what) it was",
                "i did not (mean|want) (that|it|to do that)",
                "that was (a mistake|wrong|an accident)",
            ],
        )
        async def undo(last_call_only: bool = False) -> Result:
            """Take back the last change to timers, alarms, lists, notes or facts."""
            return Result(await self.undo(last_call_only=last_call_only))

        return undo
