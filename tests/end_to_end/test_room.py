import time

import numpy as np
import pytest

from roomtone import SAMPLE_RATE, Audio
from roomtone.audio.files import read_file
from roomtone.testing import VirtualRoom
from roomtone.testing.process import RunningAssistant
from tests.rigs.board import wait_for
from tests.rigs.engines import SMALLEST_MODEL

pytestmark = pytest.mark.real


@pytest.fixture(scope="module")
def room(sound_server):
    with VirtualRoom(echo_db=-9) as room:
        yield room


@pytest.fixture(scope="module")
def listening(room):
    devices = ["audio.input=room-MICROPHONE", "audio.output=Room-Speaker"]
    with RunningAssistant(SMALLEST_MODEL, *devices, env=room.env) as assistant:
        assistant.expect("model_ready", timeout=500)
        wait_for(
            lambda: (
                ("second stt", "ok") in [(e["part"], e["state"]) for e in assistant.named("health")]
            ),
            500,
        )
        yield assistant


@pytest.fixture
def answer(room, listening):
    """Says a line, and returns the turn's events and what came out of the speaker."""

    def exchange(line):
        since, began = listening.skip(), room.say(line)
        listening.expect("turn_done", timeout=30)
        sound = room.wait_for_sound(began)
        room.wait_for_silence(sound, lasting=1.5)
        listening.post("stop")
        return {event["event"]: event for event in listening.events[since:]}, room.played(sound)

    return exchange


def test_a_spoken_timer_is_set_and_confirmed_aloud(answer, lines, transcribe):
    events, speech = answer(lines["timer"])
    assert events["tool_call"]["arguments"] == {"seconds": 300}
    assert "set for 5 minutes" in transcribe(speech)


def test_the_embedded_model_answers_a_question_aloud(answer, lines, transcribe):
    events, speech = answer(lines["question"])
    assert "tool_call" not in events
    assert "Paris" in events["spoken"]["text"], events["heard"]["text"]
    assert "paris" in transcribe(speech)


def test_a_recording_of_a_person_is_answered(answer, recordings):
    name = read_file(min(recordings.glob("wake/jarvis*"))).samples
    words = read_file(recordings / "commands/home_cancel_all_timers.flac").samples
    request = Audio(np.concatenate([name, words]))
    events, _ = answer(request)
    assert events["tool_call"]["name"] == "cancel_timer", events["heard"]


def test_open_speakers_start_no_second_turn(answer, listening, lines):
    since = listening.skip()
    answer(lines["time"])
    assert len(listening.named("heard", since)) == 1
    assert not listening.named("stopped", since)[:-1]


@pytest.mark.parametrize(
    ("break_it", "mend_it"),
    [
        (VirtualRoom.kill_server, VirtualRoom.start_server),
        (VirtualRoom.freeze_server, lambda room: room.freeze_server(False)),
        (VirtualRoom.unplug_microphone, VirtualRoom.plug_in_microphone),
    ],
    ids=["killed", "frozen", "unplugged"],
)
def test_a_lost_microphone_is_reported_and_found_again(
    room, listening, answer, lines, break_it, mend_it
):
    listening.skip()
    break_it(room)
    try:
        listening.expect("mic_lost")
        assert "cannot hear" in listening.command("status").stdout
    finally:
        mend_it(room)
    listening.expect("mic_recovered")
    time.sleep(1)
    events, _ = answer(lines["time"])
    assert events["spoken"]["text"].startswith("It's")


def test_the_speakers_monitor_is_not_taken_for_the_default_microphone(own_room):
    with RunningAssistant("llm.provider=none", env=own_room.env) as assistant:
        assistant.expect("ready")
        own_room.unplug_microphone()
        while "monitor" not in assistant.expect("mic_lost")["reason"]:
            pass
        own_room.plug_in_microphone()
        assistant.expect("mic_recovered")


def test_quitting_after_a_recovery_prints_no_leak_report(own_room, capfd):
    with RunningAssistant("llm.provider=none", env=own_room.env) as assistant:
        assistant.expect("ready")
        assistant.command("ask", "what time is it")
        own_room.kill_server()
        assistant.expect("mic_lost")
        own_room.start_server()
        assistant.expect("mic_recovered")
    assert "leaked" not in capfd.readouterr().err


def test_a_frozen_sound_server_does_not_hang_the_exit(own_room):
    with RunningAssistant("llm.provider=none", env=own_room.env) as assistant:
        assistant.expect("ready")
        own_room.freeze_server()
    assert assistant.process.returncode == 0


def test_an_unknown_device_lists_the_real_ones(own_room, roomtone):
    settings = ["--set=audio.input=Yeti", "--set=llm.provider=none"]
    result = roomtone("doctor", *settings, env=own_room.env)
    (failure,) = [line for line in result.stdout.splitlines() if line.startswith("FAIL")]
    assert "Room-Microphone" in failure
    assert result.returncode == 1


def test_the_room_itself_echoes_at_the_gain_that_it_was_given():
    from roomtone.audio.acoustics import hiss, synthetic_response
    from roomtone.audio.pcm import decibels
    from roomtone.testing.air import BLOCK, Air

    air = Air(10, synthetic_response(), np.zeros(1, np.float32))
    heard = [air.carry(block) for block in hiss(SAMPLE_RATE, -30).reshape(-1, BLOCK)]
    assert decibels(np.concatenate(heard)) == pytest.approx(-20, abs=0.5)
