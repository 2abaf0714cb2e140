"""The near side of the process that runs Whisper."""

import trio

from roomtone import SAMPLE_RATE, Audio, Hints, Hypotheses, Transcript, Worker

ENOUGH_EVIDENCE = 2.0
"""To write the name down, for a caller that is given no second opinion."""


class WhisperRecogniser:
    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._lock = trio.Lock()

    async def hear(self, audio: Audio, hints: Hints) -> Hypotheses:
        async with self._lock:
            await self._worker.call("begin", audio.resampled(SAMPLE_RATE).samples, hints)
            await self._worker.call("draft")
            heard: Hypotheses = await self._worker.call("finish")
            self._worker.post("rest")
            return heard

    async def transcribe(self, audio: Audio, name: str | None) -> Transcript:
        heard = await self.hear(audio, Hints(name or ""))
        return (heard.name_evidence >= ENOUGH_EVIDENCE and heard.with_name) or heard.plain
