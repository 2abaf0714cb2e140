"""The console in Chromium."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.real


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
