"""axe-core on every panel of the console."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.real

REQUESTS = [
    "set a pizza timer for ten minutes",
    "set an alarm for 7 am every day",
    "add milk to the shopping list",
    "remember that the key is under the cactus",
    "clear the shopping list",
]


def test_no_panel_in_the_menu_has_a_serious_fault(open_console, axe):
    console = open_console("box.port=/nonexistent", "plugins.disabled=meaning", real={"box"})
    page, loading, faults = console.page, set(), {}
    page.on("request", loading.add)
    page.on("requestfinished", loading.discard)
    page.on("requestfailed", loading.discard)
    for request in REQUESTS:
        console.run(console.assistant.typed.ask, request)
    expect(page.get_by_role("button", name="Go ahead")).to_be_visible()
    links = page.get_by_role("navigation", name="Panels").get_by_role("link").all()
    for link in links:
        link.click()
        expect(link).to_have_attribute("aria-current", "page")
        panel = page.locator(".panel:not([hidden])")
        expect(panel).not_to_be_empty()
        quiet_frames = 0
        while quiet_frames < 5:  # One answer may lead to another request.
            page.evaluate("new Promise(requestAnimationFrame)")
            quiet_frames = 0 if loading else quiet_frames + 1
        faults[panel.get_attribute("aria-label")] = axe(page)
    assert len(faults) == len(links) > 1
    assert {title: found for title, found in faults.items() if found} == {}

    page.evaluate("document.body.append(document.createElement('input'))")
    assert [fault.partition(" at ")[0] for fault in axe(page)] == ["light: label", "dark: label"]
