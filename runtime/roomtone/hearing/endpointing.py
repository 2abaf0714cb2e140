"""Where speech begins and ends, and when to recognise it. No I/O and no clock.

As soon as a segment of speech pauses, it is recognised. The verdict says how much more silence to
wait for: little after a whole command, much after "a timer for". If speech resumes first, the
verdict is thrown away. Only one recognition is ever outstanding, so there can be no backlog.

In a crowd the silence may never come. Then the last few seconds are checked at intervals, and a
request is taken once two checks agree. A voice that is louder than the crowd gets a foreground
segment, in which the crowd counts as silence.
"""

from dataclasses import dataclass, field
from enum import Enum, auto

from roomtone.hearing.commands import Doubt, Recognise, SpeechKind, Verdict
from roomtone.hearing.crowd import Crowd
from roomtone.hearing.thresholds import FRAME_MS, Thresholds


class Phase(Enum):
    SILENT = auto()
    """No segment is open. An onset leads to SPEECH."""
    SPEECH = auto()
    """A pause, or a check that falls due, leads to RECOGNISING."""
    RECOGNISING = auto()
    """A verdict on all of the speech leads to CLOSING, and one on part of it back to SPEECH."""
    CLOSING = auto()
    """Enough silence leads to SILENT, and more speech back to SPEECH."""


@dataclass
class Segment:
    start: int
    """A little before the onset, so that a soft first syllable is kept."""
    onset: int
    last_speech: int
    began_in_crowd: bool
    foreground: bool
    next_check: int | None
    """None while it waits for one person to finish."""
    was_addressed: bool = False
    """Some verdict on it has found that it was said to the assistant."""
    opens_with_pause: bool = False
    request_start: int | None = None
    """Where the check began that found a request."""
    checked: Verdict | None = None
    """What the latest check found."""
    uncounted_levels: list[float] = field(default_factory=list)


class Endpointer:
    def __init__(self, limits: Thresholds, crowd: Crowd) -> None:
        self.now = 0
        self.segment: Segment | None = None
        self.job: Recognise | None = None
        self.verdict: Verdict | None = None
        self._limits = limits
        self._crowd = crowd
        self._speech_run = self._loud_run = self._consumed = 0

    @property
    def phase(self) -> Phase:
        if self.segment is None:
            return Phase.SILENT
        return Phase.CLOSING if self.verdict else Phase.RECOGNISING if self.job else Phase.SPEECH

    @property
    def crowded(self) -> bool:
        return self._crowd.is_present(self.now)

    @property
    def silence(self) -> int:
        return self.now - self._open.last_speech

    @property
    def is_too_long(self) -> bool:
        start = self._open.request_start
        return start is not None and self._open.last_speech - start > self._limits.longest_utterance

    def hear(self, speech: bool, level_db: float) -> None:
        """Take the next frame. It may open or replace the segment, and make the job useless."""
        limits, segment = self._limits, self.segment
        self.now += FRAME_MS
        above_crowd = level_db - self._crowd.level_db
        loud = speech and self.crowded and above_crowd > limits.stands_out_db
        self._loud_run = self._loud_run + FRAME_MS if loud else 0
        self._speech_run = self._speech_run + FRAME_MS if speech else 0

        taken = segment and (segment.foreground or segment.request_start is not None)
        if self._loud_run >= limits.onset and not taken:
            segment = self._begin(self.now - self._loud_run, foreground=True)
        elif segment is None and self._speech_run >= limits.onset:
            segment = self._begin(self.now - self._speech_run, foreground=False)
        if segment and speech and (above_crowd > limits.stays_out_db or not segment.foreground):
            segment.uncounted_levels.append(level_db)
            self._extend(segment)

    def reach_back(self, start: int) -> None:
        """The speech may have begun as early as this."""
        self._open.start = min(self._open.start, max(start, self._consumed))

    def part_voices(self) -> None:
        """In SPEECH that needs the name: if a nearer voice has come in, the rest is a crowd."""
        segment, rise = self._open, self._limits.rise // FRAME_MS
        if self.crowded or segment.was_addressed or self.silence:
            return
        if self._crowd.is_talked_over(segment.uncounted_levels, self.now):
            del segment.uncounted_levels[-rise:]
            self.count_as_crowd()
            self._crowd.confirm()
            self.verdict = None
            self._begin(self.now - self._limits.rise, foreground=True).last_speech = self.now

    def is_due(self, *, over_reply: bool) -> bool:
        """In SPEECH: it is time to recognise what there is."""
        limits, segment = self._limits, self._open
        if over_reply and self.now - segment.onset < limits.shortest_over_reply:
            return False  # The detector often loses a word over playback before its end.
        if not self.silence:
            return segment.next_check is not None and self.now >= segment.next_check
        if segment.foreground:
            return self.silence >= limits.soft_syllable
        if self.crowded and segment.request_start is None:
            return self.silence >= limits.recognise_after_in_crowd
        return self.silence >= limits.recognise_after

    def excerpt(self) -> Recognise:
        """The part of the segment that is worth recognising now."""
        limits, segment = self._limits, self._open
        short = self.now - segment.start <= limits.longest_whole
        if segment.request_start is not None:
            start = segment.request_start
        elif short and not segment.began_in_crowd and (self.silence or segment.checked is None):
            start = segment.start
        else:
            # Reach back past the last check, however late this one is.
            reach = min(self.now, segment.next_check or self.now) - limits.excerpt
            start = max(segment.start, reach, self.now - limits.longest_whole)
        return Recognise(
            start=max(start, self.now - limits.longest_utterance),
            end=self.now,
            onset=max(segment.onset, start),
            last_speech=segment.last_speech,
            crowded=self.crowded,
            foreground=segment.foreground,
            opens_with_pause=segment.opens_with_pause and start == segment.start,
        )

    def recognised(self, job: Recognise, verdict: Verdict) -> None:
        self.job = None
        self._open.was_addressed |= verdict.addressed and verdict.doubt is not Doubt.NAME
        if job.last_speech == self._open.last_speech < job.end:
            self.verdict = verdict

    def check(self, job: Recognise, verdict: Verdict) -> bool:
        """Take a verdict on speech that has gone on since. True if that settles a request."""
        limits, segment = self._limits, self._open
        before, segment.checked = segment.checked, verdict
        if not verdict.addressed:
            segment.request_start, segment.foreground = None, False
            segment.next_check = job.end + limits.check_every
            self.count_as_crowd()
            return False
        if segment.request_start is None:
            # An excerpt that begins mid-word can sound like the name, so the next begins elsewhere.
            segment.request_start = max(job.start - limits.recheck_lead, segment.start)
        if not job.crowded and verdict.kind is not SpeechKind.COMPLETE:
            segment.next_check = None
            return False
        wait = limits.check_every if verdict.kind is SpeechKind.NAME else limits.recheck_after
        segment.next_check = job.end + wait
        agreed = before is not None and before.addressed and before.opening == verdict.opening
        overdue = self.now - job.start > limits.longest_request_in_crowd + limits.excerpt
        return overdue or (agreed and verdict.kind is not SpeechKind.UNFINISHED)

    def doubt_request(self) -> None:
        """What a check took for a request has gone on too long to be one, unless it was named."""
        segment = self._open
        if segment.request_start is not None and not (segment.checked and segment.checked.named):
            segment.request_start, segment.next_check = None, self.now

    def has_ended(self, verdict: Verdict, *, over_reply: bool) -> bool:
        """In CLOSING: the silence has lasted long enough, for speech of that kind."""
        limits = self._limits
        enough = {
            SpeechKind.COMPLETE: limits.close_complete,
            SpeechKind.CANCEL: limits.close_complete,
            SpeechKind.BRIEF: limits.close_brief,
            SpeechKind.NAME: limits.close_name,
            SpeechKind.UNFINISHED: limits.close_unfinished,
            SpeechKind.OVERHEARD: limits.close_ordinary if over_reply else limits.close_overheard,
        }.get(verdict.kind, limits.close_ordinary)
        return self.silence >= enough + self._extra_silence

    def second_opinion_is_due(self, verdict: Verdict) -> bool:
        """In CLOSING: the pause is long enough. A second opinion is too slow for every breath."""
        limits, is_unfinished = self._limits, verdict.kind is SpeechKind.UNFINISHED
        wait = limits.close_overheard if is_unfinished else limits.second_opinion_after
        return self.silence >= wait + self._extra_silence

    def count_as_crowd(self) -> None:
        """The segment so far was other people's talk."""
        self._crowd.overhear(self._open.uncounted_levels, self._open.onset, self.now)
        self._open.uncounted_levels.clear()

    def close(self) -> None:
        # A closing silence may hold the next soft syllable.
        self._consumed = self._open.last_speech if self.verdict else self.now
        self.segment = self.job = self.verdict = None
        self._speech_run = self._loud_run = 0

    @property
    def _open(self) -> Segment:
        assert self.segment
        return self.segment

    @property
    def _extra_silence(self) -> int:
        """A soft syllable passes for silence in a foreground segment, so that waits longer."""
        return self._limits.soft_syllable if self._open.foreground else 0

    def _begin(self, onset: int, *, foreground: bool) -> Segment:
        limits = self._limits
        pre_roll = limits.foreground_pre_roll if foreground else limits.pre_roll
        amid_crowd = self.crowded and not foreground
        self.job = None
        self.segment = Segment(
            start=max(onset - pre_roll, self._consumed),
            onset=onset,
            last_speech=self.now - FRAME_MS,
            began_in_crowd=amid_crowd,
            foreground=foreground,
            next_check=onset + (limits.check_every if amid_crowd else limits.first_check),
        )
        return self.segment

    def _extend(self, segment: Segment) -> None:
        gap_began, segment.last_speech = segment.last_speech, self.now
        self.verdict = None
        if self.now - gap_began == FRAME_MS:
            return
        is_early = gap_began - segment.onset <= self._limits.longest_call
        segment.opens_with_pause |= (
            is_early and self.now - gap_began > self._limits.pause_after_call
        )
        # A job for a pause that did not last is dropped, unless it can serve as a check.
        if (job := self.job) and (job.foreground or not job.crowded) and job.last_speech < job.end:
            serves = segment.next_check is not None and job.end >= segment.next_check
            self.job = job if serves else None
