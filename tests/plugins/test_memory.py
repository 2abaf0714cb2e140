import json
import random
import subprocess
import sys
import time

import pytest

from roomtone.storage.journal import Journal, read_entries
from roomtone.storage.store import Store
from roomtone_plugins.memory.facts import MIGRATIONS

NO_MODEL = "--set=llm.provider=none"


async def test_a_fact_is_stored_word_for_word_and_reaches_only_the_relevant_prompt(assistant):
    fact = 'my Wi-Fi password is "Zoë" OR NEAR(x*)'
    await assistant.typed.ask(f"Please remember that {fact}")
    assert not assistant.model.prompts
    await assistant.typed.ask("start fresh")
    await assistant.typed.ask('Which passwords" do I have?')
    await assistant.typed.ask("Why do birds sing?")
    assert [fact in prompt[-1].text for prompt in assistant.model.prompts] == [True, False]


async def test_an_ambiguous_forget_reads_back_and_deletes_nothing(assistant):
    ask = assistant.typed.ask
    await ask("remember that Sam likes tea")
    await ask("remember that Sam hates rain")
    assert "Sam likes tea" in await ask("forget what I told you about Sam")
    assert await ask("forget that Sam likes tea") == 'Forgotten: "Sam likes tea."'
    assert await ask("what do you remember") == 'You told me: "Sam hates rain."'
    await ask("hello")
    assert "tea" not in str([message.text for message in assistant.model.prompts[-1][1:]])


async def test_forget_that_spares_a_fact_from_an_earlier_conversation(assistant, wall):
    await assistant.typed.ask("remember that Sam likes tea")
    wall.jump(10)
    await assistant.typed.ask("what time is it")
    assert "forgot nothing" in await assistant.typed.ask("forget that")


def test_no_copy_of_a_forgotten_fact_stays_on_disk(roomtone, home):
    program = [sys.executable, "-m", "roomtone", "ask", NO_MODEL]
    roomtone(
        "ask", NO_MODEL, stdin="remember that Sam likes tea\nremember that the pin is zq4711\n"
    )
    with subprocess.Popen(program, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as ask:
        for line in ["what do you remember about the pin", "forget the pin", "go ahead"]:
            print(line, file=ask.stdin, flush=True)
            answer = ask.stdout.readline()
        assert answer == 'Forgotten: "the pin is zq4711."\n'
        on_disk = b"".join(file.read_bytes() for file in home.rglob("*") if file.is_file())
    assert b"zq4711" not in on_disk
    assert "Sam likes tea" in roomtone("log").stdout


def test_the_commands_list_search_export_and_delete(roomtone):
    roomtone("ask", NO_MODEL, stdin="remember that Zoë likes tea\nremember that I cycle to work\n")
    assert json.loads(roomtone("memory", "search", "zoe", "--json").stdout)["id"] == 1
    assert "nothing was deleted" in roomtone("memory", "delete", 1, 9).stderr
    assert roomtone("memory", "delete", 1).stdout == "Deleted 1.\n"
    exported = json.loads(roomtone("memory", "export").stdout)
    assert [fact["text"] for fact in exported] == ["I cycle to work"]


@pytest.mark.parametrize("seed", range(3))
def test_what_was_confirmed_survives_a_kill(roomtone, seed):
    chance = random.Random(seed)
    lines = "".join(f"remember that n is {n}\nset a timer for {n + 1} hours\n" for n in range(40))
    program = [sys.executable, "-m", "roomtone", "ask", NO_MODEL]
    with subprocess.Popen(program, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as ask:
        print(lines, file=ask.stdin, flush=True)
        said = "".join(ask.stdout.readline() for _ in range(chance.randint(2, 30)))
        time.sleep(chance.random() / 50)
        ask.kill()
        said += ask.stdout.read()
    assert roomtone("memory", "list").stdout.count("n is") >= said.count("remember") > 0
    assert roomtone("ask", "timer status").stdout.count("left") >= said.count("set for") > 0


@pytest.mark.parametrize(
    ("place", "asked"),
    [
        ("Hauptstraße", "Hauptstraße"),
        ("Hauptstraße", "HAUPTSTRASSE"),
        ("İzmir", "İzmir"),
        ("İzmir", "izmir"),
    ],
)
async def test_a_fact_in_any_letters_is_found_and_forgotten(assistant, home, place, asked):
    ask, app = assistant.typed.ask, assistant.app
    with Journal(home / "logs").open() as app.journal:
        app.bus.observe(app.journal.note)
        await ask(f"remember that Sam lives in {place}")
        assert len((await assistant.api.post("memory/search", json={"words": asked})).json()) == 1
        await ask(f"how big is {place}")
        await ask(f"forget about {asked}")
        assert (await ask("go ahead")).startswith("Forgotten")
    assert place not in str(read_entries(home / "logs"))
    assert (await assistant.api.get("memory")).json() == []


async def test_facts_that_the_first_release_indexed_are_found_and_counted_truly(start, home):
    old = Store(home / "roomtone.db", {"memory": MIGRATIONS[:3]}, print)
    facts = json.dumps([f"parcel {n} is in Hauptstraße" for n in range(1210)])
    await old.execute("memory", "INSERT INTO facts SELECT NULL, value, 1 FROM json_each(?)", facts)
    old.close()
    async with start() as assistant:
        found = await assistant.api.post("memory/search", json={"words": "Hauptstraße"})
        assert len(found.json()) == 1210
        ask = assistant.typed.ask
        assert (await ask("what do you remember about parcels")).endswith("And 1207 more.")
        assert (await ask("go on")).endswith("And 1204 more.")
        await ask("Why is a parcel in Hauptstraße?")
        assert 0 < assistant.model.prompts[-1][-1].text.count("once told you") <= 10
