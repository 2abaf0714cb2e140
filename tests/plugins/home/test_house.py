"""What needs no Home Assistant: set-up, choosing targets, the guard, and amounts."""

from itertools import cycle
from types import SimpleNamespace
from unittest.mock import AsyncMock

import pytest

from roomtone import MissingError, NotFoundError
from roomtone.testing import HttpAnswer, serve_http
from roomtone_plugins.home import guard
from roomtone_plugins.home.answers import answer
from roomtone_plugins.home.api import Entity
from roomtone_plugins.home.catalogue import Catalogue, Device, Place
from roomtone_plugins.home.commands import Order, plan
from roomtone_plugins.home.control import control
from roomtone_plugins.home.phrases import is_known
from roomtone_plugins.home.settings import HomeSettings
from roomtone_plugins.home.targets import Purpose, choose
from roomtone_plugins.home.values import parse_amount
from tests.rigs.servers import refusing

UP = Place("First Floor")
DEN, MAIN, GUEST = Place("Den"), Place("Main Bedroom", floor=UP), Place("Guest Bedroom", floor=UP)
THINGS = [
    ("light.den", "Ceiling Light", DEN, {}),
    ("light.main", "Ceiling Light", MAIN, {}),
    ("light.guest", "Zoë's Lamp", GUEST, {}),
    ("switch.desk", "Desk Lamp", DEN, {}),
    ("switch.freezer", "Freezer", DEN, {}),
    ("light.spot1", "Spot 1", None, {}),
    ("light.spot2", "Spot 2", None, {}),
    ("light.fan", "Fan Light", MAIN, {}),
    ("fan.main", "Big Fan", MAIN, {}),
    ("lock.back", "Back Door", None, {}),
    ("lock.front", "Front Door", DEN, {}),
    ("scene.bright", "Bright Lights", DEN, {"entity_id": ["light.den"]}),
    ("scene.nested", "Arrive", None, {"entity_id": ["cover.all"]}),
    ("scene.unseen", "Leave", None, {"entity_id": ["cover.secret"]}),
    ("scene.cloud", "Morning", None, {}),
    ("cover.all", "Everything Motorised", None, {"entity_id": ["cover.roller"]}),
    ("cover.roller", "Roller", None, {"device_class": "garage"}),
    ("cover.unclassed", "Side Gate", None, {}),
    ("cover.blind", "Garage Blind", None, {"device_class": "blind"}),
    ("switch.relay", "Garage Opener", None, {}),
    ("switch.strip", "Garage Lights", None, {}),
    ("alarm_control_panel.panel", "Panel", None, {}),
]
STATES = {id: Entity(id, name, "armed_away", attributes) for id, name, _, attributes in THINGS}
CATALOGUE = Catalogue(
    [Device.of(STATES[id], (), place) for id, _, place, _ in THINGS], [DEN, MAIN, GUEST]
)


def meant(target):
    chosen = choose(CATALOGUE, target, "", "Den", Purpose("work", lambda *_: True, ["light"]))
    return " ".join(sorted(device.id for device in chosen))


@pytest.mark.parametrize(
    ("target", "ids"),
    [
        ("the lights", "light.den switch.desk"),
        ("the den", "light.den switch.desk"),
        ("the ceiling light", "light.den"),
        ("the ceiling light in the main bed room", "light.main"),
        ("the lamp", "switch.desk"),
        ("zoes lamp", "light.guest"),
        ("spot two", "light.spot2"),
        ("the fan", "fan.main"),
        ("the fan light", "light.fan"),
        ("the back door", "lock.back"),
        ("the doors", "cover.roller lock.back lock.front"),
        ("the lights on the 1st floor", "light.fan light.guest light.main"),
        ("the den and guest bedroom lights", "light.den light.guest switch.desk"),
        ("the den lights except the desk lamp", "light.den"),
    ],
)
def test_words_choose_their_devices(target, ids):
    assert meant(target) == ids


@pytest.mark.parametrize("target", ["the bedroom lights", "the spot", "the door"])
def test_an_unclear_target_gets_a_question(target):
    with pytest.raises(MissingError):
        meant(target)


@pytest.mark.parametrize("target", ["the attic lights", "bright", "the lights except the hob"])
def test_a_word_that_fits_nothing_is_not_dropped(target):
    with pytest.raises(NotFoundError):
        meant(target)


@pytest.mark.parametrize(
    "words", ["the speed of light", "the lights tomorrow", "not the lights", "airplane mode", ""]
)
def test_other_talk_is_no_device(words):
    assert not is_known(CATALOGUE, words)


@pytest.mark.parametrize(
    ("entity", "service", "danger"),
    [
        ("lock.back", "open", "unlock the Back Door"),
        ("lock.back", "lock", ""),
        ("cover.roller", "set_cover_position", "open the Roller"),
        ("cover.roller", "close_cover", ""),
        ("cover.unclassed", "open_cover", "open the Side Gate"),
        ("cover.blind", "open_cover", ""),
        ("switch.relay", "turn_off", "work the Garage Opener"),
        ("switch.strip", "turn_on", ""),
        ("scene.bright", "turn_on", ""),
        ("scene.nested", "turn_on", "run Arrive, which could unlock or open the Roller"),
        ("scene.unseen", "turn_on", "run Leave, which could unlock or open the cover.secret"),
        ("scene.cloud", "turn_on", "run Morning, which could unlock or open something"),
        ("alarm_control_panel.panel", "alarm_arm_home", "change how the Panel is armed"),
    ],
)
def test_the_guard_knows_each_way_in(entity, service, danger):
    assert guard.danger(STATES[entity], service, STATES, CATALOGUE) == danger


def test_a_group_that_holds_a_garage_door_is_guarded():
    assert "the Roller" in guard.danger(STATES["cover.all"], "open_cover", STATES, CATALOGUE)


@pytest.mark.parametrize(
    ("action", "words", "degrees"),
    [("set", "68 degrees fahrenheit", 20), ("set", "19.5°C", 19.5), ("up", "9 F", 23)],
)
def test_degrees_are_converted_to_the_houses_scale(action, words, degrees):
    stat = Entity("climate.a", "A", "heat", {"supported_features": 1, "temperature": 18})
    assert plan(stat, Order(action, parse_amount(words))).data == {"temperature": degrees}


def test_an_address_is_cut_to_its_origin_and_a_bare_host_is_refused():
    assert HomeSettings(url=" HTTP://Hub.local:8123/lovelace/0").url == "http://hub.local:8123"
    with pytest.raises(ValueError, match="such as http"):
        HomeSettings(url="hub.local:8123")


async def test_until_it_is_set_up_it_offers_nothing(assistant):
    assert not {"control_home", "ask_home"} & {tool.name for tool in assistant.app.tools.offered()}
    assert assistant.app.gather("find_house") == []
    assert not assistant.app.call_hook("register_services", dict)["home"]


async def test_a_dead_server_gets_one_sentence_and_a_health_state(start, monkeypatch):
    monkeypatch.setenv("HASS_TOKEN", "a-token-of-some-length")
    with refusing() as url:
        async with start(f"home.url={url}", "llm.provider=none") as assistant:
            for request in ("turn off the kitchen lights", "is the front door locked?"):
                assert "cannot be reached" in await assistant.typed.ask(request)
            health = [e["state"] for e in assistant.named("health") if e["part"] == "home"]
            assert health == ["failed"]


async def test_a_missing_token_is_named(start, monkeypatch):
    monkeypatch.delenv("HASS_TOKEN", raising=False)
    with refusing() as url:
        async with start(f"home.url={url}") as assistant:
            assert "needs a token" in await assistant.typed.ask("lights off")


async def test_the_token_does_not_follow_a_redirect(start, monkeypatch):
    monkeypatch.setenv("HASS_TOKEN", "a-token-of-some-length")
    with serve_http(HttpAnswer(b"")) as elsewhere:
        moved = HttpAnswer(
            b"", status=302, headers={"location": elsewhere.url.replace("http", "ws")}
        )
        with serve_http(moved) as server:
            async with start(f"home.url={server.url}") as assistant:
                assert "Check home.url" in await assistant.typed.ask("lights off")
        assert server.asked
        assert not elsewhere.asked


async def test_a_whole_order_needs_no_wait_for_more_words(start):
    with refusing() as url:
        async with start(f"home.url={url}") as assistant:
            expectation = assistant.typed._manager.expectation
            for request in ("turn off the kitchen lights", "set a timer for ten minutes"):
                assert expectation.is_complete(request)
                assert not expectation.cannot_amend(request)


def house_of(entities):
    states = {entity.id: entity for entity in entities}
    devices = [Device.of(each, (), place) for each, place in zip(entities, cycle([DEN, MAIN]))]
    mirror = SimpleNamespace(
        states=states, catalogue=Catalogue(devices, [DEN, MAIN]), temperature_unit="°C"
    )
    return SimpleNamespace(
        mirror=AsyncMock(return_value=mirror), state_of=states.get, area_of=lambda turn: "Den"
    )


async def test_stopping_everything_asks_about_the_plugs_and_does_not_crash():
    home = house_of([Entity("switch.a", "Freezer", "on"), Entity("fan.b", "Fan", "on")])
    asked = await control(home, None, "stop", "everything", "", "")
    assert asked.action == "stop everything, including the Freezer"


async def test_one_device_that_is_left_unsaid_is_counted_in_the_singular():
    home = house_of([Entity(f"sensor.s{n}", f"Meter {n}", str(n)) for n in range(7)])
    told = await answer(home, None, "state", "all meters", "", False)
    assert told.text.endswith("There is 1 more.")
