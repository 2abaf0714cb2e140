"""The conversations and the tables of sentences in the README and docs/talking.md."""

import re

import pytest
import trio

from roomtone import Host
from roomtone.testing import HttpAnswer, serve_http
from roomtone_plugins.skills import weather
from tests.docs import manual

SKILLS = {name: manual.sentences(cell) for name, cell in manual.table("| Skill | For example |")}
MEMORY = [s for cell, _ in manual.table("| Say | What happens |") for s in manual.sentences(cell)]
ROWS = SKILLS | {"Memory": MEMORY}

KEY_FACT = 'You told me: "the spare key is under the blue pot."'
# The tool that each sentence calls, and a pattern for its whole reply. A * stands for anything.
OUTCOMES = {
    "What time is it in Tokyo?": ("get_time", "It's 11 PM in Tokyo."),
    "How many days until Christmas?": ("get_date", "*December 25th, 2026, 297 days*"),
    "What's the date a week on Friday?": ("get_date", "That's Friday, March 13th, 2026*"),
    "Set a pizza timer for ten minutes.": ("set_timer", "Pizza timer set for 10 minutes."),
    "Add five more minutes.": ("change_timer", "That leaves 14 minutes and * on the pizza timer."),
    "Pause it.": ("pause_timer", "Pizza timer paused."),
    "How long is left?": ("timer_status", "The pizza timer is paused with 14 minutes *"),
    "Cancel all the timers except the roast.": ("cancel_timer", "Cancelled the pizza timer."),
    "Wake me at half six.": ("set_alarm", "Alarm set for 6:30 AM tomorrow."),
    "Change my alarm to 6:15.": ("change_alarm", "* 6:15 AM tomorrow."),
    "Set an alarm called vitamins for 8 am every day.": (
        "set_alarm",
        "Vitamins alarm set for 8 AM every day.",
    ),
    "Skip it tomorrow.": ("skip_alarm", "The vitamins alarm * won't ring tomorrow."),
    "Take Fridays off the work alarm.": (
        "change_alarm",
        "It's now a work alarm at 7 AM every Monday, Tuesday, Wednesday and Thursday.",
    ),
    "Snooze.": ("snooze_alarm", "Snoozing for 10 minutes."),
    "Remind me to call Sam at 5.": ("set_alarm", "I'll remind you to call Sam at 5 PM today."),
    "Remind me on the first of every month at 9 to read the meter.": (
        "set_alarm",
        "I'll remind you to read the meter at 9 AM on the 1st of every month.",
    ),
    "What reminders do I have?": ("list_alarms", "*call Sam*read the meter*"),
    "We're out of olive oil.": ("add_to_list", "Added olive oil to the shopping list."),
    "Add a tent to the packing list.": ("add_to_list", "Added a tent to the packing list."),
    "Is coffee on the list?": ("read_list", "No, coffee isn't on the packing list."),
    "Swap the leeks for shallots.": ("replace_on_list", "Changed leeks to shallots."),
    "Move the nails to the DIY list.": ("move_to_list", "Moved nails to the diy list."),
    "What lists do I have?": (
        "read_list",
        "You have the shopping list, the packing list and the diy list.",
    ),
    "Make a note that the key is under the mat.": (
        "add_to_list",
        "Noted: the key is under the mat.",
    ),
    "Read my notes.": ("read_list", "the key is under the mat."),
    "Delete the note about the key.": (
        "remove_from_list",
        "Deleted the note: the key is under the mat.",
    ),
    "What's 20 percent off 40?": ("calculate", "That's 32."),
    "How many grams is a cup of flour?": ("convert_units", "1 cup of flour is about 125 grams."),
    "What's 180 Celsius in Fahrenheit?": ("convert_units", "* is 356 degrees Fahrenheit."),
    "How do you spell rhythm?": ("spell", "Rhythm has 6 letters: R, H, Y, T, H, M."),
    "Flip a coin.": ("pick_at_random", "It's (heads|tails)."),
    "Roll two dice.": ("pick_at_random", "It's [1-6] and [1-6], which makes *"),
    "Pick pizza or curry.": ("pick_at_random", "It's (pizza|curry)."),
    "Turn it down a bit.": ("set_volume", "Volume 55 percent."),
    "Set the volume to 40 percent.": ("set_volume", "Volume 40 percent."),
    "Will it rain on Saturday?": ("get_weather", "Saturday will be rainy, * 80 percent chance *"),
    "What's the weather in Paris?": ("get_weather", "For Paris: It's 9 degrees and overcast. *"),
    "Use the forest theme.": ("set_theme", "Here's the forest theme."),
    "Start a meeting with Pixel.": ("meet_agent", "Hi, I'm Pixel*"),
    "What's on this page?": ("read_page", "No browser is paired. *"),
    "Run my morning flow.": ("run_flow", "The morning flow has run."),
    "Say that again.": ("repeat_answer", "That's 4."),
    "Start fresh.": ("start_fresh", "Starting fresh."),
    "What can you do?": ("list_abilities", "I can *set alarms and reminders*"),
    "Remember that the spare key is under the blue pot.": ("remember", "I'll remember that."),
    "Where's the spare key?": ("recall", KEY_FACT),
    "What do you remember about the key?": ("recall", KEY_FACT),
    "Remember that the door code is now 4711.": (
        "remember",
        '* It takes the place of "the door code is 1234."',
    ),
    "Forget that.": ("undo", "I've forgotten that."),
    "Forget about the key.": ("forget", 'Shall I forget "the spare key is under the blue pot" *'),
}
# What a sentence takes for granted: earlier requests, and seconds that pass.
BEFORE = {
    "Cancel all the timers except the roast.": ["set a roast timer for an hour"],
    "Take Fridays off the work alarm.": ["set an alarm called work for 7 am on weekdays"],
    "Snooze.": ["set an alarm for ten seconds from now", 10],
    "Swap the leeks for shallots.": ["add leeks and nails to the shopping list"],
    "Say that again.": ["what's two plus two"],
    "Remember that the door code is now 4711.": ["remember that the door code is 1234"],
}
FLOW = """say = "The morning flow has run."
steps = [{ name = "tea", tool = "set_timer", arguments.seconds = 240 }]"""


@pytest.fixture
def forecasts(monkeypatch):
    """Stands in for the weather service, at home and then in Paris."""
    daily = {
        "weather_code": [0, 0, 0, 0, 63],
        "temperature_2m_max": [10] * 5,
        "temperature_2m_min": [4] * 5,
        "precipitation_probability_max": [0, 0, 0, 0, 80],
    }
    forecast = HttpAnswer.json(
        {"current": {"temperature_2m": 9, "weather_code": 3}, "daily": daily}
    )
    leeds, paris = (
        HttpAnswer.json({"results": [{"name": name, "latitude": 50, "longitude": 0}]})
        for name in ("Leeds", "Paris")
    )
    with serve_http(leeds, forecast, paris, forecast) as service:
        monkeypatch.setattr(weather, "PLACES_URL", service.url)
        monkeypatch.setattr(weather, "FORECAST_URL", service.url)
        yield


async def reply_to(assistant, speech):
    """As it is written on screen, which is how the manual shows it."""
    earlier = len(assistant.named("reply"))
    await assistant.exchange(speech)
    return " ".join(assistant.texts("reply")[earlier:])


def test_no_block_is_of_a_kind_that_goes_unrun():
    assert {language for language, _ in manual.BLOCKS} == {"text", "console", "sh"}


@pytest.mark.parametrize("shown", manual.blocks("text"), ids=lambda shown: shown[2:30])
async def test_a_spoken_conversation_goes_as_it_is_shown(afternoon, shown):
    happened = ""
    async with afternoon() as assistant:
        for said in re.findall(r"^> (.*)", shown, re.MULTILINE):
            happened += f"> {said}\n{await reply_to(assistant, said)}\n"
    assert happened == shown


def test_each_sentence_of_the_tables_has_an_outcome():
    assert {sentence for row in ROWS.values() for sentence in row} == set(OUTCOMES)


@pytest.mark.parametrize("row", ROWS)
async def test_the_sentences_of_a_row_work_when_spoken_in_order(afternoon, home, request, row):
    (home / "flows").mkdir()
    (home / "flows/morning.toml").write_text(FLOW)
    settings = [f"box.port={home}/none"]
    if row == "Weather":
        request.getfixturevalue("forecasts")
        settings.append("weather.place=Leeds")
    async with afternoon(*settings, real={"box"}) as assistant:
        for sentence in ROWS[row]:
            for step in BEFORE.get(sentence, []):
                if isinstance(step, int):
                    await trio.sleep(step)
                else:
                    await assistant.exchange(f"Jarvis, {step}")
            earlier, (tool, reply) = len(assistant.calls()), OUTCOMES[sentence]
            said = await reply_to(assistant, f"Jarvis, {sentence}")
            assert [name for name, _ in assistant.calls()[earlier:]][:1] == [tool], sentence
            assert re.fullmatch(reply.replace(".", r"\.").replace("*", ".*"), said), sentence


def test_a_shared_page_is_read_in_the_companions_own_tests():
    (sentence,) = [said for said, (tool, _) in OUTCOMES.items() if tool == "read_page"]
    asked = f'assert desk.ask("{sentence}").startswith("Ada\'s account.'
    assert asked in manual.source_of("plugins/companion/*.py")


async def test_what_is_written_is_said_as_the_table_shows(assistant):
    """A plugin says these, since a model's code with no source would be withheld as made up."""
    rows = manual.table("| Written | Said |")
    for written, _ in rows:
        await Host(assistant.app, "manual").say(written.strip("`"))
    await assistant.until(lambda: len(assistant.named("spoken")) == len(rows))
    assert assistant.texts("spoken") == [said for _, said in rows] != []
