"""The Home page in Chromium, with a second window that is never touched."""

import re
import time
from contextlib import ExitStack, contextmanager
from datetime import datetime

import pytest
from playwright.sync_api import expect

from roomtone.testing import Assistant
from tests.plugins.skills.conftest import move_to  # noqa: F401
from tests.rigs import music
from tests.rigs.browser import Console
from tests.rigs.radicale import PASSWORD, radicale, vevent

pytestmark = pytest.mark.real

MARKUP = '<img src="x" onerror="alert(1)">'


class Home:
    def __init__(self, console):
        self.console, self.page = console, console.page
        self.other = self.page.context.new_page()
        self.other.goto(f"{console.url}/console/#token={console.token}")
        self.page.bring_to_front()

    def section(self, title, page=None):
        return (page or self.page).get_by_role("main").get_by_role("region", name=title, exact=True)

    def add(self, title, **boxes):
        self._submit(form := self.section(title).locator("form"), boxes)
        expect(form).not_to_have_attribute("aria-busy", "true")

    def press(self, name, place=0):
        self.page.get_by_role("main").get_by_role("button", name=name).nth(place).click()

    def fill_in(self, name, place=0, **boxes):
        self.press(name, place)
        self._submit(dialog := self.page.get_by_role("dialog"), boxes)
        expect(dialog).to_be_hidden()

    def shows(self, title, *rows):
        for page in (self.page, self.other):
            section = self.section(title, page)
            expect(section.locator("li, p.muted:visible").first).to_be_visible()
            expect(section.locator("li")).to_contain_text([re.compile(row) for row in rows])
            expect(section.locator("li")).to_have_count(len(rows))

    def undo(self, change):
        self.page.locator(".toast", has_text=change).get_by_role("button", name="Undo").click()

    def ask(self, words):
        return self.console.run(self.console.assistant.typed.ask, words)

    def _submit(self, form, boxes):
        for label, words in boxes.items():
            (box := form.get_by_label(label.replace("_", " "))).fill(words)
        box.press("Enter")


@pytest.fixture
def opened(browser, home):
    """Each use is a new start of the assistant, on the same home."""

    @contextmanager
    def open_(*settings):
        assistant = Assistant(home, "llm.provider=none", "plugins.disabled=meaning", *settings)
        with Console(assistant).running() as console, console.opened(browser, route=""):
            yield Home(console)

    return open_


def test_the_household_is_run_from_the_page_and_holds_after_a_restart(opened):
    with opened() as home:
        home.add("Timers", Length="half an hour")
        home.shows("Timers", "30 minutes")
        home.ask("set a timer for thirty minutes")
        home.shows("Timers", "30 minutes", "30 minutes")
        home.fill_in("Change: Timer", 1, Time_left="two hours")
        home.shows("Timers", "30 minutes", "2 hours")
        home.press("Pause: Timer for 2 hours")
        home.press("Cancel: Timer for 30 minutes")
        home.shows("Timers", "2 hours.*Paused")

        home.add("Alarms", When="half past six in the morning on weekdays", Name="gym")
        home.shows("Alarms", "6:30 AM every weekday.*gym")
        home.add("Alarms", When="9 pm every day")
        home.fill_in("Change: 6:30", When="6:45", Name="swimming")
        home.press("Cancel: 9 PM")
        home.shows("Alarms", "6:45 AM every weekday.*swimming")

        home.ask("remind me to water the fern tomorrow at 8 pm")
        home.add("Reminders", Remind_me="to call Mum", When="every Sunday at 6 pm")
        home.fill_in("Change: Call Mum", Remind_me="to call Dad")
        home.press("Cancel: Water the fern")
        home.shows("Reminders", "Call Dad6 PM every Sunday")

        home.add("Lists", Items="ice cream, cream and eggs")
        home.press("Remove: cream")
        home.shows("Lists", "Shopping", "ice cream", "eggs")
        second_half_of_a_double_click = {"detail": 2}
        home.page.get_by_label("Remove: eggs").dispatch_event(
            "click", second_half_of_a_double_click
        )
        home.fill_in("Change: eggs", Item="six eggs")
        home.fill_in("Move: ice cream", To_the_list="party")
        home.shows("Lists", "Party", "ice cream", "Shopping", "six eggs")
        home.press("Clear: Party")
        home.page.get_by_role("dialog").get_by_role("button", name="Go ahead").click()
        home.shows("Lists", "Shopping", "six eggs")
        home.undo("Cleared the party list")
        home.shows("Lists", "Party", "ice cream", "Shopping", "six eggs")

        home.add("Notes", Note=MARKUP)
        home.shows("Notes", re.escape(MARKUP))
        home.add("Notes", Note="Bins, and then boxes")
        home.fill_in("Change: Bins", Note="the bins go out on Monday")
        home.press("Remove: <img")
        home.shows("Notes", "^the bins go out on Monday$")
        home.ask("undo")
        home.shows("Notes", "<img", "the bins")
        home.press("Remove: <img")
        home.shows("Notes", "the bins")
        check_what_is_heard(home)
    with opened() as home:
        home.shows("Timers", "2 hours.*Paused")
        home.shows("Alarms", "6:45 AM every weekday.*swimming")
        home.shows("Reminders", "Call Dad")
        home.shows("Lists", "Party", "ice cream", "Shopping", "six eggs")
        home.shows("Notes", "the bins")
        check_what_is_heard(home)

        cards = home.page.get_by_role("region", name="Timers and calls")
        for choice in ("Resume", "Pause", "Resume", "Cancel"):
            (pressed := cards.get_by_role("button", name=choice)).click()
            expect(pressed).to_be_hidden()  # A card takes one press, and then another is drawn.
        home.shows("Timers")
        home.press("Undo the last change")
        home.shows("Timers", "Timer for 2 hours[12]:")


def check_what_is_heard(home):
    timers = home.ask("how long is left on the timer")
    assert re.fullmatch(r"The timer for 2 hours is paused with [^.]+ left\.", timers)
    assert home.ask("list my alarms") == "There is a swimming alarm at 6:45 AM every weekday."
    assert home.ask("list my reminders") == "There is a reminder to call Dad at 6 PM every Sunday."
    assert home.ask("what is on the shopping list") == "The shopping list has six eggs."
    assert home.ask("what is on the party list") == "The party list has ice cream."
    assert home.ask("read my notes") == "the bins go out on Monday."


def test_it_works_by_keyboard_at_a_phones_width(opened, axe):
    with opened() as home:
        page, timers = home.page, home.section("Timers")
        page.set_viewport_size({"width": 390, "height": 800})
        timers.get_by_label("Length").focus()
        page.keyboard.type("a bit\n")
        expect(timers.get_by_role("alert")).to_contain_text("Try something like “10 minutes”.")
        page.keyboard.press("Control+A")
        page.keyboard.type("20\n")
        expect(timers.get_by_label("Length")).to_be_empty()
        page.keyboard.type("30")
        home.ask(f"add {'w' * 300} to the shopping list")
        home.shows("Lists", "Shopping", "www")
        page.keyboard.press("Enter")
        home.shows("Timers", "20 minutes", "30 minutes")
        assert page.get_by_role("region", name="Home").evaluate("e => e.scrollWidth") <= 390

        timers.get_by_role("button", name="Pause: Timer for 20").focus()
        page.keyboard.press("Enter")
        expect(timers.get_by_role("button", name="Resume: Timer for 20")).to_be_focused()
        assert axe(page) == []
        for key in ("Tab", "Enter"):
            page.keyboard.press(key)
        expect(page.get_by_label("Time left")).to_be_focused()
        page.keyboard.type("a year\n")
        expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("Time left")
        assert axe(page) == []
        page.get_by_role("dialog").get_by_role("button", name="Cancel").press("Enter")
        for key in ("Tab", "Enter"):
            page.keyboard.press(key)
        home.shows("Timers", "30 minutes")
        expect(timers.get_by_role("heading")).to_be_focused()


@pytest.fixture
def services(require, move_to, monkeypatch):  # noqa: F811
    """A CalDAV account and an MPD, on a morning in New York."""
    require("mpd")
    real, offset = time.time, datetime(2026, 3, 3, 9).timestamp() - time.time()
    monkeypatch.setattr(time, "time", lambda: real() + offset)
    monkeypatch.setenv("CALDAV_PASSWORD", PASSWORD)
    tags = [{"ARTIST": "ABBA", "ALBUM": "Gold", "TITLE": title} for title in ("SOS", "Waterloo")]
    files = [(f"{number}.flac", music.tagged(each)) for number, each in enumerate(tags)]
    with ExitStack() as stack:
        yield stack.enter_context(radicale())(), stack.enter_context(music.mpd(files))


def test_todays_events_and_the_music_are_run_from_the_page(opened, services, axe):
    account, mpd = services
    account.put(vevent("Dentist", "20260303T110000", "LOCATION:High Street"))
    account.put(vevent("Standup", "20260303T080000", "RRULE:FREQ=DAILY"))
    settings = [f"calendar.sources={account.root}", f"music.mpd={mpd.address}"]
    today = "Today you have Optician at 12 PM and Dentist at 4 PM."
    with opened(*settings) as home:
        home.add("Now playing", Artist="gold")
        home.shows("Now playing", "SOS.*Playing")
        home.press("Next track")
        home.press("Pause: Waterloo")
        home.shows("Now playing", "Waterloo.*Paused")
        assert home.ask("what song is this") == "It is paused on Waterloo by ABBA, from Gold."
        home.undo("Paused.")
        home.shows("Now playing", "Waterloo.*Playing")
        home.page.get_by_role("slider", name="Volume: Waterloo").fill("35")
        home.shows("Now playing", "Volume35")
        assert mpd["volume"] == "35"
        mpd.ask("pause 1")

        home.shows("Today", "Standup", "Dentist")
        assert axe(home.page) == []
        home.add("Today", Event="Dentist", When="from 4 to 5 pm")
        home.shows("Today", "Standup", "11 AM", "4 PM")
        home.fill_in("Change: Dentist", Event="Optician", When="noon")
        home.shows("Today", "Standup", "OpticianFrom 12 PM to 1 PM · High Street", "Dentist")
        home.undo("It's now Optician")
        home.shows("Today", "Standup", "DentistFrom 11 AM", "Dentist")
        home.fill_in("Change: Dentist", Event="Optician", When="from 12 PM to 12:20 PM")
        home.press("Skip today: Standup")
        home.shows("Today", "OpticianFrom 12 PM to 12:20 PM", "Dentist")
        assert home.ask("what is on my calendar today") == today
    with opened(*settings) as home:
        home.shows("Today", "Optician", "Dentist")
        home.press("Cancel: Dentist")
        home.shows("Today", "Optician")
        assert "Dentist" not in home.ask("what is on my calendar today")
        assert "Standup" in home.ask("what is on my calendar tomorrow")
        home.shows("Now playing", "Waterloo")
        mpd.ask("stop")
        home.shows("Now playing")
