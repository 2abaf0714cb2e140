"""Every canvas in Chromium, with a real build's data."""

import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from roomtone.testing import Assistant
from tests.plugins.console import agents
from tests.rigs.browser import Console

pytestmark = pytest.mark.real

MARKUP = "<img src=x onerror=alert(1)>"


class Meeting:
    """Buddy's, on the canvas of the test's choice."""

    def __init__(self, console, canvas):
        self.console, self.page = console, console.page
        start = {"meetingTypeId": "buddy-agent", "canvasType": canvas}
        meetings = f"sessions/{console.build}/meetings"
        self.route = f"{meetings}/{console.api.post(f'{meetings}/start', json=start).json()['id']}"
        self.view = self.page.locator(f'[data-canvas="{canvas}"]')
        for name, value in agents.DRAFTS[canvas].items():
            self.kept(name, value)
        expect(self.view).to_be_visible()
        expect(self.page.get_by_text("Updating the canvas")).to_be_hidden()

    def until(self, condition):
        return self.console.answer(self.route, condition)

    def kept(self, name, value):
        self.until(lambda meeting: meeting["canvas"][name] == value)

    def save(self, path):
        self.page.get_by_role("button", name="Save").click()
        expect(self.page.get_by_role("list", name="Outcomes")).to_contain_text(path)
        return (self.console.workspace / path).read_text()


@pytest.fixture(scope="module")
def console(browser, tmp_path_factory):
    assistant = Assistant(tmp_path_factory.mktemp("home"), "box.port=/nonexistent", real={"box"})
    with Console(assistant).running() as console, console.opened(browser):
        console.workspace = tmp_path_factory.mktemp("workspace")
        (console.workspace / "scoring.py").write_text(agents.SOURCE)
        (console.workspace / "rules.txt").write_text("First to fifty wins.\n")
        build = agents.BUILD | {"workspace": str(console.workspace)}
        console.build = console.api.post("sessions", json=build).json()["id"]
        results = {"type": "test_result", "tests": agents.TESTS}
        console.api.post(f"sessions/{console.build}/events", json=results).raise_for_status()
        expect(console.panel("Team")).to_contain_text(build["goal"])
        yield console


@pytest.fixture
def meet(console):
    def start(canvas):
        console.assistant.model.compose = partial(agents.compose, canvas)
        return Meeting(console, canvas)

    yield start
    for meeting in console.api.get("meetings").json():
        console.api.post(f"sessions/{console.build}/meetings/{meeting['id']}/end")
    console.panel("Team")


@pytest.fixture
def site(tmp_path):
    """A project's own server, which lists the paths that it was asked for."""

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            server.asked.append(self.path)

        def end_headers(self):
            self.send_header("Cache-Control", "no-store")
            super().end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path)) as server:
        server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}/"
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    ("canvas", "shown"),
    [
        ("blueprint", ["57 / 100", "Write the scoring", "2 of 3 passing", "The winner"]),
        ("bug-detective", ["test_doubles_count_twice", "Expected16", "Actual8", "never happens"]),
        ("test-dashboard", ["2Passed", "1Failed", "0Errors", "Look at the doubles first"]),
        ("agent-studio", ["We agreed on two dice."]),
    ],
)
def test_a_report_shows_the_builds_figures_and_the_agents_words(meet, canvas, shown):
    meeting = meet(canvas)
    for text in shown:
        expect(meeting.view).to_contain_text(text)
    expect(meeting.page.get_by_role("button", name="Save")).to_be_hidden()


def test_a_document_survives_a_reload_and_replaces_no_file_unasked(meet, console):
    meeting, page = meet("explain-it"), console.page
    expect(meeting.view.locator("strong")).to_have_text("roll two dice")
    text = f"# Rules\n\n{MARKUP} [a trap](javascript:alert(1)) ![a picture](/console/icon.svg)\n"
    page.get_by_label("Markdown").fill(text)
    expect(meeting.view.get_by_role("article")).to_contain_text(MARKUP)
    expect(meeting.view.locator("img, a[href]")).to_have_count(0)
    meeting.kept("markdown", text)
    page.reload()
    expect(page.get_by_label("Markdown")).to_have_value(text)

    theirs = console.workspace / "docs" / "how-to-play.md"
    theirs.parent.mkdir()
    theirs.write_text("Mine.")
    page.get_by_role("button", name="Save").click()
    page.get_by_role("dialog").get_by_role("button", name="Cancel").click()
    assert theirs.read_text() == "Mine."
    page.get_by_role("button", name="Save").click()
    page.get_by_role("dialog").get_by_role("button", name="Replace").click()
    expect(page.get_by_role("list", name="Outcomes")).to_contain_text("docs/how-to-play.md")
    assert theirs.read_text() == text.replace("<img", "&lt;img")


def test_typing_is_not_disturbed_by_updates_nor_lost_by_leaving_at_once(meet, console):
    meeting, page = meet("explain-it"), console.page
    page.get_by_label("Markdown").fill("")
    for word in ("one ", "two ", "three"):
        page.keyboard.type(word)
        console.api.put(f"{meeting.route}/canvas", json={"data": {"title": word}})
        expect(page.get_by_label("Title")).to_have_value(word)
    page.keyboard.type("!")
    page.get_by_role("link", name="Back to the team").click()
    meeting.kept("markdown", "one two three!")


def test_an_edit_that_could_not_be_sent_goes_with_the_next_exchange(meet, console):
    meeting, page = meet("explain-it"), console.page
    page.route("**/canvas", lambda route: route.abort())
    with page.expect_event("requestfailed"):
        page.get_by_label("Title").fill("Written while away")
    page.unroute("**/canvas")
    meeting.save("docs/written-while-away.md")


def test_drawing_code_draws_but_can_neither_freeze_the_page_nor_reach_out(meet, console, site):
    meeting, page = meet("design-preview"), console.page
    die_is_golden = """() => {
      const die = document.querySelector(".stagecraft canvas:nth-child(2)");
      return die?.getContext("2d").getImageData(400, 320, 1, 1).data.join() === "255,183,3,255";
    }"""
    page.wait_for_function(die_is_golden)
    attempts = {
        f"const r = new XMLHttpRequest(); r.open('GET', '{site.url}', false); r.send()": "Network",
        f"importScripts('{site.url}code.js')": "importScripts",
        "throw sessionStorage.token": "sessionStorage is not defined",
        "while (true) console.log(self.postMessage?.(1))": "It did not finish",
    }
    elements = [*agents.DRAFTS["design-preview"]["elements"], *({"draw": a} for a in attempts)]
    console.api.put(f"{meeting.route}/canvas", json={"data": {"elements": elements}})
    page.get_by_label("Scene", exact=True).fill("Night")
    expect(meeting.view.locator(".refusal:not(:empty)")).to_contain_text(list(attempts.values()))
    assert site.asked == []
    console.faults[:] = [fault for fault in console.faults if site.url not in fault]
    assert json.loads(meeting.save("design/night-design.json"))["elements"][1]["name"] == "Die"


def test_removing_an_element_that_is_still_being_drawn_is_no_error(meet, console):
    meeting, page = meet("design-preview"), console.page
    slow = {"name": "Slow", "draw": "for (const end = Date.now() + 1200; Date.now() < end; );"}
    console.api.put(f"{meeting.route}/canvas", json={"data": {"elements": [slow, slow]}})
    expect(meeting.view).to_contain_text("Slow")
    page.get_by_role("button", name="Remove element 2").click()
    meeting.until(lambda now: len(now["canvas"]["elements"]) == 1)
    failing = {"data": {"elements": [{"draw": "throw 'Drawn next'"}]}}
    console.api.put(f"{meeting.route}/canvas", json=failing)
    expect(meeting.view).to_contain_text("Drawn next")
    assert console.faults == []


def test_an_edit_that_came_too_late_does_not_keep_the_canvas_from_being_saved(meet, console):
    meeting, page = meet("explain-it"), console.page
    page.get_by_label("Title").fill("Ended")
    meeting.kept("title", "Ended")

    def end_first(route):
        console.api.post(f"{meeting.route}/end")
        route.continue_()

    page.route("**/canvas", end_first, times=1)
    page.get_by_label("Title").fill("Too late")
    expect(page.get_by_text("An edit was not kept")).to_be_visible()
    expect(page.get_by_label("Title")).to_have_value("Ended")
    meeting.save("docs/ended.md")


def test_on_a_phone_an_invite_does_not_cover_the_message_box(meet, console):
    meet("agent-studio")
    page = console.page
    invite = {"meetingTypeId": "doc-agent"}
    meetings = f"sessions/{console.build}/meetings"
    invited = console.api.post(f"{meetings}/invite", json=invite).json()["id"]
    wide = page.viewport_size
    page.set_viewport_size({"width": 375, "height": 720})
    expect(page.get_by_role("article", name="invites you")).to_be_visible()
    overlay = page.locator(".overlay").bounding_box()
    box = page.get_by_label("Message Buddy").bounding_box()
    page.set_viewport_size(wide)
    console.api.post(f"{meetings}/{invited}/decline")
    assert overlay["y"] + overlay["height"] <= box["y"]


def test_a_campaign_previews_the_very_pages_that_it_saves(meet, console):
    meeting, page = meet("campaign"), console.page
    poster = page.frame_locator('[title="Poster"]').get_by_role("heading")
    expect(poster).to_have_text("Roll for it")
    page.get_by_role("textbox", name="Headline").fill(MARKUP)
    expect(poster).to_have_text(MARKUP)
    page.get_by_role("tab", name="Poster").press("ArrowRight")
    expect(page.frame_locator('[title="Social card"]').get_by_text("#dice")).to_be_visible()
    page.get_by_role("tab", name="Storyboard").click()
    page.get_by_role("button", name="Remove scene 1").click()
    expect(page.get_by_label("Caption")).to_have_value("Not any more.")
    assert "&lt;img" in meeting.save("marketing/poster.html")


def test_a_launch_page_follows_its_template_and_its_colours(meet, console):
    meeting, page = meet("launch-pad"), console.page
    preview = page.frame_locator('[title="Launch page"]').locator("body")
    expect(preview).to_contain_text("Fair dice")
    page.get_by_text("Full banner").click()
    page.get_by_label("Background").fill("#102030")
    expect(preview).to_have_css("background-color", "rgb(16, 32, 48)")
    assert 'class="full-banner"' in meeting.save("web/launch-page.html")


def test_an_added_interface_is_drawn_and_saved(meet, console):
    meeting, page = meet("interface-designer"), console.page
    page.get_by_role("button", name="Add an output").click()
    page.keyboard.type("rounds")
    page.keyboard.press("Tab")
    page.keyboard.type("int")
    expect(page.get_by_role("list", name="provides")).to_have_text("winnerstrroundsint")
    assert json.loads(meeting.save("design/interfaces.json"))["provides"][1]["type"] == "int"


def test_code_is_highlighted_and_annotated_and_another_file_opens(meet):
    view = meet("code-explorer").view
    expect(view.locator('[data-token="keyword"]').first).to_have_text("def")
    expect(view.locator("li").nth(3)).to_contain_text("<b>Doubles</b>")
    expect(view.locator("li").nth(4)).to_contain_text("A set of dice is never empty.")
    view.get_by_label("File").select_option("rules.txt")
    expect(view.get_by_role("list")).to_have_text("First to fifty wins.")


def test_strokes_and_notes_on_the_whiteboard_are_kept(meet, console):
    meeting, page = meet("whiteboard"), console.page
    expect(page.get_by_label("Note 1", exact=True)).to_have_value("What about three players?")
    board = page.get_by_label("Drawing").bounding_box()
    page.get_by_label("Red").check()
    page.mouse.move(board["x"] + board["width"] / 10, board["y"] + board["height"] / 2)
    page.mouse.down()
    page.mouse.move(board["x"] + board["width"] / 2, board["y"] + board["height"] / 2)
    page.mouse.up()
    page.get_by_role("button", name="Add a note").click()
    page.keyboard.type("Teams?")
    page.get_by_label("Move note 2", exact=True).press("ArrowDown")
    notes = [*agents.DRAFTS["whiteboard"]["notes"], {"text": "Teams?", "x": 100, "y": 120}]
    meeting.kept("notes", notes)
    (stroke,) = meeting.until(bool)["canvas"]["strokes"]
    assert (stroke["color"], stroke["points"][-1]) == ("#dc2626", pytest.approx([500, 300], abs=2))


def test_a_live_preview_refreshes_and_takes_only_a_local_address(meet, console, site, tmp_path):
    meeting, page = meet("live-preview"), console.page
    preview = page.frame_locator('[title="Preview"]').locator("body")
    page.get_by_label("Address").fill("file:///notes.txt")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Your edit is not kept yet")).to_be_visible()
    expect(meeting.view.locator("iframe")).to_have_count(0)
    page.get_by_label("Address").fill(site.url.removeprefix("http://"))
    for version in ("First", "Second"):
        (tmp_path / "index.html").write_text(version)
        page.get_by_role("button", name="Refresh").click()
        expect(preview).to_have_text(version)
    expect(page.get_by_text("Your edit is not kept yet")).to_be_hidden()
