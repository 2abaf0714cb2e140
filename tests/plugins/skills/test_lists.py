import re

import pytest
import trio

from roomtone.channels.handles import Conversation


async def items(household):
    rows = await household.app.store.execute("lists", "SELECT name, item FROM lists ORDER BY id")
    return [item if name == "shopping" else f"{name}: {item}" for name, item in rows]


async def put(household, *things, name="shopping"):
    await household.typed.call("add_to_list", {"items": things, "name": name})


@pytest.mark.parametrize(
    ("lines", "stored"),
    [
        (["add two and a half pounds of flour to the list"], ["two and a half pounds of flour"]),
        (["add mac and cheese and half and half to my list"], ["mac and cheese", "half and half"]),
        (["add milk, no, oat milk to the shopping list"], ["oat milk"]),
        (["add um, cheese and, er, ham to the shopping list"], ["cheese", "ham"]),
        (["Add barley, to the shopping list."], ["barley"]),
        (["could you add two pints of milk to the shopping list, thanks"], ["two pints of milk"]),
        (["add all-purpose flour to the shopping list"], ["all-purpose flour"]),
        (["add everything bagels to the shopping list"], ["everything bagels"]),
        (["add IT cable to the shopping list"], ["IT cable"]),
        (
            ["we're out of olive oil", "add bananas", "and eggs too"],
            ["olive oil", "bananas", "eggs"],
        ),
        (["add something to the shopping list", "rice"], ["rice"]),
        (["can you, um, can you put, put foil on the, on the shopping list"], ["foil"]),
        (["add milk, milk chocolate and tea to my list"], ["milk", "milk chocolate", "tea"]),
        (["note that down"], []),
        (["don't add milk to the shopping list"], []),
        (["add glue to that list"], []),
        (
            ["add apples to the shopping list and pears to the costco list"],
            ["apples", "costco: pears"],
        ),
        (["add a map to the packing list", "The tent too."], ["packing: a map", "packing: tent"]),
        (["add leeks to my list", "swap the leeks for shallots"], ["shallots"]),
        (["add nails to my list", "move the nails to the DIY list"], ["diy: nails"]),
        (
            ["make a new list", "add soap and a towel to the gym list"],
            ["gym: soap", "gym: a towel"],
        ),
    ],
)
async def test_only_what_was_meant_is_stored(household, lines, stored):
    await household.say(*lines)
    assert await items(household) == stored


async def test_adding_twice_does_not_say_added_twice(household):
    said = await household.say(*["add jam to the shopping list"] * 2)
    assert said == "Jam is already on the shopping list."


async def test_part_of_a_word_removes_nothing(household):
    await put(household, "eggplant")
    await put(household, "the keyboard needs new batteries", name="notes")
    assert "There is no egg" in await household.say("take egg off the shopping list")
    assert await household.say("delete the note about the key") == "There is no such note."
    assert len(await items(household)) == 2


async def test_part_of_an_item_is_confirmed_first(household):
    await put(household, "ice cream")
    said = await household.say("take cream off the list")
    assert said == "Shall I take ice cream off the shopping list?"


THINGS = ["milk", "eggs", "$5 gift card", ".NET book", "The Hobbit", "The Hobbit 2"]


@pytest.mark.parametrize("gone", [["milk", "eggs"], *([thing] for thing in THINGS[2:])])
async def test_an_item_goes_by_its_exact_name(household, gone):
    await put(household, *THINGS)
    await household.say(f"take {' and '.join(gone)} off the shopping list")
    assert await items(household) == [thing for thing in THINGS if thing not in gone]


async def test_it_knows_its_lists_and_what_is_on_them(household):
    await put(household, "coffee")
    await put(household, "passport", name="packing")
    assert (await household.say("is coffee on the shopping list")).startswith("Yes")
    assert (await household.say("is tea on the shopping list")).startswith("No")
    assert "shopping list and the packing list" in await household.say("what lists do I have")


async def test_a_long_list_is_read_aloud_in_parts(household):
    await put(household, *(f"thing number {n}" for n in range(60)))
    first = await household.exchange("Jarvis, read my shopping list.")
    assert "go on" in first
    assert "59" not in first
    assert (await household.exchange("Jarvis, go on.")).startswith("Then thing number")


async def test_a_note_is_read_back_word_for_word(household):
    note = "dial *4821# or write to _sam_@example.com as <sam>"
    assert await household.say(f"make a note that {note}", "read my notes") == f"{note}."


async def test_a_note_past_the_limit_names_it(household):
    assert "1000" in (await household.say("make a note that " + "word " * 201)).replace(",", "")
    assert await items(household) == []


async def test_that_note_is_the_one_that_was_just_read(household):
    await put(household, "the van is late", "buy stamps", name="notes")
    said = await household.say("what did I note about the van", "delete that note")
    assert said == "Deleted the note: the van is late."


async def test_a_deleted_note_leaves_no_words_in_talk(household):
    await household.say("note that the safe opens with 4711", "delete the note about the safe")
    await household.until(lambda: len(household.named("turn_done")) == 2)
    assert "4711" not in (await household.api.get("console/transcript")).raise_for_status().text


def test_a_deleted_note_leaves_no_words_in_the_log(roomtone):
    lines = "note that the safe opens with 4711\ndelete the note about the safe\nwhat's 2 plus 2\n"
    assert "Deleted the note" in roomtone("ask", "--set=llm.provider=none", stdin=lines).stdout
    log = roomtone("log").stdout
    assert "2 plus 2" in log
    assert "4711" not in log


async def test_three_hundred_notes_are_read_a_few_at_a_time_and_none_is_missed(household):
    notes = [f"Note {n} says that {'the key is under the mat and ' * 3}so on." for n in range(300)]
    await put(household, *notes, name="notes")
    read = [await household.say("read my notes")]
    assert read[0] == f'{" ".join(notes[:5])} There are 295 more notes. Say "go on" for more.'
    read += [await household.say("go on") for _ in range(59)]
    assert all(note in " ".join(read) for note in notes)
    assert read[-1].endswith(notes[-1])


async def test_a_part_that_is_too_long_to_say_at_once_is_finished_before_the_next(household):
    await put(household, *(f"{'Word ' * 20}item{n}." for n in "abcdef"), name="notes")
    said = [
        await household.exchange(f"Jarvis, {line}.") for line in ("read my notes", "go on", "go on")
    ]
    assert re.findall(r"item(\w)", " ".join(said)) == list("abcdef")


async def test_additions_at_the_same_moment_cannot_overfill_a_list(household):
    await put(household, *map(str, range(997)))
    async with trio.open_nursery() as nursery:
        for n in range(5):
            asker = Conversation(household.app.open_channel("typed"), None)
            nursery.start_soon(asker.call, "add_to_list", {"items": [f"a{n}", f"b{n}"]})
    assert len(await items(household)) == 999


@pytest.mark.parametrize(
    "ending",
    ["is serviced in May", "is serviced today", "was paid for by Will", "is what we asked for"],
)
@pytest.mark.parametrize("opening", ["make a note that", "remember that"])
async def test_dictation_that_ends_in_small_words_loses_none(household, opening, ending):
    await household.say(f"{opening} the boiler {ending}")
    assert f"the boiler {ending}" in str(household.calls())
