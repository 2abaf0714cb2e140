from typing import Annotated, Literal

import trio

from roomtone import Records, Tool, tool
from roomtone.testing import plugin


async def hints_of(assistant, words="Jarvis, hello."):
    await assistant.hear(words, then=1)
    return assistant.recogniser.hints[-1]


async def test_a_plugins_choices_and_records_are_likely_without_its_asking(start):
    async def plants():
        return ["monstera"]

    @tool()
    async def feed(plant: Annotated[str, Records(plants, "plant")], food: Literal["kelp"]) -> str:
        """Feed a plant."""

    schema = {"type": "object", "properties": {"mode": {"enum": ["eco_wash", 3]}}}
    washer = Tool.from_schema("wash", "Wash.", schema, feed)
    async with start(own=plugin(register_tools=lambda: [feed, washer])) as assistant:
        assert {"monstera", "kelp", "eco wash"} <= set((await hints_of(assistant)).likely)


async def test_the_users_timers_and_items_are_likely_but_not_notes_or_yes_and_no(assistant):
    await assistant.typed.ask("set a quinoa timer for ten minutes")
    await assistant.typed.ask("add tahini to the shopping list")
    await assistant.typed.ask("make a note that code is secret")
    hints = await hints_of(assistant)
    assert {"quinoa", "tahini", "timer"} <= set(hints.likely)
    assert {"yes", "no", "secret"}.isdisjoint(" ".join(hints.known).split())


async def test_the_answers_to_an_open_question_come_first(assistant):
    await assistant.typed.ask("set a tea timer for ten minutes")
    await assistant.typed.ask("set a bread timer for an hour")
    await assistant.typed.ask("add tahini to the shopping list")
    await assistant.exchange("Jarvis, cancel the timer.")
    assert set((await hints_of(assistant, "The tea one.")).likely[:2]) == {"tea", "bread"}


async def test_a_long_list_is_leaned_on_only_where_it_bears_on_what_was_heard(assistant):
    items = [f"thing{letter}{other}" for letter in "abcdefghij" for other in "abcdefghij"]
    await assistant.typed.ask(f"add dried figs, {', '.join(items)} to the shopping list")
    first = await hints_of(assistant, "Jarvis, take dried pigs/figs off the list.")
    assert "dried figs" in first.known
    assert "dried figs" not in first.likely
    assert "dried figs" in assistant.second_recogniser.hints[-1].likely


async def test_records_that_hang_or_crash_do_not_make_it_deaf(start):
    async def crash():
        raise ZeroDivisionError

    @tool()
    async def pick(
        one: Annotated[str, Records(trio.sleep_forever, "a")],
        other: Annotated[str, Records(crash, "b")],
    ) -> str:
        """Pick."""

    async with start(own=plugin(register_tools=lambda: [pick])) as assistant:
        assert (await assistant.exchange("Jarvis, what time is it?")).startswith("It's")
