"""Properties of every skill that stores something, on seeded runs of requests."""

import random

import pytest

NAMES = ["tea", "pasta", "laundry"]
THINGS = ["milk", "rye bread", "olives", "stamps"]
CHANGES = [
    "set a {name} timer for {n} minutes",
    "add {n} minutes to the {name} timer",
    "pause the {name} timer",
    "resume the {name} timer",
    "cancel the {name} timer",
    "cancel all timers",
    "set an alarm called {name} for {n} am every day",
    "change the {name} alarm to {n}:30",
    "skip the {name} alarm tomorrow",
    "cancel the {name} alarm",
    "remind me at {n} pm to buy {thing}",
    "cancel all reminders",
    "add {thing} to the shopping list and set a timer for {n} hours",
    "add {thing} to the {name} list",
    "take {thing} off the shopping list",
    "swap the {thing} for {n} plums",
    "move the {thing} to the {name} list",
    "clear the shopping list",
    "make a note that the {thing} cost {n}",
    "delete the note about the {thing}",
    "remember that the {name} shelf is now number {n}",
]
ABSENT = ["sauna", "kiln", "teak", "past", "rye flour", "stamp album"]
OF_WHAT_IS_ABSENT = [
    "cancel the {} timer",
    "add a minute to the {} timer",
    "pause the {} timer",
    "cancel the {} alarm",
    "skip the {} alarm tomorrow",
    "move the {} alarm to 9 am",
    "cancel the reminder about the {}",
    "take {} off the shopping list",
    "swap the {} for plums on the shopping list",
    "clear the {} list",
    "delete the note about the {}",
    "forget what I told you about the {}",
]
TABLES = ["timers", "alarms", "lists"]


async def rows(household):
    execute = household.app.store.execute
    facts = sorted(await execute("memory", "SELECT text FROM facts"))
    return [facts, *[await execute(name, f"SELECT * FROM {name}") for name in TABLES]]


async def agree_to(household, line):
    if "Shall I" in await household.say(line):
        await household.say("go ahead")


async def change(household, chance):
    words = {"name": chance.choice(NAMES), "thing": chance.choice(THINGS)}
    await agree_to(
        household, line := chance.choice(CHANGES).format(n=chance.randint(3, 9), **words)
    )
    return line


@pytest.mark.parametrize("seed", range(4))
async def test_any_change_and_then_undo_restores_the_state(household, seed):
    chance, undone = random.Random(seed), 0
    for _ in range(80):
        before = await rows(household)
        line = await change(household, chance)
        if await rows(household) != before and chance.random() < 0.5:
            await household.say("undo")
            assert await rows(household) == before, line
            undone += 1
    assert undone > 10


@pytest.mark.parametrize("seed", range(4))
async def test_naming_a_record_that_does_not_exist_changes_nothing(household, seed):
    chance = random.Random(seed)
    for _ in range(40):
        await change(household, chance)
        before = await rows(household)
        await agree_to(
            household, line := chance.choice(OF_WHAT_IS_ABSENT).format(chance.choice(ABSENT))
        )
        assert await rows(household) == before, line
    assert sum(map(bool, before)) >= 3


async def test_undo_does_not_reach_past_what_cannot_be_undone(household):
    await household.say(
        "add milk to my list", "remember that I like figs", "forget that I like figs"
    )
    assert "undo" in await household.say("undo")
    assert (await household.stored())["lists"]
