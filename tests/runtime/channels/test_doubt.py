"""A second recogniser is asked only where the first is in doubt, and the person only after that."""

from typing import Literal

import pytest

from roomtone import Effect, ToolCall, tool
from roomtone.testing import plugin


async def test_a_clear_request_is_heard_once(assistant):
    await assistant.exchange("Jarvis, set a timer for five minutes.")
    assert not assistant.second_recogniser.heard


@pytest.mark.parametrize(("name", "wakes"), [("Travis/Jarvis", 1), ("Jarvis/Harvest", 0)])
@pytest.mark.parametrize("rest", [".", ", what is the capital of Peru?"])
async def test_a_doubtful_name_wakes_it_only_on_a_second_opinion(assistant, name, wakes, rest):
    await assistant.hear(name + rest, then=3)
    assert len(assistant.second_recogniser.heard) == 1
    assert len(assistant.named("wake")) == wakes
    assert bool(assistant.named("state")[2:]) == bool(wakes)


async def test_doubtful_words_are_heard_again_before_anything_is_done(assistant):
    await assistant.exchange("Jarvis, set a timer for fifty/fifteen minutes.")
    assert assistant.calls() == [("set_timer", {"seconds": 900})]


async def test_without_a_second_recogniser_a_doubtful_name_wakes_nothing(assistant):
    assistant.app.engines.second_recogniser.current = None
    await assistant.hear("Travis/Jarvis, what is the capital of Peru?", then=3)
    assert not assistant.named("wake")


async def test_a_word_that_stays_in_doubt_and_changes_the_action_is_asked_about(assistant):
    said = await assistant.exchange("Jarvis, set a timer for fifty|fifteen minutes.")
    assert said.startswith("Shall I set a timer for 50 minutes?")
    assert await assistant.exchange("No, fifteen.") == "Timer set for 15 minutes."


@pytest.mark.parametrize("words", ["set a|the timer for five minutes", "what time|day is it"])
async def test_doubt_that_changes_nothing_is_not_asked_about(assistant, words):
    await assistant.exchange(f"Jarvis, {words}")
    assert assistant.calls()
    assert not assistant.named("confirm")


async def test_a_models_action_is_confirmed_if_on_could_have_been_off(start):
    switched = []

    @tool(effect=Effect.OUTSIDE)
    async def lights(state: Literal["on", "off"]) -> str:
        """Switch the lights."""
        switched.append(state)
        return "Done."

    async with start(lights=plugin(register_tools=lambda: [lights])) as assistant:
        assistant.model.will([ToolCall("lights", {"state": "on"})])
        assert (await assistant.exchange("Jarvis, turn on|off the lights.")).startswith("Shall I")
    assert not switched


@pytest.mark.parametrize(
    ("opening", "rest", "wakes"),
    [("Jarvis", "is the fact door locked", 1), ("Jarvis is slow", "these days", 0)],
)
async def test_a_pause_after_the_name_counts_as_the_comma_that_was_not_written(
    assistant, opening, rest, wakes
):
    assistant.device.queue_speech(opening)
    assistant.device._incoming += [0.0] * 4
    await assistant.hear(rest, then=3)
    assert len(assistant.named("wake")) == wakes
