"""Timers, alarms, volume and messages in a home of several rooms."""

import pytest
import trio

from roomtone import Host
from tests.rigs.rooms import House

ROOMS = ("kitchen", "living_room")


@pytest.fixture
async def house(home, wall):
    async with House(home, "llm.provider=none", names=ROOMS).running() as house:
        await trio.sleep(1)
        yield house


def sounding(house):
    return [name for name, device in house.devices.items() if device.sounding]


async def ringing(house, request="set a timer for ten seconds"):
    await house.say_in("kitchen", f"Jarvis, {request}.")
    await house.until(lambda: sounding(house))
    await trio.sleep(5)


@pytest.mark.parametrize("asked", ["set a timer for ten seconds", "set an alarm in one minute"])
async def test_it_rings_where_it_was_set(house, asked):
    await ringing(house, asked)
    assert sounding(house) == ["kitchen"]


async def test_a_timer_can_be_asked_about_from_another_room(house):
    await house.say_in("kitchen", "Jarvis, set a pasta timer for ten minutes.")
    assert "pasta timer has 9 minutes" in await house.say_in("room", "Jarvis, how long is left?")


async def test_a_timer_rings_elsewhere_if_its_room_is_gone(house):
    await house.say_in("kitchen", "Jarvis, set a timer for ten seconds.")
    house.unplug("kitchen")
    await house.until(lambda: sounding(house))
    assert sounding(house) == ["room"]


async def test_ringing_moves_on_if_its_room_goes_meanwhile(house):
    await ringing(house)
    house.unplug("kitchen")
    await house.until(lambda: house.device.sounding, within=10)


async def test_a_timer_of_a_room_that_was_removed_rings_in_the_first(home, wall):
    async with House(home).running() as house:
        await house.say_in("kitchen", "Jarvis, set a timer for thirty seconds.")
    async with House(home, names=()).running() as house:
        await house.until(lambda: house.device.sounding, within=40)


@pytest.mark.parametrize(
    ("asked", "words"),
    [
        ("set a timer for ten seconds", "stop"),
        ("set a timer for ten seconds", "stop the timer"),
        ("set an alarm in one minute", "turn off the alarm"),
        ("set an alarm in one minute", "snooze"),
    ],
)
async def test_ringing_is_stopped_from_another_room(house, asked, words):
    await ringing(house, asked)
    await house.say_in("room", f"Jarvis, {words}.")
    await trio.sleep(3)
    assert sounding(house) == []
    assert "ringing" not in [card.kind for card in house.status.cards.values()]


async def test_a_typed_request_to_stop_the_timer_really_stops_it(house):
    await ringing(house)
    assert await house.typed.ask("cancel the timer") == "Timer stopped."
    await trio.sleep(1)
    assert sounding(house) == []


async def test_stopping_a_reply_in_one_room_leaves_a_timer_ringing_in_another(house):
    await ringing(house)
    house.nursery.start_soon(Host(house.app, "test").say, "This will go on for a while. " * 5)
    await house.until(lambda: house.device.sounding)
    await house.say_in("room", "Jarvis, stop.")
    assert sounding(house) == ["kitchen"]


async def test_each_room_keeps_its_own_volume(home, wall):
    async with House(home).running() as house:
        await house.say_in("kitchen", "Jarvis, set the volume to 35 percent.")
    async with House(home).running() as house:
        assert [room.output.gain for room in house.app.rooms] == [1, 0.25]
        assert (await house.api.get("volume?room=Kitchen")).json() == {"percent": 35}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("tell the kitchen that dinner is ready", "Dinner is ready."),
        ("could you let the kitchen know the plumber has arrived", "The plumber has arrived."),
        ("tell the kitchen to put the kettle on", "Put the kettle on."),
        ("tell the kitchen that I won't be long", "I won't be long."),
        ("announce in the kitchen that the film starts at 8", "The film starts at 8."),
    ],
)
async def test_a_message_is_said_in_the_room_that_was_named(house, words, message):
    assert await house.say_in("room", f"Jarvis, {words}.") == "I told the kitchen."
    assert (house.spoken_in("kitchen"), house.spoken_in("living_room")) == ([message], [])


async def test_an_announcement_goes_to_every_other_room(house):
    answer = await house.say_in("kitchen", "Jarvis, announce that supper is on the table.")
    assert answer == "I told the study and the living room."
    assert house.spoken_in("room") == house.spoken_in("living_room") == ["Supper is on the table."]


async def test_a_message_is_asked_for_and_is_not_obeyed(house):
    assert await house.typed.ask("make an announcement") == "What shall I say?"
    await house.typed.ask("we are leaving soon")
    await house.typed.ask("tell the living room to set a timer for five minutes")
    assert [name for name, _ in house.calls()] == ["announce", "announce"]
    assert house.spoken_in("living_room")[-1] == "Set a timer for five minutes."


async def test_it_does_not_claim_to_have_told_a_room_that_is_gone(house):
    house.unplug("kitchen")
    answer = await house.say_in("room", "Jarvis, tell everyone that the taxi is here.")
    assert answer == "I told the living room, but I couldn't say it in the kitchen."


@pytest.mark.parametrize(
    "words",
    [
        "tell me about the kitchen",
        "don't tell the kitchen that I am home",
        "tell the attic to come",
    ],
)
async def test_other_sentences_announce_nothing(house, words):
    await house.typed.ask(words)
    assert not house.named("spoken")


async def test_with_one_room_there_is_no_such_skill(assistant):
    assert "announce" not in [tool.name for tool in assistant.app.tools.offered()]


async def test_home_shows_the_rooms_and_mutes_one_or_sends_it_a_message(house):
    async def press(section, **press):
        return (await house.api.post(f"console/sections/{section}", json=press)).json()["text"]

    assert await press("rooms", row="kitchen", action="Mute") == "The kitchen is muted."
    rows = (await house.api.get("console/sections/rooms")).json()["rows"]
    assert [row["title"] for row in rows if row["detail"] == "Muted"] == ["Kitchen"]
    await press("rooms", row="room", action="Send a message", values={"message": "tea is ready"})
    assert (house.spoken_in("room"), house.spoken_in("kitchen")) == (["Tea is ready."], [])
    await press("volume", row="kitchen", action="Volume", values={"percent": "40"})
    assert (await house.api.get("volume?room=kitchen")).json() == {"percent": 40}
    assert (await house.api.get("volume")).json() == {"percent": 70}


async def test_a_meeting_is_held_in_the_room_that_asked_for_it(home, wall):
    async with House(home).running() as house:
        await trio.sleep(1)
        await house.say_in("kitchen", "Jarvis, start a meeting with Pixel.")
        await trio.sleep(10)
        for room in ("kitchen", "room"):
            house.model.rounds.clear()
            house.model.will("Paris.")
            await house.say_in(room, "Jarvis, what is the capital of France?")
            assert (house.voice_characters[-1] != 0) == (room == "kitchen")
