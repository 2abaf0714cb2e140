"""The chosen voice, with a time limit, a stand-in, and a cache for short phrases."""

import logging
import math
from collections import OrderedDict
from collections.abc import Callable, Iterable, Sequence
from contextlib import aclosing, suppress

import trio

from roomtone.audio.pcm import Audio
from roomtone.errors import RoomtoneError, describe, describe_with_remedy
from roomtone.events import Health, Notice
from roomtone.protocols import Voice
from roomtone.running.changes import Changes
from roomtone.running.supervision import Engine
from roomtone.state.bus import EventBus

log = logging.getLogger(__name__)

TIME_LIMIT = 20
STAND_IN_SECONDS = 30
"""Trying the failed voice for every clause would stall the reply, and switch voices within it."""
RETRY_SECONDS = 10
LONGEST_PHRASE = 48
RECENT_PHRASES = 24

Deliver = Callable[[Audio], None]


class _Anticipated:
    def __init__(self, text: str) -> None:
        self.text = text
        self.pieces: list[Audio] = []
        self.settled = trio.Event()


class Synthesiser:
    def __init__(
        self,
        voice: Engine[Voice],
        stand_in: Engine[Voice],
        pronunciations: Sequence[Callable[[str], str]],
        bus: EventBus,
        *,
        cache: bool,
    ) -> None:
        self._voice = voice
        self._stand_in = stand_in
        self._pronunciations = pronunciations
        self._bus = bus
        self._cache = cache
        self._fixed: dict[str, list[Audio]] = {}
        self._recent: OrderedDict[str, list[Audio]] = OrderedDict()
        self._anticipated: _Anticipated | None = None
        self._failed_at = -math.inf
        self._problem = ""
        self._changes = Changes()

    @property
    def enabled(self) -> bool:
        return self._voice.enabled

    def pronounce(self, text: str) -> str:
        for rewrite in self._pronunciations:
            try:
                text = rewrite(text)
            except Exception:
                log.exception("A pronunciation crashed")
        return text

    async def synthesise(self, text: str, deliver: Deliver, character: int = 0) -> None:
        if not self._standing_in:
            try:
                if character:
                    await _make(self._voice, text, deliver, character)
                    return None
                return await self._with_cache(text, deliver)
            except Exception as error:
                if not self._stand_in.enabled:
                    raise
                self._report(describe_with_remedy(error))
                self._bus.emit(Notice(f"Speaking with the local voice. {describe(error)}"))
        await _make(self._stand_in, text, deliver, character)
        return None

    def anticipate(self, nursery: trio.Nursery, clause: str) -> None:
        """Begin on a clause that may be asked for soon."""

        async def make(ahead: _Anticipated) -> None:
            try:
                with suppress(Exception):  # It is tried again, and reported, if it is needed.
                    ahead.pieces = await _make(self._voice, ahead.text, lambda piece: None)
            finally:
                ahead.settled.set()

        text = self.pronounce(clause)
        begun = self._anticipated and self._anticipated.text == text
        if self.enabled and not (begun or self._standing_in):
            self._anticipated = _Anticipated(text)
            nursery.start_soon(make, self._anticipated)

    async def prepare(self, phrases: Iterable[str]) -> None:
        """Synthesise phrases to keep for good, unless the voice is remote and may charge."""
        if self._cache and self.enabled and not self._stand_in.enabled:
            await self._voice.wait()
            for phrase in map(self.pronounce, phrases):
                with suppress(RoomtoneError):  # It will be tried again, and reported, when needed.
                    self._fixed[phrase] = await _make(self._voice, phrase, lambda piece: None)

    async def watch(self) -> None:
        """Try a remote voice that has failed with one word, unheard, until it answers again."""
        while True:
            await self._changes.until(lambda: self._problem)
            await trio.sleep(RETRY_SECONDS)
            try:
                await _make(self._voice, "Hello.", lambda piece: None)
            except Exception as error:
                self._report(describe_with_remedy(error))
            else:
                self._report("")

    def forget(self) -> None:
        self._recent.clear()
        self._anticipated = None

    def _report(self, problem: str) -> None:
        if problem != self._problem:
            self._bus.emit(Health("remote tts", "failed" if problem else "ok", problem))
        self._problem, self._failed_at = problem, trio.current_time() if problem else -math.inf
        self._changes.announce()

    @property
    def _standing_in(self) -> bool:
        return trio.current_time() - self._failed_at < STAND_IN_SECONDS

    async def _with_cache(self, text: str, deliver: Deliver) -> None:
        pieces = self._fixed.get(text) or self._recent.get(text)
        if (ahead := self._anticipated) and ahead.text == text:
            self._anticipated = None
            await ahead.settled.wait()
            pieces = ahead.pieces
        for piece in pieces or ():
            deliver(piece)
        pieces = pieces or await _make(self._voice, text, deliver)
        if self._cache and len(text) <= LONGEST_PHRASE and text not in self._fixed:
            self._recent[text] = pieces
            self._recent.move_to_end(text)
            if len(self._recent) > RECENT_PHRASES:
                self._recent.popitem(last=False)


async def _make(
    engine: Engine[Voice], text: str, deliver: Deliver, character: int = 0
) -> list[Audio]:
    pieces = []
    async with engine.queue:  # The time limit is the voice's, and not the queue's.
        voice = await engine.get()
        with trio.move_on_after(TIME_LIMIT):
            async with aclosing(voice.synthesise(text, character)) as stream:
                async for piece in stream:
                    pieces.append(piece)
                    deliver(piece)
            return pieces
        engine.rebuild()
    raise RoomtoneError("The voice stopped answering, and is being restarted.")
