"""The room channel: a microphone, a speaker, and the conversation between them."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import TYPE_CHECKING

import numpy as np
import trio

from roomtone.announcing import Announcer
from roomtone.audio.pcm import Capture, Samples
from roomtone.dialogue.conversation import Conversation
from roomtone.dialogue.ear import Ear
from roomtone.dialogue.listener import Listener, Surroundings
from roomtone.dialogue.monitor import SignalMonitor
from roomtone.dialogue.output import OutputQueue
from roomtone.dialogue.venue import Venue
from roomtone.errors import ungrouped
from roomtone.protocols import Responder, Speaker

if TYPE_CHECKING:
    from roomtone.app import App

IDLE_SECONDS = 300
"""Whoever speaks after this long is starting a new conversation."""
_REPLAY_BLOCK = 320


class Room:
    def __init__(self, app: "App", speaker: Callable[[], Awaitable[Speaker]]) -> None:
        self._app = app
        self._output = OutputQueue(speaker, app.synthesiser, self._show_output)
        self._listener: Listener | None = None
        self._holds = 0
        self.conversation = Conversation("room", app.faculties, self._output, Venue(), IDLE_SECONDS)
        self.announcer = Announcer(self, app.quiet_hours)

    @property
    def held(self) -> bool:
        return bool(self._holds)

    @property
    def open_listener(self) -> Listener | None:
        """The listener, if sound is reaching it."""
        deaf = self._app.board.state == "cannot_hear"
        return self._listener if self._is_open and not deaf else None

    def invite(self, *, audibly: bool) -> None:
        """Take the next request without the name."""
        if listener := self.open_listener:
            listener.invite(audibly=audibly)

    @contextmanager
    def hold(self) -> Iterator[None]:
        self._holds += 1
        self.forget_audio()
        self.announcer.put_off()
        self._app.board.set(held=True)
        try:
            yield
        finally:
            self._holds -= 1
            self._app.board.set(held=self.held)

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
        return self._app.ready and not (self._app.board.muted or self.held)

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
