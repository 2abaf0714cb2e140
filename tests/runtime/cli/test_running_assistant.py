"""The listening process, its API and the commands that reach it. It has no sound or models."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import httpx
import psutil
import pytest

from roomtone.testing.process import RunningAssistant

pytestmark = pytest.mark.real

NO_ENGINES = [f"{part}.provider=none" for part in ("audio", "stt", "tts", "llm")]


@pytest.fixture(scope="module")
def running():
    with RunningAssistant(*NO_ENGINES) as assistant:
        assistant.expect("ready")
        yield assistant


@pytest.fixture
def api(running):
    home = Path(running.env["ROOMTONE_HOME"])
    with httpx.Client(
        base_url=f"http://127.0.0.1:{(home / 'port').read_text()}/api",
        headers={"Authorization": f"Bearer {(home / 'token').read_text()}"},
        trust_env=False,
    ) as client:
        yield client


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Authorization": ""}, 401),
        ({"Authorization": "Bearer wrong"}, 401),
        ({"Host": "rebound.example"}, 403),
        ({"Origin": "https://page.example"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_only_the_owner_gets_through(api, headers, status):
    assert api.post("/stop", headers=headers).status_code == status


def test_bad_bodies_are_refused_and_it_carries_on(api):
    assert api.post("/ask", content=b"{").status_code == 422
    assert "4,000" in api.post("/tell", json={"text": "x" * 4001}).json()["detail"]
    assert api.post("/tell", json={"text": "x" * (1 << 20)}).status_code == 413
    assert api.post("/tell", json={"text": "what time is it"}).json()["answer"].startswith("It's")


def test_it_listens_on_loopback_only_and_keeps_its_token_private(running, api):
    sockets = psutil.Process(running.process.pid).net_connections()
    assert {s.laddr.ip for s in sockets if s.status == "LISTEN"} == {"127.0.0.1"}
    token = Path(running.env["ROOMTONE_HOME"], "token")
    assert token.stat().st_mode & 0o077 == 0
    assert token.read_text() not in str(running.events) + running.command("log").stdout


def test_stop_and_mute_reach_it(running):
    running.skip()
    running.command("stop")
    assert running.expect("stopped")["by"] == "command"
    running.command("mute")
    assert json.loads(running.command("status", "--json").stdout)["muted"]
    running.command("unmute")
    assert "cannot hear" in running.command("status").stdout


def test_a_timer_set_by_ask_rings_exactly_once(running):
    since = running.skip()
    assert running.command("ask", "set a timer for 1 second").stdout == "Timer set for 1 second.\n"
    assert "is done" in running.expect("notice")["text"]
    assert "no timer" in running.command("ask", "timer status").stdout
    assert len(running.named("notice", since)) == 1


def test_a_question_is_confirmed_by_its_id_and_only_once(running, api):
    api.post("/tell", json={"text": "clear the shopping list"})
    (question,) = api.get("/status").json()["confirmations"]
    answer = {"id": question, "yes": True}
    assert api.post("/confirm", json=answer).json() == {
        "answer": "There is nothing in the shopping list."
    }
    assert api.post("/confirm", json=answer).status_code == 409


def test_a_second_instance_attaches_and_leaves_the_first_running(running):
    program = [sys.executable, "-m", "roomtone"]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(program, env=running.env, text=True, **pipes) as second:
        assert "Attached" in second.stderr.readline()
        print("what time is it", file=second.stdin, flush=True)
        assert second.stdout.readline().startswith("It's")
        second.terminate()
    assert (second.returncode, running.process.poll()) == (0, None)


def test_run_as_a_service_it_prints_neither_words_nor_its_token(roomtone, home):
    settings = [f"--set={setting}" for setting in ("server.port=0", *NO_ENGINES)]
    program = [sys.executable, "-m", "roomtone", *settings]
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(program, text=True, **pipes) as service:
        while service.stdout.readline() not in {"Ready.\n", ""}:
            pass
        roomtone("ask", "remind me in 1 second to see the doctor")
        while "This is your reminder" not in roomtone("log").stdout:
            assert service.poll() is None
        service.terminate()
        printed = service.stdout.read()
    assert "doctor" not in printed
    assert (home / "token").read_text() not in printed


def test_a_crash_leaves_no_stale_address():
    with RunningAssistant(*NO_ENGINES) as assistant:
        assistant.expect("ready")
        assistant.process.send_signal(signal.SIGKILL)
        assistant.process.wait()
        assert "not running" in assistant.command("status").stderr
