"""The Settings page in Chromium, on one listening process, which each test leaves changed."""

import json
import stat
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest
from playwright.sync_api import expect

from roomtone.testing import HttpAnswer, serve_http
from roomtone.testing.process import RunningAssistant
from tests.plugins.console import agents
from tests.rigs import music
from tests.rigs.browser import PATIENCE, Console
from tests.rigs.servers import chat_answer, refusing

pytestmark = pytest.mark.real

KEY, FROM_ENVIRONMENT, PASSWORD = "planted-key", "planted-variable", "planted-password"
SECRET_PATH = "planted-path"
SETTINGS = """# Mine, by hand.
[wake]
name = "jarvis"  # For now.

[llm]
provider = "none"
"""
CALENDAR = b"BEGIN:VCALENDAR\r\nVERSION:2.0\r\nEND:VCALENDAR\r\n"
PLUGIN = Path(__file__).with_name("kettle_plugin.py")
FLAGS = ("audio.provider=fake", "kettle.colour=red", "stt.provider=none", "meaning.provider=none")


def forecasts():
    place = {"name": "Leeds", "country": "United Kingdom", "latitude": 53.8, "longitude": -1.5}
    day = {"weather_code": 3, "temperature_2m_max": 12, "temperature_2m_min": 4}
    daily = {key: [value] for key, value in (day | {"precipitation_probability_max": 0}).items()}
    now = {"temperature_2m": 9, "weather_code": 3}
    return HttpAnswer.json({"results": [place], "current": now, "daily": daily})


class Running(Console):
    """The process, and a page that notes all that it is sent."""

    def __init__(self, home, env):
        self.home, self.env, self.received = home, env, []

    @contextmanager
    def started(self, browser):
        env = {"ROOMTONE_HOME": str(self.home), **self.env}
        with RunningAssistant(*FLAGS, env=env) as self.process:
            self.process.expect("ready", "health")
            music.wait_until((self.home / "port").exists, PATIENCE)
            self.url = f"http://127.0.0.1:{(self.home / 'port').read_text()}"
            self.token = (self.home / "token").read_text()
            headers = {"Authorization": f"Bearer {self.token}"}
            self.api = httpx.Client(
                base_url=f"{self.url}/api/", headers=headers, trust_env=False, timeout=PATIENCE
            )
            with self.api, self.opened(browser):
                self.page.route("**/api/**", self._relay)
                self.panel("Settings")
                yield self

    def _relay(self, route):
        try:
            response = route.fetch(timeout=0)
            self.received.append(response.text())
            route.fulfill(response=response)
        except Exception:  # A restart, or the end of the test, has cut it short.
            route.abort()

    def form(self, title):
        return self.page.get_by_role("form", name=title, exact=True)

    def save(self, title, values, expecting="Saved, and in use.", button="Save"):
        form = self.form(title)
        for label, value in values.items():
            form.get_by_label(label, exact=True).fill(value)
            self.page.keyboard.press("Tab")
        form.get_by_role("button", name=button).press("Enter")
        expect(form.get_by_role("status")).to_contain_text(expecting)
        return form

    def ask(self, text):
        with self.api.stream("POST", "ask", json={"text": text}) as answer:
            records = [json.loads(line) for line in answer.iter_lines()]
        return " ".join(each["text"] for each in records if each["event"] == "reply")

    @property
    def stored(self):
        keys = {file.name: file.read_text() for file in self.home.glob("saved-keys/*")}
        return (self.home / "settings.toml").read_text(), keys


@pytest.fixture(scope="module")
def world(browser, tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    (home / "settings.toml").write_text(SETTINGS)
    (home / "plugins").mkdir()
    (home / "plugins" / "kettle.py").write_text(PLUGIN.read_text())
    with (
        serve_http(forecasts()) as weather,
        serve_http(chat_answer("A mock answers.")) as model,
        ExitStack() as process,
    ):
        env = {"WEATHER_URL": weather.url, "OPENAI_API_KEY": FROM_ENVIRONMENT, "MPD_PASSWORD": ""}
        console = process.enter_context(Running(home, env).started(browser))

        def start_afresh():
            process.close()
            process.enter_context(console.started(browser))

        yield SimpleNamespace(console=console, model=model, start_afresh=start_afresh)


@pytest.fixture
def console(world):
    return world.console


def played(console):
    return [float(line) for line in (console.home / "played").read_text().split()]


def test_a_new_name_is_in_use_at_once_with_timers_mute_and_comments_kept(console):
    console.ask("set a pizza timer for ten minutes")
    console.api.post("mute")
    form = console.save("Name", {"It answers to": "Matilda"})
    status = console.answer("status", lambda status: status["cards"] and status["muted"])
    assert status["name"] == "Matilda"
    expect(console.page.get_by_role("timer")).to_be_visible()
    expect(form.get_by_role("button", name="Save")).to_be_focused()
    assert console.stored[0] == SETTINGS.replace("jarvis", "Matilda")
    console.api.post("unmute")


def test_the_voice_is_heard_at_a_new_speed_before_that_is_saved_and_then_speaks_at_it(console):
    def seconds_to_say_it():
        before, since = len(played(console)), console.process.skip()
        console.api.post("tell", json={"text": "spell cat"})
        music.wait_until(lambda: console.process.named("turn_done", since), PATIENCE)
        return sum(played(console)[before:])

    console.save("Voice", {}, "This is how I sound", "Hear it")
    usual, before = seconds_to_say_it(), console.stored
    console.save("Voice", {"Speed": "2"}, "This is how fast I speak", "Hear it")
    assert console.stored == before
    console.save("Voice", {})
    assert 0 < seconds_to_say_it() < 0.85 * usual


def test_a_place_is_looked_up_and_an_attached_terminal_outlasts_the_restart(console):
    def is_heard_when_attached():
        since = attached.skip()
        console.api.post("stop")
        with suppress(TimeoutError):
            attached.expect("stopped", timeout=0.5)
        return attached.named("stopped", since)

    assert "I don't know where we are" in console.ask("what's the weather")
    with RunningAssistant(env=console.process.env) as attached:
        music.wait_until(is_heard_when_attached, PATIENCE)
        console.save("Place", {"Town": "Leeds"}, "Found Leeds, United Kingdom. Saved, and in use.")
        assert attached.named("restarting")
        music.wait_until(is_heard_when_attached, PATIENCE)
    assert "9 degrees" in console.ask("what's the weather")


@pytest.mark.parametrize(
    ("title", "values", "reason"),
    [
        ("Voice", {"Speed": "fast"}, "It must be a number."),
        ("Name", {"It answers to": " "}, "A name needs letters."),
        ("Name", {"It answers to": "hello"}, 'People say "Hello" to each other'),
        ("Place", {"Town": "Leeds, Peru"}, "knows no place called Leeds, Peru."),
        ("Calendars", {"Add a calendar": f"a.test/{SECRET_PATH}"}, "An address must begin with"),
    ],
)
def test_a_bad_value_or_a_failed_trial_saves_nothing_and_says_why(console, title, values, reason):
    before, since = console.stored, console.process.skip()
    expect(console.save(title, values, "Nothing was saved.")).to_contain_text(reason)
    assert console.stored == before
    assert not console.process.named("restarting", since)


def test_a_models_key_goes_only_to_the_address_that_it_was_typed_with(world, console):
    def keys_sent_to(server):
        return {request.headers.get("authorization") for request in server.asked}

    form = console.form("Model")
    form.get_by_label("Where it runs", exact=True).select_option(
        label="An OpenAI-compatible server, such as Ollama"
    )
    with serve_http(HttpAnswer.json({"error": {"message": f"Bad {KEY}"}}, 401)) as other:
        before = console.stored
        console.save("Model", {"Address": other.url, "Model": "mock"}, "Nothing was saved.")
        assert keys_sent_to(other) == {None}
        console.save("Model", {"Key": KEY}, "Nothing was saved.")
        assert console.stored == before

        console.save("Model", {"Address": world.model.url})
        assert console.ask("why is the sky blue") == "A mock answers."
        assert keys_sent_to(world.model) == {f"Bearer {KEY}"}
        expect(form.get_by_label("Key", exact=True)).to_have_value("")

        other.asked.clear()
        before = console.stored
        console.save("Model", {"Address": other.url}, "so type it again")
        assert keys_sent_to(other) == {None}
        assert console.stored == before


def test_music_plays_from_an_mpd_that_needs_a_password(console, require):
    require("mpd")
    song = music.tagged({"TITLE": "Blue Train", "ARTIST": "Coltrane"})
    with refusing() as nowhere, music.mpd([("a.flac", song)]) as mpd:
        console.save("Music", {"MPD's address": nowhere[7:]}, "Nothing was saved.")
        mpd.stop()
        mpd.start(f'password "{PASSWORD}@read,add,control"\ndefault_permissions "read"\n')
        console.save("Music", {"MPD's address": mpd.address, "Password": PASSWORD}, "and in use.")
        music.wait_until(lambda: "Playing" in console.ask("play Blue Train"), PATIENCE)
        assert mpd["Title"] == "Blue Train"


def test_a_secret_calendar_is_shown_by_its_host_and_can_be_removed(console):
    with serve_http(HttpAnswer(CALENDAR)) as feed:
        form = console.save("Calendars", {"Add a calendar": f"{feed.url}/{SECRET_PATH}.ics"})
        assert SECRET_PATH in console.stored[0]
        form.get_by_label("Remove 127.0.0.1").check()
        console.save("Calendars", {}, "It will read no calendar, and send nothing. Saved")
    assert SECRET_PATH not in console.stored[0]


def test_a_call_or_a_build_is_not_cut_off_without_a_yes(console):
    build = console.api.post("sessions", json=agents.BUILD).json()["id"]
    console.api.post("kettle/call")
    console.form("Kettle").get_by_label("Cups").fill("3")
    console.page.keyboard.press("Enter")
    question = console.page.get_by_role("dialog")
    expect(question).to_contain_text("It will leave the call (Google Meet). The build")
    question.get_by_role("button", name="Cancel").click()
    expect(console.form("Kettle")).to_contain_text("Nothing was saved.")
    assert "cups" not in console.stored[0]

    console.form("Kettle").get_by_role("button", name="Save").click()
    question.get_by_role("button", name="Save and restart").click()
    expect(console.form("Kettle")).to_contain_text("Saved, and in use.")
    assert console.api.get("kettle").json() == {"cups": 3}
    console.api.delete(f"sessions/{build}").raise_for_status()


def test_settings_that_pass_their_trial_and_cannot_start_give_way_to_the_old(console):
    before, cups = console.stored, console.api.get("kettle").json()
    form = console.save("Kettle", {"Cups": "13", "Key": KEY}, "gone back to the old settings")
    expect(form).to_contain_text("Thirteen cups would overflow.")
    assert (console.stored, console.api.get("kettle").json()) == (before, cups)


def test_a_setting_from_the_command_line_is_shown_as_fixed(console):
    expect(console.form("Kettle").get_by_label("Colour")).to_be_disabled()
    expect(console.form("Kettle")).to_contain_text("Set by --set")


def test_no_key_appears_anywhere_but_in_its_own_file(console):
    logs = [file.read_text() for file in (console.home / "logs").glob("*.jsonl")]
    console.page.reload()
    expect(console.form("Model")).to_contain_text("One is saved, and is never shown.")
    shown = [*console.received, *logs, json.dumps(console.process.events), console.page.content()]
    assert [text for text in [*shown, console.stored[0]] if "planted" in text] == []
    assert sorted(console.stored[1].values()) == [KEY, PASSWORD]
    modes = {stat.S_IMODE(file.stat().st_mode) for file in console.home.glob("saved-keys/*")}
    assert modes == {0o600}


def test_all_of_it_holds_in_a_new_process(world, console):
    world.start_afresh()
    expect(console.form("Voice").get_by_label("Speed")).to_have_value("2")
    expect(console.form("Music")).to_contain_text("One is saved")
    assert console.api.get("status").json()["name"] == "Matilda"
    assert "9 degrees" in console.ask("what's the weather")
    assert console.ask("why is the sky blue") == "A mock answers."
    assert world.model.asked[-1].headers["authorization"] == f"Bearer {KEY}"
