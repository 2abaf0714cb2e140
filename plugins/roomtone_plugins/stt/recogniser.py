"""The recogniser as the runtime sees it. Whisper itself runs in a child process."""

import trio

from roomtone import SAMPLE_RATE, Audio, Hints, Hypotheses, Transcript, Worker

ENOUGH_EVIDENCE = 2.0
"""With this much evidence, `transcribe` writes the name. Its callers get no second opinion."""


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
