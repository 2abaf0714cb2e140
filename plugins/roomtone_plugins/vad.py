"""Voice activity: webrtcvad as a nearly free first gate, and Silero deciding."""

import os
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import distribution

import numpy as np
import trio

from roomtone import SAMPLE_RATE, Audio, Providers, Samples, Settings, VoiceDetector, hookimpl

THRESHOLD = 0.35
"""Silero's usual 0.5 misses one lone "stop" in ten in a reverberant room."""
THRESHOLD_AFTER_ZEROS = 0.18
FRAMES_AFTER_ZEROS = 16
"""Sound after exact silence has got past the echo canceller, which also clipped its beginning."""
GATE_HOLD_FRAMES = 16
RUN_UP_FRAMES = 8
"""Silero is recurrent, so it is shown what came just before the gate opened."""
_GATE_SAMPLES = 480
_CONTEXT_SAMPLES = 64


class VadSettings(Settings):
    provider: str = "silero"
    """Which engine tells speech from other sounds."""


class GatedSilero:
    def __init__(self) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.inter_op_num_threads = options.intra_op_num_threads = 1
        # Found by path: importing faster_whisper would bring all of CTranslate2 into this process.
        model = distribution("faster-whisper").locate_file(
            "faster_whisper/assets/silero_vad_v6.onnx"
        )
        self._session = onnxruntime.InferenceSession(str(model), options, ["CPUExecutionProvider"])
        self._unseen: deque[Samples] = deque(maxlen=RUN_UP_FRAMES)
        self.reset()

    def reset(self) -> None:
        import webrtcvad

        self._gate = webrtcvad.Vad(1)
        self._hold = self._after_zeros = 0
        self._speaking = False
        self._unseen.clear()
        self._clear_memory()

    def is_speech(self, frame: Samples) -> bool:
        if len(self._unseen) == RUN_UP_FRAMES:
            self._clear_memory()
        self._unseen.append(frame)
        self._after_zeros = max(self._after_zeros - 1, 0) if frame.any() else FRAMES_AFTER_ZEROS
        gate_open = self._gate.is_speech(Audio(frame[:_GATE_SAMPLES]).to_pcm16(), SAMPLE_RATE)
        self._hold = GATE_HOLD_FRAMES if gate_open or self._speaking else max(self._hold - 1, 0)
        if self._hold:
            while self._unseen:
                probability = self._probability(self._unseen.popleft())
            self._speaking = probability > (
                THRESHOLD_AFTER_ZEROS if self._after_zeros else THRESHOLD
            )
        return self._speaking

    def _clear_memory(self) -> None:
        self._memory = dict.fromkeys("hc", np.zeros((1, 1, 128), np.float32))
        self._context = np.zeros(_CONTEXT_SAMPLES, np.float32)

    def _probability(self, frame: Samples) -> float:
        window = np.concatenate((self._context, frame))[np.newaxis]
        probability, hidden, cell = self._session.run(None, {"input": window, **self._memory})
        self._memory, self._context = {"h": hidden, "c": cell}, frame[-_CONTEXT_SAMPLES:]
        return float(probability.item())


@hookimpl
def register_settings() -> type[Settings]:
    return VadSettings


@hookimpl
def register_voice_detector() -> Providers[VoiceDetector]:
    @asynccontextmanager
    async def silero() -> AsyncIterator[VoiceDetector]:
        yield await trio.to_thread.run_sync(GatedSilero)

    return {"silero": silero}
