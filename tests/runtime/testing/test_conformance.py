"""The kit's checks pass the built-ins that need no model, and catch the usual mistakes."""

import numpy as np
import pytest

from roomtone import Audio, Rejection, Stage, testing
from roomtone.testing.engines import FakeDetector, FakeDevice
from roomtone_plugins.echo.acoustic import AcousticCanceller


async def test_the_built_ins_and_the_fakes_conform(assistant, tmp_path):
    for judge in assistant.app.resources.judges:
        testing.check_judge(judge)
    for make in assistant.app.resources.dialogue.filters:
        testing.check_speech_filter(make)
    testing.check_echo_canceller(AcousticCanceller())
    testing.check_voice_detector(FakeDetector(), Audio(np.full(2000, 0.1, np.float32)))
    await testing.check_audio_device(FakeDevice())
    await testing.check_voice(testing.FakeVoice())
    await testing.check_responder(await assistant.app.engines.responder.get(), tmp_path)
    (model := testing.ScriptedModel()).will_compose('{"polite": true}')
    await testing.check_model(model)


async def test_a_voice_of_unscaled_integers_is_caught():
    class Loud:
        async def synthesise(self, text, character=0):
            yield Audio(np.full(100, 20_000, np.float32))

    with pytest.raises(AssertionError, match="scaled"):
        await testing.check_voice(Loud())


async def test_a_speaker_that_cannot_flush_is_caught(wall):
    class Stubborn(FakeDevice):
        def flush(self):
            return 0.0

    with pytest.raises(AssertionError, match="not played"):
        await testing.check_audio_device(Stubborn())


def test_a_filter_that_misses_what_is_split_between_chunks_is_caught():
    class Naive:
        def feed(self, text):
            return text.replace("**", "")

        def flush(self):
            return ""

    with pytest.raises(AssertionError, match="chunking"):
        testing.check_speech_filter(Naive)


def test_a_judge_that_would_log_overheard_words_is_caught():
    class Gossip:
        stage = Stage.IDENTITY

        def judge(self, utterance):
            return Rejection(f"no: {utterance.text}")

    with pytest.raises(AssertionError, match="quote"):
        testing.check_judge(Gossip())


def test_a_canceller_that_does_nothing_is_caught():
    class Idle:
        def cancel(self, heard, played):
            return heard, heard

    with pytest.raises(AssertionError, match="echo"):
        testing.check_echo_canceller(Idle())
