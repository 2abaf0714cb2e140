"""The chosen voice, with a time limit and a cache for short phrases."""

from collections import OrderedDict
from collections.abc import Callable, Iterable
from contextlib import aclosing, suppress

import trio

from roomtone.audio.pcm import Audio
from roomtone.errors import RoomtoneError
from roomtone.protocols import Voice
from roomtone.supervision import Engine

TIME_LIMIT = 20
LONGEST_PHRASE = 48
RECENT_PHRASES = 24


class Synthesiser:
    def __init__(self, engine: Engine[Voice], *, cache: bool) -> None:
        self._engine = engine
        self._cache = cache
        self._fixed: dict[str, list[Audio]] = {}
        self._recent: OrderedDict[str, list[Audio]] = OrderedDict()

    @property
    def enabled(self) -> bool:
        return self._engine.enabled

    async def synthesise(self, text: str, deliver: Callable[[Audio], None]) -> None:
        if pieces := self._fixed.get(text) or self._recent.get(text):
            for piece in pieces:
                deliver(piece)
        else:
            pieces = await self._make(text, deliver)
        if self._cache and len(text) <= LONGEST_PHRASE and text not in self._fixed:
            self._recent[text] = pieces
            self._recent.move_to_end(text)
            if len(self._recent) > RECENT_PHRASES:
                self._recent.popitem(last=False)

    async def prepare(self, phrases: Iterable[str]) -> None:
        """Synthesise phrases that are then kept for good."""
        if self._cache and self.enabled:
            await self._engine.wait()
            for phrase in phrases:
                with suppress(RoomtoneError):  # It will be tried again, and reported, when needed.
                    self._fixed[phrase] = await self._make(phrase, lambda piece: None)
                await trio.sleep(0.05)  # A reply that is waiting for the voice goes first.

    async def _make(self, text: str, deliver: Callable[[Audio], None]) -> list[Audio]:
        voice = await self._engine.get()
        pieces = []
        with trio.move_on_after(TIME_LIMIT):
            async with aclosing(voice.synthesise(text)) as stream:
                async for piece in stream:
                    pieces.append(piece)
                    deliver(piece)
            return pieces
        self._engine.rebuild()
        raise RoomtoneError("The voice stopped answering, and is being restarted.")
