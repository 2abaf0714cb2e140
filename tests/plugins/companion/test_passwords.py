"""What is typed into a real page's password field shows nowhere else."""

import json

import pytest

from roomtone import ToolCall, errors
from roomtone.storage.journal import Journal, read_entries

pytestmark = pytest.mark.real


@pytest.fixture
def page(desk, monkeypatch):
    monkeypatch.setattr(errors, "_secrets", [])
    page = desk.share("/")
    page.evaluate("document.body.innerHTML = '<input id=user><input id=word type=password>'")
    app = desk.assistant.app
    with Journal(desk.home / "logs").open() as app.journal:
        app.bus.observe(app.journal.note)
        yield page


def recorded(desk):
    desk.assistant.app.journal.rewrite(lambda folder: None)
    entries = [{**entry, "at": 0, "t": 0} for entry in read_entries(desk.home / "logs")]
    return json.dumps([entries, desk.api.get("console/transcript").raise_for_status().json()])


def test_a_flow_shows_no_password_however_short_and_however_typed(desk, page):
    steps = """steps = [
      { name = "a", tool = "browser", action = "fill", arguments = USER },
      { name = "b", tool = "browser", action = "fill", arguments = WORD },
      { name = "c", tool = "browser", action = "type", arguments = { text = "tulip-9" } },
    ]"""
    steps = steps.replace("USER", '{ selector = "#user", value = "ada-l" }')
    desk.save_flow("login", steps.replace("WORD", '{ selector = "#word", value = "zq!" }'))
    report = desk.api.post("flows/run", json={"flow": "login"}).text
    assert page.input_value("#word") == "zq!tulip-9"
    shown = f"{report} {desk.assistant.events} {recorded(desk)}"
    assert [word in shown for word in ("ada-l", "zq!", "tulip-9")] == [True, False, False]


def test_a_password_that_the_model_fills_in_is_neither_stated_nor_kept(desk, page):
    model = desk.assistant.model
    fill = ToolCall("browser_fill", json.dumps({"selector": "#word", "value": "tulip-9"}))
    model.will([ToolCall("browser_snapshot", {})], [fill], "I typed tulip-9.")
    assert 'to "***"' in desk.ask("Sign me in with tulip-9.")
    desk.ask("Go ahead.")
    assert page.input_value("#word") == "tulip-9"
    assert [e["event"] for e in desk.assistant.events if "tulip" in str(e)] == ["heard"]
    assert "Sign me in with ***" in recorded(desk)
    assert "tulip" not in recorded(desk)


def test_no_screenshot_goes_to_make_room(desk, page):
    (folder := desk.home / "companion").mkdir(exist_ok=True)
    for number in range(25):
        (folder / f"screenshot-{number}.png").touch()
    desk.do("screenshot")
    assert len(list(folder.glob("*.png"))) == 26
