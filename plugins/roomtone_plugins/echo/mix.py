"""Cancels music as well as the assistant's own voice, while other programs share the speaker.

Most of music's power is in a few bass notes. They leak into every other frequency and pass for a
chime, so that the filter learns little and loses the clocks' drift. It is therefore given both
signals with the bass tilted down, which leaves the echo's path as it was.
"""

import numpy as np

from roomtone import FirFilter, Samples
from roomtone_plugins.echo.acoustic import AcousticCanceller

_TILT = np.array([2, -2 * 0.97], np.float32)
_UNTILT = (0.5 * 0.94 ** np.arange(128)).astype(np.float32)
"""Undoes the tilt, but leaves the frequencies below a voice's 6 dB down."""


class _Filter(FirFilter):
    def feed(self, samples: Samples) -> Samples:
        filtered = super().feed(samples)
        return filtered if samples.any() else samples  # The detector knows exact silence.


class SharedSpeakerCanceller(AcousticCanceller):
    """Music has a canceller of its own, so it never disturbs what is known of the voice's echo."""

    def __init__(self) -> None:
        super().__init__()
        self._for_mix: AcousticCanceller | None = None
        self._heard, self._mixed = _Filter(_TILT), _Filter(_TILT)
        self._for_detector, self._for_recogniser = _Filter(_UNTILT), _Filter(_UNTILT)

    def cancel_mix(self, heard: Samples, mixed: Samples) -> tuple[Samples, Samples]:
        self._for_mix = self._for_mix or AcousticCanceller()
        gated, whole = self._for_mix.cancel(self._heard.feed(heard), self._mixed.feed(mixed))
        return self._for_detector.feed(gated), self._for_recogniser.feed(whole)
