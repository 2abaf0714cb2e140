"""An assistant with several rooms, on scripted engines, whose voices can be told apart by sound."""

import zlib
from collections import deque
from contextlib import asynccontextmanager

import numpy as np
import trio

from roomtone import SAMPLE_RATE, Audio, Capture, RoomtoneError
from roomtone.testing import Assistant, plugin
from roomtone.testing.engines import BLOCK, WORD_SECONDS, FakeDevice


def sound_of(text, speaker=""):
    """Three tones that change at the pace of syllables, and differ for each text and speaker."""
    random = np.random.default_rng(zlib.crc32(f"{speaker} {text}".encode()))
    moment = np.arange(2 * BLOCK) / SAMPLE_RATE
    count = round(WORD_SECONDS * SAMPLE_RATE / len(moment)) * len(text.split())
    pitches = 250 * 14 ** random.random((count, 3, 1))
    return (0.015 * np.sin(2 * np.pi * pitches * moment).sum(axis=1)).ravel().astype(np.float32)


class RoomDevice(FakeDevice):
    """The scripted recogniser reads every other sample, and the rest carry the sound."""

    def __init__(self, words):
        super().__init__()
        self.words = words
        self.is_unplugged = False
        self._sound = deque()

    def hears(self, text, gain_db=0, *, speaker="", as_if=None):
        self.queue_speech(as_if or text)
        self._sound += list((sound_of(text, speaker) * 10 ** (gain_db / 20)).reshape(-1, BLOCK))

    async def capture(self):
        capture = await super().capture()
        if self._sound:
            capture.heard[1::2] = self._sound.popleft()[1::2]
        return Capture(capture.heard, capture.played)


class House(Assistant):
    """`devices` has the first room's as "room", which is called the study."""

    def __init__(self, home, *settings, names=("kitchen",), **options):
        self.devices, self.voice_characters = {}, []
        tables = [f"rooms.{name}.{key}=any" for name in names for key in ("input", "output")]
        rooms = plugin(register_room_audio=lambda: {"local": self._open})
        super().__init__(home, "rooms.study.area=study", *tables, *settings, rooms=rooms, **options)
        self.devices |= {name: RoomDevice(self.device.words) for name in ("room", *names)}
        self.device = self.devices["room"]
        self.voice.synthesise = self._synthesise

    def unplug(self, name):
        self.devices[name].is_unplugged = True
        self.devices[name].flush()
        self.app.room_of(name).microphone.engines.audio.rebuild()
        self.devices[name].write = self.devices[name].drain = self._refuse

    def spoken_in(self, channel):
        return [event["text"] for event in self.named("spoken") if event["channel"] == channel]

    async def say_in(self, channel, text):
        """The answer, where no other room can hear."""
        turns = len(self.named("turn_done"))
        self.devices[channel].hears(text)
        await self.until(lambda: len(self.named("turn_done")) > turns)
        turn = self.named("turn_done")[-1]["turn"]
        await trio.sleep(1)
        return " ".join(event["text"] for event in self.named("spoken") if event["turn"] == turn)

    @asynccontextmanager
    async def _open(self, room):
        if self.devices[room.channel].is_unplugged:
            await self._refuse()
        yield self.devices[room.channel]

    async def _refuse(self, *_):
        await trio.lowlevel.checkpoint()
        raise RoomtoneError("It is unplugged.")

    async def _synthesise(self, text, character=0):
        self.voice_characters.append(character)
        await trio.sleep(0.05)
        yield Audio(sound_of(text))
