"""Takes the known playback out of the microphone's signal."""

from pywebrtc_audio import EchoCanceller

from roomtone import SAMPLE_RATE, Samples
from roomtone_plugins.echo.linear import LinearCanceller

RESTS_AFTER_BLOCKS = 150
"""With nothing played for this long there is no echo, and no reason to spend time on it."""


class AcousticCanceller:
    """AEC3 finds a person well but garbles their words, so the recogniser gets a linear filter."""

    def __init__(self) -> None:
        self._aec3 = EchoCanceller(SAMPLE_RATE)
        self._linear = LinearCanceller()
        self._quiet_blocks = RESTS_AFTER_BLOCKS

    def cancel(self, heard: Samples, played: Samples) -> tuple[Samples, Samples]:
        self._quiet_blocks = 0 if played.any() else self._quiet_blocks + 1
        if self._quiet_blocks > RESTS_AFTER_BLOCKS:
            return heard, heard
        return self._aec3.process(heard, played), self._linear.cancel(heard, played)
