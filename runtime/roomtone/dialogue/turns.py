"""Turn-taking: one state machine, with no I/O and no clock.

Frames and readings go in, and commands come out. Time is the count of frames, in milliseconds, so
the same audio always gives the same turns.

A *stretch* is speech from its onset until it is closed. As soon as it pauses, it is sent to be
recognised. The *reading* that comes back says how much more silence to wait for: little after a
whole command, much after "a timer for". If speech resumes first, the reading is thrown away.

Where people or a television keep talking, the room is *crowded* and the silence may never come.
Then the last few seconds are checked at intervals, and a request is taken once two checks agree.
A voice that is louder than the crowd gets a *foreground* stretch, in which the crowd counts as
silence. Only one recognition is ever outstanding, so there can be no backlog.

A person heard over a reply pauses it, and the reading then decides whether it resumes. In a crowd,
or after too many pauses for nothing, only the name or a cancel word interrupts.
"""

from dataclasses import dataclass, field

from roomtone.dialogue.crowd import Crowd
from roomtone.dialogue.thresholds import FRAME_MS, Thresholds
from roomtone.dialogue.vocabulary import (
    Acknowledge,
    Command,
    Discard,
    Ignore,
    Meaning,
    Pause,
    Reading,
    Recognise,
    RefuseAsTooLong,
    Respond,
    Resume,
    Stop,
)

_NEVER = 1 << 60


@dataclass
class _Stretch:
    start: int
    onset: int
    last_speech: int
    began_in_crowd: bool
    near_playback: bool
    over_playback: bool
    person: bool
    summoned: bool
    invited_until: int
    next_check: int
    foreground: bool
    uncounted_levels: list[float] = field(default_factory=list)
    first_gap: int | None = None
    job: Recognise | None = None
    reading: Reading | None = None
    """Set only while no speech has followed what it covers."""
    request_start: int | None = None
    """Where the check began that found a request."""
    checked: Reading | None = None


class TurnMachine:
    def __init__(self, thresholds: Thresholds | None = None) -> None:
        self.now = 0
        self._limits = thresholds or Thresholds()
        self._stretch: _Stretch | None = None
        self._speech_run = 0
        self._consumed = 0
        # Addressing
        self._window_until = -1
        self._summoned = False
        self._nameless_turns = 0
        self._crowd = Crowd(self._limits)
        self._loud_run = 0
        # Output
        self._replying = False
        self._busy = False
        self._paused = False
        self._audible_at = -_NEVER
        self._unheard_playback = 0
        self._false_pauses = 0
        self._unclear_words = 0
        self._unclear_at = -_NEVER

    @property
    def hearing_speech(self) -> bool:
        return self._stretch is not None

    @property
    def attending(self) -> bool:
        """It would take a request without the name, or has found one that is not over."""
        if stretch := self._stretch:
            return self.now <= stretch.invited_until or stretch.request_start is not None
        return self.now <= self._window_until

    def frame(
        self, speech: bool, level_db: float = 0, *, busy: bool = False, audible: bool = False
    ) -> list[Command]:
        """`busy`: output is under way or being prepared. `audible`: the speaker is sounding."""
        limits = self._limits
        self.now += FRAME_MS
        self._note_output(speech, busy, audible)
        above_crowd = level_db - self._crowd.level_db
        loud = speech and self._crowded and above_crowd > limits.stands_out_db
        self._loud_run = self._loud_run + FRAME_MS if loud else 0
        self._speech_run = self._speech_run + FRAME_MS if speech else 0

        commands: list[Command] = []
        stretch = self._stretch
        taken = stretch and (stretch.foreground or stretch.request_start is not None)
        if self._loud_run >= limits.onset and not taken:
            commands += self._drop_job()
            self._stretch = self._open(self.now - self._loud_run, foreground=True)
        elif stretch is None and self._speech_run >= limits.onset:
            self._stretch = self._open(self.now - self._speech_run, foreground=False)
        if (stretch := self._stretch) is None:
            return []

        if speech and (above_crowd > limits.stays_out_db or not stretch.foreground):
            stretch.uncounted_levels.append(level_db)
            commands += self._extend(stretch)
        if busy and not self._paused and self._may_pause and stretch.checked is None:
            self._paused = True
            commands.append(Pause())
        return commands + self._advance(stretch)

    def read(self, job: Recognise, reading: Reading) -> list[Command]:
        stretch = self._stretch
        if stretch is None or job is not stretch.job:
            return []
        stretch.job = None
        if job.last_speech == stretch.last_speech and job.end > job.last_speech:
            stretch.reading = reading
            return self._advance(stretch)
        return self._checked(stretch, job, reading)

    def answered(self, *, with_question: bool = False) -> None:
        """The reply ended by itself, so a follow-up may come."""
        self._replying = False
        if self._may_go_nameless or (with_question and not self._crowded):
            self._window_until, self._summoned = self.now + self._limits.follow_up_window, False

    def invite(self) -> None:
        """Take the next request without the name: it was summoned by hand, or asked something."""
        self._replying, self._nameless_turns = False, 0
        self._window_until, self._summoned = self.now + self._limits.request_window, True

    def dismiss(self) -> None:
        """It was told to stop: only the name gets its attention now."""
        self._replying = False
        self._window_until = -1
        if self._stretch:
            self._stretch.invited_until = -1

    def abandon(self) -> list[Command]:
        """Forget the speech in progress, because the microphone was muted."""
        self.dismiss()
        return self._close() + self._resume()

    @property
    def _crowded(self) -> bool:
        return self._crowd.is_present(self.now)

    @property
    def _may_pause(self) -> bool:
        return not self._crowded and self._false_pauses < self._limits.false_pauses

    @property
    def _may_go_nameless(self) -> bool:
        return not self._crowded and self._nameless_turns < self._limits.turns_without_name

    def _note_output(self, speech: bool, busy: bool, audible: bool) -> None:
        self._busy = busy
        if not busy:
            self._false_pauses = self._unclear_words = 0
        if audible:
            self._audible_at = self.now
            if self._stretch is None and not speech:
                self._unheard_playback += FRAME_MS
        elif self.now - self._audible_at > self._limits.echo_suspected:
            self._unheard_playback = 0

    def _open(self, onset: int, *, foreground: bool) -> _Stretch:
        limits = self._limits
        pre_roll = limits.foreground_pre_roll if foreground else limits.pre_roll
        amid_crowd = self._crowded and not foreground
        in_window = onset <= self._window_until
        summoned = in_window and self._summoned
        invited_until = -1
        if summoned and not self._crowded:
            invited_until = _NEVER
        elif in_window or (self._replying and self._may_pause and self._may_go_nameless):
            invited_until = onset + limits.longest_follow_up
        # Playback that got past the canceller would have opened a stretch long before now.
        person, self._unheard_playback = self._unheard_playback >= limits.canceller_proven, 0
        return _Stretch(
            start=max(onset - pre_roll, self._consumed),
            onset=onset,
            last_speech=self.now - FRAME_MS,
            began_in_crowd=amid_crowd,
            near_playback=onset - self._audible_at < limits.echo_suspected,
            over_playback=onset - self._audible_at < limits.echo_in_flight,
            person=person,
            summoned=summoned,
            invited_until=invited_until,
            next_check=onset + (limits.check_every if amid_crowd else limits.first_check),
            foreground=foreground,
        )

    def _extend(self, stretch: _Stretch) -> list[Command]:
        gap_began, stretch.last_speech = stretch.last_speech, self.now
        stretch.near_playback |= self._audible_at == self.now
        stretch.over_playback |= self._audible_at == self.now
        stretch.reading = None
        if self.now - gap_began == FRAME_MS:
            return []
        if stretch.first_gap is None and gap_began - stretch.onset > self._limits.close_complete:
            stretch.first_gap = gap_began
        job = stretch.job
        if (
            job
            and (job.foreground or not job.crowded)
            and job.last_speech < job.end < stretch.next_check
        ):
            return self._drop_job()
        return []

    def _advance(self, stretch: _Stretch) -> list[Command]:
        limits = self._limits
        silence = self.now - stretch.last_speech
        if stretch.reading:
            unheard = limits.soft_syllable if stretch.foreground else 0
            if silence < self._closing_silence(stretch.reading.meaning) + unheard:
                return []
            return self._conclude(stretch, stretch.reading, stretch.reading.text)
        if stretch.job:
            return []
        if stretch.request_start is not None:
            if stretch.last_speech - stretch.request_start > limits.longest_utterance:
                self.dismiss()
                return [*self._close(), *self._resume(), RefuseAsTooLong()]
            if 0 <= stretch.invited_until < self.now and not (
                stretch.checked and stretch.checked.named
            ):
                stretch.request_start, stretch.next_check = None, self.now  # Too long a follow-up.
        if stretch.foreground:
            pause = limits.soft_syllable
        elif self._crowded and stretch.request_start is None:
            pause = limits.recognise_after_in_crowd
        else:
            pause = limits.recognise_after
        if self._paused and self.now - stretch.onset < limits.shortest_over_reply:
            return []  # The detector often loses a word over playback before its end.
        if silence >= pause or (silence == 0 and self.now >= stretch.next_check):
            stretch.job = self._job(stretch)
            return [stretch.job]
        return []

    def _closing_silence(self, meaning: Meaning) -> int:
        limits = self._limits
        match meaning:
            case Meaning.COMPLETE | Meaning.CANCEL:
                return limits.close_complete
            case Meaning.BRIEF:
                return limits.close_brief
            case Meaning.NAME:
                return limits.close_name
            case Meaning.UNFINISHED:
                return limits.close_unfinished
            case Meaning.OVERHEARD if not self._paused:
                return limits.close_overheard
            case _:
                return limits.close_ordinary

    def _job(self, stretch: _Stretch) -> Recognise:
        limits = self._limits
        ended = self.now > stretch.last_speech
        short = self.now - stretch.start <= limits.longest_whole
        if stretch.request_start is not None:
            start = stretch.request_start
        elif short and not stretch.began_in_crowd and (ended or stretch.checked is None):
            start = stretch.start
        else:
            # Reach back past the last check, however late this one is.
            reach = min(self.now, stretch.next_check) - limits.excerpt
            start = max(stretch.start, reach, self.now - limits.longest_whole)
        outlasted = stretch.last_speech - self._audible_at > limits.echo_lingers
        return Recognise(
            start=max(start, self.now - limits.longest_utterance),
            end=self.now,
            onset=max(stretch.onset, start),
            last_speech=stretch.last_speech,
            first_gap=stretch.first_gap if start == stretch.start else None,
            invited=stretch.last_speech <= stretch.invited_until,
            summoned=stretch.summoned,
            crowded=self._crowded,
            foreground=stretch.foreground,
            over_output=self._busy,
            near_playback=stretch.near_playback,
            person=stretch.person or outlasted,
            outlasted_playback=outlasted,
        )

    def _checked(self, stretch: _Stretch, job: Recognise, reading: Reading) -> list[Command]:
        """A reading of speech that has gone on since."""
        limits = self._limits
        before, stretch.checked = stretch.checked, reading
        if reading.meaning is Meaning.CANCEL:
            return self._conclude(stretch, reading, "")
        if not reading.meaning.addressed:
            stretch.request_start, stretch.foreground = None, False
            stretch.next_check = job.end + limits.check_every
            self._count_talk(stretch)
            return self._resume()
        if stretch.request_start is None:
            # An excerpt that begins mid-word can sound like the name, so the next begins elsewhere.
            stretch.request_start = max(job.start - limits.recheck_lead, stretch.start)
        if not job.crowded and reading.meaning is not Meaning.COMPLETE:
            stretch.next_check = _NEVER  # One person is talking: wait until they finish.
            return []
        more_to_come = reading.meaning is Meaning.NAME
        stretch.next_check = job.end + (
            limits.check_every if more_to_come else limits.recheck_after
        )
        agreed = before and before.meaning.addressed and before.opening == reading.opening
        overdue = self.now - job.start > limits.longest_request_in_crowd + limits.excerpt
        if overdue or (agreed and reading.meaning is not Meaning.UNFINISHED):
            return self._conclude(stretch, reading, reading.opening)
        return []

    def _conclude(self, stretch: _Stretch, reading: Reading, request: str) -> list[Command]:
        limits = self._limits
        commands = self._close()
        if reading.meaning is Meaning.UNCLEAR:
            # A person waits to hear whether it worked. A dog barks again at once.
            self._unclear_words += stretch.onset - self._unclear_at >= limits.repeated_after
            self._unclear_at = stretch.last_speech
        if reading.meaning is Meaning.CANCEL or self._unclear_words >= limits.unclear_words:
            self.dismiss()
            commands.append(Stop())
        elif reading.meaning is Meaning.NAME:
            self.invite()
            commands.append(Acknowledge())
        elif reading.meaning.addressed:
            asked_for = reading.named or stretch.summoned
            self._nameless_turns = 0 if asked_for else self._nameless_turns + 1
            self._replying, self._window_until = True, -1
            silence = self.now - stretch.last_speech
            commands.append(
                Respond(request, reading.named, silence, stretch.summoned, stretch.over_playback)
            )
        else:
            if reading.meaning is Meaning.OVERHEARD:
                self._count_talk(stretch)
            self._false_pauses += self._paused
            return [*commands, Ignore(reading.reason, reading.text), *self._resume()]
        self._paused = False  # What was paused is gone.
        self._false_pauses = self._unclear_words = 0
        return commands

    def _count_talk(self, stretch: _Stretch) -> None:
        self._crowd.overhear(stretch.uncounted_levels, stretch.onset, self.now)
        stretch.uncounted_levels.clear()

    def _drop_job(self) -> list[Command]:
        if self._stretch is None or self._stretch.job is None:
            return []
        self._stretch.job = None
        return [Discard()]

    def _close(self) -> list[Command]:
        commands = self._drop_job()
        stretch, self._stretch = self._stretch, None
        self._consumed, self._speech_run, self._loud_run = self.now, 0, 0
        if stretch and stretch.reading:  # Its closing silence may hold the next soft syllable.
            self._consumed = stretch.last_speech
        return commands

    def _resume(self) -> list[Command]:
        was_paused, self._paused = self._paused, False
        return [Resume()] if was_paused else []
