import time

import numpy as np
import psutil
import pytest

from benchmarks.music import as_loud_as_speech
from roomtone import SAMPLE_RATE
from roomtone.audio import acoustics
from roomtone.testing import VirtualRoom
from roomtone.testing.process import RunningAssistant
from tests.rigs import music as rig

pytestmark = pytest.mark.real

LYRICS = (
    "Down by the river where the willows grow, I sang the only song I know. Jarvis, what time is"
    " it? The night is long, the road is wide, and there is no one by my side."
)


def test_it_hears_a_request_over_a_song_and_not_its_name_in_the_song(require, sound_server, speak):
    require("mpd")
    voice = speak(LYRICS).resampled(SAMPLE_RATE).samples
    voice = np.resize(voice, 60 * SAMPLE_RATE)
    song = acoustics.at_level(voice + acoustics.at_level(rig.band(60), -26), -20)
    files = [("song.flac", rig.tagged({"TITLE": "Willows"}, rig.flac(song, SAMPLE_RATE)))]
    output = 'type "pulse"\nmixer_type "software"'
    with (
        VirtualRoom(echo_db=as_loud_as_speech(song, acoustics.synthetic_response())) as room,
        rig.mpd(files, output=output, env=room.env) as mpd,
        RunningAssistant(
            "llm.provider=none", f"music.mpd={mpd.address}", env=room.env
        ) as assistant,
    ):

        def is_recording_the_speaker():
            children = psutil.Process(assistant.process.pid).children()
            return any(child.name() == "parec" for child in children)

        assistant.expect("ready", timeout=500)
        assert not is_recording_the_speaker()
        mpd.ask("setvol 100", "add song.flac", "play")
        time.sleep(11)
        assert not assistant.named("wake")

        room.say(speak("Jarvis, what song is this?"))
        assert assistant.expect("spoken", timeout=20)["text"] == "This is Willows."
        assert mpd["volume"] == "40"
        rig.wait_until(lambda: mpd["volume"] == "100")
        assert not assistant.named("barge_in")

        room.say(speak("Jarvis, stop."))
        assert assistant.expect("spoken", timeout=20)["text"] == "Stopped."
        assert mpd["state"] == "pause"
        rig.wait_until(lambda: not is_recording_the_speaker())
