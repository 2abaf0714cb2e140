"""Other programs' sound as the echo's reference, on the real PulseAudio and PipeWire."""

import subprocess
from contextlib import asynccontextmanager, contextmanager

import numpy as np
import pytest
import trio

from roomtone import SAMPLE_RATE, Audio, Capture
from roomtone.audio import acoustics
from roomtone.audio.pcm import decibels
from roomtone.hearing.frontend import FrontEnd
from roomtone_plugins.audio import monitor
from roomtone_plugins.audio.device import PortAudioDevice
from roomtone_plugins.audio.sound_server import Wanted
from roomtone_plugins.echo.mix import SharedSpeakerCanceller
from tests.rigs.music import band
from tests.rigs.pipewire import PREFIX, open_pipewire

TONE = Audio(0.3 * np.sin(np.arange(SAMPLE_RATE // 2, dtype=np.float32) / 4))


@pytest.fixture(params=["PulseAudio", "PipeWire"])
def sound_system(request, require, monkeypatch):
    monkeypatch.setattr(monitor, "ENDS_AFTER_SILENCE", 0.7)
    if request.param == "PulseAudio":
        yield request.getfixturevalue("room_here")
        return
    require(PREFIX / "bin/pipewire")
    with open_pipewire() as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        yield server


@contextmanager
def another_program(file):
    shape = ["--format=s16le", f"--rate={SAMPLE_RATE}", "--channels=1", "--latency-msec=100"]
    with subprocess.Popen(["pacat", *shape, file]) as process:
        try:
            yield
        finally:
            process.kill()


@asynccontextmanager
async def open_device():
    device = PortAudioDevice(Wanted(), lambda event: None)
    async with trio.open_nursery() as nursery:
        nursery.start_soon(device.run)
        await device.tried.wait()
        yield device
        nursery.cancel_scope.cancel()


async def until(device, condition):
    """Returns the captures up to the first that meets it."""
    captures = [await device.capture()]
    with trio.fail_after(15):
        while not condition(captures[-1]):
            captures.append(await device.capture())
    return captures


@pytest.mark.real
async def test_the_monitor_is_used_only_while_another_program_sounds(sound_system, tmp_path):
    (file := tmp_path / "song").write_bytes(Audio.silence(3).to_pcm16() + TONE.to_pcm16() * 60)
    async with open_device() as device:
        await device.write(TONE)
        own = await until(device, lambda capture: capture.played.any())
        own += await until(device, lambda capture: not capture.played.any())
        assert all(capture.mixed is None for capture in own)

        with another_program(file):
            await until(device, lambda capture: capture.mixed is not None)
            await until(device, lambda capture: capture.mixed is None)  # It plays only silence.
            song = await until(device, lambda c: c.mixed is not None and c.mixed.max() > 0.1)
            assert not any(capture.played.any() for capture in song)
        await until(device, lambda capture: capture.mixed is None)


def test_music_with_a_loud_bass_is_cancelled_and_is_not_its_own_sound():
    class Detector:
        def is_speech(self, frame):
            return False

    song = acoustics.at_level(band(6), -20)
    echo = acoustics.reverberate(np.pad(song, (1000, 0)), acoustics.synthetic_response())
    echo = echo[: len(song)] + acoustics.hiss(len(song), -65)
    front_end = FrontEnd(Detector(), SharedSpeakerCanceller())
    frames = front_end.feed(Capture(echo, 0 * song, song))
    assert not any(frame.audible for frame in frames)
    assert decibels(front_end.recall(4000, 5900)) < decibels(echo[4 * SAMPLE_RATE :]) - 15
