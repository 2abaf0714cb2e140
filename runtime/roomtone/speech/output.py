"""A channel's output queue: the only thing that writes to its speaker.

Whoever has something to play reserves a slot, and plays it in their own task once the slot is at
the front. Cancelling the slot's scope therefore ends the sound and the work behind it together.
"""

import logging
import math
from collections import deque
from collections.abc import (
    AsyncGenerator,
    AsyncIterable,
    Awaitable,
    Callable,
    Iterable,
    Iterator,
    Sequence,
)
from contextlib import aclosing, contextmanager
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import trio

from roomtone import events
from roomtone.audio import tones
from roomtone.audio.pcm import Audio
from roomtone.errors import RoomtoneError, describe
from roomtone.protocols import BufferedSpeaker, Speaker, SpeechFilter
from roomtone.running.changes import Changes
from roomtone.speech.clauses import Clauses
from roomtone.speech.slots import Playback, Priority, Slot
from roomtone.speech.synthesis import Synthesiser
from roomtone.state.bus import EventBus
from roomtone.state.status import ChannelStatus

log = logging.getLogger(__name__)

MOST_WAITING = 16
"""Announcements beyond this many are dropped, and their callers told."""
PATIENCE_SECONDS = 20
"""How long a reply waits for the floor before it is stale."""
CLAUSES_AHEAD = 1
CLAUSES_REMEMBERED = 30
SOUNDS_REMEMBERED = 8


@dataclass
class _Clause:
    text: str
    """As it is said."""
    written: str = ""
    pieces: list[Audio] = field(default_factory=list)
    whole: bool = False

    @property
    def seconds(self) -> float:
        return sum(piece.seconds for piece in self.pieces)

    def is_settled_at(self, index: int) -> bool:
        """That piece has arrived, or never will."""
        return self.whole or index < len(self.pieces)

    def words_within(self, seconds: float) -> str:
        words, length = self.text.split(), self.seconds
        return " ".join(words[: int(len(words) * max(seconds, 0) / length)] if length else [])


class OutputQueue:
    def __init__(
        self,
        speaker: Callable[[], Awaitable[Speaker]],
        synthesiser: Synthesiser,
        filters: Sequence[Callable[[], SpeechFilter]],
        status: ChannelStatus,
        bus: EventBus,
    ) -> None:
        self.gain = 1.0
        self._speaker = speaker
        self.synthesiser = synthesiser
        self._filters = filters
        self._status = status
        self._bus = bus
        self._slots: list[Slot] = []
        self._changes = Changes()
        self._sounding = trio.CancelScope()
        self._begun: list[_Clause] = []
        """Those of the playback that is under way."""
        self._buffering: Speaker | None = None
        """The speaker, if it may still hold clauses that it has drained."""
        self._said: deque[str] = deque(maxlen=CLAUSES_REMEMBERED)
        self._played: deque[tuple[float, _Clause]] = deque(maxlen=SOUNDS_REMEMBERED)

    @property
    def busy(self) -> bool:
        """Something is playing or being prepared, other than the acknowledgement."""
        return bool(self._slots) and not self._slots[0].brief

    @property
    def floor(self) -> int | None:
        """The rank of what is playing or being prepared, if anything is."""
        return next((slot.rank for slot in self._slots if not slot.scope.cancel_called), None)

    @property
    def lately_said(self) -> list[str]:
        """The clauses of the latest playback, as far as it got."""
        return list(self._said)

    @property
    def lately_played(self) -> list[tuple[float, Audio]]:
        """The sound of the latest clauses, each with the time when it began."""
        return [(at, Audio.joined(clause.pieces)) for at, clause in self._played if clause.text]

    @property
    def is_ringing(self) -> bool:
        return bool(self._slots) and self._slots[0].priority is Priority.ALARM

    @contextmanager
    def reserve(
        self, turn: int, priority: Priority, *, rank: int = 0, brief: bool = False
    ) -> Iterator[Slot]:
        """A place in the queue. The block is cancelled when a person stops or overrides it."""
        outranked = priority is Priority.REPLY and self.floor is not None and self.floor > rank
        slot = Slot(turn, priority, brief, rank, outranked)
        if slot.urgency is Priority.REPLY:
            self.stop()
        self._slots.append(slot)
        self._slots[1:] = sorted(self._slots[1:], key=lambda waiting: -waiting.urgency)
        self._changed()
        try:
            with slot.scope:
                yield slot
        finally:
            self._slots.remove(slot)
            self._changed()

    async def reach_front(self, slot: Slot, expires_in: float = PATIENCE_SECONDS) -> bool:
        if self._slots.index(slot) <= MOST_WAITING:
            with trio.move_on_after(expires_in):
                await self._changes.until(lambda: self._slots[0] is slot)
        return self._slots[0] is slot

    async def play(self, slot: Slot, parts: AsyncIterable[str | Audio]) -> None:
        """Play clauses and sounds in order, synthesising ahead."""
        await self._changes.until(lambda: self._slots[0] is slot)
        ready, to_play = trio.open_memory_channel[_Clause](CLAUSES_AHEAD)
        self._begun, self._buffering = [], None
        try:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self._prepare, slot, parts, ready)
                async for clause in to_play:
                    await self._play_clause(slot, clause)
            await self._finish(slot)
            slot.finished = True
        finally:
            if self._buffering and not slot.finished:
                self._take_back(slot, self._begun, self._buffering.flush())
            if heard := slot.playback.heard:
                self._bus.emit(events.Spoken(self._status.channel, slot.turn, heard))

    async def say(
        self,
        parts: Iterable[str | Audio],
        priority: Priority,
        expires_in: float = math.inf,
        *,
        rank: int = 0,
        brief: bool = False,
        character: int = 0,
    ) -> Playback:
        """Play something outside any turn. `parts` are not looked at until its place comes."""

        unheard: list[str] = []

        async def clauses() -> AsyncGenerator[str | Audio]:
            for part in parts:
                unheard.extend(
                    [part] if isinstance(part, str) and priority is Priority.NOTICE else []
                )
                for clause in (
                    [part] if isinstance(part, Audio) else Clauses(self._filters).of(part)
                ):
                    yield clause

        with self.reserve(self._bus.next_turn(), priority, rank=rank, brief=brief) as slot:
            slot.character = lambda: character
            if await self.reach_front(slot, expires_in):
                async with aclosing(clauses()) as stream:
                    await self.play(slot, stream)
        if unheard and not slot.playback.heard and (slot.problem or not self.synthesiser.enabled):
            self._bus.emit(events.Notice(" ".join(unheard), private=True))
        return slot.playback

    def stop(self, *, waiting_too: bool = False) -> None:
        """End what is playing, and any reply that is next. What waits keeps its place."""
        for slot in self._slots:
            if waiting_too or slot is self._slots[0] or slot.urgency is Priority.REPLY:
                slot.scope.cancel()

    def pause(self) -> None:
        """Fall silent until `resume`."""
        if self._slots:
            self._slots[0].paused = True
            self._sounding.cancel()
            self._bus.emit(events.BargeIn(self._status.channel, self._slots[0].turn))

    def resume(self) -> None:
        """Go on from the start of the clause."""
        if self._slots and self._slots[0].paused:
            self._slots[0].paused = False
            self._changes.announce()
            self._bus.emit(events.Resumed(self._status.channel, self._slots[0].turn))

    def _changed(self) -> None:
        self._changes.announce()
        self._status.caption = self._slots[0].caption if self._slots else ""
        speaking = self.busy and self._slots[0].first_audio_at is not None
        self._status.set(thinking=self.busy, speaking=speaking)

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
        self._begun.append(clause)
        while True:
            await self._changes.until(lambda: not slot.paused and clause.is_settled_at(0))
            with trio.CancelScope() as self._sounding:
                try:
                    await self._sound(slot, clause, await self._speaker())
                except RoomtoneError as error:
                    slot.problem = str(error)
                return

    async def _sound(self, slot: Slot, clause: _Clause, speaker: Speaker) -> None:
        if isinstance(speaker, BufferedSpeaker):
            if slot.brief:
                return
            self._buffering = speaker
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
            if self._buffering:
                self._take_back(slot, self._begun[:-1], -played)
            raise
        slot.heard[-1] = clause.text

    async def _finish(self, slot: Slot) -> None:
        if isinstance(self._buffering, BufferedSpeaker):
            try:
                await self._buffering.finish()
            except RoomtoneError as error:
                slot.problem = str(error)

    def _take_back(self, slot: Slot, clauses: list[_Clause], unplayed: float) -> None:
        """The last `unplayed` seconds of these were drained, and never heard."""
        for index, clause in reversed(list(enumerate(clauses))):
            if unplayed <= 0:
                return
            slot.heard[index] = clause.words_within(clause.seconds - unplayed)
            unplayed -= clause.seconds

    def _began(self, slot: Slot, clause: _Clause) -> None:
        self._played.append((trio.current_time(), clause))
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
