import wave

import numpy as np
import pytest

from roomtone import SAMPLE_RATE, MonoMixer
from roomtone.audio import acoustics
from roomtone.audio.files import read_file
from roomtone.audio.pcm import decibels
from roomtone_plugins.audio.alignment import Aligner
from roomtone_plugins.audio.streams import Format

VOICE = acoustics.hiss(2 * SAMPLE_RATE, -40)
WIRINGS = {
    "inverted": [VOICE, -VOICE],
    "offset": [VOICE + 0.4],
    "inverted about an offset": [0.3 + VOICE, 0.3 - VOICE],
    "alike": [VOICE, VOICE],
}


def pcm(channels):
    return (np.stack(channels).T * 32767).astype("<i2")


@pytest.mark.parametrize("wiring", WIRINGS)
def test_a_file_is_heard_as_clean_mono_however_it_was_wired(wiring, tmp_path):
    with wave.open(str(file := tmp_path / "voice.wav"), "wb") as wav:
        wav.setparams((len(WIRINGS[wiring]), 2, SAMPLE_RATE, 0, "NONE", ""))
        wav.writeframes(pcm(WIRINGS[wiring]).tobytes())
    assert decibels(read_file(file).samples - VOICE) < -65


@pytest.mark.parametrize("wiring", WIRINGS)
def test_so_is_a_microphone(wiring):
    aligner = Aligner(Format("", SAMPLE_RATE, len(WIRINGS[wiring])), None)
    blocks = [(0, block.tobytes()) for block in np.split(pcm(WIRINGS[wiring]), 50)]
    assert decibels(aligner.feed(blocks, []).heard) == pytest.approx(-40, abs=1)


def test_a_muted_microphones_zeros_stay_zeros():
    mixer = MonoMixer(SAMPLE_RATE)
    mixer.mix(np.stack([VOICE + 0.4]))
    assert not mixer.mix(np.zeros((1, 512), np.float32)).any()
