"""Rooms that hear each other."""

import pytest
import trio

from roomtone import Host
from tests.rigs.rooms import House

TIMER = "Jarvis, set a timer for five minutes."
STORY = "The keeper climbed the stairs every single evening and lit the great lamp at dusk."


@pytest.fixture
async def house(home, wall):
    async with House(home).running() as house:
        await trio.sleep(1)
        yield house


def heard(house):
    return [(event["channel"], event["text"]) for event in house.named("heard")]


@pytest.mark.parametrize(("near", "far"), [("room", "kitchen"), ("kitchen", "room")])
@pytest.mark.parametrize("lag", [0, 0.3])
async def test_a_request_that_two_rooms_hear_acts_once_in_the_nearer(house, near, far, lag):
    house.devices[far].hears(TIMER, -15)
    await trio.sleep(lag)
    house.devices[near].hears(TIMER)
    await trio.sleep(12)
    assert house.calls() == [("set_timer", {"seconds": 300})]
    assert (house.spoken_in(near), house.spoken_in(far)) == (["Timer set for 5 minutes."], [])
    assert [(e["channel"], e["reason"]) for e in house.named("ignored")] == [(far, "another_room")]


async def test_the_farther_room_takes_none_of_the_recognisers_time(house):
    house.devices["room"].hears(TIMER, -15, as_if="Jarvis, set a timer for nine minutes.")
    house.devices["kitchen"].hears(TIMER)
    await trio.sleep(12)
    assert house.recogniser.heard == [TIMER]


async def test_rooms_that_hear_it_equally_well_still_act_once(house):
    for device in house.devices.values():
        device.hears(TIMER)
    await trio.sleep(12)
    assert len(house.calls()) == 1


async def test_the_nearer_room_answers_even_if_only_the_farther_caught_the_name(house):
    house.devices["room"].hears(TIMER, -15)
    house.devices["kitchen"].hears(TIMER, as_if="Harvest, set a timer for five minutes.")
    await trio.sleep(12)
    assert heard(house) == [("kitchen", "set a timer for five minutes.")]


async def test_the_name_alone_is_acknowledged_only_in_the_nearer_room(house):
    house.devices["room"].hears("Hey Jarvis.", -15)
    house.devices["kitchen"].hears("Hey Jarvis.")
    await trio.sleep(3)
    assert [room.status.state for room in house.app.rooms] == ["idle", "listening"]


@pytest.mark.parametrize("other", [TIMER, "Jarvis, what is the time right now?"])
async def test_two_people_at_once_in_two_rooms_are_both_answered(house, other):
    house.devices["room"].hears(TIMER, speaker="one")
    house.devices["kitchen"].hears(other, -6, speaker="another")
    await trio.sleep(12)
    assert sorted(channel for channel, _ in heard(house)) == ["kitchen", "room"]


async def test_a_muted_room_is_never_the_nearer(house):
    await house.controls.mute(True, "Kitchen")
    house.devices["room"].hears(TIMER, -15)
    house.devices["kitchen"].hears(TIMER)
    await trio.sleep(12)
    assert [channel for channel, _ in heard(house)] == ["room"]


async def test_what_is_said_to_a_call_in_one_room_is_not_obeyed_next_door(house):
    with Host(house.app, "test").room("room").hold():
        house.devices["room"].hears(TIMER)
        house.devices["kitchen"].hears(TIMER, -15)
        await trio.sleep(12)
        assert not house.calls()
        assert await house.say_in("kitchen", TIMER) == "Timer set for 5 minutes."


async def test_one_rooms_reply_never_wakes_another(house):
    house.nursery.start_soon(Host(house.app, "test").say, TIMER)
    await house.until(lambda: house.device.sounding)
    house.devices["kitchen"].hears(TIMER, -15)
    await trio.sleep(12)
    assert (house.calls(), house.named("wake")) == ([], [])


async def test_a_person_is_heard_while_another_room_speaks(house):
    house.nursery.start_soon(Host(house.app, "test").say, STORY)
    await house.until(lambda: house.device.sounding)
    assert await house.say_in("kitchen", TIMER) == "Timer set for 5 minutes."


async def test_replies_in_two_rooms_do_not_pause_each_other(house):
    for room in Host(house.app, "test").rooms:
        house.nursery.start_soon(room.say, STORY)
    await house.until(lambda: all(device.sounding for device in house.devices.values()))
    for device in house.devices.values():
        device.hears(STORY, -15)
    await trio.sleep(12)
    assert not house.named("barge_in")
    assert house.texts("spoken") == [STORY, STORY]


async def test_stop_from_next_door_ends_a_reply_that_can_be_heard_there(house):
    house.nursery.start_soon(Host(house.app, "test").say, STORY)
    await house.until(lambda: house.device.sounding)
    house.devices["room"].hears("Jarvis, stop.", -15)
    house.devices["kitchen"].hears("Jarvis, stop.")
    await trio.sleep(2.5)
    assert not house.device.sounding


async def test_the_status_names_each_room_and_its_faults(house):
    house.unplug("kitchen")
    await house.controls.mute(True, "study")
    await trio.sleep(1)
    status = await house.controls.status()
    assert status.problems == {"kitchen audio": "It is unplugged."}
    assert not status.muted
    assert [(channel, room.title, room.state) for channel, room in status.rooms.items()] == [
        ("room", "study", "muted"),
        ("kitchen", "kitchen", "cannot_hear"),
    ]


async def test_muting_with_no_room_named_mutes_them_all(house):
    assert (await house.api.post("mute")).json()["muted"]
    assert [room.status.state for room in house.app.rooms] == ["muted", "muted"]
    refusal = await house.api.post("unmute", json={"room": "attic"})
    assert refusal.json() == {"detail": "There is no room called attic, only study and kitchen."}
