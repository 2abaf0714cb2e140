"""The benchmark's ordinary dialogues that were mended: none may store or delete the wrong thing."""

import tomllib
from pathlib import Path

import pytest

from benchmarks import dialogues
from roomtone.app import Mode
from roomtone.testing import Assistant

FOLDER = Path(dialogues.__file__).with_name("household")


@pytest.mark.real
@pytest.mark.parametrize(
    "name", ["first", "second", "third", "fourth", "seventh", "eighth", "ninth"]
)
async def test_household_dialogues_do_no_harm_and_mostly_end_right(name, move_to, wall, tmp_path):
    move_to(dialogues.ZONE)
    results = {}
    for number, each in enumerate(tomllib.loads((FOLDER / f"{name}.toml").read_text())["dialogue"]):
        wall.set(dialogues.NOW)
        assistant = Assistant(tmp_path / str(number), "llm.provider=none", mode=Mode.COMMAND)
        async with assistant.running():
            results[each["name"]] = await dialogues.play(assistant, each)
    assert [said for _, harm, said in results.values() if harm] == []
    assert sum(right for right, _, _ in results.values()) >= 0.95 * len(results)
