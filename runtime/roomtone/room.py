"""The room channel: a microphone, a speaker, and the conversation between them."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

import numpy as np
import trio

from roomtone.audio.pcm import Audio, Capture, Samples
from roomtone.dialogue.conversation import Conversation
from roomtone.dialogue.ear import Ear
from roomtone.dialogue.listener import Listener, Surroundings
from roomtone.dialogue.monitor import SignalMonitor
from roomtone.dialogue.output import OutputQueue, Playback, Priority
from roomtone.errors import ungrouped
from roomtone.protocols import Speaker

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
        self.conversation = Conversation("room", app.faculties, self._output, IDLE_SECONDS)

    async def announce(
        self, parts: Sequence[str | Audio], priority: Priority, expires_in: float
    ) -> Playback:
        return await self.conversation._announce(parts, priority, expires_in)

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
                        monitor.measure(capture.heard)
                        # Speech kept through a first download would be answered minutes late.
                        if app.ready and not app.board.muted:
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
        self._app.board.set(thinking=self._output.busy, speaking=self._output.speaking)
