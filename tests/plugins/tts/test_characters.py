from contextlib import asynccontextmanager

import trio

from roomtone import RoomtoneError
from roomtone.testing.engines import FakeVoice
from roomtone_plugins.tts.characters import IDLE_SECONDS, CharacterVoices


async def test_other_voices_are_loaded_only_while_wanted_and_never_cost_a_reply(wall, nursery):
    voices = {name: FakeVoice() for name in ("main", "here", "remote")}
    fetched, loaded, warnings = {"here", "broken"}, set(), []

    @asynccontextmanager
    async def open_voice(name):
        await trio.sleep(1 if name in fetched else 60)
        if name == "broken":
            raise RoomtoneError("It is damaged.")
        fetched.add(name)
        loaded.add(name)
        yield voices[name]
        loaded.remove(name)

    async def speaker(character):
        with trio.fail_after(2):
            assert [piece async for piece in cast.synthesise("Hi", character)]
        return next(name for name, voice in voices.items() if voice.texts and voice.texts.pop())

    others = ["here", "remote", "broken"]
    cast = CharacterVoices(
        voices["main"], others, open_voice, fetched.__contains__, warnings.append
    )
    nursery.start_soon(cast.run)
    assert (await speaker(0), loaded) == ("main", set())
    assert [await speaker(character) for character in (1, 4, 2)] == ["here", "here", "main"]
    await trio.sleep(61)
    assert (await speaker(2), loaded) == ("remote", {"remote"})
    await trio.sleep(IDLE_SECONDS + 1)
    assert not loaded
    assert [await speaker(character) for character in (3, 3, 1)] == ["main", "main", "here"]
    assert len(warnings) == 1
