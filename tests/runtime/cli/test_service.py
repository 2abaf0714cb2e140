import json
import os
import plistlib
import shlex
import subprocess
import sys

import psutil
import pytest

from roomtone.cli.service_units import Launchd

ODD = 'a "b" $HOME `id` \\ 100%\nc'


@pytest.fixture
def systemd(tmp_path):
    """Managers that only take notes, on a machine with no screen."""
    for name in ("systemctl", "loginctl", "launchctl", "osacompile", "codesign"):
        (tmp_path / name).write_text(f'#!/bin/sh\necho {name} "$@" >>{tmp_path}/calls\n')
        (tmp_path / name).chmod(0o755)
    return {
        "PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}",
        "XDG_CONFIG_HOME": str(tmp_path),
        "OPENAI_API_KEY": "sk-secret",
        "DISPLAY": "",
        "WAYLAND_DISPLAY": "",
    }


def test_the_unit_keeps_odd_settings_whole_and_holds_no_key(roomtone, systemd, tmp_path):
    setting = 'brain.persona=Be "100%" $HOME\nExecStartPre=evil'
    assert roomtone("service", "install", f"--set={setting}", env=systemd).returncode == 0
    text = (unit := tmp_path / "systemd/user/roomtone.service").read_text()
    (start,) = (line for line in text.splitlines() if line.startswith("Exec"))
    program, *_, last = shlex.split(start.removeprefix("ExecStart="))
    assert program == sys.executable
    assert last == r'--set=brain.persona=Be "100%%" $$HOME\nExecStartPre=evil'
    assert "sk-secret" not in text
    calls = (tmp_path / "calls").read_text()
    assert "enable roomtone.service" in calls
    assert "enable-linger" in calls
    assert roomtone("service", "restart", env=systemd).returncode == 0
    assert (tmp_path / "calls").read_text() == f"{calls}systemctl --user restart roomtone.service\n"
    assert roomtone("service", "uninstall", env=systemd).returncode == 0
    assert not unit.exists()


def test_a_misspelt_setting_is_refused_before_it_can_fail_unseen(roomtone, systemd, tmp_path):
    assert roomtone("service", "install", "--set=wake.nam=x", env=systemd).returncode == 2
    assert not (tmp_path / "calls").exists()


def test_a_key_is_never_put_on_the_command_line(roomtone, systemd, tmp_path):
    run = roomtone("service", "install", "--set=llm.base_url=http://a:hunter22@b/", env=systemd)
    assert (run.returncode, "hunter22" in run.stderr) == (2, False)
    assert not (tmp_path / "calls").exists()


def test_the_service_gets_the_keys_that_are_named_and_no_other(roomtone, systemd, home, tmp_path):
    house = {"url": "http://127.0.0.1:1", "headers": {"Authorization": "Bearer ${HASS_TOKEN}"}}
    (home / "mcp.json").write_text(json.dumps({"mcpServers": {"house": house}}))
    (home / "settings.toml").write_text('llm.provider = "anthropic"\ntts.provider = "elevenlabs"')
    keys = {"HASS_TOKEN": ODD, "ANTHROPIC_API_KEY": "sk-one", "ELEVENLABS_API_KEY": "sk-two"}
    run = roomtone("service", "install", "--json", env=systemd | keys | {"DISPLAY": ":0"})
    assert json.loads(run.stdout)["variables"] == sorted(keys)
    file = home / "service.env"
    assert file.stat().st_mode & 0o077 == 0
    read = ["sh", "-c", '. "$0"; printf %s "$HASS_TOKEN$OPENAI_API_KEY"', file]
    assert subprocess.check_output(read, text=True, env={}) == ODD
    assert "sk-" not in run.stdout + (tmp_path / "systemd/user/roomtone.service").read_text()
    assert "enable-linger" not in (tmp_path / "calls").read_text()
    roomtone("service", "uninstall", env=systemd)
    assert not file.exists()


def test_launchd_runs_an_app_that_may_ask_for_the_microphone(systemd, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PATH", systemd["PATH"])
    contents = tmp_path / "Library/Application Support/roomtone/Roomtone.app/Contents"
    contents.mkdir(parents=True)
    (contents / "Info.plist").write_bytes(plistlib.dumps({}))
    (variables := tmp_path / "service.env").write_text('WORD="kept"\n')
    os.mkfifo(report := tmp_path / "report")
    command = ["sh", "-c", 'echo $WORD $$ >"$0"; exec sleep 60', str(report)]
    (launchd := Launchd()).install(command, variables)
    agent = plistlib.loads(launchd.file.read_bytes())
    assert agent["ProgramArguments"] == [str(contents / "MacOS/applet")]
    assert agent["KeepAlive"] == {"SuccessfulExit": False}
    assert "NSMicrophoneUsageDescription" in plistlib.loads((contents / "Info.plist").read_bytes())

    with subprocess.Popen(["sh", "-c", 'sh "$0"; true', launchd._launcher]) as applet:
        word, pid = report.read_text().split()
        assistant = psutil.Process(int(pid))
        applet.kill()
    assert word == "kept"
    assistant.wait(20)
