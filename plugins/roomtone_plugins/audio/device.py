"""A microphone and speaker that outlive unplugging, and a sound server that dies or freezes."""

from collections.abc import Callable
from contextlib import suppress

import trio

from roomtone import Audio, Capture, Changes, RoomtoneError, events
from roomtone_plugins.audio import sound_server
from roomtone_plugins.audio.link import Link, StalledError, open_link
from roomtone_plugins.audio.monitor import SpeakerMonitor
from roomtone_plugins.audio.sound_server import Route, Wanted
from roomtone_plugins.audio.streams import Format, Opened

LOOK_EVERY_SECONDS = 1.5
REOPENING_SECONDS = 5
"""How long a reply waits for a speaker that is only being opened afresh."""
BLOCKS_WAITING = 300
"""About ten seconds. If the listener falls further behind, the oldest go."""

_OWN_SPEAKER = (
    "No microphone was found: the sound server offers only the speaker's own monitor. Plug one in."
)


class _Condition:
    """Reports a device's loss and recovery, each once."""

    def __init__(
        self,
        emit: Callable[[events.Event], None],
        channel: str,
        lost: Callable[[str, str], events.Event],
        recovered: Callable[[str, str], events.Event],
    ) -> None:
        self.problem = ""
        self._emit, self._channel, self._lost, self._recovered = emit, channel, lost, recovered

    def update(self, stream: Format | str) -> None:
        problem = stream if isinstance(stream, str) else ""
        if problem != self.problem:
            self.problem = problem
            self._emit(
                self._lost(stream, self._channel)
                if isinstance(stream, str)
                else self._recovered(f"Opened {stream.name}.", self._channel)
            )


class PortAudioDevice:
    def __init__(self, wanted: Wanted, emit: Callable[[events.Event], None]) -> None:
        self._wanted = wanted
        self._microphone = _Condition(emit, wanted.channel, events.MicLost, events.MicRecovered)
        self._speaker = _Condition(
            emit, wanted.channel, events.SpeakerLost, events.SpeakerRecovered
        )
        self._link: Link | None = None
        self._written_to: Link | None = None
        self._changes = Changes()
        self._captured, self._captures = trio.open_memory_channel[Capture](BLOCKS_WAITING)
        self.tried = trio.Event()

    async def capture(self) -> Capture:
        return await self._captures.receive()

    def rouse(self) -> None:
        if self._link:
            self._link.rouse()

    async def write(self, audio: Audio) -> None:
        with trio.move_on_after(REOPENING_SECONDS):
            await self._changes.until(lambda: self._link or self._speaker.problem)
        if self._link is None:
            raise RoomtoneError("There is no speaker.")
        self._written_to = self._link
        await self._link.write(audio)

    async def drain(self) -> None:
        if self._written_to:
            await self._written_to.drain()

    def flush(self) -> float:
        return self._link.flush() if self._link else 0.0

    async def run(self) -> None:
        while True:
            try:
                await self._use(await sound_server.plan(self._wanted))
            except* RoomtoneError as faults:
                fault = faults.exceptions[0]
                for device, condition in (
                    ("microphone", self._microphone),
                    ("speaker", self._speaker),
                ):
                    if not isinstance(fault, StalledError) or fault.device == device:
                        condition.update(str(fault))
                self.tried.set()
                self._changes.announce()
                await trio.sleep(0.2)

    def _deliver(self, capture: Capture) -> None:
        if self._link and not self._microphone.problem:
            if self._captured.statistics().current_buffer_used == BLOCKS_WAITING:
                self._captures.receive_nowait()
            self._captured.send_nowait(capture)

    async def _use(self, route: Route) -> None:
        """Returns when the devices should be opened afresh."""
        async with open_link(route, self._deliver) as link:
            await link.start()
            # A server that was frozen a moment ago could not say which devices to use.
            if route.env or await sound_server.plan(self._wanted) == route:
                try:
                    await self._follow(link, route)
                finally:
                    self._link = None

    async def _follow(self, link: Link, route: Route) -> None:
        opened = link.opened
        began_on_monitor = await sound_server.records_own_speaker(opened.pid, route)
        self._link = link
        self._microphone.update(_OWN_SPEAKER if began_on_monitor else opened.microphone)
        self._speaker.update(opened.speaker)
        self.tried.set()
        self._changes.announce()
        async with trio.open_nursery() as nursery:

            async def check_route() -> None:
                on_monitor = await sound_server.records_own_speaker(opened.pid, route)
                if on_monitor:
                    self._microphone.update(_OWN_SPEAKER)
                if on_monitor != began_on_monitor or await sound_server.plan(self._wanted) != route:
                    await link.finished()
                    nursery.cancel_scope.cancel()

            nursery.start_soon(link.watch)
            monitor = SpeakerMonitor(route.env.get("PULSE_SINK", ""), link)
            nursery.start_soon(monitor.run)
            nursery.start_soon(sound_server.watch, check_route, monitor.look)
            if _working(opened) < 2:
                await self._await_missing_device(opened)
                await link.finished()
                nursery.cancel_scope.cancel()

    async def _await_missing_device(self, opened: Opened) -> None:
        """PortAudio lists devices only as it starts, so look from another process."""
        while True:
            await trio.sleep(LOOK_EVERY_SECONDS if _working(opened) else 1)
            if not _working(opened):
                return
            with suppress(RoomtoneError):
                async with open_link(await sound_server.plan(self._wanted)) as probe:
                    pairs = zip(opened[:2], probe.opened[:2], strict=True)
                    if any(isinstance(was, str) and isinstance(now, Format) for was, now in pairs):
                        return


def _working(opened: Opened) -> int:
    return sum(isinstance(stream, Format) for stream in (opened.microphone, opened.speaker))
