import json
import re

import pytest
import trio

from roomtone import RoomtoneError, parse_duration
from roomtone.channels.handles import Conversation
from roomtone.phrases import asks_to_stop
from roomtone.understanding.interpretation import Context

TOOLS = {
    "HassStartTimer": "set_timer",
    "HassCancelTimer": "cancel_timer",
    "HassCancelAllTimers": "cancel_timer",
    "HassIncreaseTimer": "change_timer",
    "HassDecreaseTimer": "change_timer",
    "HassPauseTimer": "pause_timer",
    "HassUnpauseTimer": "resume_timer",
    "HassTimerStatus": "timer_status",
    "HassGetCurrentDate": "get_date",
    "HassGetCurrentTime": "get_time",
}


def sentences(recordings, name):
    return map(json.loads, (recordings / "text" / name).read_text().splitlines())


def seconds(slots, prefix=""):
    sizes = {"hours": 3600, "minutes": 60, "seconds": 1}
    return sum(size * slots.get(prefix + unit, 0) for unit, size in sizes.items())


def is_right(call, intent, slots):
    name = call and call.arguments.get("name", "")
    return (
        call is not None
        and call.name == TOOLS[intent]
        and call.arguments.get("seconds", 0) == seconds(slots) * (-1 if "Decr" in intent else 1)
        and (parse_duration(name) or name) == (seconds(slots, "start_") or slots.get("name", ""))
        and call.arguments.get("every", False) == ("All" in intent)
    )


async def test_no_timer_time_or_date_sentence_needs_the_model(assistant, recordings):
    def match(sentence):
        found = assistant.app.resources.dialogue.interpreter.exact(sentence)
        return found and found.call

    rows = [
        row
        for row in sentences(recordings, "intents_timers_time_date.jsonl")
        if row["intent"] in TOOLS and not {"area", "conversation_command"} & set(row["slots"])
    ]
    wrong = [
        r["sentence"] for r in rows if not is_right(match(r["sentence"]), r["intent"], r["slots"])
    ]
    assert len(rows) > 150
    assert wrong == []


async def test_no_other_sentence_touches_a_timer(assistant, recordings):
    others = [row["sentence"] for row in sentences(recordings, "intents_other.jsonl")]
    others = [sentence for sentence in others if not asks_to_stop(sentence)]
    interpret = assistant.app.resources.dialogue.interpreter.interpret
    reached = [(s, each.skill.tool.name) for s in others for each in await interpret(s, Context())]
    assert [(s, name) for s, name in reached if "timer" in name or "alarm" in name] == []


@pytest.mark.parametrize(
    "sentence",
    [
        "don't cancel the timer",
        "how do egg timers work",
        "I set a timer for five minutes yesterday",
        "add that to the shopping list",
        "cancel the timer if it is nearly done",
        "should I add 5 minutes to the timer",
        "set an alarm for when the sun rises",
        "remind me what the capital of France is",
        "remember when we went to Rome?",
        "what is 9/11",
    ],
)
async def test_a_sentence_that_only_half_fits_goes_to_the_model(assistant, sentence):
    assert await assistant.typed.ask(sentence) == "Unscripted."


@pytest.mark.parametrize(
    ("sentence", "reply"),
    [
        ("lock the front door and set a timer for five minutes", "not connected.*Shall I set a"),
        ("turn down the TV volume", "not connected"),
        ("set a timer for five minutes and turn off the lights", "Shall I set a timer"),
    ],
)
async def test_what_the_model_cannot_do_either_is_said_and_nothing_runs(assistant, sentence, reply):
    assert re.search(reply, await assistant.typed.ask(sentence))
    assert not any(event["ok"] for event in assistant.named("tool_result"))


@pytest.mark.parametrize(
    ("sentence", "arguments"),
    [
        ("set a timer for an hour and a half", {"seconds": 5400}),
        ("a pizza timer for ten minutes", {"seconds": 600, "name": "pizza"}),
        ("Timer for half an hour, please.", {"seconds": 1800}),
        ("Can you start a 90-second timer?", {"seconds": 90}),
        ("set a ten minute pasta timer", {"seconds": 600, "name": "pasta"}),
    ],
)
async def test_lengths_are_understood_as_people_say_them(assistant, sentence, arguments):
    await assistant.typed.ask(sentence)
    assert assistant.calls() == [("set_timer", arguments)]


async def test_a_paused_and_changed_timer_keeps_its_time_over_a_restart(start, wall):
    async with start() as assistant:
        for line in [
            "set a tea timer for 4 minutes",
            "set a timer for 1 hour",
            "pause the tea timer",
        ]:
            await assistant.typed.ask(line)
        assert "Which one" in await assistant.typed.ask("cancel the timer")
    wall.jump(1000)
    async with start() as assistant:
        assert "leaves 5 minutes" in await assistant.typed.ask("add a minute to the tea timer")
        await assistant.typed.ask("resume the timer")
        wall.jump(290)
        await trio.sleep(5)
        assert not assistant.named("notice")
        await trio.sleep(7)
        assert assistant.texts("notice") == ["Your tea timer is done."]


async def test_a_timer_that_passed_while_it_was_off_is_announced_once(start, wall):
    async with start() as assistant:
        await assistant.typed.ask("set a tea timer for 4 minutes")
    wall.jump(3600)
    for expected in (["You missed your tea timer, 56 minutes ago."], []):
        async with start() as assistant:
            await trio.sleep(20)
            assert assistant.texts("spoken") == expected


async def test_a_timer_waits_for_the_reply_and_stops_on_a_bare_stop(assistant):
    await assistant.typed.ask("set a timer for 4 seconds")
    assistant.model.will("One two three four five six seven eight nine ten eleven twelve.")
    assert (await assistant.exchange("Jarvis, count.")).endswith("twelve.")
    await trio.sleep(10)
    assert assistant.device.sounding
    await assistant.hear("Stop.", then=5)
    assert not assistant.device.sounding
    assert await assistant.exchange("Jarvis, timer status.") == "There is no timer running."


async def test_stopping_the_timer_that_rings_spares_the_other(assistant):
    await assistant.typed.ask("set a timer for 1 second")
    await assistant.typed.ask("set a timer for 1 hour")
    await trio.sleep(10)
    assert await assistant.exchange("Jarvis, stop the timer.") == "Timer stopped."
    assert "59 minutes" in await assistant.typed.ask("timer status")


async def test_it_rings_while_muted_and_gives_up_with_a_notice(assistant):
    await assistant.controls.mute(True)
    await assistant.typed.ask("set a timer for 1 second")
    await trio.sleep(320)
    assert 290 < assistant.device.seconds_played < 302
    assert "Nobody answered" in assistant.texts("notice")[-1]


async def test_a_timer_that_could_not_be_saved_is_not_confirmed(assistant, monkeypatch):
    async def full(*_):
        raise RoomtoneError("The database failed: database or disk is full.")

    monkeypatch.setattr(assistant.app.store, "execute", full)
    assert "disk is full" in await assistant.typed.ask("set a timer for 1 minute")


@pytest.mark.parametrize(
    ("lines", "minutes"),
    [
        (["Jarvis, set a timer for five minutes"], [5]),
        (["set a timer for ten minutes from now"], [10]),
        (["set a timer for one hour ten"], [70]),
        (["could you stick a timer on for an hour and ten please"], [70]),
        (["set a timer for an hour and two hours"], [60, 120]),
        (["set a timer", "eight minutes"], [8]),
        (["set a timer for five minutes", "no, make that ten"], [10]),
        (["timer for fifteen, no wait, twenty minutes"], [20]),
        (["set a timer for five minutes", "actually never mind, cancel that"], []),
        (["set a timer for five minutes", "add five more minutes"], [10]),
        (["set a timer for 5 minutes and 10 minutes"], [5, 10]),
        (["Set a pizza timer for nine, no, eleven minutes."], [11]),
        (["Timer for an hour and a half, or no, an hour and fifteen minutes."], [75]),
        (["tea timer for 3 minutes", "pizza timer for 9 minutes", "cancel the pizza one"], [3]),
        (["set a timer", "what time is it", "eight minutes"], []),
        (["timer for 5 minutes", "timer for 9 minutes", "cancel the timer", "the second"], [5]),
        (["timer for 5 minutes", "timer for 9 minutes", "cancel all timers"], [5, 9]),
        (["timer for 5 minutes", "timer for 9 minutes", "cancel all timers", "yes"], []),
    ],
)
async def test_a_dialogue_leaves_the_timers_that_were_meant(household, lines, minutes):
    await household.say(*lines)
    left = [round(timer["seconds"] / 60) for timer in (await household.stored())["timers"]]
    assert sorted(left) == minutes


async def test_the_word_one_adds_no_second_to_a_length(household):
    said = await household.say("set a 10 minute timer called wash and a 20 minute one called dry")
    assert said == "Wash timer set for 10 minutes. Dry timer set for 20 minutes."


@pytest.mark.parametrize("which", ["10 minute", "tea"])
async def test_of_two_timers_that_fit_neither_is_chosen_silently(household, which):
    await household.say(*["set a tea timer for ten minutes"] * 2)
    assert "Which one" in await household.say(f"cancel the {which} timer")
    assert len((await household.stored())["timers"]) == 2


async def test_a_name_is_found_in_the_singular_and_shown_as_written(household):
    await household.say("set a timer for six minutes for the eggs", "set a BBQ timer for an hour")
    assert "6 minutes" in await household.say("how long is left on the egg timer")
    await trio.sleep(2)
    assert "BBQ timer" in [card.title for card in household.status.cards.values()]


@pytest.mark.parametrize("typed", [True, False])
async def test_with_no_speaker_stop_still_dismisses_the_ringing(start, typed):
    async with start("audio.provider=none", "tts.provider=none") as assistant:
        await assistant.typed.ask("set a timer for 3 seconds")
        await trio.sleep(10)
        assert "ringing" in [card.kind for card in assistant.status.cards.values()]
        await (assistant.typed.ask("stop") if typed else assistant.controls.stop("command"))
        await trio.sleep(3)
        assert not assistant.status.cards


async def test_on_a_full_disk_a_stopped_timer_stays_stopped(household, full_disk):
    await household.say("set a timer for 3 seconds")
    await trio.sleep(6)
    full_disk(household)
    await household.hear("Stop.", then=20)
    assert not household.device.sounding
    assert household.texts("notice") == ["Your timer for 3 seconds is done."]


async def test_timers_set_at_the_same_moment_cannot_pass_the_limit(household):
    for _ in range(45):
        await household.typed.call("set_timer", {"seconds": 600})
    async with trio.open_nursery() as nursery:
        for _ in range(20):
            asker = Conversation(household.app.open_channel("typed"), None)
            nursery.start_soon(asker.call, "set_timer", {"seconds": 600})
    assert await household.app.store.execute("timers", "SELECT count(*) FROM timers") == [(50,)]
