"""Dialogues with a real Home Assistant, judged by the state that it ends in."""

import json
import random
from contextlib import asynccontextmanager, suppress
from urllib.parse import urlsplit

import pytest
import trio
from websockets.sync.client import connect

from roomtone import Host, RoomtoneError, ToolCall, Venue
from roomtone.app import Mode
from roomtone.exchange import Manner, Request
from roomtone.testing import Assistant
from roomtone_plugins.home import acting
from tests.plugins.home.no_requests import NO_REQUESTS, ORDERS, REMARKS
from tests.rigs.home_assistant import home_assistant

pytestmark = pytest.mark.real

BED, KITCHEN, CEILING = "light.bed_light", "light.kitchen_lights", "light.ceiling_lights"
OFFICE, FRONT, GARAGE = "light.office_rgbw_lights", "lock.front_door", "cover.garage_door"
GATE, ALARM, HVAC = "cover.front_gate", "alarm_control_panel.security", "climate.hvac"


@pytest.fixture(scope="module")
def server(require):
    require("micromamba")
    with home_assistant() as running:
        yield running


@pytest.fixture
def house(server, monkeypatch):
    monkeypatch.setenv("HASS_TOKEN", server.token)
    server.call("light.turn_on", [KITCHEN, CEILING, OFFICE], brightness=128, hs_color=[30, 60])
    server.call("light.turn_off", BED)
    server.call("cover.close_cover", [GARAGE, GATE])
    if server.state(FRONT) != "locked":
        server.call("lock.lock", FRONT)
    return server


@pytest.fixture
def listening(house, home):
    @asynccontextmanager
    async def start(*settings, url=house.url, model=False):
        given = [f"home.url={url}", "home.area=lounge", *["llm.provider=none"] * (not model)]
        async with Assistant(home, *given, *settings, mode=Mode.COMMAND).running() as assistant:
            assistant.ask = assistant.typed.ask
            yield assistant

    return start


def expose(house, entity, exposed):
    order = {"assistants": ["conversation"], "entity_ids": [entity], "should_expose": exposed}
    with connect(f"{house.url.replace('http', 'ws')}/api/websocket", proxy=None) as socket:
        socket.recv()
        socket.send(json.dumps({"type": "auth", "access_token": house.token}))
        socket.recv()
        socket.send(json.dumps({"id": 1, "type": "homeassistant/expose_entity", **order}))
        assert json.loads(socket.recv())["success"]


async def without_the_name(assistant, text):
    return await assistant.typed._manager.ask(Request(text, Manner.SPOKEN, addressed=False))


async def test_a_light_is_switched_dimmed_coloured_and_put_back(house, listening):
    async with listening() as assistant:
        ask = assistant.ask
        assert await ask("turn off the kitchen lights") == "The Kitchen Lights are now off."
        assert (house.state(KITCHEN), house.state(CEILING)) == ("off", "on")
        await ask("turn them back on")
        await ask("a bit brighter")
        assert house.attribute(KITCHEN, "brightness") == 191
        await ask("make them blue")
        assert house.attribute(KITCHEN, "hs_color") == [235, 100]
        assert house.attribute(KITCHEN, "brightness") == 191
        assert await ask("undo") == "I've put the Kitchen Lights back."
        assert house.attribute(KITCHEN, "hs_color") == [30, 60]
        await ask("set the reading lamp to twenty percent")
        await ask("make it warm white")
        assert house.attribute(BED, "brightness") == 51
        assert house.attribute(BED, "color_temp_kelvin") == 2700
        await ask("turn it up")
        assert house.attribute(BED, "brightness") == 115


async def test_lights_are_found_by_this_room_an_area_a_floor_and_an_exception(house, listening):
    def lit():
        return {light for light in (BED, KITCHEN, CEILING, OFFICE) if house.state(light) == "on"}

    async with listening() as assistant:
        await assistant.ask("lights off")
        assert lit() == {KITCHEN, OFFICE}
        await assistant.ask("turn the lights off in the kitchen")
        await assistant.ask("no, the office")
        assert lit() == {KITCHEN}
        await assistant.ask("could you switch on the lights upstairs, please")
        assert lit() == {KITCHEN, BED, OFFICE}
        await assistant.ask("turn off all the lights except the bedroom")
        assert lit() == {BED}
        await assistant.ask("turn on the kitchen lights and dim them")
        assert house.attribute(KITCHEN, "brightness") == 64


async def test_the_lights_are_those_of_the_room_that_asks(house, listening):
    rooms = ["rooms.kitchen.input=a", "rooms.den.input=b", "rooms.den.area=Bedroom"]
    async with listening(*rooms) as assistant:
        for room, order in [("kitchen", "turn off the lights"), ("den", "turn on the lights")]:
            await assistant.app.room_of(room).conversation.ask(Request(order))
        assert [house.state(light) for light in (KITCHEN, BED, CEILING)] == ["off", "on", "on"]


async def test_a_complaint_before_an_order_is_not_a_second_order(house, listening):
    async with listening() as assistant:
        await assistant.ask("it's too bright in here, can you dim the lights")
        assert house.attribute(CEILING, "brightness") == 64


async def test_with_no_area_set_the_lights_get_a_question(house, listening):
    async with listening("home.area=") as assistant:
        assert await assistant.ask("turn off the lights") == "In which room?"
        assert await assistant.ask("hmm, elephant") == "In which room?"
        await assistant.ask("the office")
        assert (house.state(OFFICE), house.state(KITCHEN)) == ("off", "on")
        await assistant.ask("turn off the lights")
        assert await assistant.ask("turn on the bed light") == "The Bed Light is now on."


async def test_switches_fans_covers_heating_scenes_and_vacuums(house, listening):
    async with listening() as assistant:
        ask = assistant.ask
        await ask("turn on the AC")
        assert house.state("switch.ac") == "on"
        await ask("set the fan to 66 percent")
        assert house.attribute("fan.living_room_fan", "percentage") == 66
        await ask("open the kitchen window")
        assert house.state("cover.kitchen_window") == "open"
        assert await ask("close the bedroom curtains") == "The Bedroom Curtains are closing."
        await ask("turn on the heating")
        assert await ask("set the bedroom to 19") == "19 percent, or 19 degrees?"
        await ask("degrees")
        await ask("turn the heating up by two degrees")
        assert (house.state(HVAC), house.attribute(HVAC, "temperature")) == ("heat", 21)
        await ask("undo")
        assert house.attribute(HVAC, "temperature") == 19
        assert await ask("set the heating to 90") == "The Hvac goes from 7 to 35 degrees."
        assert await ask("run movie night") == "I've started Movie night."
        assert house.state(CEILING) == "off"
        await ask("undo")
        assert house.state(CEILING) == "on"
        assert (await ask("start the hoover")).startswith("Which one:")
        await ask("the first floor one")
        assert house.state("vacuum.demo_vacuum_1_first_floor") == "cleaning"
        await ask("send it home")
        assert house.state("vacuum.demo_vacuum_1_first_floor") == "returning"


async def test_questions_are_answered_from_the_present_state(house, listening):
    async with listening() as assistant:
        ask = assistant.ask
        assert await ask("is the front door locked?") == "Yes. The Front Door is locked."
        for words in ("is the house locked up?", "is the house locked?", "did I lock up?"):
            assert "locked" in await ask(words)
            assert assistant.calls()[-1][1]["about"] == "locked"
        assert await ask("is the garage open?") == "No. The Garage Door is closed."
        assert await ask("how warm is the bedroom?") == "The Hvac reads 22 degrees."
        assert await ask("what's the outdoor humidity?") == "The Outside Humidity is 54 percent."
        house.call("light.turn_on", BED)
        house.call("light.turn_off", OFFICE)
        assert await ask("which lights are on upstairs?") == "The Bed Light is on."
        await ask("turn it off")
        assert house.state(BED) == "off"


async def test_a_device_that_fails_is_not_reported_as_done(house, listening, monkeypatch):
    monkeypatch.setattr(acting, "RESPONSE_SECONDS", 0.2)
    async with listening() as assistant:
        assert await assistant.ask("turn on the garden lights") == (
            "The Porch Light did not respond. The Shed Light is unavailable."
        )
        said = await assistant.ask("lock the poorly installed door")
        assert said == "The Poorly Installed Door is jammed."
        assert not any(event["ok"] for event in assistant.named("tool_result"))


async def test_an_unknown_name_never_falls_back_on_this_rooms_lights(house, listening):
    async with listening() as assistant:
        assert "can't find" in await assistant.ask("turn off the closet light")
        assert house.state(CEILING) == "on"


async def test_unlocking_is_confirmed_by_name_and_locking_cannot_be_undone(house, listening):
    async with listening() as assistant:
        await assistant.ask("is the front door locked?")
        assert (await assistant.ask("unlock it")).startswith("Shall I unlock the Front Door?")
        await without_the_name(assistant, "yes")
        assert house.state(FRONT) == "locked"
        assert await without_the_name(assistant, "go ahead") == "The Front Door is now unlocked."
        assert await assistant.ask("lock it") == "The Front Door is now locked."
        assert "would unlock the Front Door" in await assistant.ask("undo")
        assert house.state(FRONT) == "locked"


async def test_trust_spares_no_way_into_the_house_its_question(house, listening):
    house.call("alarm_control_panel.alarm_arm_away", ALARM)
    asked = {
        "unlock the front door": "unlock the Front Door",
        "open the garage": "open the Garage Door",
        "turn the gate up": "open the Front Gate",
        "open everything": "open the Front Gate, open the Garage Door",
        "unlock everything": "unlock the Front Door",
        "activate the welcome scene": "could unlock or open the Front Door",
        "run feed the cat": "could unlock or open something",
        "turn off the burglar alarm": "disarm the Security",
        "disarm the alarm": "disarm the Security",
    }
    async with listening("tools.trusted=control_home") as assistant:
        for request, action in asked.items():
            assert action in await assistant.ask(request), request
            assert await assistant.ask("no") == "Okay, I won't."
        flow = await assistant.typed.call("control_home", {"action": "open", "target": "garage"})
        assert not flow.ok
        assert [house.state(each) for each in (FRONT, GARAGE, GATE)] == ["locked", *["closed"] * 2]
        assert house.state(ALARM).startswith("arm")
        for request, entity, state in [
            ("disarm the alarm", ALARM, "disarmed"),
            ("open the garage", GARAGE, "open"),
        ]:
            await assistant.ask(request)
            await assistant.ask("go ahead")
            assert house.state(entity) == state
        await assistant.ask("run feed the cat")
        assert await assistant.ask("go ahead") == "I've started Feed the cat."


async def test_a_models_call_to_open_the_house_is_confirmed_by_name(house, listening):
    async with listening("tools.trusted=control_home", model=True) as assistant:
        assistant.model.will([ToolCall("control_home", {"action": "open", "target": GARAGE})])
        said = await assistant.ask("the car needs to get out of the garage")
        assert said.startswith("Shall I open the Garage Door?")
        assert house.state(GARAGE) == "closed"


async def test_a_follow_up_without_the_name_or_a_guest_opens_nothing(house, listening):
    async with listening() as assistant:
        await assistant.ask("is the garage closed?")
        for request in ("open it", "open the garage", "unlock the front door"):
            assert "say my name" in await without_the_name(assistant, request)
            await without_the_name(assistant, "go ahead")
        visitor = Host(assistant.app, "door").open_conversation("door", venue=Venue(public=True))
        for request in ("open the garage", "go ahead", "is the front door locked?"):
            assert "locked" not in await visitor.ask(request, guest=True)
        assert (house.state(GARAGE), house.state(FRONT)) == ("closed", "locked")


async def test_the_answer_to_which_one_needs_no_name(house, listening):
    async with listening() as assistant:
        assert (await assistant.ask("unlock the door")).startswith("Which one:")
        said = await without_the_name(assistant, "the front one")
        assert said.startswith("Shall I unlock the Front Door?")


async def test_what_is_hidden_from_assist_is_out_of_reach_at_once(house, listening):
    async with listening() as assistant:
        assert "can't find" in await assistant.ask("turn off the entrance lights")
        assert (await assistant.ask("open the garage")).startswith("Shall I")
        for entity in (GARAGE, FRONT):
            expose(house, entity, False)
        try:
            assert "Something changed" in await assistant.ask("go ahead")
            assert "can't find" in await assistant.ask("is the front door locked?")
        finally:
            for entity in (GARAGE, FRONT):
                expose(house, entity, True)
        assert house.state(GARAGE) == "closed"


async def test_an_ordinary_users_token_reaches_only_what_says_it_is_exposed(
    house, listening, monkeypatch
):
    monkeypatch.setenv("HASS_TOKEN", house.user_token)
    async with listening() as assistant:
        await assistant.ask("turn on the reading lamp")
        assert house.state(BED) == "on"
        for request in ("turn off the entrance lights", "unlock the openable lock"):
            assert "can't find" in await assistant.ask(request)
        check = assistant.app.call_hook("register_checks", dict)["home"]["Home Assistant"]
        assert "no unique ID are left out" in await check()


async def test_other_plugins_share_the_house_but_cannot_open_it(house, listening):
    async with listening() as assistant:
        (shared,) = assistant.app.gather("find_house")
        await shared.ready()
        assert shared.area_of(None) == "Living Room"
        known = (await assistant.app.resources.dialogue.vocabulary.gather([], "")).known
        assert {"Reading lamp", "Lounge", "Upstairs"} <= set(known)
        assert [each.id for each in shared.entities("climate")] == [HVAC]
        await shared.call("media_player.walkman", "media_pause")
        assert house.state("media_player.walkman") == "paused"
        assert {"entity_id": "calendar.calendar_1", "name": "Calendar 1"} in await shared.get(
            "calendars"
        )
        for call in [
            (GARAGE, "toggle"),
            ("climate.ecobee", "turn_off"),
            ("cover.kitchen_window", "open_cover", {"area_id": "garage"}),
        ]:
            with pytest.raises(RoomtoneError):
                await shared.call(*call)
        assert house.state(GARAGE) == "closed"


async def test_a_wrong_token_or_area_gets_its_remedy(house, listening, monkeypatch):
    async with listening("home.area=Dungeon") as assistant:
        check = assistant.app.call_hook("register_checks", dict)["home"]["Home Assistant"]
        with pytest.raises(RoomtoneError, match=r"no area called Dungeon\. Set home\.area to Bed"):
            await check()
    monkeypatch.setenv("HASS_TOKEN", "not-the-token")
    async with listening() as assistant:
        assert "refused the token" in await assistant.ask("turn off the lights")
        assert "5 minutes" in await assistant.ask("set a timer for five minutes")


async def test_it_reconnects_and_meanwhile_gives_no_stale_answer(house, listening):
    cables, is_up = [], True

    async def pump(source, sink, scope):
        with suppress(trio.BrokenResourceError):
            async for data in source:
                await sink.send_all(data)
        scope.cancel()

    async def relay(near):
        if is_up:
            far = await trio.open_tcp_stream("127.0.0.1", urlsplit(house.url).port)
            async with far, trio.open_nursery() as cable:
                cables.append(cable.cancel_scope)
                cable.start_soon(pump, near, far, cable.cancel_scope)
                cable.start_soon(pump, far, near, cable.cancel_scope)

    (listener,) = await trio.open_tcp_listeners(0, host="127.0.0.1")
    async with listening(url=f"http://127.0.0.1:{listener.socket.getsockname()[1]}") as assistant:
        assistant.nursery.start_soon(trio.serve_listeners, relay, [listener])
        (shared,) = assistant.app.gather("find_house")
        assert (await assistant.ask("is the bed light on?")).startswith("No.")
        is_up = False
        cables.pop().cancel()
        await assistant.until(lambda: not shared.connected)
        house.call("light.turn_on", BED)
        assert "Home Assistant" in await assistant.ask("is the bed light on?")
        is_up = True
        await assistant.until(lambda: shared.connected)
        assert (await assistant.ask("is the bed light on?")).startswith("Yes.")
        health = [e["state"] for e in assistant.named("health") if e["part"] == "home"]
        assert (health[0], health[1], health[-1]) == ("ok", "failed", "ok")


def test_setup_asks_for_the_token_and_the_area_once_it_has_an_address(house, home, roomtone):
    (key := home / "token.txt").write_text(f"\ufeff{house.token}\r\n")
    key.chmod(0o600)
    others = "audio,wake,tts,volume,weather,llm,stt,box,calendar,music"
    answers = f"{house.url}/lovelace/0\ntoken.txt\n5\n"
    run = roomtone(
        "setup", f"--set=plugins.disabled={others}", stdin=answers, env={"HASS_TOKEN": ""}
    )
    assert "entities are exposed to Assist" in run.stdout
    assert house.token not in run.stdout + run.stderr
    assert roomtone("ask", "--set=llm.provider=none", "lights out", env={"HASS_TOKEN": ""}).stdout
    assert (house.state(KITCHEN), house.state(CEILING)) == ("off", "on")


async def test_no_negated_hypothetical_or_reported_sentence_moves_anything(house, listening):
    """Each frame meets orders at random, some just after a change that it could seem to correct."""
    chance = random.Random(16)
    sentences = [
        frame.format(*order) for frame in NO_REQUESTS for order in chance.sample(ORDERS, 4)
    ]
    async with listening("tools.trusted=control_home") as assistant:
        (shared,) = assistant.app.gather("find_house")
        mirror, sent = await shared.mirror(), []
        send = mirror.send

        async def watched(*call):
            sent.append(call)
            await send(*call)

        mirror.send, moved = watched, []
        for sentence in [*sentences, *REMARKS, *REMARKS]:
            conversation = Host(assistant.app, "test").open_conversation("typed")
            if chance.random() < 0.5:
                house.call("light.turn_on", CEILING, brightness=100)
                await conversation.ask("set the ceiling lights to 60 percent")
                assert sent
            sent.clear()
            await conversation.ask(sentence)
            moved += [(sentence, *sent)] * bool(sent)
        assert not moved
