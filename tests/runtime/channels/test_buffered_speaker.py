"""A speaker that takes a whole reply ahead of playing it, and a microphone that closes."""

import numpy as np
import pytest
import trio

from roomtone import Capture, Priority
from roomtone.testing.engines import FakeDevice

STORY = "The keeper climbed the stairs. He lit the great lamp. Then he watched the ships."


@pytest.fixture
def buffered(assistant):
    async def at_once():
        pass

    device = assistant.device
    device.finish, device.drain = device.drain, at_once
    return assistant


async def test_a_playback_lasts_until_a_buffered_speaker_has_played_it(buffered):
    playback = await buffered.app.room.output.say([STORY], Priority.NOTICE)
    assert (playback.finished, playback.heard) == (True, STORY)
    assert not buffered.device.sounding


async def test_clauses_that_were_buffered_and_never_played_do_not_count_as_heard(buffered):
    buffered.model.will([STORY + " And", 60, " so on."])
    await buffered.hear("Jarvis, tell me a story.")
    await buffered.until(lambda: buffered.device.seconds_played > 2.4)
    await buffered.controls.stop("escape")
    await buffered.until(lambda: buffered.named("turn_done"))
    assert not buffered.device.sounding
    assert buffered.texts("spoken") == ["The keeper climbed the stairs. He lit"]


async def test_a_buffered_speaker_is_not_deafened_by_the_tone_for_the_name(buffered):
    await buffered.hear("Jarvis.", then=2)
    assert buffered.state == "listening"
    assert buffered.device.seconds_played == 0


async def test_a_microphone_that_is_closed_on_purpose_is_not_reported_dead(assistant):
    async def filler():
        await trio.sleep(0.032)
        return Capture(np.zeros(512, np.float32), np.zeros(512, np.float32), filler=True)

    assistant.device.capture = filler
    await trio.sleep(30)
    assert not assistant.named("mic_lost")


async def test_a_summons_does_not_outlast_the_device_that_it_was_made_on(assistant):
    assistant.app.room.summon(audibly=False)
    assistant.device = FakeDevice()
    assistant.app.room.microphone.engines.audio.rebuild()
    await trio.sleep(1)
    assert assistant.state == "idle"
