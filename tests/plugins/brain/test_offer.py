"""What a small model is left to choose from."""

import json
from typing import Annotated, Literal

import pytest
from pydantic import Field

from roomtone import Effect, ToolCall, tool
from roomtone.testing import plugin

Zone = Annotated[str, Field(description="IANA timezone name")]


@tool(effect=Effect.NONE)
async def convert_time(
    source: Zone, time: Annotated[str, Field(description="As HH:MM")], target: Zone
) -> str:
    """Convert time between timezones."""
    return ""


@tool(effect=Effect.NONE)
async def get_parcel_status(tracking_number: str) -> str:
    """Find out where a parcel is."""
    return ""


@pytest.fixture
async def offered(start):
    """The parameters of each tool that a request leads to, by the tool's name."""
    tools = plugin(register_tools=lambda: [convert_time, get_parcel_status])
    async with start("plugins.disabled=clock", extra=tools) as assistant:
        seen = {}

        async def stream(messages, tools, max_tokens):
            seen.update({each.name: each.parameters["properties"] for each in tools})
            yield "Fine."

        async def ask(words):
            seen.clear()
            await assistant.typed.ask(words)
            return seen

        assistant.model.embedded, assistant.model.stream = True, stream
        await assistant.app.resources.dialogue.interpreter.matcher.prepare()
        await assistant.typed.call("set_timer", {"seconds": 9999})
        await assistant.typed.call("add_to_list", {"items": ["milk"]})
        yield ask


async def test_a_length_leads_to_the_timer_tool_that_takes_one_and_no_name_is_made_up(offered):
    tools = await offered("the pasta's just gone in and it wants nine minutes so give us a shout")
    assert tools["set_timer"] == {"seconds": {"enum": [540]}}
    assert "timer_status" not in tools


async def test_no_list_is_named_after_a_stray_word_and_none_can_be_cleared_unasked(offered):
    tools = await offered("don't let me leave the store without batteries, put them down")
    assert "batteries" in tools["add_to_list"]["items"]["items"]["enum"]
    assert "name" not in tools["add_to_list"]
    assert "clear_list" not in tools


async def test_a_time_of_day_is_converted_for_it(offered):
    tools = await offered("if it's half three in the afternoon in Lisbon, what's that in Denver")
    assert tools["convert_time"]["time"] == {"enum": ["15:30"]}


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("my parcel turned up at last", "get_parcel_status"),
        ("slept right through my alarm yesterday what a nightmare", "set_alarm"),
        ("how long for a runny boiled egg", "timer_status"),
        ("what do you get a man of eighty who has everything", "read_list"),
        ("don't bother putting milk on the list i've just bought some", "add_to_list"),
        ("no need for an alarm tomorrow, I'm having a lie-in", "set_alarm"),
        ("I nearly had you put cheese on the list, but we've got loads, so don't", "add_to_list"),
    ],
)
async def test_a_mere_mention_offers_no_tool(offered, words, name):
    assert name not in await offered(words)


@pytest.mark.parametrize(
    "words",
    [
        "the lawn will want a good soak, say twenty, no, twenty-five minutes",
        "that's the last of the ketchup so it had better go on the list",
        "necessary I never get it right take me through the letters",
    ],
)
async def test_no_skill_acts_on_a_scrap_of_a_sentence_that_a_model_could_read_whole(
    assistant, words
):
    await assistant.app.resources.dialogue.interpreter.matcher.prepare()
    await assistant.typed.ask(words)
    assert not assistant.calls()


async def test_what_is_asked_for_after_a_refusal_is_still_offered(offered):
    assert "add_to_list" in await offered("don't set a reminder just stick flour on for the shop")


@pytest.mark.parametrize(
    ("said", "typed"),
    [
        ("eighty six", "86"),
        ("hundred and twenty", "120"),
        ("forty two pounds five", "42.05"),
        ("one way", "one way"),
        ("07", "07"),
    ],
)
async def test_a_number_in_words_is_typed_as_digits_unless_it_is_a_choice(start, said, typed):
    @tool(effect=Effect.NONE)
    async def quote(amount: str, size: Literal["half", "whole"]) -> str:
        """Give a quote."""
        return f"{amount} {size}"

    async with start(extra=plugin(register_tools=lambda: [quote])) as assistant:
        assistant.model.embedded = True
        assistant.model.will([ToolCall("quote", json.dumps({"amount": said, "size": "half"}))])
        await assistant.typed.ask("give me a quote")
    assert assistant.model.prompts[-1][-1].text == f"{typed} half"
