import io
import re
from pathlib import Path

import pytest
from PIL import Image, ImageChops

from roomtone_plugins.companion import browser
from tests.plugins.companion.site import PASSWORD

pytestmark = pytest.mark.real


def test_all_sixteen_actions_work_behind_a_login(desk):
    page = desk.share("/")
    assert desk.do("get_title") == "Ada's account"
    assert desk.do("get_text", selector="#balance") == "42 pounds"
    assert "closed on Friday" in desk.do("get_text")

    desk.do("click", selector=desk.do("find", query="new claim"))
    assert desk.do("get_url") == f"{desk.site.url}/claim"
    outline = desk.do("snapshot")
    assert re.sub(r"-\d+ ", " ", outline).splitlines() == [
        '@purpose textbox "Purpose" = "left over"',
        '@kind combobox "Kind" = "Food"',
        '@day date "Day"',
        '@urgent checkbox "Urgent"',
        '@send-claim button "Send claim"',
    ]
    purpose, kind, day, urgent, _ = re.findall(r"@\S+", outline)
    desk.do("fill", selector=kind, value="travel")
    desk.do("fill", selector=day, value="2027-03-01")
    desk.do("click", selector=urgent)
    desk.do("fill", selector=purpose, value="Taxi")
    desk.do("type", selector=purpose, text=" to Zoë's \"');\N{GRINNING FACE}")
    desk.do("press", key="enter")
    assert desk.do("get_title") == "Thanks"
    sent = {"purpose": "Taxi to Zoë's \"');\N{GRINNING FACE}", "kind": "t", "day": "2027-03-01"}
    assert desk.site.posts == [("/claim", sent | {"urgent": "on"})]

    desk.do("open", url="/widgets")
    assert desk.do("is_visible", selector="#tip") == "no"
    desk.do("hover", selector="#menu")
    assert desk.do("is_visible", selector="#tip") == "yes"
    desk.do("click", selector="#later")
    desk.do("wait", selector="#late")
    assert page.is_visible("#late")
    desk.do("scroll", y=700)
    assert page.evaluate("scrollY") == 700
    assert Image.open(desk.do("screenshot", full_page=True)).height > 3000
    assert Image.open(desk.do("screenshot", selector="#far")).height < 100
    desk.do("click", selector="#far")
    assert page.inner_text("#far") == "Reached"

    with page.expect_event("close"):
        desk.do("close")
    assert len({name for name, _ in desk.assistant.calls()}) == 16


def test_input_reaches_editors_and_shadow_roots_as_a_persons_would(desk):
    page = desk.share("/widgets")
    desk.do("type", selector="#keys", text="a1")
    desk.do("press", key="Control+A")
    desk.do("press", key="Backspace")
    assert page.get_attribute("#keys", "data-keys") == "atrue 1true Atrue Backspacetrue "
    assert page.input_value("#keys") == ""

    desk.do(
        "fill", selector=re.search(r'@.*"Old words"', desk.do("snapshot"))[0], value="New words"
    )
    assert page.inner_text("#editor") == "New words"
    field = desk.do("find", query="shadow field")
    desk.do("fill", selector=field, value="deep")
    desk.do("type", selector=field, text="er")
    assert desk.do("get_text", selector=field) == "deeper"
    desk.do("fill", selector=field, value="")
    assert page.get_by_label("Shadow field").input_value() == ""
    for words in ("slotted button", "bold button"):
        desk.do("click", selector=desk.do("find", query=words))
    assert page.get_attribute("#host", "data-clicks") == "2"
    desk.do("click", selector="#styled")
    assert page.is_checked("#styled")


def test_editing_keys_work_where_the_page_itself_has_no_binding_as_on_macos(desk):
    page = desk.share("/claim")
    desk.do("type", selector="#purpose", text="s")
    values = []
    for keys in (["Cmd+A", "Backspace"], ["Cmd+Z"], ["Shift+Cmd+Z"], ["Control+Z"]):
        for key in keys:
            desk.do("press", key=key)
        values.append(page.input_value("#purpose"))
    assert values == ["", "left overs", "", "left overs"]


def test_a_screenshot_from_behind_gives_the_user_their_tab_back(desk):
    desk.share("/")
    desk.visit("/claim")
    desk.do("screenshot")
    assert desk.popup.evaluate("chrome.tabs.query({ active: true })")[0]["title"] == "New claim"


def test_each_failure_has_a_name(desk):
    desk.share("/widgets")
    assert desk.refusal("wait", selector="#none", duration_ms=1) == "element_not_found"
    assert desk.refusal("wait", selector="#late", duration_ms=1) == "element_hidden"
    assert desk.refusal("find", query="unicorn") == "element_not_found"
    assert desk.refusal("click", selector="a[") == "invalid_selector"
    assert desk.refusal("fill", selector="#far", value="x") == "not_editable"
    assert desk.refusal("press", key="Hyper+Q") == "invalid_key"
    assert desk.refusal("open", url="javascript:alert(1)") == "unsupported_page"
    assert desk.refusal("click", selector="#under") == "element_covered"
    desk.do("open", url="/claim")
    assert desk.refusal("fill", selector="#kind", value="Bribes") == "invalid_value"
    assert desk.refusal("fill", selector="#day", value="tomorrow") == "invalid_value"


def test_an_old_reference_never_reaches_another_element(desk):
    page = desk.share("/widgets")
    far, load = desk.do("find", query="far"), desk.do("find", query="load button")
    page.evaluate("far.textContent = 'Delete everything'")
    assert desk.refusal("click", selector=far) == "stale_reference"
    assert desk.refusal("click", selector=load.replace("@load", "@harmless")) == "stale_reference"
    desk.do("open", url="/widgets")
    desk.do("snapshot")
    assert desk.refusal("click", selector=load) == "stale_reference"


def test_a_long_page_is_cut_short_and_says_so(desk):
    desk.share("/long")
    for action, limit in [("get_text", 16_100), ("snapshot", 6100)]:
        text = desk.do(action)
        assert len(text) < limit
        assert "Cut short" in text.splitlines()[-1]
    assert len(desk.do("find", query="link").splitlines()) == 21
    assert desk.do("find", query="link 899").startswith("@link-899-")


def test_a_password_is_never_read_out_even_when_the_page_shows_it(desk):
    page = desk.share("/login")

    def picture():
        file = Path(desk.do("screenshot", selector="[name=word]"))
        assert file.stat().st_mode & 0o077 == 0
        return Image.open(io.BytesIO(file.read_bytes())).convert("RGB")

    page.get_by_label("Password").fill(PASSWORD)
    for _ in ("hidden", "shown"):
        read = [desk.do("snapshot"), desk.do("get_text"), desk.do("find", query="password")]
        assert PASSWORD not in "".join(read)
        assert '"Password" secret' in read[0]
        assert desk.refusal("find", query=PASSWORD[:7]) == "element_not_found"
        assert desk.refusal("get_text", selector="[name=word]") == "password_field"
        page.get_by_role("button", name="Show").click()

    first = picture()
    page.eval_on_selector("[name=word]", "field => field.value = 'W'.repeat(field.value.length)")
    assert ImageChops.difference(first, picture()).getbbox() is None


def test_a_shown_password_is_not_read_from_a_component_made_after_loading(desk):
    page = desk.share("/")
    desk.do("get_title")
    page.evaluate("balance.outerHTML = '<div id=host></div>'")
    page.evaluate("host.attachShadow({ mode: 'open' }).innerHTML = '<input type=password>'")
    page.locator("input").fill(PASSWORD)
    page.locator("input").evaluate("field => field.type = 'text'")
    assert 'textbox "" secret' in desk.do("snapshot")


def test_a_card_number_is_not_read_out_in_the_name_of_the_choice_around_it(desk):
    page = desk.share("/")
    page.set_content("<label><input type=radio>New card:<input autocomplete=cc-number>.</label>")
    page.get_by_role("textbox").fill("4242 4242")
    assert "4242" not in desk.do("snapshot")
    assert desk.refusal("find", query="4242") == "element_not_found"
    desk.do("hover", selector=desk.do("find", query="new card radio"))


def test_a_dialog_is_left_for_the_user_and_hangs_nothing(desk):
    page = desk.share("/widgets")
    with page.expect_event("dialog") as opened:
        page.on("dialog", lambda _: None)
        assert desk.refusal("click", selector="#ask") == "dialog_open"
    assert desk.refusal("get_title") == "dialog_open"
    opened.value.dismiss()
    desk.until(lambda _: desk.call("get_title").ok)


def test_a_frozen_page_times_out_and_the_outcome_is_called_unknown(desk, monkeypatch):
    desk.share("/widgets")
    with monkeypatch.context() as patch:
        patch.setattr(browser, "ACTION_SECONDS", 1)
        result = desk.call("click", selector="#freeze")
    assert result.text.startswith("action_timeout: ")
    assert "don't know whether that happened" in result.text
    desk.site.released.set()
    assert desk.do("get_title") == "Widgets"


def test_escape_cancels_an_action_in_the_browser_too(desk):
    page = desk.share("/widgets")
    page.evaluate("far.hidden = true")
    clicking = desk.meanwhile(desk.call, "click", selector="#far")
    desk.served.until(desk.assistant.calls)
    desk.api.post("stop")
    assert clicking.result().interrupted
    desk.do("get_title")  # The cancellation has arrived, since this was sent after it.
    page.evaluate("far.hidden = false")
    desk.do("wait", duration_ms=200)
    assert page.inner_text("#far") == "Far"
