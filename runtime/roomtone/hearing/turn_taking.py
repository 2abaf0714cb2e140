"""Joins endpointing, attention and barge-in. No I/O and no clock.

Frames and verdicts go in, and commands come out. Time is the count of frames, in milliseconds, so
the same audio always gives the same turns.
"""

from dataclasses import replace

from roomtone.exchange import Awaited
from roomtone.hearing.attention import Attention
from roomtone.hearing.barge_in import BargeIn, Guard
from roomtone.hearing.commands import (
    Acknowledge,
    Command,
    Discard,
    Doubt,
    Ignore,
    Pause,
    Recognise,
    RefuseAsTooLong,
    Respond,
    Resume,
    SpeechKind,
    Stop,
    Verdict,
)
from roomtone.hearing.crowd import Crowd
from roomtone.hearing.echo import EchoEvidence
from roomtone.hearing.endpointing import Endpointer, Phase, Segment
from roomtone.hearing.thresholds import Thresholds


class TurnTaker:
    def __init__(self) -> None:
        limits = Thresholds()
        self._endpointer = Endpointer(limits, Crowd(limits))
        self._attention = Attention(limits)
        self._barge_in = BargeIn(limits)
        self._echo = EchoEvidence(limits)
        self._output_busy = False

    @property
    def now(self) -> int:
        return self._endpointer.now

    @property
    def hearing_speech(self) -> bool:
        return self._endpointer.phase is not Phase.SILENT

    @property
    def attending(self) -> bool:
        """It would take a request without the name, or has found one that is not over."""
        if segment := self._endpointer.segment:
            return self._attention.invites(self.now) or segment.request_start is not None
        return self._attention.awaits_request(self.now)

    def frame(
        self,
        speech: bool,
        level_db: float = 0,
        *,
        busy: bool = False,
        audible: bool = False,
        next_door: bool = False,
    ) -> list[Command]:
        """`busy`: output is under way or being prepared. `audible`: the speaker is sounding.

        `next_door`: another room's is, so a voice is no reason to pause a reply.
        """
        endpointer = self._endpointer
        earlier, job = endpointer.segment, endpointer.job
        endpointer.hear(speech, level_db)
        if earlier and not (busy or self._attention.invites(self.now)):
            endpointer.part_voices()
        self._echo.note_playback(self.now, audible=audible, heard=speech or earlier is not None)
        self._output_busy = busy
        if not busy:
            self._barge_in.reply_ended(interrupted=False)
        if (segment := endpointer.segment) is None:
            return []

        crowded = endpointer.crowded
        if segment is not earlier:
            interrupts = not crowded and self._barge_in.guard is not Guard.DISARMED
            self._attention.speech_began(segment.onset, crowded=crowded, may_interrupt=interrupts)
            self._echo.speech_began(segment.onset)
            if not crowded and (since := self._echo.masked_since) is not None:
                endpointer.reach_back(since)
        if not endpointer.silence:
            self._echo.speech_went_on(self.now)
        commands: list[Command] = [Discard()] if job and not endpointer.job else []
        may_pause = busy and not (crowded or next_door) and segment.checked is None
        if may_pause and self._barge_in.pause():
            commands.append(Pause())
        return commands + self._advance(segment)

    def decide(self, job: Recognise, verdict: Verdict) -> list[Command]:
        endpointer, segment = self._endpointer, self._endpointer.segment
        if segment is None or job is not endpointer.job:
            return []
        endpointer.recognised(job, verdict)
        if endpointer.phase is Phase.CLOSING:
            return self._advance(segment)
        # The words of one person who is still talking can wait until they have finished.
        may_end_now = job.crowded or verdict.kind is SpeechKind.COMPLETE
        if verdict.doubt is not Doubt.NONE and (verdict.doubt is not Doubt.WORDS or may_end_now):
            endpointer.job = replace(job, doubted=verdict)
            return [endpointer.job]
        if verdict.kind is SpeechKind.CANCEL or endpointer.check(job, verdict):
            return self._conclude(segment, verdict, verdict.opening)
        return [] if verdict.addressed else self._resume()

    def expect(self, awaited: Awaited) -> None:
        """The turn has ended, or been stopped."""
        if awaited is Awaited.NOTHING:
            self._attention.dismiss()
        else:
            crowded, asked = self._endpointer.crowded, awaited is Awaited.ANSWER
            self._attention.replied(self.now, crowded=crowded, asked=asked)

    def summon(self) -> None:
        """Take the next request without the name."""
        self._attention.summon(self.now)

    def abandon(self) -> list[Command]:
        """Forget the speech in progress."""
        discarded: list[Command] = [Discard()] if self._endpointer.job else []
        self._attention.dismiss()
        self._endpointer.close()
        return discarded + self._resume()

    def _advance(self, segment: Segment) -> list[Command]:
        endpointer, paused = self._endpointer, self._barge_in.paused
        if (verdict := endpointer.verdict) and verdict.doubt is not Doubt.NONE:
            is_due = endpointer.second_opinion_is_due(verdict)
            return [self._recognise(segment, verdict)] if is_due else []
        if verdict and endpointer.has_ended(verdict, over_reply=paused):
            return self._conclude(segment, verdict, verdict.text)
        if endpointer.phase is not Phase.SPEECH:
            return []
        if endpointer.is_too_long:
            return [*self.abandon(), RefuseAsTooLong()]
        if self._attention.has_lapsed(self.now):
            endpointer.doubt_request()
        return [self._recognise(segment)] if endpointer.is_due(over_reply=paused) else []

    def _recognise(self, segment: Segment, doubted: Verdict | None = None) -> Recognise:
        endpointer = self._endpointer
        outlasted = self._echo.outlasts_playback(segment.last_speech)
        endpointer.verdict = None
        endpointer.job = replace(
            endpointer.excerpt(),
            doubted=doubted,
            goes_on=self._attention.goes_on,
            invited=self._attention.invites(segment.last_speech),
            summoned=self._attention.summoned,
            over_output=self._output_busy,
            near_playback=self._echo.near_playback,
            person=self._echo.broke_silence or outlasted,
            outlasted_playback=outlasted,
        )
        return endpointer.job

    def _conclude(self, segment: Segment, verdict: Verdict, request: str) -> list[Command]:
        attention, silence = self._attention, self._endpointer.silence
        if verdict.kind is SpeechKind.OVERHEARD:
            self._endpointer.count_as_crowd()
        elif verdict.kind is SpeechKind.UNCLEAR:
            self._barge_in.unclear_word(segment.onset, segment.last_speech)
        self._endpointer.close()

        command: Command
        if verdict.kind is SpeechKind.CANCEL or self._barge_in.person_insists:
            attention.dismiss()
            command = Stop()
        elif verdict.kind is SpeechKind.NAME:
            attention.summon(self.now)
            command = Acknowledge()
        elif verdict.addressed:
            attention.take_request(segment.last_speech, named=verdict.named)
            command = Respond(
                request,
                verdict.named,
                silence,
                attention.summoned,
                self._echo.over_playback,
                verdict.alternatives,
                verdict.amends,
            )
        else:
            return [Ignore(verdict.reason, verdict.text), *self._resume(for_nothing=True)]
        self._barge_in.reply_ended(interrupted=True)
        return [command]

    def _resume(self, *, for_nothing: bool = False) -> list[Command]:
        return [Resume()] if self._barge_in.resume(for_nothing=for_nothing) else []
