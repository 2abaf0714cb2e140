"""Joins a channel's hearing to its dialogue: requests go one way, and expectations the other."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from typing import TypeVarTuple, assert_never

import trio

from roomtone import events, phrases
from roomtone.audio import tones
from roomtone.audio.pcm import Capture, Samples
from roomtone.channels.earshot import Speech
from roomtone.channels.neighbours import Answerer, Attempt, Neighbour
from roomtone.channels.resources import ChannelResources
from roomtone.dialogue.manager import DialogueManager
from roomtone.exchange import Awaited, Manner, Request
from roomtone.hearing import commands
from roomtone.hearing.frontend import FrontEnd
from roomtone.hearing.recognition import Recognition
from roomtone.hearing.turn_taking import TurnTaker
from roomtone.running.changes import Changes
from roomtone.speech.slots import Priority

Ts = TypeVarTuple("Ts")

ANOTHER_ROOM = "another_room"
TOO_LONG = "Sorry, that was too long for me. Please keep it under thirty seconds."


class Listener:
    def __init__(
        self,
        shared: ChannelResources,
        conversation: DialogueManager,
        neighbour: Neighbour,
        front_end: FrontEnd,
        nursery: trio.Nursery,
    ) -> None:
        self.turns = TurnTaker()
        self._shared = shared
        self._conversation = conversation
        self._neighbour = neighbour
        self._output = neighbour.output
        self._status = neighbour.status
        neighbour.listener = self
        self._front_end = front_end
        self._nursery = nursery
        self._recognition = Recognition(
            shared.transcriber, shared.second_transcriber, shared.judges, shared.board.name
        )
        self._attempt: Attempt | None = None
        self._woken_turn: int | None = None
        self._refining = trio.CancelScope()
        self._working = 0
        self._changes = Changes()

    def hear(self, capture: Capture) -> None:
        busy, next_door = self._output.busy, self._neighbour.another_is_speaking
        for frame in self._front_end.feed(capture):
            self._neighbour.record(frame.samples)
            self._obey(
                self.turns.frame(
                    frame.speech,
                    frame.level_db,
                    busy=busy,
                    audible=frame.audible,
                    next_door=next_door,
                )
            )
        if not self.turns.hearing_speech:
            self._shared.transcriber.maintain()

    def note_held(self, capture: Capture) -> None:
        """Nothing is recognised, but other rooms must know that the speaker is nearer this one."""
        self._neighbour.record(capture.heard)

    def close(self) -> None:
        self._neighbour.listener = None
        self._neighbour.set_deciding(False)
        self._status.set(listening=False)

    def summon(self, *, audibly: bool) -> None:
        self.turns.summon()
        if audibly:
            self._acknowledge()
        self._obey([])

    def answer(self, heard: commands.Respond, attempt: Attempt) -> None:
        """A request that this room heard, or that another heard being said here."""
        request = Request(
            heard.text,
            Manner.OVER_PLAYBACK if heard.over_playback else Manner.SPOKEN,
            addressed=heard.named or heard.summoned,
            alternatives=heard.alternatives,
            amends=heard.amends,
            turn=self._wake() if heard.named else self._woken_turn,
            # A replay runs ahead of the clock, so the silence may have lasted longer than it took.
            speech_ended=min(attempt.speech_ended, trio.current_time() - heard.silence / 1000),
            recognition_seconds=attempt.seconds,
        )
        self._start(self._respond, request, attempt.samples)

    def dismiss(self) -> None:
        self._refining.cancel()
        self.turns.expect(Awaited.NOTHING)
        self._obey([])

    def forget(self) -> None:
        """Drop the speech in progress, and the audio that was kept."""
        self._obey(self.turns.abandon())
        self._front_end.forget()
        self._neighbour.forget()
        self._attempt = None

    async def settle(self) -> None:
        """Wait until all that was heard has been recognised and answered."""
        await self._changes.until(lambda: not self._working)

    def _obey(self, orders: list[commands.Command]) -> None:
        for command in orders:
            match command:
                case commands.Recognise():
                    self._attempt = self._begin_attempt(command)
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
                    if answerer := self._choose_answerer(named=True):
                        self._keep_audio()
                        answerer.summon(audibly=True)
                case commands.Respond():
                    # Whoever can hear a room's reply may stop it, from however far away.
                    stops = self._output.busy and phrases.asks_to_stop(command.text)
                    if answerer := self if stops else self._choose_answerer(named=command.named):
                        assert self._attempt
                        self._keep_audio()
                        answerer.answer(command, self._attempt)
                case commands.Ignore():
                    if command.reason == ANOTHER_ROOM:  # A satellite may have woken by itself.
                        self.turns.expect(Awaited.NOTHING)
                    self._ignore(command.reason, command.text)
                case commands.RefuseAsTooLong():
                    self._ignore("too_long")
                    self._start(self._output.say, [TOO_LONG], Priority.REPLY)
                case _:
                    assert_never(command)
        if not self.turns.attending:
            self._woken_turn = None
        self._status.set(listening=self.turns.attending)
        self._neighbour.set_deciding(self.turns.hearing_speech)

    def _begin_attempt(self, job: commands.Recognise) -> Attempt:
        ended, speech = trio.current_time() - (job.end - job.last_speech) / 1000, None
        if not self._neighbour.is_alone:
            speech = Speech.of(self._front_end.recall(job.onset, job.last_speech), ended)
        return Attempt(self._front_end.recall(job.start, job.end), ended, speech)

    def _choose_answerer(self, *, named: bool) -> Answerer | None:
        """Of the rooms that heard the request, one answers. None if another already has."""
        assert self._attempt
        answerer: Answerer | None = self
        if speech := self._attempt.speech:
            is_taken = self._neighbour.is_taken(speech)
            answerer = None if is_taken else self._neighbour.take(speech, named=named).listener
        if answerer is not self:
            self.turns.expect(Awaited.NOTHING)
            self._output.resume()
            self._ignore(ANOTHER_ROOM)
        return answerer

    def _start(self, job: Callable[[*Ts], Awaitable[object]], *arguments: *Ts) -> None:
        async def work() -> None:
            try:
                await job(*arguments)
            finally:
                self._working -= 1
                self._changes.announce()

        self._working += 1
        self._nursery.start_soon(work)

    async def _recognise(self, job: commands.Recognise, attempt: Attempt) -> None:
        started = trio.current_time()
        with attempt.scope:
            verdict = await self._judge(job, attempt)
            attempt.seconds = trio.current_time() - started
            self._obey(self.turns.decide(job, verdict))

    async def _judge(self, job: commands.Recognise, attempt: Attempt) -> commands.Verdict:
        playback = self._output.lately_said if job.near_playback else []
        if speech := attempt.speech:
            is_playback, their_words = self._neighbour.playback_in(speech)
            if is_playback:
                return commands.Verdict(commands.SpeechKind.NOISE, reason="echo")
            playback += their_words
            if not job.over_output:  # A "stop" from next door must not wait.
                await self._neighbour.wait_for_nearer(speech)
                if self._neighbour.is_taken(speech):
                    return commands.Verdict(commands.SpeechKind.NOISE, reason=ANOTHER_ROOM)
        expectation, said = self._conversation.expectation, " ".join(playback)
        return await self._recognition.recognise(job, attempt.samples, expectation, said)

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
        expected = not refining.cancel_called and await self._conversation.respond(request)
        if expected and "cannot_hear" not in self._status:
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
        if reason != ANOTHER_ROOM:
            self._keep_audio()
        bus.emit(events.Ignored(self._status.channel, bus.next_turn(), reason, text))

    def _keep_audio(self) -> None:
        if self._attempt:
            self._shared.keep_audio(self._attempt.samples)
