import pytest

from roomtone.testing import Assistant, HttpAnswer, serve_http
from roomtone_plugins.skills import weather


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("What's 12 times 12?", "That's 144."),
        ("what is 15% of 80", "That's 12."),
        ("twenty-five plus seven", "That's 32."),
        ("0.1 + 0.2", "That's 0.3."),
        ("What is 1,000 divided by 3?", "That's about 333.3333."),
        ("what's the square root of 144", "That's 12."),
        ("what is two thousand minus one", "That's 1,999."),
        ("what is 1 over 0", "Nothing can be divided by zero."),
        ("what is 9 ^ 9 ^ 9", "That number is too large for me."),
    ],
)
async def test_sums_are_exact_and_bounded(assistant, question, answer):
    assert await assistant.typed.ask(question) == answer


async def test_lists_and_notes_survive_a_restart_and_clearing_is_confirmed(start):
    async with start() as assistant:
        ask = assistant.typed.ask
        await ask("Add milk, crème fraîche and oat milk to my shopping list.")
        await ask("Make a note that Zoë's key is under the mat")
        assert await ask("take the milk off the shopping list") == "Removed milk."
        assert "Shall I clear the shopping list?" in await ask("clear my list")
    async with start() as assistant:
        ask = assistant.typed.ask
        assert "has crème fraîche and oat milk." in await ask("What's on the grocery list?")
        assert await ask("read my notes") == "Zoë's key is under the mat."


async def test_the_volume_lasts_and_never_reaches_silence(start):
    async with start() as assistant:
        assert await assistant.typed.ask("turn the volume up") == "Volume 85 percent."
        assert await assistant.typed.ask("set the volume to 10%") == "Volume 10 percent."
        assert await assistant.typed.ask("volume 5") == "Volume 50 percent."
        assert await assistant.typed.ask("set the volume to zero") == "Volume 10 percent."
    async with start() as assistant:
        await assistant.exchange("Jarvis, what time is it?")
        assert 0 < assistant.device.peak < 0.05


async def test_it_lists_only_the_abilities_that_it_has(start):
    async with start("plugins.disabled=lists") as assistant:
        answer = await assistant.typed.ask("What can you do?")
    assert "timers" in answer
    assert "lists" not in answer


async def test_the_weather_is_asked_for_only_once_a_place_is_set(home, monkeypatch):
    towns = [
        {"latitude": 48.9, "longitude": 2.3, "country_code": "FR"},
        {"latitude": 33.7, "longitude": -95.6, "country_code": "US", "admin1": "Texas"},
    ]
    daily = {
        "time": ["2026-03-06", "2026-03-07"],
        "weather_code": [63, 0],
        "temperature_2m_max": [70.4, 75],
        "temperature_2m_min": [50, 55],
        "precipitation_probability_max": [80, None],
    }
    forecast = {"current": {"temperature_2m": 61.2, "weather_code": 3}, "daily": daily}
    with serve_http(HttpAnswer.json({"results": towns}), HttpAnswer.json(forecast)) as service:
        monkeypatch.setattr(weather, "PLACES_URL", service.url)
        monkeypatch.setattr(weather, "FORECAST_URL", service.url)
        async with Assistant(home).running() as assistant:
            assert "weather.place" in await assistant.typed.ask("what's the weather")
            assert not service.asked
        async with Assistant(home, "weather.place=Paris, texas").running() as assistant:
            assert (await assistant.typed.ask("What's the weather like?")).startswith(
                "It's 61 degrees and overcast. Today will be rainy, from 50 to 70 degrees, with a"
            )
            tomorrow = await assistant.typed.ask("will it rain tomorrow")
    assert tomorrow == "Tomorrow will be clear, from 55 to 75 degrees."
    assert "latitude=33.7" in service.asked[-1].path


async def test_the_usual_mishearing_of_time_still_gets_the_time(assistant):
    await assistant.typed.ask("What timer is it?")
    assert assistant.calls() == [("get_time", {})]


@pytest.mark.parametrize(
    ("lines", "answer"),
    [
        (["hey, what time is it"], "2 PM"),
        (["What's to plus six?"], "That's 8."),
        (["one point two five plus four point five"], "That's 5.75."),
        (["20 percent off 40"], "That's 32."),
        (["half of three quarters"], "That's 0.375."),
        (["what's 6 times 7", "and divide that by two"], "That's 21."),
        (["what's 325 times 3", "take away a hundred and forty"], "That's 835."),
        (["turn it down a bit"], "Volume"),
        (["how many tablespoons in a cup"], "16 tablespoons"),
        (["what's 180 Celsius in Fahrenheit"], "356"),
        (["how many grams is a cup of flour"], "of flour is about 12"),
        (["convert 15 pounds 8 ounces to kilograms"], "7.03 kilograms"),
        (["what time is it in Tokyo"], "4 AM"),
        (["how many days until Christmas"], "297 days"),
        (["what's the date a week on Friday"], "March 13th"),
        (["how do you spell rhythm"], "R, H, Y, T, H, M"),
        (["don\u2019t forget that my van is red", "what colour is my van"], "my van is red"),
        (
            ["remember that the spare key is under the pot", "where's the spare key"],
            "under the pot",
        ),
        (["remember that my dentist is on Elm Street", "where do I get my teeth done"], "Elm"),
        (["play some jazz"], "not connected to a music player"),
        (["write me a poem"], "I can't help with that"),
    ],
)
async def test_everyday_questions_need_no_model(household, lines, answer):
    assert answer in await household.say(*lines)


async def test_coins_and_dice_give_every_result_and_no_other(household):
    coins = {await household.say("flip a coin") for _ in range(40)}
    dice = "".join([await household.say("roll a die") for _ in range(150)])
    assert len(coins) == 2
    assert set(filter(str.isdigit, dice)) == set("123456")


async def test_a_fact_is_stored_once_and_forgotten_whole(household):
    await household.say("remember that Sam likes tea", "Remember that sam likes Tea.")
    assert len((await household.stored())["facts"]) == 1
    assert await household.say("forget that Sam likes tea") == 'Forgotten: "Sam likes tea."'
    assert not (await household.stored())["facts"]


async def test_a_fact_that_only_half_fits_is_named_before_it_is_forgotten(household):
    said = await household.say("remember that the alarm code is 7788", "forget the alarm")
    assert said.startswith('Shall I forget "the alarm code is 7788" for good?')
    assert (await household.stored())["facts"]


@pytest.mark.parametrize("words", ["Sorry, say that again?", "Oh, repeat that."])
async def test_a_sum_is_said_again_and_no_number_is_picked(household, words):
    assert await household.say("what's seventeen times six", words) == "That's 102."
