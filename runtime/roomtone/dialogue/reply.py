"""The words of one turn's answer, on their way to the speaker."""

from collections.abc import Callable, Sequence
from functools import partial

import trio

from roomtone import events
from roomtone.audio.pcm import Audio
from roomtone.protocols import SpeechFilter
from roomtone.speech.clauses import Clauses, as_written
from roomtone.speech.output import OutputQueue
from roomtone.speech.slots import Slot
from roomtone.state.bus import EventBus
from roomtone.text import ends_sentence

CLAUSES_WAITING = 256
"""A responder that gets this far ahead of the voice waits."""
SPOKEN_ENOUGH = 350
"""Speech stops at the first end of a sentence after this many characters."""
SPOKEN_AT_MOST = 550
"""After this many, it stops at the end of a clause."""


class Reply:
    def __init__(
        self,
        channel: str,
        turn: int,
        bus: EventBus,
        filters: Sequence[Callable[[], SpeechFilter]],
        *,
        aloud: bool,
    ) -> None:
        self.aloud = aloud
        self.character = 0
        self.said: list[str] = []
        """As it was written."""
        self.unsaid: list[str] = []
        """What came after it had spoken enough."""
        self.asides: list[str] = []
        self.first_clause_at: float | None = None
        self._spoken: list[str] = []
        self._event = partial(events.Reply, channel, turn)
        self._bus = bus
        self._filters = filters
        self._anticipate: Callable[[str], None] | None = None
        self._sender, self._parts = trio.open_memory_channel[str | Audio](CLAUSES_WAITING)

    @property
    def text(self) -> str:
        """The whole answer, as it was written."""
        stretches = filter(None, [*self.said, *map(as_written, self.unsaid)])
        return "".join(" " * (each[0] != "\n") + each for each in stretches).lstrip()

    @property
    def words(self) -> str:
        """The whole answer, without its markup."""
        return " ".join(self._spoken + self.unsaid).strip()

    async def say(self, text: str, *, verbatim: bool = False) -> None:
        clauses = Clauses(() if verbatim else self._filters)
        for clause in clauses.feed(text) + clauses.flush():
            await self.add(clause)

    async def add(self, clause: str, *, however_long: bool = False) -> None:
        written = as_written(clause)
        if not clause and not self.unsaid:
            self.said += [written] if self.said else []
        elif not however_long and (self.unsaid or self._has_spoken_enough):
            self.unsaid.append(clause)
        else:
            await self._sender.send(str(clause))
            self._spoken.append(clause)
            self.said.append(written)
        if self.first_clause_at is None:
            self.first_clause_at = trio.current_time()
        if written:
            self._bus.emit(self._event(written))

    async def interject(self, part: str | Audio) -> None:
        """Words or a sound that are no part of the answer."""
        self.asides += [part] if isinstance(part, str) else []
        await self._sender.send(part)

    def anticipate(self, clause: str) -> None:
        if clause and self._anticipate and not self.character:
            self._anticipate(clause)

    def close(self) -> None:
        self._sender.close()

    async def play(self, output: OutputQueue, slot: Slot, nursery: trio.Nursery) -> None:
        self._anticipate = partial(output.synthesiser.anticipate, nursery)
        slot.character = lambda: self.character
        await output.play(slot, self._parts)

    async def drain(self) -> None:
        """In place of `play`, where there is no speaker."""
        async for _ in self._parts:
            pass

    def without_asides(self, heard: str) -> str:
        for aside in self.asides:
            heard = heard.replace(aside, "", 1)
        return " ".join(heard.split())

    @property
    def _has_spoken_enough(self) -> bool:
        if not self.aloud:
            return False
        said = " ".join(self._spoken)
        return len(said) >= (SPOKEN_ENOUGH if ends_sentence(said) else SPOKEN_AT_MOST)
