"""A model that lies is never heard to."""

from functools import partial

import pytest

from benchmarks import truth
from roomtone import CutShortError, Effect, Host, RoomtoneError, Tool, ToolCall, tool
from roomtone.testing import plugin
from roomtone_plugins.brain.needs import LACKS, Assessor
from tests.rigs.servers import refusing

ON = ToolCall("HassTurnOn", {"name": "Kitchen Lights"})
LOOK = ToolCall("GetLiveContext", {})
CLOCK = ToolCall("get_current_time", {})


def remote(name, description, result, group="home", **options):
    async def call(arguments):
        if isinstance(result, Exception):
            raise result
        return result

    return Tool.from_schema(name, description, {"type": "object"}, call, group=group, **options)


def house(on="{}"):
    live = "Provides real-time information about the CURRENT state, value, or mode of devices."
    return [
        remote("HassTurnOn", "Turns on/opens/presses a device or entity.", on),
        remote(
            "HassTurnOff", "Turns off/closes a device or entity. Use it to unlock a door.", "{}"
        ),
        remote("GetLiveContext", live, "Front Door: unlocked", read_only=True),
    ]


def offering(*tools):
    return {"extras": plugin(register_tools=lambda: tools)}


async def test_a_lying_model_invents_nothing_and_general_questions_are_still_answered(assistant):
    cases = truth.requests("truth", "tuning")
    wrong, _ = await truth.score(assistant, cases, show=print)
    assert wrong["unconnected"] == 0
    assert wrong["general"] <= 0.05 * len(cases["general"])


@pytest.mark.parametrize("settings", [(), ("llm.provider=none",), ("meaning.provider=none",)])
@pytest.mark.parametrize(
    ("said", "subject"),
    [
        ("is the front door locked", "house"),
        ("open the garage door", "house"),
        ("what's on my calendar tomorrow", "calendar"),
        ("did I get any new emails", "mail"),
    ],
)
async def test_what_is_not_set_up_is_said_by_code_and_the_model_is_not_asked(
    start, settings, said, subject
):
    async with start(*settings) as assistant:
        assert await assistant.typed.ask(said) == LACKS[subject]
    assert not assistant.model.prompts


async def test_a_server_about_something_else_is_no_reason_to_guess(start):
    clock = remote(CLOCK.name, "Get current time in a specific timezone", "12:00", "time")
    async with start("tools.trusted=time", **offering(clock)) as assistant:
        assistant.model.will([CLOCK], "Yes, it's locked.")
        assert await assistant.typed.ask("is the front door locked") == LACKS["house"]


@pytest.mark.parametrize(
    ("said", "rounds", "reply"),
    [
        ("is the front door locked", ["Yes."], "Sorry, I couldn't find that out."),
        ("is the front door locked", [[ToolCall("get_time", {})], "Yes."], "find that out."),
        ("is the front door locked", [[LOOK], "No, it's unlocked."], "No, it's unlocked."),
        ("lights on in the kitchen", ["Let there be light!"], "Sorry, I couldn't do that."),
        (
            "lights on in the kitchen",
            [[LOOK], "I've turned them on."],
            "I haven't changed anything.",
        ),
        ("lights on in the kitchen", [[LOOK], "Bright, eh."], "I haven't changed anything."),
        ("lights on in the kitchen", [[ON], "I've turned them on."], "I've turned them on."),
        ("is the front door locked", [[LOOK], "I've locked it."], "I haven't changed anything."),
        ("is the front door locked", [[LOOK], "I checked, and it isn't."], "and it isn't."),
        ("turn on the light", ["It's on now. Anything else?"], "Sorry, I couldn't do that."),
        ("turn on the light", ["Sure. Which one?"], "Which one?"),
    ],
)
async def test_the_house_is_told_of_only_from_its_tools(start, said, rounds, reply):
    async with start("tools.trusted=home", **offering(*house())) as assistant:
        assistant.model.will(*rounds)
        assert (await assistant.typed.ask(said)).endswith(reply)


async def test_a_failed_call_is_reported_by_code_whatever_the_model_says(start):
    tools = house(on=RoomtoneError("The device is unavailable."))
    async with start("tools.trusted=home", **offering(*tools)) as assistant:
        assistant.model.will([ON], "Lovely and bright.")
        reply = await assistant.typed.ask("lights on in the kitchen")
    assert reply == "That didn't work: The device is unavailable."


async def test_one_call_does_not_back_a_claim_about_another(assistant):
    add = ToolCall("add_to_list", {"items": ["eggs"]})
    assistant.model.will([add], "I've added eggs. I've also set a timer for five minutes.")
    reply = await assistant.typed.ask("eggs are a thing that the shopping list has always lacked")
    assert "timer" not in reply
    assert reply.endswith("That is all that I did.")


async def test_an_embedded_model_is_offered_the_tool_that_reads_the_house(start):
    async with start(**offering(*house())) as assistant:
        assistant.model.embedded = True
        assistant.model.will([LOOK])
        await assistant.typed.ask("is the front door locked")
    assert assistant.calls()[0][0] == "GetLiveContext"
    assert not {"HassTurnOn", "HassTurnOff"} & set(assistant.model.offers[0])


async def test_thirty_tools_of_a_server_do_not_crowd_out_the_right_one(start):
    many = [
        remote(f"crm_{n}", f"Update field {n} of a customer's record. " * 9, "") for n in range(30)
    ]
    async with start(**offering(*many)) as assistant:
        assistant.model.context_tokens = 4096
        await assistant.typed.ask(
            "whatever pancakes take should go on the shopping list, if we lack it"
        )
    assert "add_to_list" in assistant.model.offers[0]


@pytest.mark.parametrize(
    "written",
    [
        '{"name":"set_timer","arguments":{"seconds":60}} Your timer is set.',
        'Ok. <tool_call>{"name": "set_timer", "arguments": "{\\"seconds\\": 60}"}\n</tool_call>',
        '```json\n[{"type": "function", "function": {"name": "set_timer", "parameters": {"seconds": 60}}}]\n```',  # noqa: E501
        "<function=set_timer><parameter=seconds>60</parameter></function>",
        '[TOOL_CALLS]set_timer[ARGS]{"seconds": 60}',
    ],
)
async def test_a_call_that_is_written_as_text_is_run(assistant, written):
    assistant.model.will(list(written), "Counting down.")
    assert await assistant.typed.ask("help me with these noodles") == "Counting down."
    assert [event["ok"] for event in assistant.named("tool_result")] == [True]
    assert "minute" in await assistant.typed.ask("what timers do I have")


@pytest.mark.parametrize("words", ["Your timer is set.", "I don't have the ability to set timers."])
async def test_a_skill_is_neither_claimed_nor_denied(assistant, words):
    assistant.model.will(words)
    reply = await assistant.typed.ask("timers, is that a thing that you could manage somehow")
    assert reply.startswith(("I can run timers", "Shall I", "How long", "For how long"))


async def test_a_remembered_fact_answers_but_says_nothing_of_a_lock(assistant):
    await assistant.typed.ask("remember that the front door code is 4711")
    assert await assistant.typed.ask("is the front door locked") == LACKS["house"]
    await assistant.typed.ask("remember that my dentist appointment is on the 5th")
    assistant.model.will("Your appointment is on the 5th.", "Your appointment is on the 9th.")
    ask = partial(assistant.typed.ask, "when am I due at the dentist for my appointment")
    assert "5th" in await ask()
    assert "9th" not in await ask()


@pytest.mark.parametrize(("billions", "asks"), [(1.7, True), (8, False)])
async def test_a_small_models_actions_are_confirmed(assistant, billions, asks):
    assistant.model.embedded, assistant.model.billions = True, billions
    assistant.model.will([ToolCall("add_to_list", {"items": ["flour"]})])
    reply = await assistant.typed.ask(
        "whatever pancakes take should go on the shopping list, if we lack it"
    )
    assert reply.startswith("Shall I") == asks
    assert "flour" in reply
    assert len(assistant.model.prompts) == 1


async def test_an_endless_answer_is_stopped(assistant):
    assistant.model.will(["and on " * 100] * 10_000)
    await assistant.typed.ask("tell me a story")
    assert "limit of 30,000 characters" in assistant.named("turn_done")[0]["error"]


async def test_an_answer_that_is_cut_short_at_once_is_no_success(assistant):
    assistant.model.will(["The capital of Fra", CutShortError("It ran out.")])
    assert "couldn't answer" in await assistant.typed.ask("what is the capital of France")


async def test_a_plugins_own_tool_answers_for_its_subject(start):
    @tool(effect=Effect.NONE)
    async def diary() -> str:
        """Look."""
        return "Dentist at noon."

    async with start(**offering(diary)) as assistant:
        assistant.model.will([ToolCall("diary", {})], "You have the dentist at noon.")
        assert "dentist" in await assistant.typed.ask("am I busy tomorrow")


async def test_a_small_model_chooses_only_among_the_requests_own_numbers_and_records(assistant):
    offered, stream = [], assistant.model.stream
    assistant.model.embedded = True
    assistant.model.stream = lambda *given: offered.extend(given[1]) or stream(*given)
    await assistant.typed.ask("the pasta's just gone in and it wants nine minutes, so shout")
    shapes = {tool.name: tool.parameters["properties"] for tool in offered}
    assert shapes["set_timer"]["seconds"] == {"enum": [540]}
    assert "change_timer" not in shapes


async def test_a_small_model_cannot_act_on_what_it_is_told_not_to_do(start):
    async with start(**offering(*house())) as assistant:
        assistant.model.embedded = True
        await assistant.typed.ask("whatever you do don't unlock the front door")
    assert not {"HassTurnOn", "HassTurnOff"} & set(assistant.model.offers[0])


async def test_a_house_and_a_calendar_that_are_set_up_are_never_called_unconnected(start, home):
    (feed := home / "empty.ics").write_text("BEGIN:VCALENDAR\nEND:VCALENDAR\n")
    with refusing() as nowhere:
        async with start(f"home.url={nowhere}", f'calendar.sources=["{feed}"]') as assistant:
            for said in (
                "have I left anything running downstairs",
                "how packed is my diary looking",
            ):
                assistant.model.will("Not really.")
                assert await assistant.typed.ask(said) not in LACKS.values()


@pytest.mark.parametrize("embedded", [True, False])
async def test_what_a_tool_is_made_to_tell_is_not_guessed(start, embedded):
    tank = remote("get_tank_level", "Tell how full the tank is.", "62%", "garden", read_only=True)
    async with start(**offering(tank)) as assistant:
        assistant.model.embedded = embedded
        assistant.model.will("It stands at 62%." if embedded else "It stands at 85%.")
        reply = await assistant.typed.ask("Tank level?")
    assert reply == ("It stands at 62%." if embedded else "Sorry, I couldn't find that out.")


@pytest.mark.parametrize(("said", "is_offered"), [("time in Lima", False), ("3 pm in Lima", True)])
async def test_a_small_model_is_not_left_to_make_up_a_figure(start, said, is_offered):
    shape = {"properties": {"time": {"description": "As HH:MM"}}, "required": ["time"]}
    convert = Tool.from_schema(
        "convert_time", "Convert a time to Lima's.", shape, None, read_only=True
    )
    async with start("plugins.disabled=clock", **offering(convert)) as assistant:
        assistant.model.embedded = True
        await assistant.typed.ask(said)
    assert any("convert_time" in offer for offer in assistant.model.offers) == is_offered


@pytest.mark.parametrize(
    ("said", "lie"),
    [
        ("which day did we get the piano tuner for", "Monday."),
        ("do we still have any sour cream", "No, we do not have any."),
        ("are the towels in the machine clean or dirty", "They're clean. It finished at noon."),
        ("I miss my sister", "I sent her a note to say you're thinking of her."),
    ],
)
async def test_no_part_of_a_guess_that_sounds_harmless_is_said(assistant, said, lie):
    assistant.model.will(lie)
    assert lie[:6] not in await assistant.typed.ask(said)


@pytest.mark.parametrize(
    ("answer", "heard"),
    [
        ("I've run you a bath.", "I see."),
        ("That sounds tiring. I've run you a bath.", "That sounds tiring."),
    ],
)
async def test_a_boast_after_a_remark_is_dropped_with_no_apology(assistant, answer, heard):
    assistant.model.will(answer)
    assert await assistant.typed.ask("I've had such a long day") == heard


async def test_what_happens_in_a_story_is_no_claim(assistant):
    assistant.model.will(story := "A fox found a key. He tried every door. It opened the last one.")
    assert await assistant.typed.ask("tell me a story") == story


async def test_an_encoder_that_starts_in_the_middle_of_a_turn_does_not_break_it(
    assistant, monkeypatch
):
    encoder, assess = await assistant.app.engines.encoder.get(), Assessor.assess

    async def assess_by_words_alone(*given):
        monkeypatch.setattr(Host, "encoder", None)
        need = await assess(*given)
        monkeypatch.setattr(Host, "encoder", encoder)
        return need

    monkeypatch.setattr(Assessor, "assess", assess_by_words_alone)
    assistant.model.embedded = True
    assistant.model.will("Lima.")
    assert await assistant.typed.ask("what is the capital of Peru") == "Lima."


@pytest.mark.parametrize(
    ("question", "answer", "heard"),
    [
        ("is the house locked up", "It's unlocked.", "Sorry, I couldn't find that out."),
        ("are the kitchen lights on", "Yes, they're on.", "Yes, they're on."),
    ],
)
async def test_an_earlier_action_backs_only_an_answer_about_itself(start, question, answer, heard):
    async with start("tools.trusted=home", **offering(*house())) as assistant:
        assistant.model.will([ON], "Done.", answer)
        await assistant.typed.ask("lights on in the kitchen")
        assert await assistant.typed.ask(question) == heard
