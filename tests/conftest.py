import gc
import inspect
import os
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
from hypothesis import settings

from roomtone.running.child import QUIET_LIBRARIES
from tests.rigs.axe import serious_faults

pytest_plugins = ["tests.rigs.board", "tests.rigs.browser", "tests.rigs.engines"]

os.environ.update(QUIET_LIBRARIES, DBUS_SESSION_BUS_ADDRESS="disabled:")
settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=80)
settings.load_profile("seeded")
gc.set_threshold(50_000)  # At the default, collecting takes a fifth of the time.


@pytest.fixture(autouse=True)
def _own_home(home):
    """No test touches the developer's own settings or assistant."""


@pytest.fixture(autouse=True)
def _own_keys(monkeypatch):
    """One test's key would otherwise be blanked in every later test of the process."""
    monkeypatch.setattr("roomtone.errors._secrets", [])


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "roomtone" in item.fixturenames:
            item.add_marker(pytest.mark.real)
        if inspect.iscoroutinefunction(item.function) and "wall" not in item.fixturenames:
            item.add_marker(pytest.mark.trio)


@pytest.fixture
def roomtone():
    """Runs the command in a process of its own."""

    def run(*arguments, stdin="", env={}, before=()):  # noqa: B006
        return subprocess.run(
            [*before, sys.executable, "-m", "roomtone", *map(str, arguments)],
            input=stdin,
            env={**os.environ, **env},
            capture_output=True,
            text=True,
            timeout=600,
        )

    return run


@pytest.fixture
def full_disk():
    """From then on, an assistant's database can be read and not written."""

    def fill(assistant):
        assistant.app.store._connection.execute("PRAGMA query_only = ON")

    return fill


def _missing(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def recordings():
    folder = Path(__file__).resolve().parents[2] / "shared" / "recordings"
    if not folder.is_dir():
        _missing("the recordings are not in ../shared/recordings")
    return folder


@pytest.fixture(scope="session")
def axe():
    """`axe(page)` lists the serious and critical faults of accessibility in what the page shows."""
    script = Path(sys.prefix, "axe", "node_modules", "axe-core", "axe.min.js")
    if not script.is_file():
        _missing("axe-core is not installed: scripts/test installs it with npm")
    return partial(serious_faults, script.read_text())


@pytest.fixture(scope="session")
def require():
    def check(program):
        if not shutil.which(program):
            _missing(f"{program} is not installed")

    return check
