"""The real assistant in a virtual room, real Chromium on the stand-in, and a second one far off."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import psutil
import pytest

from roomtone.testing import HttpAnswer, VirtualRoom, serve_http
from roomtone.testing.process import RunningAssistant
from tests.plugins.meet.meeting import OWNER
from tests.plugins.meet.standin import far_end, stand_in, until
from tests.rigs.servers import chat_answer, refusing

pytestmark = pytest.mark.real

ANSWER = "People drink coffee in the morning, and many like it best in a quiet garden."
STORY = "All along the long lonely lane we were rolling on a lawn all morning long " * 4


@pytest.fixture(scope="module")
def room(require):
    require("chromium")
    require("pulseaudio")
    with VirtualRoom() as room:
        yield room


@pytest.fixture(scope="module")
def listening(room):
    untold = [HttpAnswer(status=404)] * 2  # It is first asked what its model can do.
    with serve_http(*untold, chat_answer(ANSWER), chat_answer(STORY)) as model:
        settings = ["llm.provider=openai", f"llm.base_url={model.url}", "llm.model=any"]
        env = room.env | {"DISPLAY": "", "WAYLAND_DISPLAY": ""}
        with RunningAssistant(*settings, env=env) as assistant:
            assistant.expect("ready", timeout=500)
            yield assistant


def browsers(env):
    """The processes on this assistant's profile."""
    profile = f"--user-data-dir={env['ROOMTONE_HOME']}"
    everyone = psutil.process_iter(["cmdline"])
    return [each for each in everyone if profile in " ".join(each.info["cmdline"] or ())]


def ending(assistant):
    while (event := assistant.expect("meet_call", timeout=120))["state"] != "over":
        pass
    until(lambda: not browsers(assistant.env))
    return event


@pytest.fixture(scope="class")
def call(listening):
    with stand_in() as meeting, far_end(f"{meeting.url}/far.html") as far:
        joined = listening.command("meet", "join", meeting.url, "--owner", OWNER)
        assert joined.stdout.endswith("It is in the call.\n"), joined
        listening.expect("spoken")
        until(lambda: far.take_mouths() and len(meeting.reported("pressed")) >= 7)
        meeting.order("chat", "You've been removed")
        yield meeting, far
        listening.skip()
        meeting.order("notice", "Your host ended the meeting for everyone")
        assert ending(listening)["outcome"] == "ended"


class TestACall:
    def test_it_gets_in_with_everything_on_and_no_real_device(self, call):
        meeting, _ = call
        assert meeting.reported("asked") == ["Jarvis"]
        assert [label.partition(" (")[0] for label in meeting.reported("pressed")] == [
            *("Got it", "Turn on microphone", "Turn on camera", "Ask to join"),
            *("Captions and translation", "Turn on captions", "Captions and translation"),
        ]
        assert meeting.reported("devices") == [
            ["MediaStreamAudioDestinationNode", "CanvasCaptureMediaStreamTrack"]
        ]

    def test_the_far_end_hears_the_answer_and_sees_it_spoken(self, call, listening, transcribe):
        meeting, far = call
        far.wait_for_silence()
        far.take_sound()
        closed, since = far.take_mouths()[-1], listening.skip()
        meeting.caption("You", "Jarvis, what time is it?")
        meeting.caption(OWNER, "Jarvis, why is coffee popular?")
        listening.expect("turn_done")
        far.wait_for_silence()
        assert max(far.take_mouths()) > closed + 0.15
        until(lambda: any(abs(mouth - closed) < 0.05 for mouth in far.take_mouths()))
        assert [event["text"].lower() for event in listening.named("heard", since)] == [
            "why is coffee popular?"
        ]
        words = transcribe(far.take_sound())
        assert sum(w in words for w in ("people", "quiet", "morning", "coffee", "garden")) >= 3

    def test_stop_silences_audio_that_the_page_already_holds(self, call, listening):
        meeting, far = call
        far.take_sound()
        before = far.loud_at
        meeting.caption(OWNER, "Jarvis, tell us a story.")
        listening.expect("reply")
        until(lambda: far.loud_at > before)
        listening.post("stop")
        far.wait_for_silence()
        sound = far.take_sound()
        assert listening.expect("turn_done")["outcome"] == "interrupted"
        assert np.ptp(np.flatnonzero(np.abs(sound.samples) > 0.02)) / sound.rate < 5

    def test_the_call_is_heard_without_captions_but_neither_in_nor_from_the_room(
        self, call, listening, room, lines
    ):
        _, far = call
        since, began = listening.skip(), room.say(lines["timer"])
        far.speak(lines["question"])
        assert "no captions" in listening.expect("meet_call", timeout=180)["text"]
        assert all(event.get("channel") != "room" for event in listening.events[since:])
        assert np.abs(room.played(began).samples).max() == 0


def test_a_denial_is_the_commands_failure_and_leaves_a_picture(listening):
    with stand_in() as meeting:
        denied = listening.command("meet", "join", f"{meeting.url}/?then=deny", "--owner", OWNER)
    assert (denied.returncode, "denied its request" in denied.stderr) == (1, True)
    folder = Path(denied.stderr.rpartition(" is in ")[2].strip())
    assert (folder / "screenshot.png").read_bytes().startswith(b"\x89PNG")
    assert "Return to home screen" in (folder / "labels.json").read_text()
    assert ending(listening)["outcome"] == "denied"


def test_a_page_that_does_not_load_is_not_called_a_crash(listening):
    with refusing() as url:
        listening.post("meet/join", url=url, owner=OWNER)
        assert ending(listening)["outcome"] == "unreachable"


@pytest.mark.parametrize("victim", ["browser", "driver"])
def test_a_crash_is_reported_and_leaves_no_browser(listening, victim):
    with stand_in() as meeting:
        listening.command("meet", "join", f"{meeting.url}/?then=open", "--owner", OWNER)
        children = psutil.Process(listening.process.pid).children()
        (driver,) = (child for child in children if "run-driver" in child.cmdline())
        (driver if victim == "driver" else driver.children()[0]).kill()
        assert ending(listening)["outcome"] == "browser_crashed"


def test_with_no_assistant_the_command_holds_the_call_until_it_is_interrupted(
    require, roomtone, home
):
    require("chromium")
    off = [f"--set={job}.provider=none" for job in ("audio", "stt", "tts", "llm")]
    join = ["meet", "join", "--json", "--set=server.port=0", *off, "--owner", OWNER]
    with stand_in() as meeting:
        url = f"{meeting.url}/?then=open"
        with subprocess.Popen(
            [sys.executable, "-m", "roomtone", *join, url],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
        ) as first:
            try:
                assert any(json.loads(line).get("state") == "in_call" for line in first.stdout)
                assert roomtone("meet", "join", url, stdin="n\n").returncode == 1
                assert roomtone("meet", "join", url, stdin="y\n").returncode == 0
            finally:
                first.terminate()
                first.communicate()
        assert meeting.reported("pressed").count("Leave call") == 2
    until(lambda: not browsers({"ROOMTONE_HOME": home}))
    calls = map(json.loads, roomtone("meet", "calls", "--json").stdout.splitlines())
    assert [(call["id"], call["outcome"]) for call in calls] == [(2, "left"), (1, "left")]
