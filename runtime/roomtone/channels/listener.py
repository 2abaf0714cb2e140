"""Joins a channel's hearing to its dialogue: requests go one way, and expectations the other."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TypeVarTuple, assert_never

import trio

from roomtone import events
from roomtone.audio import tones
from roomtone.audio.pcm import Capture, Samples
from roomtone.channels.resources import ChannelResources
from roomtone.dialogue.manager import DialogueManager
from roomtone.exchange import Awaited, Manner, Request
from roomtone.hearing import commands
from roomtone.hearing.frontend import FrontEnd
from roomtone.hearing.recognition import Recognition
from roomtone.hearing.turn_taking import TurnTaker
from roomtone.running.changes import Changes
from roomtone.speech.output import OutputQueue
from roomtone.speech.slots import Priority
from roomtone.state.status import ChannelStatus

Ts = TypeVarTuple("Ts")

TOO_LONG = "Sorry, that was too long for me. Please keep it under thirty seconds."


@dataclass
class _Attempt:
    """One recognition."""

    samples: Samples
    speech_ended: float
    seconds: float = 0.0
    scope: trio.CancelScope = field(default_factory=trio.CancelScope)


class Listener:
    def __init__(
        self,
        shared: ChannelResources,
        conversation: DialogueManager,
        output: OutputQueue,
        status: ChannelStatus,
        front_end: FrontEnd,
        nursery: trio.Nursery,
    ) -> None:
        self.turns = TurnTaker()
        self._shared = shared
        self._conversation = conversation
        self._output = output
        self._status = status
        self._front_end = front_end
        self._nursery = nursery
        self._recognition = Recognition(
            shared.transcriber, shared.second_transcriber, shared.judges, shared.board.name
        )
        self._attempt: _Attempt | None = None
        self._woken_turn: int | None = None
        self._refining = trio.CancelScope()
        self._working = 0
        self._changes = Changes()

    def hear(self, capture: Capture) -> None:
        busy = self._output.busy
        for frame in self._front_end.feed(capture):
            self._obey(
                self.turns.frame(frame.speech, frame.level_db, busy=busy, audible=frame.audible)
            )
        if not self.turns.hearing_speech:
            self._shared.transcriber.maintain()

    def summon(self, *, audibly: bool) -> None:
        self.turns.summon()
        if audibly:
            self._acknowledge()
        self._obey([])

    def dismiss(self) -> None:
        self._refining.cancel()
        self.turns.expect(Awaited.NOTHING)
        self._obey([])

    def forget(self) -> None:
        """Drop the speech in progress, and the audio that was kept."""
        self._obey(self.turns.abandon())
        self._front_end.forget()
        self._attempt = None

    async def settle(self) -> None:
        """Wait until all that was heard has been recognised and answered."""
        await self._changes.until(lambda: not self._working)

    def _obey(self, orders: list[commands.Command]) -> None:
        for command in orders:
            match command:
                case commands.Recognise():
                    ended = trio.current_time() - (command.end - command.last_speech) / 1000
                    self._attempt = _Attempt(
                        self._front_end.recall(command.start, command.end), ended
                    )
                    self._start(self._recognise, command, self._attempt)
                case commands.Discard():
                    assert self._attempt
                    self._attempt.scope.cancel()
                case commands.Pause():
                    self._output.pause()
                case commands.Resume():
                    self._output.resume()
                case commands.Stop():
                    self._refining.cancel()
                    self._conversation.stop("voice")
                case commands.Acknowledge():
                    self._keep_audio()
                    self._acknowledge()
                case commands.Respond():
                    self._keep_audio()
                    self._start_responding(command)
                case commands.Ignore():
                    self._ignore(command.reason, command.text)
                case commands.RefuseAsTooLong():
                    self._ignore("too_long")
                    self._start(self._output.say, [TOO_LONG], Priority.REPLY)
                case _:
                    assert_never(command)
        if not self.turns.attending:
            self._woken_turn = None
        self._status.set(listening=self.turns.attending)

    def _start(self, job: Callable[[*Ts], Awaitable[object]], *arguments: *Ts) -> None:
        async def work() -> None:
            try:
                await job(*arguments)
            finally:
                self._working -= 1
                self._changes.announce()

        self._working += 1
        self._nursery.start_soon(work)

    async def _recognise(self, job: commands.Recognise, attempt: _Attempt) -> None:
        playback = " ".join(self._output.lately_said) if job.near_playback else ""
        expectation, started = self._conversation.expectation, trio.current_time()
        with attempt.scope:
            verdict = await self._recognition.recognise(job, attempt.samples, expectation, playback)
            attempt.seconds = trio.current_time() - started
            self._obey(self.turns.decide(job, verdict))

    def _start_responding(self, heard: commands.Respond) -> None:
        assert self._attempt
        request = Request(
            heard.text,
            Manner.OVER_PLAYBACK if heard.over_playback else Manner.SPOKEN,
            addressed=heard.named or heard.summoned,
            alternatives=heard.alternatives,
            amends=heard.amends,
            turn=self._wake() if heard.named else self._woken_turn,
            # A replay runs ahead of the clock, so the silence may have lasted longer than it took.
            speech_ended=min(
                self._attempt.speech_ended, trio.current_time() - heard.silence / 1000
            ),
            recognition_seconds=self._attempt.seconds,
        )
        self._start(self._respond, request, self._attempt.samples)

    async def _respond(self, request: Request, samples: Samples) -> None:
        self._refining.cancel()
        self._refining = refining = trio.CancelScope()
        with refining:
            # The samples of an amendment are only the end of its text.
            refine = self._shared.remote.refine
            text = request.text if request.amends else await refine(request.text, samples)
            request = (
                request if text == request.text else replace(request, text=text, alternatives=())
            )
        if not refining.cancel_called and (expected := await self._conversation.respond(request)):
            self.turns.expect(expected.awaited)
            self._obey([])

    def _acknowledge(self) -> None:
        self._woken_turn = self._wake()
        self._start(partial(self._output.say, [tones.ACKNOWLEDGEMENT], Priority.REPLY, brief=True))

    def _wake(self) -> int:
        turn = self._shared.bus.next_turn()
        self._shared.bus.emit(events.Wake(self._status.channel, turn))
        return turn

    def _ignore(self, reason: str, text: str = "") -> None:
        bus, text = self._shared.bus, text if self._shared.keep_overheard else ""
        self._keep_audio()
        bus.emit(events.Ignored(self._status.channel, bus.next_turn(), reason, text))

    def _keep_audio(self) -> None:
        if self._attempt:
            self._shared.keep_audio(self._attempt.samples)
