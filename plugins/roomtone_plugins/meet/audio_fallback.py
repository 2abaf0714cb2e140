"""The check on the captions, and their stand-in: speech that gets none goes to the recogniser."""

import math
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from typing import NamedTuple

import trio

from roomtone import Audio, Host, Segmenter, describe, events
from roomtone_plugins.meet.captions import Captions, Remark
from roomtone_plugins.meet.records import Record
from roomtone_plugins.meet.tab import Tab

LISTEN_EVERY_SECONDS = 0.2
CAPTION_LAG_SECONDS = 3
"""How long after speech has ended its captions may still begin."""
NO_CAPTIONS_SECONDS = 10
RECOGNISE_SECONDS = 60
SEGMENTS_WAITING = 8
"""If more segments than this wait for the recogniser, the newest is dropped."""
LEAST_CONFIDENCE = 0.3
WORDS_THAT_PROVE_IT = 3
"""Captions leave out a lone "mhm" even when they work."""


class _Speech(NamedTuple):
    audio: Audio
    began: float
    ended: float


class AudioFallback:
    def __init__(self, host: Host, tab: Tab, captions: Captions, record: Record) -> None:
        self.by_audio = False
        self.voice_at = -math.inf
        self._host = host
        self._tab = tab
        self._captions = captions
        self._record = record
        self._region_at = self._lost_at = trio.current_time()
        self._problem = ""

    def watch_captions(self, *, present: bool) -> None:
        now = trio.current_time()
        if present:
            self._region_at = now
        if self.by_audio:
            self.by_audio = self._captions.changed_at < self._lost_at
        elif now - self._region_at > NO_CAPTIONS_SECONDS:
            self._lose_captions()

    async def run(self, deliver: Callable[[Remark], Awaitable[None]]) -> None:
        found, to_check = trio.open_memory_channel[_Speech](SEGMENTS_WAITING)
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._listen, found)
            async for speech in to_check:
                if remark := await self._uncaptioned(speech):
                    await deliver(remark)

    async def _listen(self, found: trio.MemorySendChannel[_Speech]) -> None:
        async with AsyncExitStack() as stack:
            try:
                detector = await stack.enter_async_context(self._host.open_voice_detector())
            except Exception as error:
                return self._report(error)
            segmenter = Segmenter(detector)
            while True:
                await trio.sleep(LISTEN_EVERY_SECONDS)
                heard = await self._tab.hear()
                for audio in segmenter.feed(heard.samples):
                    self.voice_at = now = trio.current_time()
                    with suppress(trio.WouldBlock):
                        found.send_nowait(_Speech(audio, now - audio.seconds, now))
                self._record.seconds_heard = segmenter.speech_seconds

    async def _uncaptioned(self, speech: _Speech) -> Remark | None:
        if not self.by_audio:
            await trio.sleep_until(speech.ended + CAPTION_LAG_SECONDS)
        if self._captions.changed_at >= speech.began:
            return None
        text = await self._recognise(speech)
        if not text or self._captions.changed_at >= speech.began:
            return None
        if not self.by_audio and len(text.split()) >= WORDS_THAT_PROVE_IT:
            self._lose_captions()
        return Remark("", text, speech.began) if self.by_audio else None

    async def _recognise(self, speech: _Speech) -> str:
        try:
            with trio.fail_after(RECOGNISE_SECONDS):
                transcript = await self._host.transcribe(speech.audio)
        except Exception as error:
            self._report(error)
            return ""
        return transcript.text.strip() if transcript.confidence >= LEAST_CONFIDENCE else ""

    def _lose_captions(self) -> None:
        self.by_audio, self._lost_at = True, trio.current_time()

    def _report(self, error: Exception) -> None:
        if (problem := describe(error)) != self._problem:
            self._problem = problem
            self._host.emit(events.Notice(f"It cannot listen to the call's audio. {problem}"))
