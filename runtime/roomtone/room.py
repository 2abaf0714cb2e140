"""The room channel: a microphone, a speaker, and the conversation between them."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from typing import TYPE_CHECKING

import numpy as np
import trio

from roomtone.audio.pcm import Audio, Capture, Samples
from roomtone.dialogue import phrases
from roomtone.dialogue.conversation import Conversation
from roomtone.dialogue.ear import Ear
from roomtone.dialogue.history import OpenQuestion
from roomtone.dialogue.listener import Listener, Surroundings
from roomtone.dialogue.monitor import SignalMonitor
from roomtone.dialogue.output import OutputQueue, Playback, Priority
from roomtone.dialogue.venue import Venue
from roomtone.errors import ungrouped
from roomtone.protocols import Responder, Speaker

if TYPE_CHECKING:
    from roomtone.app import App

IDLE_SECONDS = 300
"""Whoever speaks after this long is starting a new conversation."""
LULL_SECONDS = 10
"""How long a notice waits for talk to pause. A television never does."""
ANSWER_SECONDS = 20
_REPLAY_BLOCK = 320


class Room:
    def __init__(self, app: "App", speaker: Callable[[], Awaitable[Speaker]]) -> None:
        self._app = app
        self._output = OutputQueue(speaker, app.synthesiser, self._show_output)
        self._listener: Listener | None = None
        self._holds = 0
        self.conversation = Conversation("room", app.faculties, self._output, Venue(), IDLE_SECONDS)

    async def announce(
        self,
        parts: Sequence[str | Audio],
        priority: Priority,
        expires_in: float,
        character: int = 0,
    ) -> Playback:
        deadline = trio.current_time() + expires_in
        patient_until = trio.current_time() + LULL_SECONDS
        # Polled: the wall clock, and speech in the room, announce no changes.
        while self._must_wait(priority, patient=trio.current_time() < patient_until):
            if trio.current_time() >= deadline:
                return Playback("", finished=False, interrupted=False)
            await trio.sleep(0.25)
        left = max(deadline - trio.current_time(), 0)
        return await self.conversation._announce(parts, priority, left, character=character)

    async def ask(
        self, text: str, fits: Callable[[str], bool], expires_in: float, character: int
    ) -> OpenQuestion:
        history, question = self.conversation._history, OpenQuestion(fits)
        if not (await self.announce([text], Priority.NOTICE, expires_in, character)).finished:
            return question
        history.take_question()
        history.question = question
        if self._listener and self._is_open:
            self._listener.invite(audibly=False)
        try:
            with trio.move_on_after(ANSWER_SECONDS):
                await question.closed.wait()
        finally:
            if history.question is question:
                history.take_question()
        return question

    async def ask_yes_or_no(
        self, text: str, expires_in: float, character: int, risky: bool
    ) -> bool | None:
        def fits(answer: str) -> bool:
            return phrases.agrees(answer) or phrases.declines(answer)

        while (asked := await self.ask(text, fits, expires_in, character)).answer:
            if not phrases.agrees(asked.answer):
                return False
            if asked.sure or not risky:
                return True
            text = "Say go ahead, or cancel."
        return None

    def summon(self) -> None:
        if self._listener and self._is_open:
            self._listener.invite(audibly=True)

    @contextmanager
    def hold(self) -> Iterator[None]:
        self._holds += 1
        self.forget_audio()
        self._app.board.set(held=True)
        try:
            yield
        finally:
            self._holds -= 1
            self._app.board.set(held=bool(self._holds))

    @contextmanager
    def take_over(self, responder: Responder) -> Iterator[None]:
        self.conversation._stand_ins.append(responder)
        try:
            yield
        finally:
            self.conversation._stand_ins.remove(responder)

    def stop(self) -> None:
        self.conversation.stop()
        if self._listener:
            self._listener.dismiss()

    def set_gain(self, gain: float) -> None:
        self._output.gain = gain

    def forget_audio(self) -> None:
        if self._listener:
            self._listener.forget()

    async def listen(self) -> None:
        """Hear the microphone for ever, across restarts of the audio engine."""
        app = self._app
        monitor = SignalMonitor(app.board, app.bus)
        async with self._listening() as listener:
            while True:
                async with app.engines.audio.while_open() as device:
                    while True:
                        capture = await device.capture()
                        monitor.measure(capture)
                        if self._is_open:
                            listener.hear(capture)
                            if listener.hearing_speech:
                                device.rouse()

    async def replay(self, blocks: Iterable[Samples]) -> None:
        """Hear recorded audio as fast as it can be answered. Its time stands still meanwhile."""
        silence = np.zeros(_REPLAY_BLOCK, np.float32)
        with ungrouped():
            async with self._listening() as listener:

                async def hear(samples: Samples) -> None:
                    listener.hear(Capture(samples, silence[: len(samples)]))
                    await listener.settle()

                for block in blocks:
                    for start in range(0, len(block), _REPLAY_BLOCK):
                        await hear(block[start : start + _REPLAY_BLOCK])
                    await trio.lowlevel.checkpoint()
                for _ in range(10):  # Push out the last part-frame, which may open a stretch.
                    await hear(silence)
                while listener.hearing_speech:
                    await hear(silence)

    @property
    def _is_open(self) -> bool:
        # Speech kept through a first download would be answered minutes late.
        return self._app.ready and not (self._app.board.muted or self._holds)

    def _must_wait(self, priority: Priority, *, patient: bool) -> bool:
        if priority is not Priority.NOTICE:
            return bool(self._holds) and priority is Priority.ALARM
        listener = self._listener
        talking = listener and (listener.attending or (patient and listener.hearing_speech))
        return bool(self._holds or talking) or self._app.quiet_hours.apply_now

    @asynccontextmanager
    async def _listening(self) -> AsyncIterator[Listener]:
        app = self._app
        engines = app.engines
        detector = await engines.detector.wait()
        canceller = await engines.canceller.get() if engines.canceller.enabled else None
        around = Surroundings(
            conversation=self.conversation,
            output=self._output,
            recognition=app.recognition,
            refine=app.refiner.refine,
            board=app.board,
            emit=app.bus.emit,
            stop=app.stop,
            keep_audio=app.keep_audio,
            keep_overheard=app.log_settings.overheard,
        )
        detector.reset()
        async with trio.open_nursery() as nursery:
            self._listener = Listener(Ear(detector, canceller), around, nursery)
            try:
                yield self._listener
            finally:
                self._listener = None
                app.board.set(listening=False)

    def _show_output(self) -> None:
        self._app.board.caption = self._output.caption
        self._app.board.set(thinking=self._output.busy, speaking=self._output.speaking)
