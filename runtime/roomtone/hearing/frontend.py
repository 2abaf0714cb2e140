"""From captured blocks to frames of speech or silence, with the echo taken out."""

from dataclasses import dataclass

from roomtone.audio.pcm import SAMPLE_RATE, Capture, Samples, decibels
from roomtone.audio.tape import Framer, Tape
from roomtone.hearing.thresholds import FRAME_MS
from roomtone.protocols import EchoCanceller, MixCanceller, VoiceDetector

_PER_MS = SAMPLE_RATE // 1000
_KEPT_SECONDS = 32
_AUDIBLE_DB = -60


@dataclass(frozen=True)
class Frame:
    speech: bool
    level_db: float
    audible: bool
    """The assistant's own speaker was sounding."""
    samples: Samples


class FrontEnd:
    def __init__(self, detector: VoiceDetector, canceller: EchoCanceller | None) -> None:
        self._detector = detector
        self._canceller = canceller
        self._frames = Framer(FRAME_MS * _PER_MS, tracks=3)
        self._tape = Tape(_KEPT_SECONDS * SAMPLE_RATE)

    def feed(self, capture: Capture) -> list[Frame]:
        """Other programs' sound is cancelled too, but only its own counts as `audible`."""
        frames, is_shared = [], capture.mixed is not None
        everything = capture.played if capture.mixed is None else capture.mixed
        for heard, played, mixed in self._frames.feed(capture.heard, capture.played, everything):
            if is_shared and isinstance(self._canceller, MixCanceller):
                for_detector, for_recogniser = self._canceller.cancel_mix(heard, mixed)
            elif self._canceller:
                for_detector, for_recogniser = self._canceller.cancel(heard, mixed)
            else:
                for_detector = for_recogniser = heard
            self._tape.append(for_recogniser)
            speech = self._detector.is_speech(for_detector)
            audible = decibels(played) > _AUDIBLE_DB
            frames.append(Frame(speech, decibels(for_detector), audible, for_recogniser))
        return frames

    def recall(self, start_ms: int, end_ms: int) -> Samples:
        return self._tape.read(start_ms * _PER_MS, end_ms * _PER_MS)

    def forget(self) -> None:
        self._tape.erase()
        self._detector.reset()
