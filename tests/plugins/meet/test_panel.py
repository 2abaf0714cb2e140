import sys

import pytest
from playwright.sync_api import expect

from tests.plugins.meet.meeting import LINK, OWNER

pytestmark = pytest.mark.real

MARKUP = "<img src=x onerror=alert(1)> We ship on Friday."


def test_a_call_is_joined_followed_exported_and_deleted_from_the_panel(open_console, meeting):
    console = open_console(f"meet.browser={sys.executable}")
    page, panel = console.page, console.panel("Calls")
    console.assistant.model.will_compose("They ship on Friday.\nAction: Bob runs the tests.")
    expect(panel).to_contain_text("No calls yet")
    panel.get_by_label("Meeting link").fill(LINK)
    panel.get_by_label("Your name in Meet").fill(OWNER)
    panel.get_by_role("button", name="Join").click()
    expect(panel).to_contain_text("It is in the call.")

    console.run(meeting.say, "Bob", MARKUP)
    expect(panel.get_by_text(MARKUP)).to_be_visible()
    panel.get_by_role("button", name="Leave call").click()
    expect(panel.get_by_role("listitem").filter(has_text="Bob runs the tests.")).to_be_visible()
    with page.expect_download() as download:
        panel.get_by_role("button", name="Export").click()
    assert "They ship on Friday." in download.value.path().read_text()

    panel.get_by_role("button", name="All calls").click()
    expect(panel.get_by_label("Your name in Meet")).to_have_value(OWNER)
    panel.get_by_role("link", name="abc-defg-hij").click()
    panel.get_by_role("button", name="Delete").click()
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(panel.get_by_text("No calls yet")).to_be_visible()
