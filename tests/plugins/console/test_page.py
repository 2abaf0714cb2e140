"""The console in Chromium."""

import re
import socket
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from roomtone import Card, Host, events
from roomtone.state.bus import BACKLOG
from roomtone.testing import plugin
from roomtone.testing.process import RunningAssistant
from roomtone_plugins.console.api import Panel

pytestmark = pytest.mark.real

MARKUP = '<img src="x" onerror="alert(1)">'
NO_ENGINES = [f"{part}.provider=none" for part in ("audio", "stt", "tts", "llm")]


def test_a_typed_request_shows_its_tool_call_its_timing_and_its_timer(open_console):
    page = open_console().page
    expect(page.get_by_text("Nothing said yet")).to_be_visible()
    assert "token" not in page.url
    page.keyboard.type("set a pizza timer for ten minutes\n")
    transcript = page.get_by_role("log")
    expect(transcript).to_contain_text("set_timer")
    expect(page.get_by_role("timer")).to_contain_text("9:")
    transcript.locator("summary").click()
    expect(transcript.get_by_text("Until the first sound")).to_be_visible()


def test_stop_is_there_only_while_it_is_busy_and_escape_stops_too(open_console):
    console = open_console()
    page, stop = console.page, console.page.get_by_role("button", name="Stop")
    expect(page.get_by_text("Ready", exact=True)).to_be_visible()
    for hush in (stop.click, lambda: page.keyboard.press("Escape")):
        expect(stop).to_be_hidden()
        console.assistant.model.will("This goes on and on. " * 80)
        page.get_by_label("Type a request").fill(f"ramble about {MARKUP}")
        page.keyboard.press("Enter")
        expect(stop).to_be_visible()
        hush()
    expect(page.get_by_role("log").get_by_text("interrupted")).to_have_count(2)
    expect(page.get_by_role("log")).to_contain_text(MARKUP)
    assert [event["by"] for event in console.assistant.named("stopped")] == ["console", "escape"]


def test_mute_and_a_confirmation_are_answered_on_the_page(open_console):
    console = open_console()
    mute = console.page.get_by_role("button", name="Mute")
    mute.click()
    expect(mute).to_have_attribute("aria-pressed", "true")
    assert console.assistant.status.muted
    console.page.get_by_label("Type a request").fill("clear the shopping list")
    console.page.keyboard.press("Enter")
    console.page.get_by_role("button", name="Go ahead").click()
    expect(console.page.get_by_role("log")).to_contain_text(
        "There is nothing in the shopping list."
    )
    expect(console.page.get_by_role("button", name="Go ahead")).to_be_hidden()


def test_a_key_meant_for_one_question_does_not_approve_the_next(open_console):
    console, shown = open_console(), ExitStack()
    page, host = console.page, Host(console.assistant.app, "test")

    def ask(title):
        shown.close()
        shown.enter_context(host.show(Card("approval", title, choices=("Go ahead", "No"))))

    console.call(ask, "Read the mail")
    page.get_by_role("button", name="Go ahead").focus()
    console.call(ask, "Delete the mail")
    second = page.get_by_role("article", name="Delete the mail")
    expect(second).to_be_visible()
    expect(second.locator(":focus")).to_have_count(0)
    console.call(shown.close)


def test_just_now_does_not_stay_on_a_page_left_open(open_console):
    console = open_console()
    console.page.clock.install()
    console.page.reload()
    console.run(console.assistant.typed.ask, "remember that the key is under the cactus")
    memory = console.panel("Memory")
    expect(memory).to_contain_text("cactus")
    console.page.clock.fast_forward("03:30:00")
    expect(memory).to_contain_text("3 hours ago")


def test_a_forgotten_fact_leaves_the_transcript_too(open_console):
    console = open_console()
    console.run(console.assistant.typed.ask, "remember that the key is under the cactus")
    expect(console.page.get_by_role("log")).to_contain_text("cactus")
    memory = console.panel("Memory")
    memory.get_by_role("button", name="Forget").click()
    console.page.get_by_role("dialog").get_by_role("button", name="Forget").click()
    expect(memory).to_contain_text("Nothing remembered yet")
    expect(console.page.locator("body")).not_to_contain_text("cactus")


def test_the_face_is_live_and_follows_the_chosen_theme(open_console):
    console = open_console("box.port=/nonexistent", real={"box"})
    themes = console.api.get("box").json()["themes"]
    for theme in (themes[-1], themes[0]):
        console.panel("Theme").get_by_role("button", name=theme["description"]).click()
        corner = """(wanted) => {
          const context = new OffscreenCanvas(1, 1).getContext("2d");
          context.drawImage(document.querySelector("canvas.face"), -2, -2);
          const [red, green, blue] = context.getImageData(0, 0, 1, 1).data;
          return [red, green, blue].every((value, index) => Math.abs(value - wanted[index]) < 9);
        }"""
        wanted = list(bytes.fromhex(theme["background"][1:]))
        console.page.wait_for_function(corner, arg=wanted)


def test_a_face_whose_first_request_failed_comes_alive_on_reconnecting(open_console):
    console = open_console("box.port=/nonexistent", real={"box"})
    page = console.page
    page.route("**/box/theme", lambda route: route.abort())
    with page.expect_event("requestfailed", lambda request: request.url.endswith("box/theme")):
        page.reload()
    page.unroute("**/box/theme")
    expect(page.get_by_text("Nothing said yet")).to_be_visible()
    emit = console.assistant.app.bus.emit  # A page that falls behind is sent away.
    console.call(lambda: [emit(events.StateChanged("idle")) for _ in range(BACKLOG + 10)])
    expect(page.get_by_role("img", name="Its face")).to_have_attribute("width", "480")
    expect(page.locator(".portrait")).to_have_css("background-image", "none")


def test_a_deaf_microphone_and_a_broken_plugin_are_named(open_console):
    console = open_console(broken=plugin(register_tools=lambda: 1 / 0))
    console.call(console.assistant.app.bus.emit, events.MicLost("It was unplugged."))
    assistant = console.page.get_by_role("region", name="Assistant")
    expect(assistant).to_contain_text("Cannot hear")
    assistant.get_by_role("link", name="It was unplugged.").click()
    row = console.page.locator(".plugins li").first
    expect(row).to_contain_text(re.compile("broken.*ZeroDivisionError.*Failed"))


def test_one_plugins_broken_panel_costs_only_that_panel(open_console, tmp_path):
    (tmp_path / "panel.js").write_text(
        'import { fill } from "/console/kit.js"; export default (root) => fill(root, "Six!");'
    )
    panels = [Panel("dice", "Dice", tmp_path), Panel("lost", "Lost", tmp_path / "missing")]
    console = open_console(games=plugin(register_panels=lambda: panels))
    expect(console.panel("Lost")).to_contain_text("failed to load")
    expect(console.panel("Dice")).to_have_text("Six!")
    assert len(console.faults) == 1
    console.faults.clear()


def test_a_panel_that_throws_a_bare_string_is_still_heard(open_console, tmp_path):
    (tmp_path / "panel.js").write_text('export default () => { Promise.reject("No dice."); };')
    console = open_console(games=plugin(register_panels=lambda: [Panel("dice", "Dice", tmp_path)]))
    expect(console.page.get_by_text("No dice.", exact=True)).to_be_attached()
    console.faults.clear()


def test_it_reconnects_after_a_restart_and_catches_up(browser, home):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        settings = [*NO_ENGINES, f"server.port={spare.getsockname()[1]}"]
    env = {"ROOMTONE_HOME": str(home)}
    with browser.new_page() as page:
        with RunningAssistant(*settings, env=env) as first:
            first.expect("ready", timeout=120)
            url = first.command("console", "--print").stdout.strip()
            page.goto(url.partition("#")[0])
            expect(page.get_by_text("This tab has no key")).to_be_visible()
            page.goto(url)
            page.get_by_role("link", name="Talk").click()
            expect(page.get_by_text("Nothing said yet")).to_be_visible()
        expect(page.get_by_text("Reconnecting")).to_contain_text("address may have changed")
        expect(page.get_by_text("Reconnecting")).to_be_visible()
        with RunningAssistant(*settings, env=env) as second:
            second.expect("ready", timeout=120)
            second.post("tell", text="set a timer for an hour")
            expect(page.get_by_role("log")).to_contain_text("Timer set")
            expect(page.get_by_role("timer")).to_be_visible()
            expect(page.get_by_text("Reconnecting")).to_be_hidden()
