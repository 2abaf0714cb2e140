"""Cuts the call's audio into stretches of speech. No I/O and no clock."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from roomtone import SAMPLE_RATE, Audio, Samples, VoiceDetector

FRAME = 512
FRAME_SECONDS = FRAME / SAMPLE_RATE
RUN_UP_FRAMES = 10
PAUSE_FRAMES = 22
FEWEST_VOICED_FRAMES = 8
MOST_FRAMES = 600
"""About 20 s, well within what a recogniser takes."""


@dataclass(frozen=True)
class Stretch:
    audio: Audio
    began: float
    ended: float


class Stretches:
    def __init__(self, detector: VoiceDetector) -> None:
        self.voiced_seconds = 0.0
        self._detector = detector
        self._left_over: Samples = np.zeros(0, np.float32)
        self._run_up = deque[Samples](maxlen=RUN_UP_FRAMES)
        self._frames: list[Samples] = []
        self._voiced = self._quiet = 0

    def feed(self, samples: Samples, now: float) -> list[Stretch]:
        """The stretches that these samples complete."""
        joined = np.concatenate((self._left_over, samples))
        whole = len(joined) // FRAME * FRAME
        self._left_over = joined[whole:]
        stretches = []
        for frame in joined[:whole].reshape(-1, FRAME):
            self._add(frame)
            if self._quiet >= PAUSE_FRAMES or len(self._frames) >= MOST_FRAMES:
                if self._voiced >= FEWEST_VOICED_FRAMES:
                    audio = Audio(np.concatenate(self._frames))
                    stretches.append(Stretch(audio, now - audio.seconds, now))
                self._frames, self._voiced, self._quiet = [], 0, 0
        return stretches

    def _add(self, frame: Samples) -> None:
        if self._detector.is_speech(frame):
            self._frames += [*self._run_up, frame]
            self._run_up.clear()
            self._voiced += 1
            self._quiet = 0
            self.voiced_seconds += FRAME_SECONDS
        elif self._frames:
            self._frames.append(frame)
            self._quiet += 1
        else:
            self._run_up.append(frame)
