import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from roomtone import SAMPLE_RATE, Audio, plain
from roomtone.audio.files import read_file, write_wav
from tests.rigs.engines import SMALLEST_MODEL

pytestmark = pytest.mark.real
CHECKOUT = Path(__file__).resolve().parents[2]


def test_each_replayed_file_is_a_fresh_conversation_that_leaves_no_state(
    roomtone, lines, transcribe, tmp_path, home
):
    timer, silence, out = (tmp_path / f"{name}.wav" for name in ("timer", "silence", "out"))
    write_wav(timer, [lines["timer"]], 44_100)
    write_wav(silence, [Audio.silence(2)], 8000)
    result = roomtone("replay", timer, silence, timer, "--json", "--out", out)
    events = [json.loads(line) for line in result.stdout.splitlines()]
    assert [e["file"] for e in events if e["event"] == "spoken"] == [str(timer)] * 2
    assert "set for 5 minutes" in transcribe(read_file(out))
    assert not list(home.iterdir())


def replayed(roomtone, folder, clips, *files):
    """The events of each clip, by name, and of each file."""
    for name, clip in clips.items():
        write_wav(folder / name, [clip], SAMPLE_RATE)
    paths = [*(folder / name for name in clips), *files]
    output = roomtone("replay", *paths, "--json", "--set=llm.provider=none").stdout
    events = [json.loads(line) for line in output.splitlines()]
    return {
        path.name: {e["event"]: e for e in events if e.get("file") == str(path)} for path in paths
    }


def test_noises_and_talk_do_not_wake_it_where_its_name_does(roomtone, recordings, lines, tmp_path):
    files = [*recordings.glob("noise/[bp]*"), *recordings.glob("background/libri_train_3[13]*")]
    events = replayed(roomtone, tmp_path, {"called": lines["time"]}, *files)
    assert [name for name in events if "wake" in events[name]] == ["called"]
    assert all("ignored" in events[file.name] for file in files if "libri" in file.name)


def test_what_follows_the_name_is_a_request_only_if_it_is_words(
    roomtone, recordings, speak, tmp_path
):
    def after_name(sound, pause):
        parts = [speak("Jarvis,"), Audio.silence(pause), sound, Audio.silence(0.5)]
        return Audio.joined([part.resampled(SAMPLE_RATE) for part in parts])

    words = {text: speak(f"Jarvis, {text}.") for text in ("good morning", "help me")}
    sneezes = {
        f"{file.stem} {pause}": after_name(read_file(file), pause)
        for file in recordings.glob("noise/*sneeze*")
        for pause in (0, 1)
    }
    events = replayed(roomtone, tmp_path, words | sneezes)
    heard = {name: plain(each["heard"]["text"]) for name, each in events.items() if "heard" in each}
    assert heard == {text: text for text in words}
    assert all("spoken" in events[text] for text in words)
    assert all("wake" in each for each in events.values())


def test_a_real_pause_does_not_cut_a_timer_short(roomtone, speak, tmp_path):
    first, rest = speak("Jarvis, set a timer for one hour."), speak("and twenty minutes.")
    clip = Audio.joined([first, Audio.silence(0.5, first.rate), rest])
    events = replayed(roomtone, tmp_path, {"paused": clip})["paused"]
    assert events["spoken"]["text"] == "Timer set for 1 hour and 20 minutes."


def test_with_its_models_cached_it_reaches_nothing_beyond_loopback(
    roomtone, require, lines, tmp_path
):
    require("strace")
    write_wav(question := tmp_path / "question.wav", [lines["question"]], 16_000)
    roomtone("ask", "hello", f"--set={SMALLEST_MODEL}")
    trace = tmp_path / "trace"
    tracer = ["strace", "-f", "--seccomp-bpf", "-e", "connect,sendto,sendmsg,sendmmsg", "-o", trace]
    result = roomtone("replay", question, f"--set={SMALLEST_MODEL}", before=tracer)
    assert "Paris" in result.stdout
    assert set(re.findall(r'inet_(?:addr|pton)\([^"]*"([^"]+)"', trace.read_text())) == {
        "127.0.0.1"
    }
    assert "htons(53)" not in trace.read_text()


DEAF_JUDGE = """
from roomtone import Rejection, Stage, hookimpl

class Deaf:
    stage = Stage.IDENTITY

    def judge(self, utterance):
        return Rejection("deaf")

@hookimpl
def register_judges():
    return [Deaf()]
"""


def test_the_demo_asks_once_and_fails_if_that_goes_unanswered(roomtone, home):
    (home / "plugins").mkdir()
    (home / "plugins/deaf.py").write_text(DEAF_JUDGE)
    result = roomtone("demo", "--set=llm.provider=none")
    assert result.stdout.count("Into a simulated room") == 1
    assert "went unanswered" in result.stderr
    assert result.returncode == 1


def test_the_wheel_runs_the_demo_and_a_new_plugin_outside_the_checkout(tmp_path):
    """Its dependencies are borrowed from this environment, without the link to the sources."""

    def run(*command):
        return subprocess.check_output(command, cwd=tmp_path, text=True)

    pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    run(*pip, "wheel", "--no-deps", CHECKOUT)
    run(sys.executable, "-m", "venv", "--without-pip", "env")
    python, roomtone = tmp_path / "env/bin/python", tmp_path / "env/bin/roomtone"
    run(*pip, "--python", python, "install", "--no-deps", *tmp_path.glob("*.whl"))
    (site,) = tmp_path.glob("env/lib/*/site-packages")
    (site / "borrowed.pth").write_text(str(Path(pytest.__file__).parents[1]))
    assert "< It's" in run(roomtone, "demo")

    run(roomtone, "plugin", "new", "Tea-Time")
    assert "2 passed" in run(python, "-m", "pytest", "Tea-Time")
    run(roomtone, "plugin", "install", "Tea-Time")
    assert run(roomtone, "ask", "score two goals for Rovers") == "2 for Rovers, says tea time!\n"
    assert "tea_time (roomtone-tea-time): ok" in run(roomtone, "plugin", "list")
    assert "failed" not in run(roomtone, "plugin", "list")
    run(roomtone, "plugin", "uninstall", "tea-time")
    assert "tea_time" not in run(roomtone, "plugin", "list")


def test_the_run_script_works_from_any_folder_and_keeps_stdout_clean(tmp_path):
    command = [CHECKOUT / "scripts/run", "config", "get", "wake.name", "--set", "wake.name=a b"]
    assert subprocess.check_output(command, cwd=tmp_path, text=True) == "a b\n"
