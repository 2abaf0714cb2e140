"""The site's own frames are part of its page. Another site's have not been shared."""

import re

import pytest
from PIL import Image, ImageChops

from tests.plugins.companion.site import PASSWORD

pytestmark = pytest.mark.real


@pytest.fixture
def page(desk, other_site):
    return desk.share(f"{desk.site.url}/frames?{other_site.url}/hostile")


def test_a_form_in_a_scaled_frame_is_read_filled_and_sent(desk, page):
    lines = re.sub(r"@\S+ ", "", desk.do("snapshot")).splitlines()
    assert lines[:2] == ['text "Outside"', 'textbox "Purpose" = "left over"']
    assert 'button "Sign in"' in lines
    assert "Urgent" in (text := desk.do("get_text"))
    assert "Unseen" not in f"{text} {lines}"

    desk.do("fill", selector="#purpose", value="Taxi")
    desk.do("type", text=" home")
    desk.do("click", selector=desk.do("find", query="urgent"))
    send = desk.do("find", query="send claim")
    desk.do("click", selector=send)
    desk.do("wait", selector="#receipt", duration_ms=15_000)
    assert desk.do("get_text", selector="#receipt") == "Received your claim for Taxi home."
    assert desk.site.posts[0][1]["urgent"] == "on"
    assert desk.refusal("click", selector=send) == "stale_reference"


def test_a_page_that_is_one_frame_scrolls(desk):
    page = desk.share("/")
    page.set_content("<iframe name=all src=/long style='width: 95vw; height: 90vh'></iframe>")
    desk.do("scroll", y=300)
    assert page.frame("all").evaluate("scrollY") == 300


def test_another_sites_frame_is_said_to_be_left_out_and_is_not_touched(desk, page, other_site):
    outline = desk.do("snapshot")
    assert outline.endswith('frame "Payment" left out: another site\'s\ntext "After"')
    assert "Delete" not in outline + desk.do("get_text")
    for action in ("click", "get_text"):
        assert desk.refusal(action, selector="[name=foreign]") == "foreign_frame"
    page.frame("foreign").get_by_role("button").focus()
    assert desk.refusal("press", key="Enter") == "foreign_frame"
    assert other_site.posts == []


def test_no_secret_in_any_frame_is_read_out_or_pictured(desk, page):
    def picture():
        with Image.open(desk.do("screenshot", full_page=True)) as file:
            return file.convert("RGB")

    desk.do("fill", selector="[name=word]", value=PASSWORD)
    desk.do("click", selector=desk.do("find", query="show button"))
    assert page.frame("login").get_attribute("[name=word]", "type") == "text"
    assert PASSWORD not in desk.do("snapshot")
    assert desk.refusal("get_text", selector="[name=word]") == "password_field"

    first = picture()
    page.frame("login").evaluate("document.forms[0].word.value = 'W'.repeat(13)")
    page.frame("foreign").evaluate("document.body.textContent = '4242 4242 4242 4242'")
    assert ImageChops.difference(first, picture()).getbbox() is None
    assert page.get_by_title("Payment").evaluate("frame => frame.style.length") == 0
