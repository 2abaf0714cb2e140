"""Whatever is heard and however it is read, the machine keeps these promises."""

from hypothesis import given
from hypothesis import strategies as st

from roomtone.exchange import Awaited
from roomtone.hearing import commands
from roomtone.hearing.commands import SpeechKind, Verdict
from roomtone.hearing.thresholds import FRAME_MS, Thresholds
from roomtone.hearing.turn_taking import TurnTaker

steps = st.lists(
    st.one_of(
        st.tuples(
            st.just("frames"),
            st.booleans(),
            st.booleans(),
            st.integers(1, 200),
            st.sampled_from([-35, -20]),
        ),
        st.tuples(st.just("read"), st.sampled_from(SpeechKind), st.booleans()),
        st.tuples(st.just("expect"), st.sampled_from(Awaited)),
        st.tuples(st.sampled_from(["summon", "abandon"])),
    ),
    max_size=40,
)


class Driver:
    def __init__(self, script):
        self.machine = TurnTaker()
        self.commands = []
        self.job = None
        self.paused = False
        self.unanswered_readings = 0
        for action, *arguments in script:
            if action in {"frames", "read"}:
                getattr(self, action)(*arguments)
            else:
                self.obey(getattr(self.machine, action)(*arguments) or [])

    def frames(self, speech, busy, count, level=-35):
        for _ in range(count):
            self.obey(
                self.machine.frame(speech, level, busy=busy, audible=busy and not self.paused)
            )

    def read(self, kind, named):
        if job := self.job:
            self.job = None
            verdict = Verdict(kind, "words", "words", named)
            self.unanswered_readings += verdict.addressed
            self.obey(self.machine.decide(job, verdict))

    def obey(self, orders):
        self.commands += orders
        for command in orders:
            match command:
                case commands.Recognise():
                    assert self.job is None, "a backlog"
                    assert 0 <= command.start < command.end <= self.machine.now
                    assert command.end - command.start <= 30_000
                    self.job = command
                case commands.Discard():
                    assert self.job is not None
                    self.job = None
                case commands.Pause():
                    assert not self.paused
                    self.paused = True
                case commands.Respond() | commands.Acknowledge():
                    assert self.unanswered_readings, "an answer that nobody asked for"
                    self.unanswered_readings, self.paused = 0, False
                case commands.Resume() | commands.Stop():
                    self.paused = False


@given(steps, st.sampled_from(SpeechKind))
def test_silence_never_leaves_it_paused_or_stuck(script, kind):
    driver = Driver(script)
    for _ in range(4):
        driver.frames(False, True, 50)
        driver.read(kind, False)
    assert not driver.paused
    assert not driver.machine.hearing_speech
    driver.frames(False, False, 2 + Thresholds.answer_window // FRAME_MS)
    assert not driver.machine.attending


@given(steps)
def test_no_history_makes_it_deaf_to_a_named_request(script):
    driver = Driver(script)
    for _ in range(4):
        driver.frames(False, False, 50)
        driver.read(SpeechKind.NOISE, False)
    driver.frames(True, False, 30)
    driver.frames(False, False, 12)
    driver.read(SpeechKind.COMPLETE, True)
    assert isinstance(driver.commands[-1], commands.Respond)


def test_a_soft_first_syllable_is_kept():
    driver = Driver([("frames", False, False, 100), ("frames", True, False, 20)])
    driver.frames(False, False, 5)
    assert driver.job.onset - driver.job.start >= 300


def test_a_first_syllable_that_the_canceller_hid_just_after_a_reply_is_still_recognised():
    def start_after(quiet_frames):
        played, quiet = ("frames", False, True, 10), ("frames", False, False, quiet_frames)
        speech, pause = ("frames", True, False, 20), ("frames", False, False, 3)
        return Driver([played, quiet, speech, pause]).job.start - 10 * FRAME_MS

    assert start_after(40) == Thresholds.echo_in_flight
    assert start_after(100) == 100 * FRAME_MS - Thresholds.pre_roll
