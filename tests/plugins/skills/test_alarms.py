import time
from datetime import datetime

import pytest
import trio

from roomtone_plugins.skills.moments import parse_moment


@pytest.fixture
def new_york():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "EST5EDT,M3.2.0,M11.1.0")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        ("7 a.m.", "07 07:00"),
        ("for seven thirty", "06 19:30"),
        ("at 7.05 pm", "06 19:05"),
        ("half past six tomorrow", "07 06:30"),
        ("quarter to eight in the evening", "06 19:45"),
        ("tonight at 9", "06 21:00"),
        ("tomorrow afternoon at 3", "07 15:00"),
        ("noon on monday", "09 12:00"),
        ("midnight", "07 00:00"),
        ("1830", "06 18:30"),
        ("every weekday at 7", "09 07:00"),
        ("in 20 minutes", "06 14:20"),
        ("25 o'clock", None),
    ],
)
def test_moments_are_understood_as_people_say_them(new_york, said, meant):
    moment = parse_moment(said, datetime(2026, 3, 6, 14).timestamp())
    assert (moment and f"{datetime.fromtimestamp(moment.at):%d %H:%M}") == meant


@pytest.mark.parametrize("eve", [datetime(2026, 3, 6, 22), datetime(2026, 10, 30, 22)])
async def test_a_daily_alarm_keeps_its_clock_time_across_daylight_saving(
    new_york, start, wall, eve
):
    wall.set(eve)
    async with start() as assistant:
        await assistant.typed.ask("wake me up every day at 7")
    for day in (1, 2):
        morning = datetime.fromordinal(eve.toordinal() + day).replace(hour=6, minute=59, second=50)
        wall.set(morning)
        async with start() as assistant:
            await trio.sleep(5)
            assert not assistant.named("notice")
            await trio.sleep(10)
            assert assistant.texts("notice") == ["This is your 7 AM alarm."]
            await assistant.hear("Stop.", then=2)


@pytest.mark.parametrize(
    "sentence",
    [
        "Remind me to go to Sam's at 5 pm.",
        "remind me at 5 p.m. to go to Sam's",
        "Remind me to go to Sam's in 3 hours",
    ],
)
async def test_a_reminder_keeps_its_words(new_york, assistant, wall, sentence):
    wall.set(datetime(2026, 3, 6, 14))
    assert await assistant.typed.ask(sentence) == "I'll remind you at 5 PM today."
    assert "to go to Sam's at 5 PM" in await assistant.typed.ask("what reminders do I have")
    assert "Cancelled" in await assistant.typed.ask("cancel the 5 pm reminder")


async def test_asking_twice_for_one_alarm_does_not_ring_twice(assistant):
    await assistant.typed.ask("set an alarm for 6 am")
    await assistant.typed.ask("wake me at 6")
    assert (await assistant.typed.ask("what alarms do I have")).count("alarm") == 1


async def ring(assistant, wall, request):
    wall.set(datetime(2026, 3, 6, 6, 59, 55))
    await assistant.typed.ask(request)
    await trio.sleep(15)
    assert assistant.device.sounding


@pytest.mark.parametrize("verb", ["cancel", "turn off"])
async def test_ending_the_alarm_that_rings_spares_tomorrows(assistant, wall, verb):
    await ring(assistant, wall, "wake me up every day at 7")
    assert await assistant.exchange(f"Jarvis, {verb} the alarm.") == "Alarm stopped."
    assert "7 AM every day" in await assistant.typed.ask("is there an alarm set")
    await trio.sleep(31)
    assert "Cancelled" in await assistant.typed.ask(f"{verb} the alarm")


@pytest.mark.parametrize(("words", "seconds"), [("snooze", 600), ("snooze for two minutes", 120)])
async def test_a_snoozed_reminder_rings_again_with_its_words(assistant, wall, words, seconds):
    assert "has just rung" in await assistant.typed.ask(words)
    await ring(assistant, wall, "remind me at 7 am to stir")
    assert "Snoozing" in await assistant.exchange(f"Jarvis, {words}.")
    wall.jump(seconds - 15)
    await trio.sleep(5)
    assert not assistant.device.sounding
    await trio.sleep(15)
    assert assistant.texts("notice") == ["This is your reminder to stir."] * 2
