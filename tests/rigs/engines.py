"""Fixtures for the real models and a private PulseAudio."""

import numpy as np
import pytest
import trio

from roomtone import Audio, Host
from roomtone.app import App, Mode
from roomtone.audio import acoustics
from roomtone.loading.configuration import Configuration
from roomtone.storage.downloads import fetch
from roomtone.storage.paths import Paths
from roomtone.testing import VirtualRoom
from roomtone_plugins.tts.engine import Piper
from roomtone_plugins.tts.plugin import _source

SMALLEST_MODEL = "llm.model=HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture(scope="session")
def engines(tmp_path_factory):
    """Runs a job on an app's shared engines, and its room's own."""

    def run(job, *settings):
        async def main():
            paths = Paths.under(tmp_path_factory.mktemp("engines"))
            app = App(Configuration.load(paths, settings), Mode.REHEARSAL, Host)
            async with app.running():
                return await job(app.engines, app.room.microphone.engines)

        return trio.run(main)

    return run


@pytest.fixture(scope="session")
def speak():
    """The person in the room, who sounds the same on every run. Piper's random takes can slur."""
    folder = trio.run(fetch, _source("en_US-ljspeech-medium"), Paths.of_user().models, print)
    piper = Piper(folder)
    piper._encoder.config.noise_scale = piper._encoder.config.noise_w_scale = 0
    return lambda text: Audio(
        acoustics.at_level(np.concatenate(list(piper._speak(text))), -26), piper._rate
    )


@pytest.fixture(scope="session")
def lines(speak):
    return {
        "timer": speak("Jarvis, set a timer for five minutes."),
        "time": speak("Jarvis, what time is it?"),
        "question": speak("Jarvis, what is the capital of France?"),
    }


@pytest.fixture(scope="session")
def transcribe(engines):
    def run(audio):
        async def job(engines, _):
            # A word that starts on the first sample is often misheard.
            padded = Audio(np.pad(audio.samples, (audio.rate // 2, 0)), audio.rate)
            return await (await engines.second_recogniser.get()).transcribe(padded, None)

        return engines(job).text.lower().replace("five", "5")

    return run


@pytest.fixture(scope="session")
def sound_server(require):
    require("pulseaudio")


@pytest.fixture
def own_room(sound_server):
    with VirtualRoom() as room:
        yield room


@pytest.fixture
def room_here(own_room, monkeypatch):
    """A room that the test's own process is in."""
    for name, value in own_room.env.items():
        monkeypatch.setenv(name, value)
    return own_room
