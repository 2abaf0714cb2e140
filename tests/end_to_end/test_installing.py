"""What the scripts say on machines that cannot have the packages."""

import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def shell(script, *arguments):
    command = ["sh", "-c", f'root=$0; . "$root/scripts/_setup"; {script}', ROOT, *arguments]
    return subprocess.run(command, capture_output=True, text=True)


def machine(system, processor, bits=64, version=""):
    return (
        f'uname() {{ if [ "$1" ]; then echo {processor}; else echo {system}; fi; }}; '
        f"getconf() {{ echo {bits}; }}; sw_vers() {{ echo {version}; }}; "
    )


@pytest.mark.parametrize(
    ("this", "refusal"),
    [
        (machine("Linux", "aarch64", 32), "Raspberry Pi OS (64-bit)"),
        (machine("Darwin", "x86_64", version="15.1"), "Intel Macs"),
        (machine("Darwin", "arm64", version="12.7.6"), "macOS 13 or later"),
        (machine("Darwin", "arm64", version="13.6"), ""),
        (machine("Linux", "aarch64"), ""),
    ],
    ids=["32-bit Pi", "Intel Mac", "macOS 12", "macOS 13", "64-bit Pi"],
)
def test_only_a_machine_without_builds_is_refused_and_told_why(this, refusal):
    run = shell(f"{this} check_machine")
    assert run.returncode == bool(refusal)
    assert refusal in run.stderr


@pytest.mark.parametrize(("version", "is_pinned"), [("13.6", False), ("14.0", True)])
def test_macos_13_is_not_held_to_an_onnxruntime_that_needs_14(version, is_pinned):
    this = machine("Darwin", "arm64", version=version)
    pins = shell(f'{this} pins_for_this_machine "$root/requirements.txt"').stdout
    assert ("onnxruntime==" in pins, "trio==" in pins) == (is_pinned, True)


def test_a_missing_build_is_not_blamed_on_the_network(tmp_path):
    run = shell(
        "venv=$1 python=$2; pip_install --no-index onnxruntime==0.0.1", tmp_path, sys.executable
    )
    assert "no build of onnxruntime==0.0.1" in run.stderr
    assert "network" not in run.stderr


def test_no_network_is_not_blamed_on_a_package(tmp_path):
    (log := tmp_path / "log").write_text(
        "WARNING: Retrying after connection broken by 'NewConnectionError(...)'\n"
        "ERROR: No matching distribution found for anyio==4.16.0\n"
    )
    assert "needs the network" in shell('cause_in "$1"', log).stdout
