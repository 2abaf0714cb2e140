"""Takes the known playback out of the microphone's signal.

The recogniser gets the linear filter's output, which keeps a person's words whole and follows clock
drift. The detector hears it only where it stands well above the echo that is expected in it, and
WebRTC's AEC3 settles the doubtful cases. AEC3 alone lets enough through in a reverberant room to
trigger the detector. Masking the residue would make recognition worse, so what still gets by is
left to the echo judge.
"""

import base64

import numpy as np
from pywebrtc_audio import EchoCanceller

from roomtone import SAMPLE_RATE, Samples
from roomtone_plugins.echo.double_talk import DoubleTalk, Residue
from roomtone_plugins.echo.late import KEPT_BLOCKS, LateEcho
from roomtone_plugins.echo.linear import LEARNING_BLOCKS, PARTITIONS, LinearCanceller

RESTS_AFTER_BLOCKS = 2 * PARTITIONS
"""With nothing played for this long there is no echo, and no reason to spend time on it."""
_AEC3_BLOCK = SAMPLE_RATE // 100


class _Aec3:
    """AEC3 takes 10 ms at a time, so this runs that much behind."""

    def __init__(self) -> None:
        self._canceller = EchoCanceller(SAMPLE_RATE)
        self._waiting = np.zeros((2, 0), np.float32)
        self._done = np.zeros(_AEC3_BLOCK, np.float32)

    def cancel(self, heard: Samples, played: Samples) -> Samples:
        both = np.concatenate((self._waiting, (heard, played)), axis=1)
        whole, self._waiting = np.split(both, [both.shape[1] // _AEC3_BLOCK * _AEC3_BLOCK], axis=1)
        done: Samples = np.concatenate((self._done, self._canceller.process(*whole.copy())))
        self._done = done[len(heard) :]
        return done[: len(heard)]


class AcousticCanceller:
    """AEC3 garbles a person's words, so it settles doubtful cases and a linear filter the rest."""

    def __init__(self) -> None:
        self._aec3 = _Aec3()
        self._linear = LinearCanceller()
        self._double_talk = DoubleTalk()
        self._late = LateEcho()
        self._quiet_blocks = KEPT_BLOCKS
        self._played_blocks = 0

    def learnt(self) -> str:
        if self._played_blocks < LEARNING_BLOCKS // 2:
            return ""
        self._played_blocks = 0
        return base64.b64encode(self._linear.room.astype("<f4").tobytes()).decode()

    def resume(self, learnt: str) -> None:
        room = np.frombuffer(base64.b64decode(learnt, validate=True), "<f4")
        if not np.isfinite(room).all():
            raise ValueError("it holds what is no number")
        self._linear.resume(room)

    def cancel(self, heard: Samples, played: Samples) -> tuple[Samples, Samples]:
        if played.any() and self._quiet_blocks >= RESTS_AFTER_BLOCKS:
            self._double_talk.distrust()
        self._played_blocks += bool(played.any())
        self._quiet_blocks = 0 if played.any() else self._quiet_blocks + 1
        if self._quiet_blocks < RESTS_AFTER_BLOCKS:
            residue = self._linear.cancel(heard, played)
            suppressed = self._aec3.cancel(heard, played)
            found = self._double_talk.judge(residue, *self._linear.echo_power())
            if self._late.follow(heard, residue, self._linear.predicted):
                self._double_talk.distrust()
                self._linear.doubt()
        else:
            self._double_talk.follow_noise(heard)
            if self._quiet_blocks >= KEPT_BLOCKS:
                return heard, heard
            residue, suppressed, found = heard, heard, Residue.CLEAR
            self._late.follow(heard, heard, 0 * heard)
        if found is Residue.ECHO or self._late.is_present():
            return np.zeros_like(residue), residue
        return residue if found is Residue.CLEAR else suppressed, residue
