"""Choosing the voice, its speed and its volume."""

import json

import numpy as np

ONLY_THE_VOICE = "--set=plugins.disabled=wake,weather,llm"


def records(run, event):
    return [e for e in map(json.loads, run.stdout.splitlines()) if e["event"] == event]


def test_setup_speaks_at_each_chosen_speed_and_volume(roomtone, own_room, home):
    answers = ["", "", "", "british", "1", "0.5", "loud", "20"]
    run = roomtone("setup", "--json", ONLY_THE_VOICE, stdin="\n".join(answers), env=own_room.env)
    checks = [check["ok"] for check in records(run, "check")[2:]]
    assert checks == [False, True, True, False, True]
    assert "speed = 0.5" in (home / "settings.toml").read_text()
    assert roomtone("volume").stdout == "Volume 20 percent.\n"
    played = own_room.played()
    last = np.flatnonzero(np.abs(played.samples) > 0.005)[-1]
    assert 0 < played.samples[last - played.rate : last].max() < played.samples.max() / 5


def test_a_voice_that_has_gone_since_it_was_saved_stops_no_command(roomtone, home):
    (home / "settings.toml").write_text('tts.voice = "gone.onnx"')
    voices = records(roomtone("voices", "--json"), "voice")
    assert [voice["name"] for voice in voices if voice["chosen"]] == ["gone.onnx"]
    assert len(voices) > 5
