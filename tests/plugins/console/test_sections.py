"""The Home page's sections, through their routes."""

import re
from pathlib import Path

import pytest
import trio

from roomtone import Card, Record, ToolCall, fitting
from roomtone.testing import plugin
from roomtone_plugins.console.api import Action, Contents, Input, Row, Section, Slider
from roomtone_plugins.terminal.screen import card_keys

MANUAL = (Path(__file__).parents[3] / "docs" / "console.md").read_text()


async def rows(assistant, section):
    return (await assistant.api.get(f"console/sections/{section}")).json()["rows"]


async def press(assistant, section, action, row=None, agreed=(), **values):
    body = {"action": action, "row": row and row["id"], "values": values, "agreed": agreed}
    return (await assistant.api.post(f"console/sections/{section}", json=body)).json()


def offering(*actions):
    async def read():
        return Contents([Row("one", "One", actions=actions)])

    return plugin(register_sections=lambda: [Section("test", "Test", read)])


async def test_a_button_acts_on_its_own_timer_of_two_that_are_alike(assistant):
    for _ in range(2):
        await press(assistant, "timers", "Start", seconds="ten minutes", name="egg")
    first, second = await rows(assistant, "timers")
    await press(assistant, "timers", "Cancel", second)
    again = await press(assistant, "timers", "Cancel", second)
    assert again == {"detail": "That has changed or gone in the meantime, so nothing was done."}
    assert await rows(assistant, "timers") == [first]


async def test_a_cards_button_acts_on_its_own_timer_and_can_be_undone(assistant):
    for _ in range(2):
        await assistant.typed.ask("set a timer for ten minutes")
    await assistant.until(lambda: len(assistant.status.cards) == 2)
    await assistant.controls.choose([*assistant.status.cards][1], "Pause")
    await assistant.until(lambda: any(card.text for card in assistant.status.cards.values()))
    assert [bool(row["ends_at"]) for row in await rows(assistant, "timers")] == [True, False]
    await assistant.typed.ask("undo")
    assert [bool(row["ends_at"]) for row in await rows(assistant, "timers")] == [True, True]


async def test_a_timers_card_does_not_take_the_terminals_keys_from_a_question(assistant):
    await assistant.typed.ask("set a timer for ten minutes")
    await assistant.until(lambda: assistant.status.cards)
    with assistant.app.board.cards.show(Card("approval", "Pay?", choices=("Yes", "No"))):
        assert [label for _, label in card_keys(assistant.status).values()] == ["Yes", "No"]


def test_a_reference_to_what_has_gone_fits_nothing_else():
    assert fitting("record:5", [Record("6", "5 records")]) == []


async def test_undo_beside_a_change_never_takes_back_a_later_one(assistant):
    added = await press(assistant, "lists", "Add", items="milk")
    await assistant.typed.ask("add tea to the shopping list")
    refusal = await assistant.api.post("console/undo", json={"change": added["change"]})
    assert "nothing was undone" in refusal.json()["detail"]
    assert [row["title"] for row in await rows(assistant, "lists")] == ["Shopping", "milk", "tea"]


async def test_a_risky_call_waits_for_a_yes_to_its_own_question(assistant):
    await press(assistant, "lists", "Add", items="milk")
    heading, _ = await rows(assistant, "lists")
    asked = await press(assistant, "lists", "Clear", heading, agreed=["Shall I do anything?"])
    assert asked["question"] == "Shall I clear the shopping list?"
    assert await rows(assistant, "lists")
    await press(assistant, "lists", "Clear", heading, agreed=[asked["question"]])
    assert not await rows(assistant, "lists")


async def test_rewording_a_reminder_leaves_its_time_alone(assistant):
    await press(assistant, "reminders", "Set", reminder="bins", when="every other week at 7 pm")
    (before,) = await rows(assistant, "reminders")
    await press(assistant, "reminders", "Change", before, words="glass", to=before["detail"])
    (after,) = await rows(assistant, "reminders")
    assert (after["title"], after["detail"]) == ("Glass", before["detail"])


async def test_bad_input_gets_a_plain_sentence_and_stores_nothing(assistant):
    length = "I can't use that for “Length”. Try something like “10 minutes”."
    cases = [
        ("timers", "Start", {"seconds": "soon"}, length),
        ("timers", "Start", {"seconds": "0 seconds"}, length),
        ("timers", "Start", {"seconds": "9" * 900}, length),
        ("timers", "Start", {"seconds": "two weeks"}, "A timer can run for 7 days at most."),
        ("timers", "Start", {"seconds": "5", "name": "x" * 61}, "That is over the limit of 60 "),
        ("alarms", "Set", {"when": "25 o'clock"}, "I can't use that for “When”."),
        ("alarms", "Set", {"when": "tomorrow"}, "At what time?"),
        ("alarms", "Set", {"when": "2001-01-01 07:00"}, "That time has passed"),
        ("reminders", "Set", {"reminder": " \t", "when": "6 pm"}, "Fill in “Remind me” first."),
        ("lists", "Add", {"items": ", ,"}, "I can't use that for “Items”."),
        ("notes", "Add", {"items": "x" * 1001}, "That is over the limit of 1,000 characters."),
    ]
    for section, action, values, sentence in cases:
        assert (await press(assistant, section, action, **values))["detail"].startswith(sentence)
        assert not await rows(assistant, section)


async def test_a_plugins_bad_value_gets_no_validators_text(start):
    wait = Action("Wait", ToolCall("set_timer", {}), [Input("seconds", "Seconds")])
    async with start(test=offering(wait)) as assistant:
        refusal = await press(assistant, "test", "Wait", {"id": "one"}, seconds="-3")
    assert refusal == {"detail": "I can't use that for “Seconds”."}


async def test_a_function_gets_a_sliders_number_and_every_window_is_told(start):
    async def dim(level):
        return f"Dimmed to {level + 1}."

    action = Action("Dim", dim, [Slider("level", "Level", 3, highest=9)], confirm="Now?")
    async with start(test=offering(action)) as assistant:
        asked, refused, done = [
            await press(assistant, "test", "Dim", {"id": "one"}, agreed, level=level)
            for agreed, level in [([], "4"), (["Now?"], "10"), (["Now?"], "4")]
        ]
    assert asked["question"] == "Now?"
    assert refused["detail"].endswith("It goes from 0 to 9.")
    assert done == {"text": "Dimmed to 5.", "question": "", "change": ""}
    assert assistant.named("section_changed")[-1]["id"] == "test"


@pytest.mark.parametrize(
    ("read", "sentence"),
    [
        (lambda: 1 / 0, "Something went wrong in “Test”."),
        (trio.sleep_forever, "“Test” did not answer in time."),
    ],
)
async def test_a_broken_section_costs_only_itself(start, read, sentence):
    broken = plugin(register_sections=lambda: [Section("test", "Test", read)])
    async with start(test=broken) as assistant:
        assert (await assistant.api.get("console/sections/test")).json() == {"detail": sentence}
        assert await rows(assistant, "timers") == []


async def test_the_manuals_section_works_as_it_says(start, home):
    (home / "plugins").mkdir()
    example = re.search(r"```python\n(# loans\.py.*?)```", MANUAL, re.DOTALL)[1]
    (home / "plugins" / "loans.py").write_text(example)
    async with start() as assistant:
        said = [await press(assistant, "loans", "Lend", thing="the ladder", person="Next door")]
        (row,) = await rows(assistant, "loans")
        said.append(await press(assistant, "loans", "Returned", row))
        assert not await rows(assistant, "loans")
        await assistant.typed.ask("undo")
        assert await rows(assistant, "loans") == [row]
    assert [answer["text"] for answer in said if answer["text"] not in MANUAL] == []
