"""Records all that the speaker gives out while another program plays, as the echo's reference."""

import shutil
import time
from contextlib import AbstractAsyncContextManager

import trio

from roomtone import SAMPLE_RATE
from roomtone_plugins.audio import sound_server
from roomtone_plugins.audio.link import Link

BLOCK_MS = 20
ENDS_AFTER_SILENCE = 5
"""Longer than the gap between two tracks."""
PROBE_RATE, PROBE_MS = 4000, 400
"""Some programs play silence all day. Meanwhile it listens coarsely, which costs very little."""
RETRY_SECONDS = 2


class SpeakerMonitor:
    def __init__(self, sink: str, link: Link) -> None:
        self._sink = sink
        self._link = link
        self._others = frozenset[int]()
        self._is_due = False
        self._waiting = trio.CancelScope()

    async def look(self) -> None:
        """Call this when a program may have begun or ceased to play."""
        before = self._others
        self._others = await sound_server.others_playing(self._link.opened.pid, self._sink)
        self._is_due |= bool(self._others - before)
        if self._others != before:
            self._waiting.cancel()

    async def run(self) -> None:
        while shutil.which("parec"):
            with trio.CancelScope() as self._waiting:
                if not self._others:
                    await trio.sleep_forever()
                elif not self._is_due:
                    await self._await_sound()
            if self._is_due and self._others:
                await self._follow()

    async def _await_sound(self) -> None:
        async with self._recording(PROBE_RATE, PROBE_MS) as blocks:
            async for data in blocks:
                if any(data) and self._link.silent_for > 3 * PROBE_MS / 1000:
                    self._is_due = True
                    return
        await trio.sleep(RETRY_SECONDS)

    async def _follow(self) -> None:
        """The assistant's own voice keeps this going, so the reference lasts to a reply's end."""
        try:
            with trio.move_on_after(ENDS_AFTER_SILENCE) as silence:
                async with self._recording(SAMPLE_RATE, BLOCK_MS) as blocks:
                    odd = b""
                    async for more in blocks:
                        data = odd + more
                        whole = len(data) & ~1
                        self._link.receive_mix(time.perf_counter(), data[:whole])
                        odd = data[whole:]
                        if any(data):
                            silence.relative_deadline = ENDS_AFTER_SILENCE
        finally:
            self._link.end_mix()
            self._is_due = False

    def _recording(
        self, rate: int, block_ms: int
    ) -> AbstractAsyncContextManager[trio.abc.ReceiveStream]:
        options = [f"--device={self._sink}.monitor", f"--rate={rate}", f"--latency-msec={block_ms}"]
        return sound_server.output_of(
            "parec", "--client-name=Roomtone", "--format=s16le", "--channels=1", *options
        )
