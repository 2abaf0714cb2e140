"""The real engines, through the checks that plugin authors get."""

import json

import pytest

from roomtone import Audio, testing
from tests.rigs.engines import SMALLEST_MODEL

pytestmark = pytest.mark.real


def test_the_built_in_engines_keep_their_contracts(engines, lines, room_here):
    speech = Audio.joined([Audio.silence(0.5, lines["timer"].rate), lines["timer"]])

    async def check(engines, room):
        testing.check_voice_detector(await room.detector.get(), speech)
        await testing.check_recogniser(await engines.recogniser.get(), speech, "minutes")
        await testing.check_voice(await engines.voice.get())
        await testing.check_model(await engines.model.get())
        await testing.check_audio_device(await room.audio.get())

    engines(check, SMALLEST_MODEL)


def test_enter_alone_gets_setup_past_a_missing_device(roomtone):
    run = roomtone("setup", "--json", "--set=audio.input=Yeti", stdin="\n\n")
    asked = [e["key"] for e in map(json.loads, run.stdout.splitlines()) if e["event"] == "question"]
    assert asked == ["audio.input", "audio.output"]


def test_setup_asks_again_after_a_bad_answer_and_saves_only_the_good(roomtone, own_room, home):
    answers = ["7", "Yeti", "n", "2", "y", "2", "123"]  # The room is silent, hence the "y".
    run = roomtone("setup", "--json", stdin="\r\n".join(answers), env=own_room.env)
    assert own_room.played().samples.max() > 0.1
    checks = [e["ok"] for e in map(json.loads, run.stdout.splitlines()) if e["event"] == "check"]
    assert checks == [False, False, False, True, False]
    saved = (home / "settings.toml").read_text().split()
    assert saved == ["[audio]", "input", "=", '"Room-Microphone"', "output", "=", '"Room-Speaker"']
