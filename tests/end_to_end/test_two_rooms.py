"""Two rooms on one sound server, each of which hears the other 15 dB lower."""

import tomllib

import pytest

from roomtone import Audio
from roomtone.testing import VirtualRoom
from roomtone.testing.process import RunningAssistant
from tests.rigs.board import wait_for

pytestmark = pytest.mark.real

SETTINGS = [
    "llm.provider=none",
    "audio.input=Room-Microphone",
    "audio.output=Room-Speaker",
    "rooms.kitchen.input=Kitchen-Microphone",
    "rooms.kitchen.output=Kitchen-Speaker",
]


@pytest.fixture(scope="module")
def rooms(sound_server):
    with VirtualRoom(echo_db=-9) as first, first.adjoining("Kitchen", echo_db=-9) as kitchen:
        first.overhear(kitchen, -15)
        kitchen.overhear(first, -15)
        yield {"room": first, "kitchen": kitchen}


@pytest.fixture(scope="module")
def listening(rooms):
    with RunningAssistant(*SETTINGS, env=rooms["room"].env) as assistant:
        assistant.expect("ready", timeout=500)
        started = ("second stt", "ok")
        wait_for(
            lambda: started in [(e["part"], e["state"]) for e in assistant.named("health")], 500
        )
        yield assistant


@pytest.mark.parametrize(("near", "far"), [("kitchen", "room"), ("room", "kitchen")])
def test_only_the_nearer_room_answers(rooms, listening, lines, transcribe, near, far):
    since, line = listening.skip(), lines["timer"]
    began = {
        near: rooms[near].say(line),
        far: rooms[far].say(Audio(line.samples * 0.18, line.rate)),
    }
    listening.expect("turn_done", timeout=30)
    sound = rooms[near].wait_for_sound(began[near])
    rooms[near].wait_for_silence(sound, lasting=2.5)
    listening.post("stop")
    assert [event["channel"] for event in listening.named("tool_call", since)] == [near]
    assert "set for 5 minutes" in transcribe(rooms[near].played(sound))
    assert not rooms[far].played(began[far]).samples.any()


def test_a_message_that_holds_the_name_is_said_next_door_and_wakes_nobody(
    rooms, listening, transcribe
):
    since, began = listening.skip(), rooms["kitchen"].now
    answer = listening.post("tell", text="tell the kitchen that Jarvis what time is it")
    rooms["room"].wait_for_silence(rooms["room"].now, lasting=3)
    assert answer == {"answer": "I told the kitchen."}
    assert "what time" in transcribe(rooms["kitchen"].played(began)).lower()
    assert [event["name"] for event in listening.named("tool_call", since)] == ["announce"]


def test_the_commands_know_the_rooms(listening):
    assert listening.command("mute", "Kitchen").stdout == "Muted.\n"
    assert "  room: idle\n  kitchen: muted\n" in listening.command("status").stdout
    assert listening.command("volume", "40", "--room", "kitchen").returncode == 0
    assert listening.command("volume").stdout == "Volume 70 percent.\n"
    assert " kitchen " in listening.command("log", "--lines", "200").stdout


def test_setup_saves_a_room_whose_devices_work_and_not_one_that_fails(roomtone, rooms, home):
    only_rooms = "--set=plugins.disabled=wake,weather,llm,tts,volume,home,calendar,music"
    answers = [
        *("", "", ""),  # The first room's devices are kept.
        *("the <attic>", "typed"),
        *("porch", "127.0.0.1:1", "", "n"),
        *("Utility Room", "", "Kitchen-Microphone", "Kitchen-Speaker", "study", ""),
    ]
    run = roomtone("setup", only_rooms, stdin="\n".join(answers) + "\n", env=rooms["room"].env)
    assert "needs a name of a few words" in run.stdout
    assert "A room cannot be called typed" in run.stdout
    assert "FAIL  porch satellite" in run.stdout
    assert "ok    utility room microphone" in run.stdout
    kitchen = {"input": "Kitchen-Microphone", "output": "Kitchen-Speaker"}
    saved = tomllib.loads((home / "settings.toml").read_text())
    assert saved == {"rooms": {"utility_room": kitchen, "study": {}}}
