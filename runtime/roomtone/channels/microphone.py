"""A channel's hearing: its own engines, and the sound that it feeds to a listener."""

from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
import trio

from roomtone.audio.pcm import Capture, Samples
from roomtone.channels.learning import keep_learning
from roomtone.channels.listener import Listener
from roomtone.channels.monitor import SignalMonitor
from roomtone.errors import ungrouped
from roomtone.events import Health
from roomtone.hearing.frontend import FrontEnd
from roomtone.protocols import AudioDevice, EchoCanceller, RoomLearner, VoiceDetector
from roomtone.running.supervision import Engine
from roomtone.state.bus import EventBus
from roomtone.state.status import ChannelStatus

_REPLAY_BLOCK = 320


class RoomEngines(NamedTuple):
    """Each keeps the state of one stream, so no two rooms can share them."""

    audio: Engine[AudioDevice]
    detector: Engine[VoiceDetector]
    canceller: Engine[EchoCanceller]


class Microphone:
    def __init__(
        self,
        engines: RoomEngines,
        status: ChannelStatus,
        bus: EventBus,
        make_listener: Callable[[FrontEnd, trio.Nursery], Listener],
        room_file: Path,
    ) -> None:
        self.engines = engines
        self.listener: Listener | None = None
        self._status = status
        self._bus = bus
        self._make_listener = make_listener
        self._room_file = room_file

    @property
    def open_listener(self) -> Listener | None:
        """The listener, if sound is reaching it."""
        return self.listener if self._is_open and self._status.state != "cannot_hear" else None

    async def start(self) -> None:
        """Wait for the engines that hearing needs, and report any that is turned off."""
        needed = (self.engines.audio, self.engines.detector)
        for engine in needed:
            engine.start()
            if not engine.enabled:
                self._bus.emit(turned_off(engine.part, self._status.channel))
        for engine in needed:
            if engine.enabled:
                await engine.wait()

    async def listen(self) -> None:
        """Hear for ever, across restarts of the audio engine."""
        monitor = SignalMonitor(self._status, self._bus)
        async with self._listening() as listener, trio.open_nursery() as nursery:
            if isinstance(canceller := self.engines.canceller.current, RoomLearner):
                await nursery.start(keep_learning, canceller, self._room_file)
            while True:
                async with self.engines.audio.while_open() as device:
                    while True:
                        capture = await device.capture()
                        monitor.measure(capture)
                        if self._is_open:
                            listener.hear(capture)
                            if listener.turns.hearing_speech:
                                device.rouse()
                        elif "held" in self._status and "muted" not in self._status:
                            listener.note_held(capture)
                listener.forget()  # Its clock stands still until there is another device.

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
                for _ in range(10):  # Push out the last part-frame, which may open a segment.
                    await hear(silence)
                while listener.turns.hearing_speech:
                    await hear(silence)

    @property
    def _is_open(self) -> bool:
        # Speech kept through a first download would be answered minutes late.
        return not ("starting" in self._status or "muted" in self._status or "held" in self._status)

    @asynccontextmanager
    async def _listening(self) -> AsyncIterator[Listener]:
        detector = await self.engines.detector.wait()
        canceller = await self.engines.canceller.get() if self.engines.canceller.enabled else None
        detector.reset()
        async with trio.open_nursery() as nursery:
            self.listener = self._make_listener(FrontEnd(detector, canceller), nursery)
            try:
                yield self.listener
            finally:
                self.listener.close()
                self.listener = None


def turned_off(part: str, channel: str | None = None) -> Health:
    return Health(part, "failed", f"It cannot hear: {part} is turned off.", channel)
