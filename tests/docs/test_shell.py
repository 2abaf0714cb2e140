"""The shell commands in the README and docs/talking.md.

The scripts would install into the checkout, so what they end by running is run in their place.
"""

import re
import shlex
import subprocess
import sys

import pytest
import trio

from roomtone.app import Mode
from roomtone.testing import Assistant
from roomtone.testing.process import RunningAssistant
from tests.docs import manual

pytestmark = pytest.mark.real

TESTED = set(manual.transcripts())
NO_ENGINES = [f"{part}.provider=none" for part in ("audio", "stt", "tts", "llm")]
BROWSER = """#!{python}
import sys, urllib.request
opener = urllib.request.build_opener(urllib.request.ProxyHandler({{}}))
with opener.open(sys.argv[1]) as page, open({seen!r}, "w") as seen:
    seen.write(page.read().decode())
"""


def running(*commands):
    """Gives a test the arguments of these commands, and notes that they have one."""
    TESTED.update(commands)
    (arguments,) = {tuple(shlex.split(command)[1:]) for command in commands}
    return pytest.mark.parametrize("arguments", [arguments], ids=commands[:1])


def last_line_of(script):
    return (manual.CHECKOUT / script).read_text().splitlines()[-1]


def is_run_end_to_end(arguments, test):
    """These take real models and a sound server, which is too slow to do twice."""
    source = manual.source_of("end_to_end/*.py")
    bodies = re.findall(rf"^def {test}\(.*?(?=^def |\Z)", source, re.DOTALL | re.MULTILINE)
    return ", ".join(f'"{argument}"' for argument in arguments) in "".join(bodies)


@pytest.fixture(scope="module")
def listening():
    with RunningAssistant(*NO_ENGINES) as assistant:
        assistant.expect("ready")
        yield assistant


def test_each_command_has_a_test():
    assert manual.commands() == TESTED


def test_the_run_script_ends_in_the_roomtone_command():
    assert last_line_of("scripts/run") == 'exec "$python" -P -m roomtone "$@"'


@pytest.mark.parametrize(("command", "output"), manual.transcripts().items(), ids=lambda s: s[:40])
def test_a_command_prints_what_is_shown(roomtone, home, command, output):
    async def teach(sentence, meaning):
        async with Assistant(home, mode=Mode.COMMAND).running() as assistant:
            await assistant.api.post("lessons", json={"sentence": sentence, "meaning": meaning})

    prose = " ".join(manual.MANUAL.split())
    trio.run(teach, *re.search(r'teach it that "(.*?)" means "(.*?)"', prose).groups())
    program, *arguments = shlex.split(command)
    assert (program, roomtone(*arguments).stdout) == ("roomtone", output)


@running("scripts/run", "roomtone")
def test_with_no_command_it_runs_and_takes_requests(listening, arguments):
    options = ("--json", "--set")
    assert tuple(a for a in listening.process.args[3:] if not a.startswith(options)) == arguments
    answer = listening.post("tell", text="Jarvis, set a timer for five minutes")["answer"]
    assert answer == "Timer set for 5 minutes."


@running("roomtone stop")
def test_stop_reaches_the_running_assistant(listening, arguments):
    listening.skip()
    assert listening.command(*arguments).returncode == 0
    assert listening.expect("stopped")["by"] == "command"


@running("scripts/run console")
def test_console_opens_the_page_in_the_browser(listening, arguments, tmp_path, monkeypatch):
    browser, seen = tmp_path / "browser", tmp_path / "seen.html"
    browser.write_text(BROWSER.format(python=sys.executable, seen=str(seen)))
    browser.chmod(0o700)
    monkeypatch.setitem(listening.env, "BROWSER", str(browser))
    assert listening.command(*arguments).stdout == "The console is open in your browser.\n"
    assert "<title>Roomtone</title>" in seen.read_text()


@running("roomtone memory")
def test_memory_offers_to_list_search_and_delete(roomtone, arguments):
    shown = roomtone(*arguments)
    offered = re.findall(r"^  (\w+)  ", shown.stdout + shown.stderr, re.MULTILINE)
    assert {"list", "search", "delete"} <= set(offered)


@running("scripts/run doctor")
def test_doctor_is_run_end_to_end(arguments):
    assert is_run_end_to_end(arguments, "test_an_unknown_device_lists_the_real_ones")


@running("scripts/run setup", "roomtone setup")
def test_setup_is_run_end_to_end(arguments):
    assert is_run_end_to_end(arguments, "test_setup_speaks_at_each_chosen_speed_and_volume")


@running("scripts/test")
def test_the_test_script_ends_in_a_pytest_command_that_finds_the_tests(arguments):
    ending = re.fullmatch(
        r'cd "\$root" && exec "\$python" (.*) "\$@"', last_line_of("scripts/test")
    )
    only_these = ["--collect-only", "--quiet", "tests/docs/test_links.py"]
    command = [sys.executable, *ending[1].split(), *arguments, *only_these]
    assert "test_each_link_resolves" in subprocess.check_output(
        command, cwd=manual.CHECKOUT, text=True
    )


@running("scripts/run demo")
def test_the_demo_is_run_end_to_end(arguments):
    assert is_run_end_to_end(arguments, r"test_the_wheel\w*")


@running("pip install .")
def test_installing_the_checkout_is_run_end_to_end(arguments):
    """There pip builds the checkout's wheel and then installs it, which is what this does."""
    assert arguments == ("install", ".")
    assert '"wheel", "--no-deps", CHECKOUT' in manual.source_of("end_to_end/*.py")
