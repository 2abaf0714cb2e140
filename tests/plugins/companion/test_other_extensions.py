"""Chrome detaches the debugger from a tab while another extension has a frame in it."""

import pytest

from tests.plugins.companion.site import PASSWORD

pytestmark = pytest.mark.real


def open_menu(page, label):
    page.get_by_label(label).evaluate("field => { field.dataset.managed = ''; field.focus() }")
    page.wait_for_selector("#manager.loaded")


def close_menu(page):
    page.evaluate("delete document.activeElement.dataset.managed; document.activeElement.blur()")


def test_a_password_managers_menu_is_not_taken_for_unsharing(desk):
    page = desk.share("/claim")
    send = desk.do("find", query="send claim")
    open_menu(page, "Purpose")
    assert desk.refusal("get_title") == "other_extension"
    assert len(desk.status()["tabs"]) == 1

    close_menu(page)
    desk.do("fill", selector="Purpose", value="Taxi")
    desk.do("click", selector=send)
    assert desk.site.posts[0][1]["purpose"] == "Taxi"


def test_typing_that_the_menu_cuts_short_is_not_called_done(desk):
    page = desk.share("/claim")
    page.evaluate("purpose.dataset.managed = ''")
    result = desk.call("type", selector="Purpose", text="x" * 500)
    assert result.text.startswith("other_extension: ")
    assert "don't know whether that happened" in result.text


def test_a_shown_password_stays_secret_after_the_menu(desk):
    page = desk.share("/login")
    desk.do("fill", selector="Password", value=PASSWORD)
    desk.do("click", selector="Show")
    open_menu(page, "User")
    close_menu(page)
    assert desk.refusal("get_text", selector="[name=word]") == "password_field"


def test_a_site_reached_while_the_menu_was_open_needs_consent(desk, other_site):
    page = desk.share("/claim")
    open_menu(page, "Purpose")
    page.goto(other_site.url)
    assert desk.refusal("get_text") == "new_origin"


def test_one_of_chromes_own_pages_ends_the_sharing(desk):
    desk.share("/").goto("chrome://version")
    desk.until(lambda status: status["chosen"] is None)
