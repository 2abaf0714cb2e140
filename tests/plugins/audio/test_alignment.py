import numpy as np
import pytest

from roomtone import Audio
from roomtone.audio.pcm import decibels
from roomtone_plugins.audio.alignment import SLIP_WHEN_QUIET, Aligner
from roomtone_plugins.audio.streams import Format, choose


def blocks(stream, begins, click_at, block_seconds, seed):
    """Three seconds of a stream with one click in it, whose callbacks come late at random."""
    samples = np.zeros(3 * stream.rate, np.float32)
    samples[round((click_at - begins) * stream.rate) :][: stream.rate // 4000] = 0.9
    size, random = round(block_seconds * stream.rate), np.random.default_rng(seed)
    for end in range(size, len(samples), size):
        at = begins + end / stream.rate + random.choice([0, 0.002, 0.012])
        yield at, Audio(samples[end - size : end], stream.rate).to_pcm16(stream.channels)


@pytest.mark.parametrize(("rate", "channels"), [(16_000, 1), (44_100, 2), (48_000, 6)])
def test_devices_with_their_own_rates_and_start_times_are_paired_by_the_clock(rate, channels):
    microphone, speaker = Format("in", rate, channels), Format("out", 48_000, 2)
    heard = list(blocks(microphone, 10.0, 12.05, 0.032, seed=1))
    played = list(blocks(speaker, 10.37, 12.0, 0.016, seed=2))
    aligner, captures = Aligner(microphone, speaker), []
    for block in heard:
        due, played = (
            [p for p in played if p[0] <= block[0]],
            [p for p in played if p[0] > block[0]],
        )
        captures += filter(None, [aligner.feed([block], due)])
    click = np.concatenate([capture.played for capture in captures]).argmax()
    echo = np.concatenate([capture.heard for capture in captures]).argmax()
    assert echo - click == pytest.approx(0.05 * 16_000, abs=SLIP_WHEN_QUIET)


def test_a_device_is_found_whatever_the_case_and_an_exact_name_wins():
    names = ["USB Audio 2", "USB  Audio", "Jabra SPEAK 410"]
    assert [choose(name, names) for name in ("usb audio", "jabra", "yeti")] == [1, 2, None]


@pytest.mark.parametrize(("pitch", "level_db"), [(3000, -9), (12_000, -55)])
def test_resampling_keeps_speech_and_folds_nothing_down_into_it(pitch, level_db):
    tone = Audio(0.5 * np.sin(2 * np.pi * pitch * np.arange(4410) / 44_100).astype("f"), 44_100)
    capture = Aligner(Format("in", 44_100, 1), None).feed([(1.0, tone.to_pcm16())], [])
    assert len(capture.heard) >= 1598
    assert max(decibels(capture.heard[100:]), -55) == pytest.approx(level_db, abs=0.2)
