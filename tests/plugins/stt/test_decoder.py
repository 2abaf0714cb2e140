"""Whisper itself, on synthesised speech that is the same on every run, and on recordings."""

import numpy as np
import pytest
import trio

from roomtone import SAMPLE_RATE, Hints, plain
from roomtone.audio import acoustics
from roomtone.audio.files import read_file
from roomtone.storage.downloads import fetch
from roomtone.storage.paths import Paths
from roomtone_plugins.stt.decoder import Decoder, without_repeats
from roomtone_plugins.stt.plugin import SttSettings, _source
from roomtone_plugins.stt.spotting import SURE_EVIDENCE

MENU = ("light roast", "skim milk", "mocha", "peas", "cancel", "timer")


@pytest.fixture(scope="module")
def hear():
    folder = trio.run(fetch, _source(SttSettings().model), Paths.of_user().models, print)
    decoder = Decoder(folder, 5)

    def run(samples, **hints):
        decoder.begin(samples, Hints("jarvis", **hints))
        decoder.draft()
        return decoder.finish()

    return run


@pytest.fixture
def said(speak):
    return lambda text: acoustics.in_a_small_room(speak(text).resampled(SAMPLE_RATE).samples)


@pytest.mark.real
@pytest.mark.parametrize(
    "text", ["Jarvis, what day is it?", "Hey Jarvis, what day is it?", "What day is it, Jarvis?"]
)
def test_the_name_is_spotted_wherever_it_is_said(hear, said, text):
    heard = hear(said(text))
    assert heard.name_evidence > SURE_EVIDENCE
    assert plain(heard.with_name.text) == plain(text)


@pytest.mark.real
@pytest.mark.parametrize("text", ["What day is it?", "The service was slow.", "Charles is late."])
def test_there_is_no_evidence_of_a_name_that_was_not_said(hear, said, text):
    assert hear(said(text)).name_evidence < 0


@pytest.mark.real
@pytest.mark.parametrize(
    "text", ["Buy a piece of cake.", "I saw a white rose.", "The council met."]
)
def test_clear_words_are_not_changed_to_known_ones_that_sound_like_them(hear, said, text):
    assert plain(hear(said(text), likely=MENU, known=MENU).plain.text) == plain(text)


@pytest.mark.real
def test_a_near_miss_is_mended_to_the_known_words(hear, said):
    sound = said("Add some kin milk to the list.")
    assert "skim" not in hear(sound).plain.text
    assert "skim milk" in hear(sound, known=MENU).plain.text


@pytest.mark.real
def test_no_likely_word_is_made_out_of_noise(hear, recordings):
    for file in sorted(recordings.glob("noise/*")):
        heard = hear(read_file(file).samples[: 2 * SAMPLE_RATE], likely=MENU, known=MENU)
        assert not set(plain(heard.plain.text).split()) & set(" ".join(MENU).split()), file.name


@pytest.mark.real
def test_stop_is_spotted_in_a_room_and_not_in_a_yes_or_a_so(hear, recordings, said):
    def evidence(pattern):
        word = read_file(min(recordings.glob(f"commands/{pattern}"))).samples
        wet = acoustics.reverberate(word, acoustics.synthetic_response())
        return hear(np.ascontiguousarray(wet), stop=True).stop_evidence

    assert evidence("stop_*") > 0 > evidence("yes_*")
    assert hear(said("So."), stop=True).stop_evidence < 0


@pytest.mark.parametrize(
    ("looped", "meant"),
    [
        ("Turn it off. Turn it off. Turn it", "Turn it off."),
        ("stop, stop, stop, stop, st", "stop."),
        ("It was very very good.", "It was very very good."),
    ],
)
def test_whispers_loops_are_not_taken_for_words(looped, meant):
    assert without_repeats(looped) == meant
