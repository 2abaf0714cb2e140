"""Other voices for other characters. One is loaded at a time, and only while it is in use."""

from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import AbstractAsyncContextManager, aclosing

import trio

from roomtone import Audio, Changes, RoomtoneError, Voice

LOAD_SECONDS = 8
IDLE_SECONDS = 300


class CharacterVoices:
    """The main voice speaks for one that is still being fetched, or has failed."""

    def __init__(
        self,
        main: Voice,
        others: Sequence[str],
        open_voice: Callable[[str], AbstractAsyncContextManager[Voice]],
        is_fetched: Callable[[str], bool],
        warn: Callable[[str], None],
    ) -> None:
        self._main = main
        self._others = others
        self._open_voice = open_voice
        self._is_fetched = is_fetched
        self._warn = warn
        self._wanted = ""
        self._loaded: dict[str, Voice] = {}
        self._failed: set[str] = set()
        self._in_use = trio.CancelScope()
        self._changes = Changes()

    async def synthesise(self, text: str, character: int = 0) -> AsyncGenerator[Audio]:
        voice = await self._voice_of(character) if character else self._main
        async with aclosing(voice.synthesise(text)) as pieces:
            async for piece in pieces:
                yield piece

    async def run(self) -> None:
        while True:
            await self._changes.until(lambda: self._wanted)
            await self._keep_loaded(self._wanted)

    async def _voice_of(self, character: int) -> Voice:
        name = self._others[(character - 1) % len(self._others)]
        if name not in self._failed:
            self._wanted = name
            self._in_use.relative_deadline = IDLE_SECONDS
            self._changes.announce()
            with trio.move_on_after(LOAD_SECONDS if self._is_fetched(name) else 0):
                await self._changes.until(lambda: name in self._loaded or name in self._failed)
        return self._loaded.get(name, self._main)

    async def _keep_loaded(self, name: str) -> None:
        try:
            async with self._open_voice(name) as voice:
                with trio.move_on_after(IDLE_SECONDS) as self._in_use:
                    self._loaded[name] = voice
                    self._changes.announce()
                    try:
                        await self._changes.until(lambda: self._wanted != name)
                    finally:
                        del self._loaded[name]
                        self._unwant(name)
        except RoomtoneError as error:
            self._failed.add(name)
            self._unwant(name)
            self._warn(f"The usual voice will speak in place of {name}. {error}")

    def _unwant(self, name: str) -> None:
        if self._wanted == name:
            self._wanted = ""
        self._changes.announce()
