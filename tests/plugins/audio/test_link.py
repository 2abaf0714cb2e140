"""Faults that a sound server cannot be made to show on demand."""

import numpy as np
import pytest
import trio

from roomtone import Audio, RoomtoneError
from roomtone_plugins.audio.link import Link
from roomtone_plugins.audio.streams import Batch, Format, Opened

OPENED = Opened(Format("microphone", 16_000, 1), Format("speaker", 48_000, 1), pid=1)


class Streams:
    def __init__(self):
        self.written = b""

    async def call(self, method):
        await trio.lowlevel.checkpoint()

    def post(self, method, *arguments):
        self.written += arguments[0] if method == "write" else b""


async def watch_with_working_microphone(link, meanwhile):
    async def capture():
        while True:
            link.receive(Batch([(trio.current_time(), bytes(1024))], [], 0, 0))
            await trio.sleep(0.032)

    async with trio.open_nursery() as nursery:
        nursery.start_soon(capture)
        nursery.start_soon(meanwhile)
        with pytest.raises(RoomtoneError) as fault, trio.fail_after(10):
            await link.watch()
        nursery.cancel_scope.cancel()
    return str(fault.value)


async def test_a_stream_that_never_calls_back_is_not_taken_for_a_microphone(wall):
    link = Link(Streams(), OPENED, print)
    await link.start()
    assert "microphone stopped" in link.opened.microphone


async def test_waking_from_suspend_has_the_streams_opened_again(wall):
    async def sleep_for_an_hour():
        await trio.sleep(3.2)
        wall.jump(3600)

    link = Link(Streams(), OPENED, lambda capture: None)
    assert "suspended" in await watch_with_working_microphone(link, sleep_for_an_hour)


async def test_a_speaker_that_takes_no_audio_is_noticed(wall):
    link = Link(Streams(), OPENED, lambda capture: None)
    fault = await watch_with_working_microphone(link, lambda: link.write(Audio.silence(5)))
    assert "speaker stopped" in fault


async def test_a_voice_that_comes_in_pieces_does_not_click_at_the_joins(wall):
    link = Link(streams := Streams(), OPENED, print)
    tone = 0.5 * np.sin(np.arange(22_050, dtype=np.float32) / 20)
    for piece in np.array_split(tone, 7):
        await link.write(Audio(piece, 22_050))
    played = Audio.from_pcm16(streams.written, 48_000).samples
    assert len(played) > 45_000
    assert np.abs(np.diff(played[100:])).max() < 0.012
