"""Whatever is heard and however it is read, the machine keeps these promises."""

from hypothesis import given
from hypothesis import strategies as st

from roomtone.dialogue import turns, vocabulary
from roomtone.dialogue.vocabulary import Meaning, Reading

steps = st.lists(
    st.one_of(
        st.tuples(
            st.just("frames"),
            st.booleans(),
            st.booleans(),
            st.integers(1, 200),
            st.sampled_from([-35, -20]),
        ),
        st.tuples(st.just("read"), st.sampled_from(Meaning), st.booleans()),
        st.tuples(st.sampled_from(["answered", "dismiss", "abandon"])),
    ),
    max_size=40,
)


class Driver:
    def __init__(self, script):
        self.machine = turns.TurnMachine()
        self.commands = []
        self.job = None
        self.paused = False
        self.unanswered_readings = 0
        for action, *arguments in script:
            if action in {"frames", "read"}:
                getattr(self, action)(*arguments)
            else:
                self.obey(getattr(self.machine, action)() or [])

    def frames(self, speech, busy, count, level=-35):
        for _ in range(count):
            self.obey(
                self.machine.frame(speech, level, busy=busy, audible=busy and not self.paused)
            )

    def read(self, meaning, named):
        if job := self.job:
            self.job = None
            self.unanswered_readings += meaning.addressed
            self.obey(self.machine.read(job, Reading(meaning, "words", "words", named)))

    def obey(self, commands):
        self.commands += commands
        for command in commands:
            match command:
                case vocabulary.Recognise():
                    assert self.job is None, "a backlog"
                    assert 0 <= command.start < command.end <= self.machine.now
                    assert command.end - command.start <= 30_000
                    self.job = command
                case vocabulary.Discard():
                    assert self.job is not None
                    self.job = None
                case vocabulary.Pause():
                    assert not self.paused
                    self.paused = True
                case vocabulary.Respond() | vocabulary.Acknowledge():
                    assert self.unanswered_readings, "an answer that nobody asked for"
                    self.unanswered_readings, self.paused = 0, False
                case vocabulary.Resume() | vocabulary.Stop():
                    self.paused = False


@given(steps, st.sampled_from(Meaning))
def test_silence_never_leaves_it_paused_or_stuck(script, meaning):
    driver = Driver(script)
    for _ in range(4):
        driver.frames(False, True, 50)
        driver.read(meaning, False)
    assert not driver.paused
    assert not driver.machine.hearing_speech
    driver.frames(False, False, 300)
    assert not driver.machine.attending


@given(steps)
def test_no_history_makes_it_deaf_to_a_named_request(script):
    driver = Driver(script)
    for _ in range(4):
        driver.frames(False, False, 50)
        driver.read(Meaning.NOISE, False)
    driver.frames(True, False, 30)
    driver.frames(False, False, 12)
    driver.read(Meaning.COMPLETE, True)
    assert isinstance(driver.commands[-1], vocabulary.Respond)


def test_a_soft_first_syllable_is_kept():
    driver = Driver([("frames", False, False, 100), ("frames", True, False, 20)])
    driver.frames(False, False, 5)
    assert driver.job.onset - driver.job.start >= 300
