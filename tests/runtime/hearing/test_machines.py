"""Each of the three machines, by its named states."""

import numpy as np

from roomtone import Segmenter
from roomtone.hearing.attention import Attention, Focus
from roomtone.hearing.barge_in import BargeIn, Guard
from roomtone.hearing.commands import SpeechKind, Verdict
from roomtone.hearing.crowd import Crowd
from roomtone.hearing.endpointing import Endpointer, Phase
from roomtone.hearing.thresholds import Thresholds
from roomtone.testing.engines import FakeDetector

LIMITS = Thresholds()


def test_speech_that_resumes_throws_its_verdict_away():
    endpointer, phases = Endpointer(LIMITS, Crowd(LIMITS)), []
    for speech in [False] + [True] * 20 + [False]:
        endpointer.hear(speech, -30)
        phases.append(endpointer.phase)
    assert endpointer.is_due(over_reply=False)
    job = endpointer.job = endpointer.excerpt()
    phases.append(endpointer.phase)
    endpointer.recognised(job, Verdict(SpeechKind.COMPLETE))
    assert list(dict.fromkeys([*phases, endpointer.phase])) == list(Phase)
    endpointer.hear(True, -30)
    assert endpointer.phase is Phase.SPEECH


def test_attention_falls_asleep_after_too_many_turns_without_the_name():
    attention, focus = Attention(LIMITS), []
    for named in [True] + [False] * LIMITS.turns_without_name:
        attention.take_request(0, named=named)
        attention.replied(0, crowded=False, asked=False)
        focus.append(attention.focus(0))
    assert focus == [Focus.FOLLOW_UP] * LIMITS.turns_without_name + [Focus.ASLEEP]


def test_a_summons_lapses():
    attention = Attention(LIMITS)
    attention.summon(0)
    assert attention.focus(LIMITS.request_window) is Focus.SUMMONED
    assert attention.focus(LIMITS.request_window + 1) is Focus.ASLEEP


def test_too_many_pauses_for_nothing_disarm_barge_in_until_the_reply_ends():
    barge_in = BargeIn(LIMITS)
    for _ in range(LIMITS.false_pauses):
        assert barge_in.pause()
        assert barge_in.resume(for_nothing=True)
    assert (barge_in.pause(), barge_in.guard) == (False, Guard.DISARMED)
    barge_in.reply_ended(interrupted=False)
    assert barge_in.guard is Guard.ARMED


def test_a_segmenter_drops_a_click_keeps_a_soft_start_and_cuts_endless_talk():
    def sound(*spans):
        return np.concatenate([np.full(int(16_000 * s), level, np.float32) for level, s in spans])

    stream = sound((0, 1), (0.1, 0.1), (0, 2), (0.1, 1), (0, 2), (0.1, 25), (0, 1))
    word, *talk = Segmenter(FakeDetector()).feed(stream)
    assert 0.3 < np.flatnonzero(word.samples)[0] / 16_000 < 0.5
    assert [round(piece.seconds) for piece in talk] == [19, 7]
