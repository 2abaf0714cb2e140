import os
import plistlib
import shlex
import sys

import pytest

from roomtone.cli.service import _launchd


@pytest.fixture
def systemd(tmp_path):
    """A systemctl that only takes notes."""
    (program := tmp_path / "systemctl").write_text(f'#!/bin/sh\necho "$@" >>{tmp_path}/calls\n')
    program.chmod(0o755)
    return {
        "PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}",
        "XDG_CONFIG_HOME": str(tmp_path),
        "OPENAI_API_KEY": "sk-secret",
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
    assert "enable --now roomtone.service" in (tmp_path / "calls").read_text()
    assert roomtone("service", "uninstall", env=systemd).returncode == 0
    assert not unit.exists()


def test_a_misspelt_setting_is_refused_before_it_can_fail_unseen(roomtone, systemd, tmp_path):
    assert roomtone("service", "install", "--set=wake.nam=x", env=systemd).returncode == 2
    assert not (tmp_path / "calls").exists()


def test_the_launchd_agent_restarts_only_after_a_failure():
    agent = plistlib.loads(_launchd(["python", "<&>"], {}).text.encode())
    assert agent["ProgramArguments"] == ["python", "<&>"]
    assert agent["KeepAlive"] == {"SuccessfulExit": False}
