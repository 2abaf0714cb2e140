import json
import signal
import subprocess
import sys

import pytest

from roomtone.testing import Assistant
from tests.rigs.browser import Served

pytestmark = pytest.mark.real

CLEARING = """
say = "{{clear}}"
steps = [
  { name = "add", tool = "add_to_list", arguments = { items = ["milk"], name = "shopping" } },
  { name = "clear", tool = "clear_list", arguments.name = "shopping" },
]"""


def test_the_terminal_answers_a_question_and_no_input_is_no(roomtone, save):
    file = save("clearing", CLEARING)
    agreed = roomtone("flow", "run", file, stdin="Yes\r\n")
    assert (agreed.returncode, agreed.stderr) == (0, "")
    assert "Shall I clear the shopping list? [y/N]" in agreed.stdout
    silent = roomtone("flow", "run", "clearing", "--json")
    steps = [record for record in map(json.loads, silent.stdout.splitlines()) if "step" in record]
    assert (silent.returncode, [step["ok"] for step in steps]) == (1, [True, False])


def test_a_run_that_cannot_begin_fails_and_says_why(roomtone, save):
    save("web", 'steps = [{ name = "a", tool = "browser", action = "close" }]')
    paired = roomtone("companion", "pair")
    assert "Relay: not running" in paired.stdout
    refused = roomtone("flow", "run", "web")
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "relay_down: The browser relay is not running. Start Roomtone" in refused.stderr


def test_ctrl_c_ends_the_run_in_the_listening_assistant(home, save, office):
    save("slow", 'steps = [{ name = "a", tool = "pause", arguments.seconds = 600 }]')
    with Served(assistant := Assistant(home, office=office)).running() as served:
        with subprocess.Popen([sys.executable, "-m", "roomtone", "flow", "run", "slow"]) as command:
            served.until(assistant.calls)
            command.send_signal(signal.SIGINT)
        served.until(lambda: assistant.named("flow_done"))
    assert assistant.named("flow_done")[0]["outcome"] == "stopped"
