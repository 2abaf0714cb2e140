"""Which times are meant, which skill is meant, and the briefing."""

import sys

import pytest
import trio

from roomtone import RoomtoneError
from roomtone_plugins.calendar.adding import plan_of
from roomtone_plugins.calendar.periods import period_of
from roomtone_plugins.skills import weather
from tests.rigs.radicale import vcalendar, vevent

TODAY = vcalendar(
    vevent("Stand-up", "20260303T090000"),
    vevent("Dentist", "20260303T160000", "LOCATION:High Street"),
    vevent("Mum's birthday", "20260304"),
    vevent("Budget review", "20260304T100000"),
)
REMINDER = "There is a reminder to buy milk at 5 PM today."


@pytest.mark.parametrize(
    ("words", "meant"),
    [
        ("Friday evening", "03-06 17:00 to 03-07 00:00"),
        ("this weekend", "03-07 00:00 to 03-09 00:00"),
        ("next week", "03-09 00:00 to 03-16 00:00"),
        ("the next three days", "03-03 00:00 to 03-07 00:00"),
        ("in April", "04-01 00:00 to 05-01 00:00"),
        ("between 2 and 4 tomorrow", "03-04 14:00 to 03-04 16:00"),
        ("tomorrow after 3", "03-04 15:00 to 03-05 00:00"),
        ("from Saturday to Monday", "03-07 00:00 to 03-10 00:00"),
        ("at 9", "03-03 21:00 to 03-03 21:01"),
        ("ten to four", "03-03 15:50 to 03-03 15:51"),
        ("2026-03-09", "03-09 00:00 to 03-10 00:00"),
    ],
)
def test_periods(later, words, meant):
    period = period_of(words)
    assert f"{period.start:%m-%d %H:%M} to {period.end:%m-%d %H:%M}" == meant


@pytest.mark.parametrize(
    ("title", "when", "said"),
    [
        ("a talk", "Friday 2 to 4", "Talk on Friday from 2 PM to 4 PM"),
        ("talk", "from 10 to 2 tomorrow", "Talk tomorrow from 10 AM to 2 PM"),
        ("talk", "Friday 11-1 pm", "Talk on Friday from 11 AM to 1 PM"),
        ("shift", "Friday from 10 pm to 6 am", "Shift on Friday from 10 PM to 6 AM"),
        ("dinner", "Friday at 8", "Dinner on Friday from 8 PM to 9 PM"),
        ("talk", "at 9", "Talk today from 9 PM to 10 PM"),
        ("talk", "at 1", "Talk tomorrow from 1 PM to 2 PM"),
        ("talk", "Tuesday at 9 am", "Talk on Tuesday, March 10th from 9 AM to 10 AM"),
        ("fair", "Saturday all day", "Fair all day on Saturday"),
        ("fair", "from Thursday to Saturday", "Fair from Thursday to Saturday"),
    ],
)
def test_when_a_new_event_is(later, title, when, said):
    assert str(plan_of(title, when, 0)) == said


def test_no_event_is_added_in_the_past(later):
    with pytest.raises(RoomtoneError, match="already passed"):
        plan_of("talk", "yesterday at 3", 0)


async def test_questions(connect, home):
    (home / "a.ics").write_text(TODAY)
    dialogue = {
        "what's on today?": "Today you still have Dentist at 4 PM.",
        "and tomorrow?": "Tomorrow you have Mum's birthday all day and Budget review at 10 AM.",
        "what's next?": "Next is Dentist today at 4 PM.",
        "where is it?": "Dentist today at 4 PM is at High Street.",
        "when is the budget review?": "Budget review is tomorrow from 10 AM to 11 AM.",
        "when's my first meeting tomorrow?": "First is Budget review tomorrow at 10 AM.",
        "am I free at 4:30?": "At 4:30 PM today you have Dentist from 4 PM to 5 PM.",
        "am I free at 5?": "You're free at 5 PM today.",
        "am I free on May 5th 2028?": "I only know your calendar from last month to a year ahead.",
    }
    async with connect("a.ics") as assistant:
        assert {said: await assistant.say(said) for said in dialogue} == dialogue
        await assistant.say("when is the dentist?")
        assert "calendar" not in await assistant.say("when is the World Cup final?")


async def test_reminders_and_alarms_stay_with_their_own_skill(connect, home):
    (home / "a.ics").write_text(TODAY)
    requests = {
        "remind me about the dentist tomorrow at 9": "set_alarm",
        "remind me to check my calendar at 6": "set_alarm",
        "what reminders do I have?": "list_alarms",
        "do I have any reminders tomorrow?": "list_alarms",
        "schedule an alarm for 7 am tomorrow": "set_alarm",
        "schedule a reminder for Friday at noon": "set_alarm",
        "when is my next alarm?": "list_alarms",
        "cancel the dentist reminder": "cancel_alarm",
        "cancel my alarm tomorrow": "cancel_alarm",
        "add the dentist to my to do list": "add_to_list",
    }
    reached = {}
    async with connect("a.ics") as assistant:
        for request in requests:
            await assistant.say("start fresh", request)
            last = [e for e in assistant.events if e["event"] in {"tool_call", "asked"}][-1]
            reached[request] = last["name"]
    assert reached == requests


async def test_the_briefing_has_whichever_parts_there_are(connect, home, later, monkeypatch):
    async def forecast(url, path, **query):
        daily = {"weather_code": [0], "temperature_2m_max": [9], "temperature_2m_min": [2]}
        return {
            "results": [{"latitude": 0, "longitude": 0}],
            "current": {"temperature_2m": 4, "weather_code": 0},
            "daily": daily | {"precipitation_probability_max": [0]},
        }

    monkeypatch.setattr(weather, "_get", forecast)
    (home / "a.ics").write_text(TODAY)
    later(-6 * 3600)
    sky = "It's 4 degrees and clear. Today will be clear, from 2 to 9 degrees."
    events = "Today you have Stand-up at 9 AM and Dentist at 4 PM."
    async with connect() as assistant:
        assert not (await assistant.say("good morning")).startswith("Good morning")
        await assistant.say("remind me to buy milk at 5 pm", "remind me to run tomorrow at 9")
        assert await assistant.say("good morning") == f"Good morning. {REMINDER}"
    async with connect("a.ics", settings=["weather.place=Leeds"]) as assistant:
        for _ in range(2):  # The events that it has read out must not make the weather need a yes.
            assert (
                await assistant.say("Good morning!") == f"Good morning. {sky} {events} {REMINDER}"
            )
        assert "owner" in await assistant.typed.ask("good morning", guest=True)
    async with connect("a.ics", settings=["plugins.disabled=alarms,weather"]) as assistant:
        assert await assistant.say("good morning") == f"Good morning. {events}"


async def test_until_it_is_set_up_it_offers_no_calendar_and_loads_little(connect):
    async with connect() as assistant:
        assert "read_calendar" not in {tool.name for tool in assistant.app.tools.offered()}
    script = "import sys, roomtone_plugins.calendar.plugin; print(*sys.modules)"
    loaded = await trio.run_process([sys.executable, "-c", script], capture_stdout=True)
    assert {b"icalendar", b"httpx"}.isdisjoint(loaded.stdout.split())
