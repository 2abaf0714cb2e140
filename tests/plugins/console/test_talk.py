"""The Talk and Memory panels and the shell around them, in Chromium."""

import math

import pytest
from playwright.sync_api import expect

from roomtone import Host, ToolCall
from roomtone.tools import confirmation

pytestmark = pytest.mark.real

CODE = "def area(r):\n    return 2 * r * r\n\nprint(area(1))"
PROSE = "See [the docs](https://example.org/a_b) or <b>/etc/hosts</b>. 2 * 3 * 4 is **24**."
NOTHING_DONE = "nothing was done"


def send(page, text):
    page.get_by_label("Type a request").fill(text)
    page.keyboard.press("Enter")


def last_turn(page):
    return page.get_by_role("log").get_by_role("article").last


def test_a_turn_shows_the_whole_answer_as_text_and_how_it_was_understood(open_console):
    console = open_console()
    page, model, turn = console.page, console.assistant.model, last_turn(console.page)
    model.will(f"{PROSE}\n\n```python\n{CODE}\n```\n\nThat is all.")
    send(page, "why is a circle round")
    expect(turn).to_contain_text("That is all.")
    expect(turn).to_contain_text(PROSE)
    expect(turn).to_contain_text("Passed to the language model")
    assert turn.locator("pre").text_content() == CODE
    expect(turn.locator("a, b, strong")).to_have_count(0)

    model.will([ToolCall("set_timer", '{"seconds": 600, "name": "tea"}')], "Done.")
    send(page, "how long should tea steep? count that down for me")
    expect(turn).to_contain_text('set_timer seconds: 600, name: "tea"')
    send(page, "set a timer")
    expect(turn).to_contain_text("set_timer seconds: not yet said")
    kitchen = console.call(Host(console.assistant.app, "test").open_conversation, "kitchen")
    console.run(kitchen.ask, "flip a coin")
    expect(turn.get_by_text("kitchen")).to_be_visible()

    send(page, long := "a" * 4503)
    expect(page.get_by_role("alert")).to_contain_text("4,503 characters, and the limit is 4,000")
    expect(page.get_by_label("Type a request")).to_have_value(long)
    assert len(console.assistant.named("heard")) == 4


def test_a_sentence_is_taught_used_and_removed_from_the_keyboard(open_console):
    console = open_console()
    page, dialog = console.page, console.page.get_by_role("dialog")
    send(page, "pizza time")
    page.get_by_role("button", name="Teach what “pizza time” means").press("Enter")
    page.keyboard.type("flibber the wug\n")
    expect(dialog).to_contain_text("No skill is sure")
    dialog.get_by_label("It means").fill("set a timer for twelve minutes")
    page.keyboard.press("Enter")
    expect(dialog).to_contain_text("set_timer seconds: 720")
    assert (console.api.get("lessons").json(), console.assistant.calls()) == ([], [])
    page.keyboard.press("Enter")
    expect(dialog).to_be_hidden()

    send(page, "Pizza time!")
    expect(last_turn(page)).to_contain_text("this means “set a timer for twelve minutes”")
    expect(last_turn(page)).to_contain_text("Timer set for 12 minutes.")
    page.get_by_role("link", name="Taught sentences").press("Enter")
    page.get_by_role("button", name="Remove “pizza time”").press("Enter")
    dialog.get_by_role("button", name="Remove").press("Enter")
    expect(page.get_by_text("Nothing taught yet")).to_be_visible()


def test_a_question_that_is_escaped_or_expires_says_that_nothing_was_done(
    open_console, monkeypatch
):
    console = open_console()
    page, yes = console.page, console.page.get_by_role("button", name="Go ahead")
    transcript, toasts = page.get_by_role("log"), page.locator(".toasts")
    send(page, "clear the shopping list")
    expect(transcript).to_contain_text("needs a yes")
    yes.click()
    expect(transcript).to_contain_text("There is nothing in the shopping list.")
    expect(page.get_by_text(NOTHING_DONE)).to_have_count(0)

    def expire():
        monkeypatch.setattr(confirmation, "LASTS_SECONDS", -1000)

    for count, close in enumerate([lambda: page.keyboard.press("Escape"), expire], 1):
        expect(yes).to_be_hidden()  # The last question's card goes after its reply has come.
        send(page, "clear the shopping list")
        expect(yes).to_be_visible()
        close()
        expect(toasts).to_contain_text(NOTHING_DONE)
        expect(transcript.get_by_text(NOTHING_DONE)).to_have_count(count)


def test_a_mouse_stops_a_model_that_hangs_and_a_timer_that_rings(open_console):
    console = open_console()
    page, assistant = console.page, console.page.get_by_role("region", name="Assistant")
    stop = assistant.get_by_role("button", name="Stop", exact=True)
    face = assistant.get_by_role("button", name="Its face")
    console.assistant.model.will([math.inf])
    send(page, "why is the sky blue")
    expect(assistant).to_contain_text("Thinking")
    stop.click()
    expect(last_turn(page)).to_contain_text("interrupted")

    send(page, "set a timer for one second")
    ringing = page.locator("[data-kind=ringing]")
    expect(ringing).to_be_visible()
    console.call(console.assistant.app.notify, "A later notice.")
    page.get_by_text("A later notice.").wait_for()
    assert page.locator(".toast").count() == 1
    console.until(lambda: console.assistant.app.room.output.is_ringing)  # After its own reply.
    face.click()
    expect(ringing).to_be_hidden()


def test_memory_is_searched_as_the_command_searches_it(open_console):
    console = open_console()
    for fact in ("my dog is called Biscuit", "the key is under the cactus"):
        console.run(console.assistant.typed.ask, f"remember that {fact}")
    memory = console.panel("Memory")
    for words, found in [("dogs", "Biscuit"), ("where is the key?", "cactus")]:
        memory.get_by_role("searchbox").fill(words)
        expect(memory.get_by_role("listitem")).to_have_count(1)
        expect(memory).to_contain_text(found)
    memory.get_by_role("button", name="Forget").click()
    expect(console.page.get_by_role("dialog")).to_contain_text("transcript in Talk is cleared")
