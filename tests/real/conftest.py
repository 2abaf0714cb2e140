"""These tests run the real models, PortAudio and a private PulseAudio."""

import numpy as np
import pytest
import trio

from roomtone import SAMPLE_RATE, Audio, RoomtoneError
from roomtone.app import App, Mode
from roomtone.audio import acoustics
from roomtone.configuration import Configuration
from roomtone.dialogue.phrases import plain
from roomtone.paths import Paths

SMALLEST_MODEL = "llm.model=HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture(scope="session")
def engines(tmp_path_factory):
    """Runs a job on an app's engines."""

    def run(job, *settings):
        async def main():
            paths = Paths.under(tmp_path_factory.mktemp("engines"))
            app = App(Configuration.load(paths, settings), Mode.REHEARSAL)
            async with app.running():
                return await job(app.engines)

        return trio.run(main)

    return run


@pytest.fixture(scope="session")
def lines(engines):
    """What the person in the room says, in a voice that is not the assistant's."""
    script = {
        "timer": "Jarvis, set a timer for five minutes.",
        "time": "Jarvis, what time is it?",
        "question": "Jarvis, what is the capital of France?",
    }

    async def record(engines):
        voice, recogniser, takes = await engines.voice.get(), await engines.recogniser.get(), {}
        for key, text in script.items():
            takes[key] = await best_take(voice, recogniser, text)
        return takes

    return engines(record, "tts.voice=en_US-john-medium")


async def best_take(voice, recogniser, text):
    """Piper says a line differently each time, and now and then it slurs."""
    for _ in range(20):
        take = Audio.joined([piece async for piece in voice.synthesise(text)]).resampled(
            SAMPLE_RATE
        )
        samples = acoustics.at_level(take.samples, -26)
        heard = await recogniser.transcribe(Audio(acoustics.in_a_small_room(samples)), "jarvis")
        if plain(heard.text).replace("5", "five") == plain(text) and heard.confidence > 0.7:
            return Audio(samples)
    raise RoomtoneError(f"Whisper cannot make out Piper saying {text!r}.")


@pytest.fixture(scope="session")
def transcribe(engines):
    def run(audio, listening_for=None):
        async def job(engines):
            # A word that starts on the first sample is often misheard.
            padded = Audio(np.pad(audio.samples, (audio.rate // 2, 0)), audio.rate)
            return await (await engines.recogniser.get()).transcribe(padded, listening_for)

        return engines(job).text.lower().replace("five", "5")

    return run


@pytest.fixture(scope="session")
def sound_server(require):
    require("pulseaudio")
