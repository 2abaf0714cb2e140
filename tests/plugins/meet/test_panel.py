"""The Calls panel in one Chromium and, where the page matters, the stand-in in another."""

import sys

import pytest
from playwright.sync_api import expect

from roomtone import RoomtoneError
from roomtone_plugins.meet.view import Row, View
from tests.plugins.meet.meeting import LINK, OWNER
from tests.plugins.meet.standin import stand_in, until

pytestmark = pytest.mark.real

MARKUP = "<img src=x onerror=alert(1)> We ship on Friday."


def join(panel, link=LINK, owner=OWNER):
    panel.get_by_label("Meeting link").fill(link)
    panel.get_by_label("Your name in Meet").fill(owner)
    panel.get_by_label("Your name in Meet").press("Enter")


def export(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Export").press("Enter")
    return download.value.path().read_text()


def test_a_call_is_joined_followed_exported_and_deleted_from_the_panel(open_console, meeting):
    console = open_console(f"meet.browser={sys.executable}")
    page, panel, model = console.page, console.panel("Calls"), console.assistant.model
    down = [RoomtoneError("The model is down.")]
    model.will_compose(down, down, "They ship on Friday.\nAction: Bob runs the tests.")
    expect(panel).to_contain_text("No calls yet")
    join(panel, owner="Ada Lovelase")
    panel.get_by_role("button", name=f"I am {OWNER}").press("Enter")
    expect(panel).to_contain_text(f"The owner is {OWNER}. No guest is admitted.")

    for batch, width in ((100, 390), (200, 1280)):
        page.set_viewport_size({"width": width, "height": 800})
        rows = [Row(batch + n, ["Eve", "Bob"][n % 2], f"Point {batch + n}.") for n in range(11)]
        console.call(meeting.rows.extend, rows)
        expect(panel.get_by_text(f"Point {batch + 10}.")).to_be_in_viewport()
    console.run(meeting.say, "Bob", MARKUP)
    expect(panel.get_by_text(MARKUP)).to_be_in_viewport()

    console.run(meeting.say, "Bob", "Jarvis, leave.")
    expect(panel.get_by_text("Refused")).to_be_visible()
    console.run(meeting.say, OWNER, "Allow Bob.")
    panel.get_by_role("button", name="Revoke Bob").press("Enter")
    expect(panel).to_contain_text("No guest is admitted.")

    panel.get_by_role("button", name="Leave call").click()
    expect(panel).to_contain_text("There is none yet.")
    console.until(lambda: model.briefs)
    assert "## Summary" not in export(page)
    expect(page.get_by_text("The export has no summary. The model is down.")).to_be_visible()
    assert "They ship on Friday." in export(page)
    expect(panel.get_by_role("listitem").filter(has_text="Bob runs the tests.")).to_be_visible()

    panel.get_by_role("button", name="All calls").click()
    expect(panel.get_by_label("Your name in Meet")).to_have_value(OWNER)
    panel.get_by_role("link", name="abc-defg-hij").click()
    panel.get_by_role("button", name="Delete").click()
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(panel.get_by_text("No calls yet")).to_be_visible()

    console.call(meeting.show, View(text="Sign in", headings=["Sign in"]))
    join(panel)
    expect(panel).to_contain_text("its browser must be signed in")
    expect(panel).not_to_contain_text("roomtone meet")
    panel.get_by_role("button", name="Sign in to Google").press("Enter")
    page.get_by_role("button", name="Open the browser").press("Enter")
    expect(page.get_by_text("Signing in needs a screen")).to_be_visible()


def test_the_lobby_the_pace_of_captions_and_a_latecomer_are_read_from_a_real_page(open_console):
    console = open_console()
    page, panel = console.page, console.panel("Calls")
    with stand_in() as meeting:
        join(panel, f"{meeting.url}/?signed-in&then=wait")
        expect(panel).to_contain_text("It is waiting to be let in.")
        meeting.order("letIn", "Jarvis")
        until(lambda: "Turn on captions" in str(meeting.reported("pressed")))

        meeting.speak(OWNER, "Jarvis, note the budget is not approved yet")
        expect(panel.get_by_role("listitem")).to_have_text(["the budget is not approved yet"])

        meeting.order("leave", OWNER)
        meeting.order("arrive", OWNER)
        meeting.speak(OWNER, "Jarvis, leave.")
        expect(page.get_by_role("article", name="Is this you, in the call?")).to_be_visible()

        meeting.order("waitingRoom", "Please wait until a meeting host brings you into the call")
        expect(panel).to_contain_text("It is waiting to be let in.")
        meeting.order("notice", "Someone in the call denied your request to join")
        expect(panel).to_contain_text("denied its request")
    states = [event["state"] for event in console.assistant.named("meet_call")]
    assert states[states.index("waiting") :] == ["waiting", "in_call", "waiting", "over"]
