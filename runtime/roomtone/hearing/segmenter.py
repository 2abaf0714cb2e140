"""Cuts a stream at its pauses, for a plugin that decides for itself what to recognise."""

from roomtone.audio.pcm import Audio, Capture, Samples
from roomtone.hearing.crowd import Crowd
from roomtone.hearing.endpointing import Endpointer
from roomtone.hearing.frontend import FrontEnd
from roomtone.hearing.thresholds import FRAME_MS, Thresholds
from roomtone.protocols import VoiceDetector

PAUSE_MS = 700
LEAST_SPEECH_MS = 256
LONGEST_MS = 19_200
"""Well within what a recogniser takes."""


class Segmenter:
    """Give it a detector of its own, from `Host.open_voice_detector`."""

    def __init__(self, detector: VoiceDetector) -> None:
        self.speech_seconds = 0.0
        """How much of the stream has been speech."""
        limits = Thresholds()
        self._front_end = FrontEnd(detector, None)
        self._endpointer = Endpointer(limits, Crowd(limits))

    def feed(self, samples: Samples) -> list[Audio]:
        """The segments of speech that these samples complete."""
        endpointer, segments = self._endpointer, []
        for frame in self._front_end.feed(Capture(samples, 0 * samples)):
            self.speech_seconds += frame.speech * FRAME_MS / 1000
            endpointer.hear(frame.speech, frame.level_db)
            if (segment := endpointer.segment) and (
                endpointer.silence >= PAUSE_MS or endpointer.now - segment.start >= LONGEST_MS
            ):
                if segment.last_speech - segment.onset >= LEAST_SPEECH_MS:
                    segments.append(Audio(self._front_end.recall(segment.start, endpointer.now)))
                endpointer.close()
        return segments
