"""The Team panel and the meeting window in Chromium, driven by real builds."""

import json
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.plugins.console import agents
from tests.rigs.board import wait_for
from tests.rigs.browser import PATIENCE

pytestmark = pytest.mark.real

EXAMPLES = Path(__file__).parents[3] / "examples"


@pytest.fixture
def run_example_plan(tmp_path):
    shutil.copy(EXAMPLES / "plan.toml", tmp_path)
    shutil.copytree(EXAMPLES / "plan", tmp_path / "plan", ignore=shutil.ignore_patterns("out"))
    runs = []

    def run():
        command = [sys.executable, "-m", "roomtone", "build", "run", tmp_path / "plan.toml"]
        runs.append(subprocess.Popen(command, stdin=subprocess.DEVNULL))
        return runs[-1]

    yield run
    for process in runs:
        process.kill()
        process.wait()


def test_the_example_plan_from_its_first_invite_to_a_theme_on_the_board(
    board, open_console, run_example_plan, tmp_path
):
    console = open_console(f"box.port={board.port}", real={"box"})
    console.assistant.model.compose = partial(agents.compose, "design-preview")
    page, team, workspace = console.page, console.panel("Team"), tmp_path / "plan" / "out"
    expect(team).to_contain_text("No builds yet")
    invites = team.get_by_role("list", name="Open meetings").get_by_role("listitem")
    logo = team.get_by_role("list", name="Tasks").get_by_role("listitem").filter(has_text="logo")

    def expect_invites(*names):
        expect(invites).to_have_count(len(names))
        assert {invite.get_attribute("aria-label") for invite in invites.all()} == set(names)

    # The review holds the logo and what needs it, while the other four tasks go on.
    build = run_example_plan()
    expect(team).to_contain_text("4 of 7 done")
    expect(logo).to_contain_text("Waiting for a review")
    early = ["Buddy", "Marketing", "Interface Designer", "Scribe", "Social Media"]
    expect_invites(*early, "Design Review")
    expect(page.get_by_role("article", name="invites you")).to_be_visible()

    logo.get_by_role("link").click()
    team.get_by_role("button", name="Join").click()
    page.get_by_label("Message Design Review").fill("Can you make the die bigger?")
    page.keyboard.press("Enter")
    expect(team.get_by_role("log")).to_contain_text(agents.CHAT)
    expect(team).to_contain_text("A task waits for this")
    assert not (workspace / "logo.svg").exists()
    team.get_by_role("button", name="End meeting").click()

    expect(team).to_contain_text("7 of 7 done")
    expect(logo).not_to_contain_text("Waiting")
    assert build.wait(PATIENCE) == 0
    expect_invites(*early, "Styler", "Pixel", "Blueprint")

    invites.filter(has_text="Pixel").get_by_role("button", name="Join").click()
    expect(team.get_by_role("button", name="Default", pressed=True)).to_be_visible()
    team.get_by_role("button", name="Sunset").click()
    wait_for(lambda: board.theme() == "sunset", PATIENCE)
    team.get_by_role("button", name="Save").click()
    expect(team.get_by_role("list", name="Outcomes")).to_contain_text("theme-config.json")
    assert json.loads((workspace / "design/theme-config.json").read_text()) == {"theme": "sunset"}


def test_a_custom_member_is_added_invites_by_toast_and_leaves_a_record(open_console):
    console = open_console()
    build = console.api.post("sessions", json=agents.BUILD).json()["id"]
    page, team = console.page, console.panel("Team")
    team.get_by_role("switch", name="Marketing").click()
    expect(team.get_by_role("switch", name="Marketing")).to_be_checked()

    team.get_by_role("button", name="Add a member").click()
    form = page.get_by_role("dialog")
    form.get_by_label("Name").fill("<b>Ada</b>")
    form.get_by_label("Persona").fill("You love probability.")
    form.get_by_label("Invites you").select_option("task_starting")
    form.get_by_label("Condition").fill("at 400%")
    form.get_by_role("button", name="Add").click()
    expect(form.get_by_role("alert")).not_to_be_empty()
    form.get_by_label("Condition").fill("scoring")
    form.get_by_role("button", name="Add").click()
    expect(form).to_be_hidden()

    console.panel("Talk")
    starting = {"type": "task_starting", "task_id": "scoring"}
    console.api.post(f"sessions/{build}/events", json=starting)
    page.get_by_role("article", name="<b>Ada</b>").get_by_role("button", name="Join").click()
    team.get_by_role("button", name="Note a decision").click()
    page.keyboard.type("Two dice, not three")
    form.get_by_role("button", name="Keep").click()
    team.get_by_role("button", name="End meeting").click()
    team.get_by_role("link", name="View").click()
    expect(team.get_by_role("list", name="Outcomes")).to_have_text("Two dice, not three")
    expect(team.get_by_label("Markdown")).to_be_disabled()


def test_with_no_build_any_agent_can_be_met_on_a_plugins_canvas(open_console, monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES / "studio")
    console = open_console(studio=__import__("story_studio"))
    page, team = console.page, console.panel("Team")
    team.get_by_role("button", name="Open a canvas").click()
    page.get_by_role("dialog").get_by_label("Canvas").select_option("agent-studio")
    page.get_by_role("dialog").get_by_role("button", name="Start").click()
    team.get_by_label("Title").fill("The lost die")
    console.answer("meetings", lambda found: found[0]["canvas"]["title"] == "The lost die")


def test_a_failed_build_of_300_tests_is_shown_truly_and_its_canvases_are_told_apart(open_console):
    console = open_console()
    route = f"sessions/{console.api.post('sessions', json=agents.BUILD).json()['id']}"
    tests = [{"name": f"t{n}", "status": "passed" if n < 297 else "failed"} for n in range(300)]
    for event in ("task_failed", "session_complete"):
        console.api.post(f"{route}/events", json={"type": event, "task_id": "dice", "tests": tests})
    team = console.panel("Team")
    expect(team.get_by_role("region", name="Build").locator(".badge.bad")).to_have_text("Failed")
    for canvas in ("blueprint", "test-dashboard"):
        body = {"meetingTypeId": "buddy-agent", "canvasType": canvas}
        console.api.post(f"{route}/meetings/start", json=body)
        shown = team.locator(f"[data-canvas={canvas}]")
        expect(shown).to_contain_text("297 of 300 passing")
        expect(shown).to_contain_text("And 100 more.")
    expect(team).to_contain_text("Buddy could not update the canvas.")
    team.get_by_role("link", name="Back to the team").click()
    rows = team.get_by_role("list", name="Open meetings").get_by_role("listitem", name="Buddy")
    goal = agents.BUILD["goal"]
    expect(rows).to_contain_text([f"Blueprint · {goal} · ", f"Test dashboard · {goal} · "])
