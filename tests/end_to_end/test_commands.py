import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from roomtone import Audio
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


def test_noises_and_talk_do_not_wake_it(roomtone, recordings):
    files = [*recordings.glob("noise/[bp]*"), *recordings.glob("background/libri_train_3[13]*")]
    result = roomtone("replay", *files, "--set=llm.provider=none")
    assert result.returncode == 0
    assert "heard its name" not in result.stdout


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


def test_the_demo_does_not_give_up_on_one_misheard_take_or_ask_for_ever(roomtone, home):
    (home / "plugins").mkdir()
    (home / "plugins/deaf.py").write_text(DEAF_JUDGE)
    result = roomtone("demo", "--set=llm.provider=none")
    assert result.stdout.count("Into a simulated room") == 3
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
