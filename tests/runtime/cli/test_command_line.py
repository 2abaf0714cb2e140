import json
import subprocess
import sys

import pytest

from roomtone import SAMPLE_RATE
from roomtone.audio.files import write_wav
from tests.rigs.servers import refusing

NO_MODEL = "--set=llm.provider=none"


def records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def assert_one_line(result, code, complaint):
    assert (result.returncode, result.stdout) == (code, "")
    (line,) = result.stderr.splitlines()
    assert complaint in line


def test_help_imports_nothing_heavy():
    program = [sys.executable, "-X", "importtime", "-m", "roomtone", "--help"]
    imports = subprocess.run(program, capture_output=True, text=True, check=True).stderr
    modules = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert not modules & {"numpy", "trio", "pydantic", "fastapi", "httpx"}


def test_json_is_only_events_with_the_promised_fields(roomtone):
    events = records(roomtone("ask", "set a timer for 90 seconds", "--json", NO_MODEL))
    turn = {event["event"]: event for event in events if "turn" in event}
    assert list(turn) == ["heard", "understood", "tool_call", "tool_result", "reply", "turn_done"]
    assert turn["tool_call"]["arguments"] == {"seconds": 90}
    assert turn["tool_result"]["call_id"] == turn["tool_call"]["call_id"]
    assert all(isinstance(event["t"], float) for event in events)


def test_lines_from_windows_are_turns_of_one_conversation(roomtone):
    result = roomtone(
        "ask", NO_MODEL, stdin="\ufeffSet a timer for 1 minute\r\n\r\nRepeat that\r\n"
    )
    assert result.stdout == "Timer set for 1 minute.\n" * 2


@pytest.mark.parametrize(
    ("arguments", "code", "complaint"),
    [
        (["ask", "x" * 4001], 2, "4,000 characters"),
        (["ask", " "], 2, "empty"),
        (["config", "set", "tts.voice", "british"], 2, "en_GB-cori-medium (British"),
        (["config", "set", "volume", "50"], 2, "Run: roomtone volume 50"),
        (["ask", "hi", "--set", "wake.nam=ada"], 2, "Did you mean wake.name?"),
        (["status", "--set", "wake.name"], 2, "KEY=VALUE"),
        (["config", "set", "llm.provider", "lokal"], 2, "local"),
        (["stop"], 1, "not running"),
        (["replay", "missing.wav"], 1, "No such file"),
        (["replay", "tests"], 1, "directory"),
        (["replay", "LICENSE"], 1, "not an audio file"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_gets_one_clear_line(roomtone, arguments, code, complaint):
    assert_one_line(roomtone(*arguments), code, complaint)


def test_a_file_with_no_sound_in_it_gets_one_clear_line(roomtone, tmp_path):
    (tmp_path / "empty.wav").touch()
    write_wav(tmp_path / "header.wav", [], SAMPLE_RATE)
    assert_one_line(roomtone("replay", tmp_path / "empty.wav"), 1, "is empty")
    assert_one_line(roomtone("replay", tmp_path / "header.wav"), 1, "no audio")


def test_a_first_run_with_no_network_gets_one_clear_line(roomtone, tmp_path):
    with refusing() as nowhere:
        env = {"HF_ENDPOINT": nowhere, "XDG_CACHE_HOME": str(tmp_path), "no_proxy": "127.0.0.1"}
        assert_one_line(roomtone("demo", env=env), 1, "first run needs the network")


def test_a_saved_setting_is_read_back_and_a_refused_one_is_not_saved(roomtone):
    assert roomtone("config", "set", "Wake.Name", "ada").returncode == 0
    assert roomtone("config", "set", "wake.name", "42").returncode == 2
    assert roomtone("config", "get", "wake.name").stdout == "ada\n"
    roomtone("config", "unset", "wake.name")
    assert records(roomtone("config", "get", "wake.name", "--json"))[0]["value"] == "jarvis"


def test_the_log_shows_a_turn_and_its_timings_despite_a_torn_line(roomtone, home):
    roomtone("ask", "what time is it", NO_MODEL)
    with (home / "logs" / "log.jsonl").open("a") as log:
        log.write('{"at": 17')
    shown = roomtone("log").stdout
    assert "what time is it" in shown
    assert "total_ms=" in shown
    assert "get_time ok=True asks=False" in shown


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_standard_input_in_another_encoding_is_named_and_stores_nothing(roomtone, encoding):
    lines = "remember that Zoë likes tea\r\nwhat time is it\r\n".encode(encoding)
    command = [sys.executable, "-m", "roomtone", "ask", "--set=llm.provider=none"]
    done = subprocess.run(command, input=lines, capture_output=True)
    assert (done.returncode, done.stdout) == (2, b"")
    assert b"not UTF-8" in done.stderr
    assert roomtone("memory", "list").stdout == "Nothing.\n"


@pytest.mark.parametrize("action", ["list", "export"])
def test_a_damaged_database_is_not_shown_as_an_empty_one(roomtone, home, action):
    (home / "roomtone.db").write_bytes(b"damage" * 1000)
    done = roomtone("memory", action)
    assert (done.returncode, done.stdout) == (1, "")
    assert "was damaged" in done.stderr


def test_explain_says_why_and_runs_nothing(roomtone):
    lines = "remember that the van is red\nset a timer\ndon't cancel the timer\n"
    said = roomtone("explain", "--set=llm.provider=none", stdin=lines).stdout
    assert 'remember {"fact": "the van is red"}' in said
    assert 'It would ask "For how long?"' in said
    assert "it is negated" in said
    assert roomtone("memory", "list").stdout == "Nothing.\n"


def test_uninstalling_a_file_keeps_the_authors_copy(roomtone, home, tmp_path):
    (file := tmp_path / "My Bins.py").write_text("BINS = 2\n")
    roomtone("plugin", "install", file)
    assert "my_bins" in roomtone("plugin", "list").stdout
    assert roomtone("plugin", "uninstall", "My-Bins").returncode == 0
    assert "my_bins" not in roomtone("plugin", "list").stdout
    assert [kept.read_text() for kept in (home / "plugins").glob("My*")] == ["BINS = 2\n"]
    assert "plugins.disabled" in roomtone("plugin", "uninstall", "timers").stderr
