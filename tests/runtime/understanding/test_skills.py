"""Skills as a plugin's author writes them."""

from typing import Annotated, Literal

import pytest
import trio

from roomtone import (
    DeclinedError,
    Duration,
    Effect,
    Host,
    Intent,
    Moment,
    Records,
    RoomtoneError,
    Turn,
    WebService,
    tool,
)
from roomtone.testing import HttpAnswer, plugin, serve_http

NO_MODEL = "llm.provider=none"


def offering(*tools, intents=()):
    return plugin(register_tools=lambda: list(tools), register_intents=lambda: list(intents))


@tool(
    effect=Effect.OWN_STATE,
    examples=[
        "feed the fish three pellets",
        "give the fish 2 pellets",
        "drop five pellets in the tank",
        "the fish need four pellets",
        "feed the fish",
    ],
)
async def feed_fish(pellets: int) -> str:
    """Feed the fish."""
    return f"Dropped {pellets}."


async def test_five_examples_are_enough_for_a_sixth_phrasing_and_a_question(start):
    async with start(NO_MODEL, fish=offering(feed_fish)) as assistant:
        ask = assistant.typed.ask
        assert await ask("could you throw the goldfish seven pellets") == "Dropped 7."
        assert await ask("it's time to feed my fish") == "How many pellets?"
        assert await ask("a dozen") == "Dropped 12."
    (asked,) = assistant.named("asked")
    assert (asked["name"], asked["missing"]) == ("feed_fish", ("pellets",))


@pytest.mark.parametrize(
    "said",
    [
        "don't feed the fish three pellets",
        "did I feed the fish three pellets",
        "I fed the fish three pellets",
        "feed the fish three pellets if they look hungry",
        "how do fish breathe",
    ],
)
async def test_talk_about_a_skill_does_not_run_it(start, said):
    async with start(NO_MODEL, fish=offering(feed_fish)) as assistant:
        assert "Dropped" not in await assistant.typed.ask(said)


async def test_a_doubtful_match_goes_to_the_model_and_is_offered_if_that_only_boasts(start):
    async with start(fish=offering(feed_fish)) as assistant:
        ask, said = assistant.typed.ask, "feed the fish two pellets on Friday"
        assistant.model.will("I've fed them.")
        assert await ask(said) == "Shall I feed fish, with pellets 2?"
        assert "feed_fish" in assistant.model.offers[0]


async def test_templates_work_with_no_encoder(start):
    async with start(NO_MODEL, "meaning.provider=none", fish=offering(feed_fish)) as assistant:
        assert await assistant.typed.ask("please give my fish six pellets") == "Dropped 6."
        assert "5 minutes" in await assistant.typed.ask("set a timer for five minutes")


async def test_each_type_parses_its_own_slot(start):
    async def beds():
        return ["Rose Bed", "herb garden"]

    @tool(
        effect=Effect.OWN_STATE,
        examples=["water the {bed:lawn} gently for ten minutes tomorrow at 7"],
    )
    async def water(
        bed: Annotated[str, Records(beds, "bed")],
        how: Literal["gently", "hard"],
        seconds: Duration,
        when: Moment,
    ) -> str:
        """Water a bed."""
        return f"{bed} {how} {seconds} {when.hour}:{when.minute}"

    async with start(NO_MODEL, garden=offering(water)) as assistant:
        said = "water the {} hard for an hour and a half at quarter past six"
        assert await assistant.typed.ask(said.format("roses")) == "Rose Bed hard 5400 6:15"
        assert await assistant.typed.ask(said.format("pond")) == "There is no bed called pond."


async def test_an_intents_slots_are_typed_and_kept_as_written(start):
    @tool(effect=Effect.NONE)
    async def lend(count: int, thing: str, person: str) -> str:
        """Note a loan."""
        return f"{count}/{thing}/{person}"

    loans = offering(lend, intents=[Intent(lend, ["i lent {count} of the {thing} to {person}"])])
    async with start(loans=loans) as assistant:
        said = await assistant.typed.ask("I lent four of the DVD-R to Seán McDonald-O'Neil")
    assert said == "4/DVD-R/Seán McDonald-O'Neil"


async def test_a_tool_can_decline_a_sentence(start):
    @tool(effect=Effect.NONE, examples=["where is the {thing:stapler}"])
    async def find(thing: str) -> str:
        """Find a thing."""
        raise DeclinedError

    async with start(finder=offering(find)) as assistant:
        assert await assistant.typed.ask("where is the equator") == "Unscripted."


def misnamed_example():
    @tool(effect=Effect.NONE, examples=["wave {tims} times"])
    async def wave(times: int) -> str:
        """Wave."""

    return [wave]


@pytest.mark.parametrize(
    ("hooks", "cause"),
    [
        ({"register_tools": misnamed_example}, "tims"),
        ({"register_intents": lambda: [Intent(feed_fish, ["feed {pelets}"])]}, "pelets"),
        (
            {"register_migrations": lambda: ["CREATE TABLE a (b); CREATE TABLE c (d)"]},
            "Migration 1",
        ),
    ],
)
async def test_an_authors_slip_is_reported_at_load(start, hooks, cause):
    async with start(slip=plugin(**hooks)) as assistant:
        assert cause in assistant.status.problems["slip plugin"]


def asking(then):
    @tool(effect=Effect.NONE, examples=["which bin goes out"])
    async def bins(turn: Turn) -> str:
        """Ask about the bins."""
        turn.ask("Which bin, green or black?", lambda answer: then(turn, answer))
        return ""

    return offering(bins)


async def repeat(turn, answer):
    return f"You said {answer}"


@pytest.mark.parametrize(
    ("said", "reply"),
    [
        ("the green one", "You said the green one"),
        ("tell me about the moon", "Unscripted."),
        ("what's 2 plus 2", "That's 4."),
        ("never mind", "Okay."),
    ],
)
async def test_a_question_does_not_swallow_a_request(start, said, reply):
    async with start(bins=asking(repeat)) as assistant:
        await assistant.typed.ask("which bin goes out")
        assert await assistant.typed.ask(said) == reply
        assert await assistant.typed.ask("black") == "Unscripted."


async def test_questions_chain(start):
    async def again(turn, answer):
        turn.ask("Which day?", lambda day: repeat(turn, f"{answer} {day}"))
        return ""

    async with start(bins=asking(again)) as assistant:
        await assistant.typed.ask("which bin goes out")
        assert await assistant.typed.ask("green") == "Which day?"
        assert await assistant.typed.ask("Monday") == "You said green Monday"


async def refuse(turn, answer):
    raise RoomtoneError("There is no such bin.")


async def hang(turn, answer):
    await trio.sleep_forever()


@pytest.mark.parametrize(
    ("then", "reply"), [(refuse, "There is no such bin."), (hang, "No answer came")]
)
async def test_an_answers_handler_fails_as_a_tool_does(start, then, reply):
    async with start(bins=asking(then)) as assistant:
        await assistant.typed.ask("which bin goes out")
        assert reply in await assistant.typed.ask("blue")


@pytest.mark.parametrize(
    ("pause", "answer", "taken"),
    [
        (0, "Green.", True),
        (18, "Green.", True),
        (25, "Green.", False),
        (55, "Jarvis, green.", True),
    ],
)
async def test_an_answer_needs_the_name_only_after_twenty_seconds(start, pause, answer, taken):
    async with start(bins=asking(repeat)) as assistant:
        await assistant.exchange("Jarvis, which bin goes out?")
        await trio.sleep(pause)
        await assistant.hear(answer, then=4)
    assert ("You said" in assistant.texts("spoken")[-1]) == taken


async def test_it_can_say_an_announcement_again(assistant):
    await Host(assistant.app, "bins").say("The bins go out tonight.")
    assert await assistant.exchange("Jarvis, say that again.") == "The bins go out tonight."


async def test_with_no_speaker_an_announcement_is_shown(start):
    async with start("audio.provider=none") as assistant:
        await Host(assistant.app, "bins").say("The bins go out tonight.")
    assert "The bins go out tonight." in assistant.texts("notice")


async def test_a_service_can_poll_a_server_on_the_virtual_clock(start):
    levels = []

    async def poll():
        async with WebService.open("The tank", tank.url) as service:
            while True:
                levels.append(await service.json("GET", "level"))
                await trio.sleep(60)

    with serve_http(HttpAnswer.json(3), HttpAnswer.json(2)) as tank:
        async with start(tank=plugin(register_services=lambda: {"poll": poll})):
            await trio.sleep(150)
    assert levels == [3, 2, 2]
