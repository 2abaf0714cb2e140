import numpy as np
import pytest
import soxr

from roomtone import SAMPLE_RATE, Rejection, Utterance
from roomtone.audio import acoustics, tones
from roomtone.audio.pcm import decibels
from roomtone_plugins.echo.acoustic import AcousticCanceller
from roomtone_plugins.echo.judge import EchoJudge


def judge(text, playback, **circumstances):
    verdict = EchoJudge("jarvis").judge(Utterance(text=text, playback=playback, **circumstances))
    return None if isinstance(verdict, Rejection) else verdict.text


@pytest.mark.parametrize(
    ("heard", "playback"),
    [
        ("time are set for five minutes", "Timer set for 5 minutes."),
        ("the whether is find to day", "The weather is fine today."),
        ("Won for too", "1, 4, 2."),
    ],
)
def test_its_own_words_are_known_however_they_are_spelt(heard, playback):
    assert judge(heard, playback) is None


def test_a_person_is_not_taken_for_an_echo_over_a_few_shared_words():
    assert judge("Delete the file", "Deleting the staging files") == "Delete the file"


def test_an_answer_that_repeats_the_question_is_not_an_echo():
    assert judge("Tea.", "Tea or coffee?", outlasted_playback=True) == "Tea."


def test_only_the_echo_is_removed_from_a_mixed_transcript():
    assert judge("to the team now? Go ahead.", "Shall I send it to the team now?") == "Go ahead."


def babble(seconds, seed):
    """Noise that comes in syllables."""
    samples = acoustics.hiss(seconds * SAMPLE_RATE, -20, seed)
    return samples * np.sin(np.linspace(0, 4 * np.pi * seconds, len(samples)), dtype="f") ** 2


def echo_of(played, delay=1200, drift_ppm=0):
    echo = acoustics.reverberate(np.pad(played, (delay, 0)), acoustics.synthetic_response(0.4))
    echo = soxr.resample(echo, SAMPLE_RATE, SAMPLE_RATE * (1 + drift_ppm / 1e6))[: len(played)]
    return 0.5 * echo + acoustics.hiss(len(played), -65, seed=9)


def cancel(canceller, heard, played):
    blocks = range(0, len(heard) - 511, 512)
    pairs = [canceller.cancel(heard[i : i + 512], played[i : i + 512]) for i in blocks]
    return map(np.concatenate, zip(*pairs, strict=True))


def reply(seconds, seed):
    return np.pad(babble(seconds, seed), (SAMPLE_RATE, 2 * SAMPLE_RATE))


@pytest.mark.parametrize("drift_ppm", [0, 100])
def test_playback_never_reaches_the_detector_even_while_it_learns(drift_ppm):
    played = reply(10, seed=1)
    heard = echo_of(played, drift_ppm=drift_ppm)
    for_detector, for_recogniser = cancel(AcousticCanceller(), heard, played)
    assert np.abs(for_detector).max() < 0.01
    settled = slice(8 * SAMPLE_RATE, 11 * SAMPLE_RATE)
    assert decibels(for_recogniser[settled]) < decibels(heard[settled]) - 20


def test_a_restarted_stream_does_not_make_it_learn_the_room_again():
    canceller, first, second = AcousticCanceller(), reply(8, seed=1), reply(3, seed=2)
    list(cancel(canceller, echo_of(first), first))
    heard = echo_of(second, delay=1500)
    for_detector, for_recogniser = cancel(canceller, heard, second)
    assert np.abs(for_detector).max() < 0.01
    soon = slice(2 * SAMPLE_RATE, 3 * SAMPLE_RATE)
    assert decibels(for_recogniser[soon]) < decibels(heard[soon]) - 15


def test_a_chime_does_not_make_it_forget_the_room():
    """The chime comes at another delay than the replies, as it may when the speaker has rested."""
    canceller, first, second = AcousticCanceller(), reply(6, seed=1), reply(1, seed=2)
    list(cancel(canceller, echo_of(first), first))
    chime = np.pad(tones.ACKNOWLEDGEMENT.resampled(SAMPLE_RATE).samples, (0, 2 * SAMPLE_RATE))
    list(cancel(canceller, echo_of(chime, delay=1700), chime))
    _, for_recogniser = cancel(canceller, heard := echo_of(second), second)
    assert decibels(for_recogniser) < decibels(heard) - 8


def test_a_person_over_the_playback_is_neither_hidden_nor_garbled():
    played, person = reply(8, seed=1), 0.5 * babble(1, seed=3)
    heard, during = echo_of(played), slice(7 * SAMPLE_RATE, 8 * SAMPLE_RATE)
    heard[during] += person
    for_detector, for_recogniser = cancel(AcousticCanceller(), heard, played)
    assert decibels(for_detector[during]) > decibels(person) - 3
    assert decibels(for_recogniser[during] - person) < decibels(person) - 12


def test_a_person_is_noticed_in_the_first_second_that_it_ever_plays():
    played, person = reply(3, seed=1), 0.5 * babble(1, seed=3)[: SAMPLE_RATE // 2]
    heard, during = echo_of(played), slice(2 * SAMPLE_RATE, 5 * SAMPLE_RATE // 2)
    heard[during] += person
    for_detector, _ = cancel(AcousticCanceller(), heard, played)
    assert decibels(for_detector[during]) > decibels(person) - 3


def test_a_request_soon_after_one_reply_does_not_let_the_start_of_the_next_through():
    first, second = reply(4, seed=1), reply(2, seed=2)
    played = np.concatenate([first, second])
    heard = np.concatenate([echo_of(first), echo_of(second, delay=1230)])
    heard[6 * SAMPLE_RATE : 7 * SAMPLE_RATE] += acoustics.hiss(SAMPLE_RATE, -25, seed=3)
    for_detector, _ = cancel(AcousticCanceller(), heard, played)
    assert np.abs(for_detector[8 * SAMPLE_RATE :]).max() < 0.01


def test_a_new_process_cancels_its_first_reply_with_what_the_last_one_learnt():
    earlier, first, second = AcousticCanceller(), reply(6, seed=1), reply(1, seed=2)
    list(cancel(earlier, echo_of(first), first))
    resumed, heard = AcousticCanceller(), echo_of(second, delay=1400)
    resumed.resume(earlier.learnt())
    (for_detector, kept), (_, fresh) = (
        cancel(c, heard, second) for c in (resumed, AcousticCanceller())
    )
    late = slice(3 * SAMPLE_RATE // 2, 2 * SAMPLE_RATE)
    assert decibels(kept[late]) < decibels(fresh[late]) - 3
    assert np.abs(for_detector).max() < 0.01


def test_what_was_learnt_of_another_room_lets_no_playback_through():
    earlier, first, second = AcousticCanceller(), reply(6, seed=1), reply(6, seed=2)
    list(cancel(earlier, echo_of(first), first))
    resumed = AcousticCanceller()
    resumed.resume(earlier.learnt())
    heard = acoustics.reverberate(np.pad(second, (700, 0)), acoustics.synthetic_response(0.5, 7))
    heard = heard[: len(second)] + acoustics.hiss(len(second), -65)
    for_detector, for_recogniser = cancel(resumed, heard, second)
    assert np.abs(for_detector).max() < 0.01
    settled = slice(5 * SAMPLE_RATE, 7 * SAMPLE_RATE)
    assert decibels(for_recogniser[settled]) < decibels(heard[settled]) - 15


@pytest.mark.parametrize("late_ms", [40, 200, 500])
def test_an_echo_that_suddenly_comes_late_does_not_reach_the_detector(late_ms):
    played = np.pad(reply(7, seed=1), (0, SAMPLE_RATE))
    gap = acoustics.hiss(late_ms * SAMPLE_RATE // 1000, -65)
    heard = np.insert(echo_of(played), 6 * SAMPLE_RATE, gap)[: len(played)]
    for_detector, _ = cancel(AcousticCanceller(), heard, played)
    loud = np.abs(for_detector.reshape(-1, 512)).max(axis=1) > 0.01
    assert not (loud[1:] & loud[:-1]).any()  # Speech begins only with two blocks in a row.
