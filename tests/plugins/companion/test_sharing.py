import pytest
from playwright.sync_api import expect

from roomtone_plugins.companion.pairing import Pairing

pytestmark = pytest.mark.real

MARKS = """async () => {
  const [tab] = await chrome.tabs.query({ active: true });
  const group = tab.groupId < 0 ? null : await chrome.tabGroups.get(tab.groupId);
  return [group?.title ?? "", await chrome.action.getBadgeText({ tabId: tab.id })].join();
}"""


def wait_for_marks(desk, marks):
    desk.until(lambda _: desk.popup.evaluate(MARKS) == marks)


def offered(desk):
    return [tool for tool in desk.assistant.app.tools.offered() if tool.group]


def begin_long_wait(desk):
    waiting = desk.meanwhile(desk.call, "wait", selector="#never", duration_ms=15_000)
    desk.served.until(lambda: "browser_wait" in dict(desk.assistant.calls()))
    return waiting


def test_only_a_shared_tab_is_listed_marked_and_offered(desk):
    desk.visit("/claim")
    assert (desk.status()["tabs"], offered(desk)) == ([], [])
    assert desk.ask("What's on this page?").startswith("No tab is shared.")

    desk.share("/")
    (tab,) = desk.status()["tabs"]
    assert list(tab) == ["id", "window", "url", "title"]
    assert (tab["url"], tab["title"]) == (f"{desk.site.url}/", "Ada's account")
    wait_for_marks(desk, "Shared with Roomtone,ON")
    assert len(offered(desk)) == 16

    waiting = begin_long_wait(desk)
    desk.press("Stop sharing")
    assert waiting.result().text.startswith("tab_not_shared: ")
    wait_for_marks(desk, ",")
    desk.until(lambda status: not status["tabs"])
    assert offered(desk) == []


def test_the_extension_itself_refuses_a_tab_that_is_not_shared(desk):
    desk.share("/")
    desk.visit("/claim")
    private = desk.popup.evaluate("chrome.tabs.query({ active: true })")[0]["id"]
    with pytest.raises(Exception, match=r"^tab_not_shared: "):
        desk.served.run(desk.link.act, private, "get_text", {}, 5)


def test_a_tab_closed_mid_action_is_refused_by_name(desk):
    page = desk.share("/")
    waiting = begin_long_wait(desk)
    page.close()
    assert waiting.result().text.startswith("tab_closed: ")


def test_the_mark_and_the_sharing_go_together(desk):
    page = desk.share("/")
    (tab,) = desk.status()["tabs"]
    stranger = desk.popup.evaluate(
        """async (id) => {
          const { groupId } = await chrome.tabs.get(id);
          const tab = await chrome.tabs.create({ url: "about:blank" });
          await chrome.tabs.group({ tabIds: tab.id, groupId });
          return tab.id;
        }""",
        tab["id"],
    )
    desk.until(lambda _: desk.popup.evaluate(f"chrome.tabs.get({stranger})")["groupId"] < 0)
    page.bring_to_front()
    assert desk.do("get_title") == "Ada's account"
    desk.popup.evaluate("(id) => chrome.tabs.ungroup(id)", tab["id"])
    desk.until(lambda status: not status["tabs"])


def test_the_users_own_group_named_roomtone_is_left_alone(desk):
    desk.visit("/claim")
    own = desk.popup.evaluate(
        """async () => {
          const [{ id }] = await chrome.tabs.query({ active: true });
          const group = await chrome.tabs.group({ tabIds: id });
          await chrome.tabGroups.update(group, { title: "Roomtone" });
          const second = await chrome.tabs.create({ url: "about:blank" });
          return chrome.tabs.group({ tabIds: second.id, groupId: group });
        }"""
    )
    desk.share("/")
    assert len(desk.popup.evaluate("(groupId) => chrome.tabs.query({ groupId })", own)) == 2


def test_a_new_origin_needs_fresh_consent(desk, other_site):
    page = desk.share("/")
    assert desk.refusal("open", url=other_site.url) == "new_origin"
    assert page.url == f"{desk.site.url}/"

    assert desk.refusal("open", url=f"/away?{other_site.url}/claim") == "new_origin"
    for action in ("get_title", "get_url", "snapshot", "screenshot", "close"):
        assert desk.refusal(action) == "new_origin"
    assert desk.refusal("click", selector="button") == "new_origin"
    assert other_site.url not in str(desk.until(lambda status: not status["tabs"]))
    wait_for_marks(desk, "Shared with Roomtone,?")

    desk.do("open", url=desk.site.url)
    page.goto(f"{other_site.url}/claim")
    desk.open_popup(page)
    desk.press("Share this site too")
    desk.until(lambda status: other_site.url in str(status["tabs"]))
    assert desk.do("get_title") == "New claim"


def test_the_console_can_never_be_driven(desk):
    console = f"{desk.served.url}/console/"
    page = desk.share("/")
    for address in (console, console.replace("127.0.0.1", "localhost")):
        assert desk.refusal("open", url=address) == "console_protected"
    page.goto(console)
    assert desk.refusal("get_text") == "console_protected"
    desk.open_popup(page)
    expect(desk.popup.get_by_text("never works in its own console")).to_be_visible()
    forced = desk.popup.evaluate(
        """async () => {
          const [tab] = await chrome.tabs.query({ active: true });
          return chrome.runtime.sendMessage({ type: "share", tab });
        }"""
    )
    assert "console" in forced["problem"]
    assert desk.refusal("press", key="Enter") == "console_protected"


def test_this_page_is_the_shared_tab_that_was_looked_at_last(desk):
    first = desk.share("/")
    desk.share("/claim")
    second_id = desk.status()["chosen"]
    assert desk.do("get_title") == "New claim"
    first.bring_to_front()
    desk.until(lambda status: status["chosen"] != second_id)
    assert desk.do("get_title") == "Ada's account"


def test_a_share_survives_the_workers_end_and_the_assistants_restart(desk):
    page = desk.share("/")
    inspector = desk.chromium.new_cdp_session(desk.popup)
    inspector.send("ServiceWorker.enable")
    before = desk.link
    inspector.send("ServiceWorker.stopAllWorkers")
    inspector.detach()
    desk.until(lambda _: desk.link is not before)
    page.goto(f"{desk.site.url}/claim")  # Any event wakes it, as its alarm would in 30 s.
    desk.until(lambda status: "New claim" in str(status["tabs"]))
    desk.do("fill", selector="#purpose", value="Taxi")

    desk.quit()
    expect(desk.popup.get_by_role("status")).to_have_text("Not connected")
    desk.start()
    desk.until(lambda status: status["tabs"])
    assert desk.do("get_text", selector="#purpose") == "Taxi"


def test_a_wrong_or_rotated_secret_is_refused_by_name(unpaired):
    desk = unpaired
    code = desk.api.post("companion/pair").json()["code"]
    desk.paste(code[:20])
    expect(desk.popup.get_by_role("alert")).to_contain_text("not a whole pairing code")
    desk.paste(f"{desk.port}-{'0' * 64}")
    expect(desk.popup.get_by_role("alert")).to_contain_text("refused that code")
    assert desk.status()["refused"] == "wrong_secret"

    desk.paste(f"  {code.upper()[:30]} {code[30:]} ")
    desk.until(lambda status: status["connected"])
    desk.share("/")
    rotated = desk.api.post("companion/rotate").json()
    assert (rotated["status"]["relay"], rotated["status"]["connected"]) == ("running", False)
    assert rotated["status"]["extension_id"] == desk.popup.evaluate("chrome.runtime.id")
    expect(desk.popup.get_by_role("alert")).to_contain_text("code was changed")
    wait_for_marks(desk, ",")

    desk.paste(code)
    desk.until(lambda status: status["refused"] == "wrong_secret")
    desk.paste(rotated["code"])
    desk.until(lambda status: status["connected"] and not status["refused"])


def test_a_web_page_that_finds_the_relay_is_refused_by_name(desk):
    opened = desk.visit("/").evaluate(
        """(port) => new Promise((resolve) => {
          const socket = new WebSocket(`ws://127.0.0.1:${port}/`);
          socket.onopen = () => resolve(true);
          socket.onerror = () => resolve(false);
        })""",
        desk.port,
    )
    assert not opened
    assert (desk.status()["refused"], desk.status()["connected"]) == ("wrong_origin", True)


def test_a_relay_that_cannot_prove_the_secret_is_not_obeyed(desk, monkeypatch):
    desk.share("/")
    honest = Pairing.proof
    answered = []

    def bluff(pairing, side, challenge):
        answered.append(side)
        return honest(pairing, side, challenge if side == "extension" else "a guess")

    monkeypatch.setattr(Pairing, "proof", bluff)
    desk.start()
    desk.until(lambda _: answered.count("relay") > 1)
    assert desk.status()["tabs"] == []
    expect(desk.popup.get_by_role("status")).to_have_text("Not connected")
