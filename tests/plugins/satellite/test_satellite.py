"""Against ESPHome's own voice and API code, in real time."""

import base64
import subprocess
import sys
import time
from contextlib import asynccontextmanager, nullcontext
from urllib.parse import urlsplit

import httpx
import numpy as np
import psutil
import pytest
import trio

from roomtone import Audio, Card, Host, RoomtoneError
from roomtone.app import Mode
from roomtone.testing import Assistant
from roomtone_plugins.satellite import pipeline
from tests.rigs.esphome import satellite, until
from tests.rigs.esphome.install import install
from tests.rigs.esphome.network import network

pytestmark = pytest.mark.real

REAL = {"stt", "tts", "vad"}
REAL_ENGINES = ("audio.provider=none", "echo.provider=webrtc")
BEASTS = ("fox", "hare", "owl", "bear", "wolf", "mole")
KEY = bytes(range(32))
LONG = " ".join(f"Then the {beast} went down to the river." for beast in BEASTS)


@pytest.fixture(scope="module")
def firmware(require):
    require("micromamba")
    require("g++")
    return install()


class Kitchen(Assistant):
    def __init__(self, home, address, *settings, **options):
        super().__init__(home, f"rooms.kitchen.satellite={address}", *settings, **options)
        self.host = Host(self.app, "test")
        self.room = self.host.room("kitchen")

    @property
    def problem(self):
        return self.room.status().problems.get("audio", "")

    async def reach(self, state):
        await until(lambda: self.room.status().state == state)

    async def connected(self):
        await until(lambda: self.room.can_speak)
        await self.reach("idle")

    def words(self, text):
        """As the scripted recogniser hears them, each with a margin for rounding to 16 bits."""
        levels = []
        for word in text.split():
            self.device.words += [word] * 11
            levels.append(0.1 + (len(self.device.words) - 5) * 1e-5)
        return Audio(np.repeat(np.float32(levels), 5120))

    async def check(self):
        return await self.app.call_hook("register_checks", dict)["satellite"]["kitchen satellite"]()


@pytest.fixture
def kitchen(home, firmware):
    @asynccontextmanager
    async def start(*settings, streams=False, **options):
        async with (
            satellite(firmware, streams=streams) as device,
            Kitchen(home, device.address, *settings, **options).running() as assistant,
        ):
            try:
                await assistant.connected()
                yield assistant, device
            except Exception:
                print(*assistant.events, *device.reports.items(), sep="\n")
                raise
            assert not device.reports["error"]

    return start


async def played(device, count=1):
    await until(lambda: len(device.sounds) >= count and device.sounds[count - 1].played)
    return device.sounds[count - 1].audio


async def test_satellite_answers_a_spoken_request_with_audio_that_transcribes_to_the_reply(
    kitchen, speak, transcribe
):
    request = speak("What is twelve times three?")
    async with kitchen(*REAL_ENGINES, real=REAL) as (assistant, device):
        await device.wake()
        await device.hear(request)
        await until(lambda: assistant.named("turn_done"))
        reply = Audio.joined([sound.audio for sound in device.sounds])
        assert assistant.named("turn_done")[0]["channel"] == "kitchen"
        assert "36" in assistant.texts("reply")[0]
        assert device.reports["request"] == assistant.texts("heard")
    assert "36" in await trio.to_thread.run_sync(transcribe, reply)


async def test_satellite_that_streams_wakes_to_the_name_alone_and_asks_and_hears_the_answer(
    kitchen, speak
):
    chat, request = speak("What time is it?"), speak("Jarvis, set a timer.")
    answer = speak("Five minutes.")
    async with kitchen(*REAL_ENGINES, streams=True, real=REAL) as (assistant, device):
        await until(lambda: device.is_listening)
        await device.hear(chat)
        await until(lambda: assistant.named("ignored"))
        assert "listening" not in device.reports["shows"]
        await device.hear(request)
        await until(lambda: assistant.named("turn_done") and device.is_listening)
        assert assistant.named("asked")
        await device.hear(Audio.joined([Audio.silence(0.3, answer.rate), answer]))
        await until(lambda: len(assistant.texts("reply")) == 2)
        assert "5 minutes" in assistant.texts("reply")[1]


async def test_satellite_hears_the_answer_to_a_question_without_its_wake_word(kitchen):
    async with kitchen() as (assistant, device):
        await device.wake()
        await device.hear(assistant.words("set a timer"))
        await until(lambda: assistant.named("turn_done") and device.is_listening)
        assert device.reports["reply"][-1] == assistant.texts("reply")[0]
        await device.hear(assistant.words("five minutes"))
        await until(lambda: len(assistant.texts("reply")) == 2)
        assert "5 minutes" in assistant.texts("reply")[1]


async def test_satellite_announces_a_question_hears_the_answer_and_goes_back_to_sleep(kitchen):
    async def answer():
        await until(lambda: device.is_listening)
        await device.hear(assistant.words("yes"))

    async with kitchen() as (assistant, device):
        assistant.nursery.start_soon(answer)
        assert await assistant.room.ask_yes_or_no("More tea?") is True
        assert device.reports["reply"][1] == "More tea?"
        assistant.room.stop()
        await until(lambda: not device.is_listening)


async def test_satellite_plays_while_the_reply_is_being_made_and_falls_silent_on_escape(kitchen):
    async with kitchen() as (assistant, device):
        assistant.model.will([LONG, 3600, "The end."])
        await device.wake()
        await device.hear(assistant.words("tell me a story"))
        await until(lambda: device.sounds and device.sounds[0].audio.seconds > 2)
        assert not device.is_listening
        assert not device.sounds[0].whole
        await assistant.controls.stop("escape")
        await until(lambda: device.reports["halt"] and device.fetched[-1].played)
        assert not device.sounds[0].played
        assert assistant.named("turn_done")[0]["outcome"] == "interrupted"
        await device.wake()


async def test_satellite_stopped_by_its_button_ends_the_speech(kitchen):
    async def press():
        await until(lambda: device.sounds)
        await device.do("stop")

    async with kitchen() as (assistant, device):
        assistant.nursery.start_soon(press)
        playback = await assistant.room.say(LONG)
        assert playback.interrupted
        assert len(playback.heard) < len(LONG) / 2
        await device.wake()
        await assistant.reach("listening")


async def test_satellite_rings_a_timer_and_listens_for_stop_between_the_bells(kitchen):
    def is_ringing():
        return any(card.kind == "ringing" for card in assistant.room.status().cards.values())

    async with kitchen("audio.provider=none") as (assistant, device):
        await device.wake()
        await device.hear(assistant.words("set a timer for 2 seconds"))
        await until(is_ringing)
        await played(device, 2)
        await until(lambda: device.is_listening)
        await device.hear(assistant.words("stop"))
        await until(lambda: not is_ringing())
        assert assistant.named("stopped")[0]["channel"] == "kitchen"
        await until(lambda: not device.is_listening)
        assert not [report for report in device.reports["timer"] if report.startswith("rings")]


async def test_satellite_shows_the_timers_of_its_own_room(kitchen):
    async with kitchen() as (assistant, device):
        reports, show, due = device.reports["timer"], assistant.host.show, time.time() + 600
        with show(Card("timer", "Bath", ends_at=due, room="room")):
            with show(Card("timer", "Eggs", ends_at=due, room="kitchen")) as eggs:
                await until(lambda: reports)
                eggs.card = Card("timer", "Eggs", room="kitchen")
                await until(lambda: len(reports) == 2)
            await until(lambda: len(reports) == 3)
    started, _, left = reports[0].rpartition(" ")
    assert [started, *reports[1:]] == ["started Eggs", "paused Eggs", "cancelled Eggs"]
    assert due - time.time() - 1 <= int(left) <= 600


@pytest.mark.parametrize("closed", ["muted", "held"])
async def test_satellite_in_a_closed_room_is_released_from_its_turn(kitchen, closed):
    async with kitchen() as (assistant, device):
        await assistant.room.mute(closed == "muted")
        with assistant.room.hold() if closed == "held" else nullcontext():
            await device.hear(assistant.words("Jarvis what time is it"))
            await device.do("wake")
            await until(lambda: device.reports["microphone"] == ["on", "off"])
        assert not assistant.recogniser.heard


async def test_satellite_that_streams_from_a_muted_microphone_does_not_look_healthy(
    kitchen, monkeypatch
):
    monkeypatch.setattr("roomtone.channels.monitor.DIGITAL_SILENCE_SECONDS", 0.5)
    async with kitchen(streams=True) as (assistant, device):
        assert (await assistant.room.say("Hello.")).finished
        await device.do("mute")
        await assistant.reach("cannot_hear")
        await device.do("unmute")
        await assistant.reach("idle")


async def test_satellite_plays_a_reply_that_stalls_in_two_parts(kitchen):
    async with kitchen() as (assistant, device):
        assistant.model.will(["Once there was a fox. It ", 4, "was red."])
        await device.wake()
        await device.hear(assistant.words("tell me a story"))
        await until(lambda: assistant.named("turn_done"))
        assert assistant.texts("spoken") == ["Once there was a fox. It was red."]
        assert len(device.sounds) > 1
        assert all(sound.played for sound in device.sounds)


async def test_satellite_whose_connection_drops_in_the_middle_of_a_reply_comes_back(home, firmware):
    async with (
        satellite(firmware) as device,
        network(device) as between,
        Kitchen(home, between.address).running() as assistant,
    ):
        await assistant.connected()
        assistant.model.will(LONG)
        await device.wake()
        await device.hear(assistant.words("tell me a story"))
        await until(lambda: device.sounds)
        between.fail()
        await until(lambda: assistant.named("turn_done"))
        await until(lambda: "does not answer" in assistant.problem)
        assert assistant.room.status().state == "cannot_hear"
        assert not assistant.room.can_speak
        assert len(" ".join(assistant.texts("spoken"))) < len(LONG) / 2

        between.is_down = False
        await assistant.connected()
        states = [
            each["state"] for each in assistant.named("state") if each["channel"] == "kitchen"
        ]
        assert states[-2:] == [
            "cannot_hear",
            "idle",
        ]  # No follow-up window outlives the connection.
        await device.wake()
        await device.hear(assistant.words("what time is it"))
        await until(lambda: len(assistant.named("turn_done")) == 2)
        assert assistant.named("turn_done")[1]["outcome"] == "answered"
        assert device.sounds[-1].played


async def test_satellite_that_another_holds_is_named_and_taken_once_it_is_released(
    home, firmware, tmp_path, monkeypatch
):
    async def hold(task_status):
        with trio.CancelScope() as holding:
            async with Kitchen(tmp_path, device.address).running() as other:
                await other.connected()
                task_status.started(holding)
                await trio.sleep_forever()

    async with satellite(firmware) as device, trio.open_nursery() as nursery:
        holding = await nursery.start(hold)
        monkeypatch.setattr(pipeline, "ANSWER_SECONDS", 2)
        async with Kitchen(home, device.address).running() as assistant:
            await until(lambda: assistant.problem)
            assert assistant.problem.startswith("Home Assistant, or another program, holds")
            assert assistant.room.status().state == "cannot_hear"
            holding.cancel()
            await assistant.connected()
            await device.wake()


async def test_satellite_that_cannot_fetch_its_sound_names_the_firewall(
    home, firmware, monkeypatch
):
    monkeypatch.setattr(pipeline, "ANSWER_SECONDS", 2)
    async with satellite(firmware) as device:
        device.firewalled = True
        async with Kitchen(home, device.address).running() as assistant:
            await until(lambda: "firewall" in assistant.problem)
            assert not assistant.room.can_speak


def key_file(home, content):
    (home / "kitchen.key").write_bytes(content)
    (home / "kitchen.key").chmod(0o600)
    return "rooms.kitchen.key_file=kitchen.key"


async def test_satellite_with_the_right_key_is_spoken_to(home, firmware):
    setting = key_file(home, b"\xef\xbb\xbf" + base64.b64encode(KEY) + b"\r\n")
    async with (
        satellite(firmware) as device,
        network(device, KEY) as between,
        Kitchen(home, between.address, setting).running() as assistant,
    ):
        await assistant.connected()
        assert (await assistant.room.say("Hello there.")).finished
        assert device.sounds[0].audio.seconds == pytest.approx(0.64, abs=0.01)


@pytest.mark.parametrize(
    ("theirs", "ours", "problem"),
    [
        (KEY, base64.b64encode(bytes(reversed(KEY))), "is not the encryption key"),
        (KEY, b"not-a-key", "is not the encryption key"),
        (KEY, b"\n", "is empty"),
        (KEY, None, "needs its encryption key"),
        (None, base64.b64encode(KEY), "has no encryption key"),
    ],
    ids=["another", "malformed", "empty", "missing", "needless"],
)
async def test_satellite_with_a_wrong_key_says_so(home, firmware, theirs, ours, problem):
    settings = [key_file(home, ours)] if ours else []
    async with satellite(firmware) as device, network(device, theirs) as between:
        with pytest.raises(RoomtoneError, match=problem):
            await Kitchen(home, between.address, *settings, mode=Mode.COMMAND).check()
        assert not device.reports["subscriber"]


@pytest.mark.parametrize("address", ["http://127.0.0.1", "127.0.0.1:port", "127.0.0.1:70000"])
async def test_satellite_with_a_malformed_address_says_so(home, address):
    with pytest.raises(RoomtoneError, match="must be HOST or HOST:PORT"):
        await Kitchen(home, address, mode=Mode.COMMAND).check()


async def test_satellite_is_tried_by_doctor_unless_the_assistant_is_running(home, firmware):
    async with satellite(firmware) as device:
        doctor = Kitchen(home, device.address, mode=Mode.COMMAND)
        assert await doctor.check() == f"Bench at {device.address}, not encrypted"
        await until(lambda: device.reports["subscriber"] == ["came", "left"])
        async with Kitchen(home, device.address).running() as assistant, assistant.serving():
            await assistant.connected()
            assert "not tried" in await doctor.check()
            assert device.reports["subscriber"] == ["came", "left", "came"]


async def test_satellite_alone_can_fetch_and_only_the_sound_that_is_playing(kitchen):
    async def status(url, source="127.0.0.1"):
        transport = httpx.AsyncHTTPTransport(local_address=source, verify=False)
        async with (
            httpx.AsyncClient(transport=transport, timeout=60) as http,
            http.stream("GET", url) as response,
        ):
            return response.status_code

    async with kitchen() as (assistant, device):
        assistant.nursery.start_soon(assistant.room.say, LONG * 10)
        await until(lambda: device.sounds)
        over, playing = (sound.url for sound in device.fetched)
        assert await status(playing) == 200
        assert await status(over) == 404
        assert await status(playing.rpartition("/")[0] + "/api/status") == 404
        with pytest.raises(httpx.TransportError):
            await status(playing, source="127.0.0.2")
        sockets = psutil.Process().net_connections()
        port = urlsplit(playing).port
        assert {each.laddr.ip for each in sockets if each.laddr.port == port} == {"127.0.0.1"}
        assert not [each for each in sockets if each.laddr.port == 5353]


def test_satellite_client_is_not_imported_until_one_is_opened():
    code = "import sys, roomtone_plugins.satellite.plugin; sys.exit('aioesphomeapi' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
