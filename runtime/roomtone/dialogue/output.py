"""A channel's output queue: the only thing that writes to its speaker.

Whoever has something to play reserves a slot, and plays it in their own task once the slot is at
the front. Cancelling the slot's scope therefore ends the sound and the work behind it together.
"""

import logging
from collections import deque
from collections.abc import AsyncIterable, Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import IntEnum
from functools import partial

import numpy as np
import trio

from roomtone.audio import tones
from roomtone.audio.pcm import Audio
from roomtone.changes import Changes
from roomtone.dialogue.synthesis import Synthesiser
from roomtone.errors import RoomtoneError, describe
from roomtone.protocols import Speaker

log = logging.getLogger(__name__)

MOST_WAITING = 16
"""Announcements beyond this many are dropped, and their callers told."""
CLAUSES_AHEAD = 1
CLAUSES_REMEMBERED = 30


class Priority(IntEnum):
    NOTICE = 10
    ALARM = 20
    """Goes before waiting notices."""
    REPLY = 30
    """Answers a person, so it also ends whatever is playing."""


@dataclass(frozen=True)
class Playback:
    heard: str
    """The words that were really played."""
    finished: bool
    """All of it was played."""
    interrupted: bool
    """A person stopped it. If neither is true, it expired or could not be played."""


@dataclass(eq=False)
class Slot:
    turn: int
    priority: Priority
    brief: bool
    """A blip that is over too soon to be worth interrupting."""
    scope: trio.CancelScope = field(default_factory=trio.CancelScope)
    character: Callable[[], int] = lambda: 0
    """Which voice. A turn may choose that after it has taken its place."""
    caption: str = ""
    heard: list[str] = field(default_factory=list)
    """One entry for each clause that has begun. The last may be partial."""
    first_audio_at: float | None = None
    problem: str = ""
    paused: bool = False
    finished: bool = False

    @property
    def playback(self) -> Playback:
        whole = self.finished and not self.problem
        return Playback(" ".join(filter(None, self.heard)), whole, self.scope.cancelled_caught)


@dataclass
class _Clause:
    text: str
    """As it is said."""
    written: str = ""
    pieces: list[Audio] = field(default_factory=list)
    whole: bool = False

    def is_settled_at(self, index: int) -> bool:
        """That piece has arrived, or never will."""
        return self.whole or index < len(self.pieces)

    def words_within(self, seconds: float) -> str:
        words = self.text.split()
        length = sum(piece.seconds for piece in self.pieces)
        return " ".join(words[: int(len(words) * max(seconds, 0) / length)] if length else [])


class OutputQueue:
    def __init__(
        self,
        speaker: Callable[[], Awaitable[Speaker]],
        synthesiser: Synthesiser,
        on_change: Callable[[], None] = lambda: None,
    ) -> None:
        self.gain = 1.0
        self._speaker = speaker
        self.synthesiser = synthesiser
        self._on_change = on_change
        self._slots: list[Slot] = []
        self._changes = Changes()
        self._sounding = trio.CancelScope()
        self._said: deque[str] = deque(maxlen=CLAUSES_REMEMBERED)

    @property
    def busy(self) -> bool:
        """Something is playing or being prepared, other than the acknowledgement."""
        return bool(self._slots) and not self._slots[0].brief

    @property
    def speaking(self) -> bool:
        return self.busy and self._slots[0].first_audio_at is not None

    @property
    def caption(self) -> str:
        return self._slots[0].caption if self._slots else ""

    @property
    def lately_said(self) -> str:
        """The latest playback as far as it got, with the whole of its last clause."""
        return " ".join(self._said)

    @contextmanager
    def reserve(self, turn: int, priority: Priority, *, brief: bool = False) -> Iterator[Slot]:
        """A place in the queue. The block is cancelled when a person stops or overrides it."""
        slot = Slot(turn, priority, brief)
        if priority is Priority.REPLY:
            self.stop()
        self._slots.append(slot)
        self._slots[1:] = sorted(self._slots[1:], key=lambda waiting: -waiting.priority)
        self._changed()
        try:
            with slot.scope:
                yield slot
        finally:
            self._slots.remove(slot)
            self._changed()

    async def reach_front(self, slot: Slot, expires_in: float) -> bool:
        if self._slots.index(slot) <= MOST_WAITING:
            with trio.move_on_after(expires_in):
                await self._changes.until(lambda: self._slots[0] is slot)
        return self._slots[0] is slot

    async def play(self, slot: Slot, parts: AsyncIterable[str | Audio]) -> None:
        """Play clauses and sounds in order, synthesising ahead."""
        await self._changes.until(lambda: self._slots[0] is slot)
        ready, to_play = trio.open_memory_channel[_Clause](CLAUSES_AHEAD)
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._prepare, slot, parts, ready)
            async for clause in to_play:
                await self._play_clause(slot, clause)
        slot.finished = True

    def stop(self) -> None:
        """End what is playing, and any reply behind it. Waiting announcements keep their place."""
        for slot in self._slots:
            if slot is self._slots[0] or slot.priority is Priority.REPLY:
                slot.scope.cancel()

    def pause(self) -> int | None:
        """Fall silent until `resume`. Returns the turn that was paused."""
        if not self._slots:
            return None
        self._slots[0].paused = True
        self._sounding.cancel()
        return self._slots[0].turn

    def resume(self) -> int | None:
        """Go on from the start of the clause. Returns the turn that was resumed."""
        if not self._slots or not self._slots[0].paused:
            return None
        self._slots[0].paused = False
        self._changes.announce()
        return self._slots[0].turn

    def _changed(self) -> None:
        self._changes.announce()
        self._on_change()

    async def _prepare(
        self, slot: Slot, parts: AsyncIterable[str | Audio], ready: trio.MemorySendChannel[_Clause]
    ) -> None:
        with ready:
            async for part in parts:
                if isinstance(part, Audio):
                    await ready.send(_Clause("", pieces=[part], whole=True))
                elif self.synthesiser.enabled:
                    await ready.send(clause := _Clause(self.synthesiser.pronounce(part), part))
                    await self._synthesise(slot, clause)

    async def _synthesise(self, slot: Slot, clause: _Clause) -> None:
        def deliver(piece: Audio) -> None:
            clause.pieces.append(piece)
            self._changes.announce()

        try:
            await self.synthesiser.synthesise(clause.text, deliver, slot.character())
        except Exception as error:
            log.exception("The voice failed")
            clause.text = ""
            if not slot.problem:
                deliver(tones.FAILURE)
            slot.problem = describe(error)
        clause.whole = True
        self._changes.announce()

    async def _play_clause(self, slot: Slot, clause: _Clause) -> None:
        slot.heard.append("")
        while True:
            await self._changes.until(lambda: not slot.paused and clause.is_settled_at(0))
            with trio.CancelScope() as self._sounding:
                try:
                    await self._sound(slot, clause, await self._speaker())
                except RoomtoneError as error:
                    slot.problem = str(error)
                return

    async def _sound(self, slot: Slot, clause: _Clause, speaker: Speaker) -> None:
        written = 0
        try:
            while written < len(clause.pieces):
                piece = clause.pieces[written]
                await speaker.write(Audio(piece.samples * np.float32(self.gain), piece.rate))
                if not written:
                    self._began(slot, clause)
                written += 1
                await self._changes.until(partial(clause.is_settled_at, written))
            await speaker.drain()
        except trio.Cancelled:
            played = sum(piece.seconds for piece in clause.pieces[:written]) - speaker.flush()
            slot.heard[-1] = max(slot.heard[-1], clause.words_within(played), key=len)
            raise
        slot.heard[-1] = clause.text

    def _began(self, slot: Slot, clause: _Clause) -> None:
        if len(slot.heard) == 1:
            self._said.clear()
        only_working = slot.priority is Priority.REPLY and not clause.text
        if slot.first_audio_at is None and not only_working:
            slot.first_audio_at = trio.current_time()
        if not slot.caption.endswith(clause.written):  # A paused clause begins again.
            slot.caption = f"{slot.caption} {clause.written}".lstrip()
        self._changed()
        if clause.text and clause.text not in self._said:
            self._said.append(clause.text)
