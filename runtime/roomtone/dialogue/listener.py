"""Runs the turn machine: feeds it frames and readings, and carries out its commands."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace
from typing import TypeVarTuple, assert_never

import trio

from roomtone import events
from roomtone.audio import tones
from roomtone.audio.pcm import Audio, Capture, Samples
from roomtone.changes import Changes
from roomtone.dialogue import turns, vocabulary
from roomtone.dialogue.conversation import Conversation
from roomtone.dialogue.ear import Ear
from roomtone.dialogue.messages import Manner, Request
from roomtone.dialogue.output import OutputQueue, Priority
from roomtone.dialogue.recognition import Recognition
from roomtone.dialogue.turn import Stopwatch
from roomtone.status import StatusBoard

Ts = TypeVarTuple("Ts")

TOO_LONG = "Sorry, that was too long for me. Please keep it under thirty seconds."


@dataclass
class _Attempt:
    """One recognition."""

    samples: Samples
    speech_ended: float
    seconds: float = 0.0
    scope: trio.CancelScope = field(default_factory=trio.CancelScope)


@dataclass(frozen=True)
class Surroundings:
    """What a listener works with, other than its audio."""

    conversation: Conversation
    output: OutputQueue
    recognition: Recognition
    refine: Callable[[str, Samples], Awaitable[str]]
    board: StatusBoard
    emit: Callable[[events.Event], None]
    stop: Callable[[str], None]
    keep_audio: Callable[[Samples], None]
    keep_overheard: bool


class Listener:
    def __init__(self, ear: Ear, around: Surroundings, nursery: trio.Nursery) -> None:
        self._ear = ear
        self._around = around
        self._nursery = nursery
        self._channel = around.conversation.channel
        self._machine = turns.TurnMachine()
        self._attempt: _Attempt | None = None
        self._woken_turn: int | None = None
        self._refining = trio.CancelScope()
        self._working = 0
        self._changes = Changes()

    @property
    def hearing_speech(self) -> bool:
        return self._machine.hearing_speech

    @property
    def attending(self) -> bool:
        return self._machine.attending

    def hear(self, capture: Capture) -> None:
        busy = self._around.output.busy
        for frame in self._ear.feed(capture):
            self._obey(
                self._machine.frame(frame.speech, frame.level_db, busy=busy, audible=frame.audible)
            )
        if not self._machine.hearing_speech:
            self._around.recognition.transcriber.maintain()

    def invite(self, *, audibly: bool) -> None:
        self._machine.invite()
        if audibly:
            self._acknowledge()
        self._obey([])

    def dismiss(self) -> None:
        self._refining.cancel()
        self._machine.dismiss()
        self._obey([])

    def forget(self) -> None:
        """Drop the speech in progress, and the audio that was kept."""
        self._obey(self._machine.abandon())
        self._ear.forget()
        self._attempt = None

    async def settle(self) -> None:
        """Wait until all that was heard has been recognised and answered."""
        await self._changes.until(lambda: not self._working)

    def _obey(self, commands: list[vocabulary.Command]) -> None:
        around = self._around
        for command in commands:
            match command:
                case vocabulary.Recognise():
                    self._start_recognising(command)
                case vocabulary.Discard():
                    assert self._attempt
                    self._attempt.scope.cancel()
                case vocabulary.Pause():
                    if (turn := around.output.pause()) is not None:
                        around.emit(events.BargeIn(self._channel, turn))
                case vocabulary.Resume():
                    if (turn := around.output.resume()) is not None:
                        around.emit(events.Resumed(self._channel, turn))
                case vocabulary.Stop():
                    around.stop("voice")
                case vocabulary.Acknowledge():
                    assert self._attempt
                    around.keep_audio(self._attempt.samples)
                    self._acknowledge()
                case vocabulary.Respond():
                    self._start_responding(command)
                case vocabulary.Ignore():
                    self._ignore(command.reason, command.text)
                case vocabulary.RefuseAsTooLong():
                    self._ignore("too_long")
                    self._start(self._announce, TOO_LONG)
                case _:
                    assert_never(command)
        if not self._machine.attending:
            self._woken_turn = None
        around.board.set(listening=self._machine.attending)

    def _start(self, job: Callable[[*Ts], Awaitable[None]], *arguments: *Ts) -> None:
        async def work() -> None:
            try:
                await job(*arguments)
            finally:
                self._working -= 1
                self._changes.announce()

        self._working += 1
        self._nursery.start_soon(work)

    def _start_recognising(self, job: vocabulary.Recognise) -> None:
        ended = trio.current_time() - (job.end - job.last_speech) / 1000
        self._attempt = _Attempt(self._ear.recall(job.start, job.end), ended)
        self._start(self._recognise, job, self._attempt)

    async def _recognise(self, job: vocabulary.Recognise, attempt: _Attempt) -> None:
        playback = self._around.output.lately_said if job.near_playback else ""
        started = trio.current_time()
        with attempt.scope:
            reading = await self._around.recognition.read(job, attempt.samples, playback)
            attempt.seconds = trio.current_time() - started
            self._obey(self._machine.read(job, reading))

    def _start_responding(self, request: vocabulary.Respond) -> None:
        assert self._attempt
        self._around.keep_audio(self._attempt.samples)
        # A replay runs ahead of the clock, so the silence may have lasted longer than it took.
        ended = min(self._attempt.speech_ended, trio.current_time() - request.silence / 1000)
        stopwatch = Stopwatch(ended, recognition=self._attempt.seconds)
        turn = self._wake() if request.named else self._woken_turn
        manner = Manner.OVER_PLAYBACK if request.over_playback else Manner.SPOKEN
        spoken = Request(request.text, manner, addressed=request.named or request.summoned)
        self._start(self._respond, spoken, self._attempt.samples, turn, stopwatch)

    async def _respond(
        self, request: Request, samples: Samples, turn: int | None, stopwatch: Stopwatch
    ) -> None:
        conversation = self._around.conversation
        self._refining.cancel()
        with trio.CancelScope() as refining:
            self._refining = refining
            request = replace(request, text=await self._around.refine(request.text, samples))
        if refining.cancel_called:
            return
        stopwatch.final = trio.current_time()
        done = await conversation._take_turn(request, turn, stopwatch)
        if done._outcome != "interrupted" and done.has_spoken:
            history = conversation._history
            self._machine.answered(with_question=bool(history.confirmation or history.question))
            self._obey([])
        elif done._outcome != "interrupted":
            self.dismiss()

    async def _announce(self, part: str | Audio) -> None:
        brief = isinstance(part, Audio)
        await self._around.conversation._announce([part], Priority.REPLY, brief=brief)

    def _acknowledge(self) -> None:
        self._woken_turn = self._wake()
        self._start(self._announce, tones.ACKNOWLEDGEMENT)

    def _wake(self) -> int:
        turn = self._around.conversation._next_number()
        self._around.emit(events.Wake(self._channel, turn))
        return turn

    def _ignore(self, reason: str, text: str = "") -> None:
        around = self._around
        if self._attempt:
            around.keep_audio(self._attempt.samples)
        turn = around.conversation._next_number()
        around.emit(
            events.Ignored(self._channel, turn, reason, text if around.keep_overheard else "")
        )
