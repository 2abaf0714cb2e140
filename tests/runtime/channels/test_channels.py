"""Channels share the engines, and nothing else."""

from contextlib import asynccontextmanager, nullcontext

import pytest
import trio

from roomtone import Audio, Host, Priority, RoomtoneError, Venue
from roomtone.testing import Assistant, plugin
from roomtone.testing.engines import FakeDevice

STORY = "The keeper climbed the stairs every single evening and lit the great lamp at dusk. " * 2


@pytest.fixture
def house(home, wall):
    """An assistant with a second room. Gives it, and that room's channel and device."""

    @asynccontextmanager
    async def started(open_audio=None):
        device = FakeDevice()
        opened = open_audio or (lambda: nullcontext(device))
        devices = plugin(register_room_audio=lambda: {"local": lambda room: opened()})
        settings = ("rooms.kitchen.input=a", "rooms.kitchen.output=b")
        assistant = Assistant(home, *settings, devices=devices)
        device.words = assistant.device.words  # One recogniser reads both.
        kitchen = assistant.app.room_of("kitchen")
        async with assistant.running():
            await trio.sleep(1)
            yield assistant, kitchen, device

    return started


def said(assistant, event):
    return {record["channel"]: record["text"] for record in assistant.named(event)}


async def both_tell_stories(assistant, device):
    assistant.model.will(STORY, STORY)
    assistant.device.queue_speech("Jarvis, tell me a story.")
    device.queue_speech("Jarvis, tell us another one.")
    await assistant.until(lambda: assistant.device.sounding and device.sounding)
    await trio.sleep(1.5)


async def test_two_rooms_converse_at_once_each_with_its_own_history(house):
    async with house() as (assistant, _, device):
        await both_tell_stories(assistant, device)
        await assistant.until(lambda: len(assistant.named("turn_done")) == 2)
        assert said(assistant, "heard") == {
            "room": "tell me a story.",
            "kitchen": "tell us another one.",
        }
        device.queue_speech("And then what happened?")
        await assistant.until(lambda: len(assistant.model.prompts) == 3)
        history = " ".join(message.text for message in assistant.model.prompts[-1])
        assert "another one" in history
        assert "tell me a story" not in history


@pytest.mark.parametrize("words", ["Stop.", "Jarvis, stop."])
async def test_stop_in_one_room_leaves_the_other_speaking(house, words):
    async with house() as (assistant, kitchen, device):
        await both_tell_stories(assistant, device)
        device.queue_speech(words)
        await assistant.until(lambda: assistant.named("stopped"))
        await trio.sleep(0.5)
        assert (assistant.state, kitchen.status.state) == ("speaking", "idle")
        await assistant.until(lambda: len(assistant.named("turn_done")) >= 2 + ("," in words))
        assert said(assistant, "spoken")["room"] == STORY.strip()
        assert [event["channel"] for event in assistant.named("stopped")] == ["kitchen"]


async def test_a_spoken_stop_leaves_a_typed_turn_alone(assistant):
    assistant.model.will([8, "Still here."])
    assistant.device.queue_speech("Jarvis, stop.")
    assert await assistant.typed.ask("think it over") == "Still here."
    assert assistant.named("stopped")


@pytest.mark.parametrize("by", ["escape", "typed"])
async def test_escape_or_a_typed_stop_ends_every_room(house, by):
    async with house() as (assistant, _, device):
        await both_tell_stories(assistant, device)
        await (assistant.typed.ask("stop") if by == "typed" else assistant.controls.stop(by))
        await trio.sleep(0.05)
        assert (assistant.device.sounding, device.sounding) == (False, False)


async def test_one_rooms_lost_microphone_is_that_rooms_fault_alone(house):
    async with house() as (assistant, kitchen, device):
        device.room_tone = 0
        await assistant.until(lambda: kitchen.status.state == "cannot_hear")
        assert list(kitchen.status.snapshot().problems) == ["microphone"]
        assert (assistant.state, assistant.status.problems) == ("idle", {})
        assert [event["channel"] for event in assistant.named("mic_lost")] == ["kitchen"]
        assert (await assistant.exchange("Jarvis, what time is it?")).startswith("It's")


async def test_a_room_whose_device_never_opens_does_not_keep_the_first_from_starting(house):
    def missing():
        raise RoomtoneError("It is unplugged.")

    async with house(missing) as (assistant, kitchen, _):
        assert kitchen.status.snapshot().problems == {"audio": "It is unplugged."}
        assert (assistant.state, assistant.status.problems) == ("idle", {})


async def test_each_room_has_its_own_detector_volume_and_lasting_mute(house):
    async with house() as (assistant, kitchen, _):
        first = assistant.app.room
        detectors = [room.microphone.engines.detector.current for room in (first, kitchen)]
        assert detectors[0] is not detectors[1]
        Host(assistant.app, "test").set_gain(0.5)
        assert (first.output.gain, kitchen.output.gain) == (0.5, 1)
        await kitchen.mute(True)
    async with house() as (assistant, kitchen, device):
        device.queue_speech("Jarvis, what day is it?")
        await assistant.exchange("Jarvis, what time is it?")
        assert (kitchen.status.state, list(said(assistant, "heard"))) == ("muted", ["room"])


async def test_waiting_for_the_recogniser_is_fair_and_is_no_fault_of_its_own(assistant):
    host, served, hear = Host(assistant.app, "test"), [], assistant.recogniser.transcribe

    async def slow(audio, name):
        await trio.sleep(2)
        return await hear(audio, name)

    async def keep_asking(who):
        for _ in range(3):
            await host.transcribe(Audio.silence(1))
            served.append(who)

    assistant.recogniser.transcribe = slow
    async with trio.open_nursery() as nursery:
        for who in "abcd":
            nursery.start_soon(keep_asking, who)
    assert served == served[:4] * 3
    assert not assistant.named("recogniser_rebuilt")


async def test_a_long_reply_in_one_room_does_not_keep_the_voice_from_another(house):
    async with house() as (assistant, kitchen, _):
        await trio.sleep(5)
        begun = len(assistant.voice.texts)
        async with trio.open_nursery() as nursery:
            nursery.start_soon(assistant.app.room.output.say, ["One. Two. Three."], Priority.REPLY)
            nursery.start_soon(kitchen.output.say, ["Here."], Priority.REPLY)
        assert assistant.voice.texts[begun:].index("Here.") <= 1


@pytest.fixture
async def call(assistant):
    async def play():
        while True:
            await device.capture()

    device = FakeDevice()
    assistant.nursery.start_soon(play)
    return Host(assistant.app, "test").open_channel("call", device)


async def ask_in_order(call, *ranks):
    async with trio.open_nursery() as nursery:
        for rank in ranks:
            nursery.start_soon(call.open_conversation(Venue(rank=rank)).ask, "why is that?")
            await trio.sleep(1)


@pytest.mark.parametrize(
    ("ranks", "spoken"),
    [
        ((2, 1, 1), ["First.", "Second.", "Third."]),
        ((1, 2), ["Second."]),
        ((1, 1), ["Second."]),
        ((2, 1, 2), ["Second.", "Third."]),
    ],
)
async def test_a_request_waits_only_for_a_higher_rank(assistant, call, ranks, spoken):
    assistant.model.will([5, "First."], "Second.", "Third.")
    await ask_in_order(call, *ranks)
    assert assistant.texts("spoken") == spoken


async def test_a_request_that_waited_too_long_is_dropped_unanswered(assistant, call):
    assistant.model.will([25, "First."], "Second.")
    await ask_in_order(call, 2, 1)
    assert (assistant.texts("spoken"), len(assistant.model.prompts)) == (["First."], 1)
