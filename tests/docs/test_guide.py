"""Runs the guide's examples as they stand in it."""

import io
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
import trio

from roomtone import hookspecs
from roomtone.testing import (
    HttpAnswer,
    check_judge,
    check_responder,
    check_speech_filter,
    check_voice,
    serve_http,
)

DOCS = Path(__file__).resolve().parents[2] / "docs"
GUIDE = "".join((DOCS / f"{page}.md").read_text() for page in ("plugins", "skills", "hooks"))
EXAMPLES = dict(re.findall(r"```python\n# (\w+)\.py\n(.*?)```", GUIDE, re.DOTALL))


@pytest.fixture
def save(home):
    def save_examples(*names):
        (home / "plugins").mkdir()
        for name in names:
            (home / "plugins" / f"{name}.py").write_text(EXAMPLES[name])

    return save_examples


def defined_in(example):
    exec(EXAMPLES[example], names := {})
    return names


def test_no_hook_or_example_is_left_out():
    assert [h for h in dir(hookspecs) if h.startswith("register_") and h not in GUIDE] == []
    assert len(EXAMPLES) == GUIDE.count("```python")
    assert [name for name in EXAMPLES if f'"{name}"' not in Path(__file__).read_text()] == []


@pytest.mark.real
def test_the_guides_own_tests_pass_outside_this_suite(tmp_path):
    for name in ("fish", "test_fish"):
        (tmp_path / f"{name}.py").write_text(EXAMPLES[name])
    run = subprocess.run([sys.executable, "-m", "pytest"], cwd=tmp_path, capture_output=True)
    assert b"3 passed" in run.stdout, run.stdout.decode()


async def test_the_first_skill_answers_as_its_table_says(save, start):
    save("fish")
    *rows, (refused, _) = re.findall(r"\n\| (.*(?:fish|dozen).*[.?]) \| (.*) \|", GUIDE)
    async with start() as assistant:
        assert [(said, await assistant.typed.ask(said)) for said, _ in rows] == rows
        calls = len(assistant.calls())
        await assistant.typed.ask(refused)
        assert (len(assistant.calls()), len(assistant.model.prompts)) == (calls, 1)
    assert len(rows) == 3


async def test_a_skill_chooses_corrects_confirms_and_undoes(save, start):
    save("plants")
    async with start() as assistant:
        ask = assistant.typed.ask
        assert "tomato plants or chilli plants?" in await ask("water the plants for a minute")
        assert await ask("the second") == "Watering the chilli plants for 1 minute."
        assert await ask("no, make that ten") == "Watering the chilli plants for 10 minutes."
        assert await ask("undo") == "I've stopped watering the chilli plants."
        assert await ask("water the fern for two hours") == "Shall I flood the fern?"


async def test_an_intent_comes_before_a_built_in_skill(save, start):
    save("dice")
    async with start() as assistant:
        await assistant.typed.ask("roll a twenty sided die")
    assert assistant.calls() == [("roll_die", {"sides": 20})]


async def test_a_web_service_is_asked_with_its_key(save, start, monkeypatch):
    save("tank")
    monkeypatch.setenv("TANK_KEY", "k1")
    with serve_http(HttpAnswer.json(40)) as tank:
        async with start(f"tank.url={tank.url}") as assistant:
            assert await assistant.typed.ask("how full is the tank") == "It's 40 percent full."
    assert tank.asked[0].headers["X-Key"] == "k1"


async def test_a_plugin_speaks_first(save, start, home):
    save("washing")
    async with start() as assistant:
        await trio.sleep(30)
        (home / "washed").touch()
        await assistant.until(lambda: assistant.texts("spoken") == ["The washing is done."])


async def test_a_follow_up_question_is_answered_without_the_name(save, start):
    save("tea")
    async with start() as assistant:
        assert await assistant.exchange("Jarvis, make some tea") == "What kind?"
        assert await assistant.exchange("Earl Grey.") == "One earl grey, coming up."


async def test_settings_and_data_outlast_a_restart(save, start):
    save("water")
    for count in (1, 2):
        async with start("water.goal=3") as assistant:
            assert await assistant.typed.ask("I drank a glass") == f"That's {count} of 3."
            await assistant.typed.ask("is that enough water?")
            assert "3 glasses" in assistant.model.prompts[0][-1].text


async def test_a_routes_card_is_answered_on_a_screen(save, start):
    save("door")
    async with start() as assistant:

        async def answer():
            await assistant.until(lambda: assistant.status.cards)
            await assistant.controls.choose(*assistant.status.cards, "Open")

        assistant.nursery.start_soon(answer)
        assert (await assistant.api.post("door/ring")).json() == "Open"


def test_a_single_file_gets_its_command(save, roomtone):
    save("door")
    assert "Ring the doorbell." in roomtone("doorbell", "--help").stdout
    listed = map(json.loads, roomtone("plugin", "list", "--json").stdout.splitlines())
    assert {line["name"]: line["health"] for line in listed}["door"] == "ok"


async def test_judges_filters_and_pronunciations_apply(save, start):
    save("manners")
    check_judge(defined_in("manners")["MagicWord"]())
    check_speech_filter(defined_in("manners")["Calm"])
    async with start() as assistant:
        await assistant.hear("Jarvis, where is it?", then=2)
        assert assistant.named("ignored")[0]["reason"] == "impolite"
        assistant.model.will("In Leicester!")
        assert await assistant.exchange("Jarvis, please say where it is") == "In Lester."


async def test_engines_replace_the_built_in_ones(save, start, tmp_path):
    save("parrot")
    await check_voice(defined_in("parrot")["Beeps"]())
    await check_responder(defined_in("parrot")["Parrot"](), tmp_path)
    async with start("brain.provider=parrot", "tts.provider=beeps") as assistant:
        assert await assistant.exchange("Jarvis, why not?") == "You said: why not?"
        assert not assistant.voice.texts


async def test_a_plugins_own_channel_speaks_through_its_speaker_and_not_the_rooms(save, start):
    save("intercom")
    async with start() as assistant:
        for text, answer in {"what time is it": "It's", "read my notes": "Only my owner"}.items():
            response = await assistant.api.post("intercom", params={"text": text})
            assert response.json().startswith(answer)
        assert {event["channel"] for event in assistant.named("spoken")} == {"intercom"}
        assert not assistant.device.seconds_played


async def test_a_view_shows_what_is_spoken(assistant):
    show, screen = defined_in("ticker")["register_view"](), io.StringIO()
    assistant.nursery.start_soon(show, assistant.controls, screen)
    await assistant.exchange("Jarvis, set a timer for one minute")
    await assistant.until(lambda: screen.getvalue() == "Timer set for 1 minute.\n")


async def test_one_plugin_implements_anothers_hook_and_loads_without_it(save, start):
    save("jokes", "puns")
    async with start() as assistant:
        assert "echo" in await assistant.typed.ask("tell me a joke")
    async with start("plugins.disabled=jokes") as assistant:
        assert not assistant.status.problems
