"""Pairs each block from the microphone with what the speaker was given at the same moment.

The streams have their own rates and crystals. Each is placed on the shared clock by its sample
count, because the times of single callbacks jitter far more than a canceller can follow.
"""

from collections import deque
from collections.abc import Callable

import numpy as np
import soxr

from roomtone import SAMPLE_RATE, Capture, FirFilter, MonoMixer, Samples
from roomtone_plugins.audio.streams import Format

PASS_BAND_HZ = 7400
CLOCK_WINDOW_SECONDS = 1.0
SLIP_WHEN_QUIET = SAMPLE_RATE * 20 // 1000
SLIP_WHILE_PLAYING = SAMPLE_RATE * 40 // 1000
"""How far the pairing may be out before it is corrected, which makes the canceller learn again."""
LONGEST_WAIT = SAMPLE_RATE // 10
REFERENCE_KEPT = 2 * SAMPLE_RATE
MIX_LEAD = SAMPLE_RATE * 64 // 1000
"""A monitor gives a sound only as it is played, and a reference must come before its echo."""
LONGEST_WAIT_FOR_MIX = SAMPLE_RATE // 2


class _PromptResampler:
    """soxr's filtered modes work in large blocks, which would hold speech back by 30 ms.

    So this filters by itself, and leaves soxr only the interpolation.
    """

    def __init__(self, rate: int) -> None:
        reach = max(rate // 1000, 1)
        taps = np.sinc(np.arange(-reach, reach + 1) * min(2 * PASS_BAND_HZ / rate, 1))
        taps *= np.hamming(len(taps))
        self._filter = FirFilter((taps / taps.sum()).astype(np.float32))
        self._interpolator = soxr.ResampleStream(rate, SAMPLE_RATE, 1, quality="QQ")

    def feed(self, samples: Samples) -> Samples:
        resampled: Samples = self._interpolator.resample_chunk(self._filter.feed(samples))
        return resampled


class _Track:
    """One stream at `SAMPLE_RATE`, and when its first sample was due."""

    def __init__(self, stream: Format, mix: Callable[[Samples], Samples]) -> None:
        self.samples: Samples = np.zeros(0, np.float32)
        self.start = 0
        self.shift: int | None = None
        """How far its samples are numbered ahead of the microphone's."""
        self._format = stream
        self._mix = mix
        self._frames = 0
        self._origins: deque[tuple[float, float]] = deque()
        self._resampler = _PromptResampler(stream.rate)

    @property
    def end(self) -> int:
        return self.start + len(self.samples)

    @property
    def origin(self) -> float | None:
        """A callback can be late but never early, so the earliest estimate is the true one."""
        return self._origins[0][1] if self._origins else None

    def add(self, blocks: list[tuple[float, bytes]]) -> None:
        if not blocks:
            return
        for at, data in blocks:
            self._note_time(at, len(data) // (2 * self._format.channels))
        frames = np.frombuffer(b"".join(data for _, data in blocks), "<i2")
        channels = np.ascontiguousarray(frames.reshape(-1, self._format.channels).T, np.float32)
        samples = self._mix(channels / np.float32(32768))
        self.samples = np.concatenate((self.samples, self._resampler.feed(samples)))

    def _note_time(self, at: float, frames: int) -> None:
        self._frames += frames
        origin = at - self._frames / self._format.rate
        while self._origins and self._origins[-1][1] >= origin:
            self._origins.pop()
        self._origins.append((at, origin))
        while self._origins[0][0] < at - CLOCK_WINDOW_SECONDS:
            self._origins.popleft()

    def drop_before(self, position: int) -> None:
        surplus = min(max(position - self.start, 0), len(self.samples))
        self.samples, self.start = self.samples[surplus:], self.start + surplus

    def read(self, start: int, length: int) -> Samples:
        """Silence stands in for what is not there."""
        result = np.zeros(length, np.float32)
        first, last = max(start, self.start), min(start + length, self.end)
        if first < last:
            result[first - start : last - start] = self.samples[
                first - self.start : last - self.start
            ]
        return result


class Aligner:
    def __init__(self, microphone: Format, speaker: Format | None) -> None:
        self._heard = _Track(microphone, MonoMixer(microphone.rate).mix)
        self._played = _Track(speaker, lambda channels: channels[0]) if speaker else None
        self._mixed: _Track | None = None

    def add_mix(self, at: float, data: bytes) -> None:
        """From the speaker's monitor: mono, at `SAMPLE_RATE`."""
        self._mixed = self._mixed or _Track(Format("", SAMPLE_RATE, 1), lambda only: only[0])
        self._mixed.add([(at, data)])

    def end_mix(self) -> None:
        self._mixed = None

    def feed(
        self, heard: list[tuple[float, bytes]], played: list[tuple[float, bytes]]
    ) -> Capture | None:
        self._heard.add(heard)
        start, length = self._heard.start, len(self._heard.samples)
        mix_start = None
        if self._mixed and (shift := self._current_shift(self._mixed, playing=True)) is not None:
            mix_start = start + shift + MIX_LEAD
            length = min(length, max(self._mixed.end - mix_start, length - LONGEST_WAIT_FOR_MIX, 0))
        reference, mixed = np.zeros(length, np.float32), None
        if self._played and (played or len(self._played.samples)):
            self._played.add(played)
            playing = bool(self._played.samples.any())
            if (shift := self._current_shift(self._played, playing)) is not None:
                if playing:  # The reference for the newest samples may still be on its way.
                    length = min(
                        length, max(self._played.end - start - shift, length - LONGEST_WAIT, 0)
                    )
                reference = self._played.read(start + shift, length)
                self._played.drop_before(start + shift - LONGEST_WAIT)
            self._played.drop_before(self._played.end - REFERENCE_KEPT)
        if self._mixed:
            mixed = None if mix_start is None else self._mixed.read(mix_start, length)
            self._mixed.drop_before(self._mixed.end - REFERENCE_KEPT)
        capture = Capture(self._heard.read(start, length), reference, mixed)
        self._heard.drop_before(start + length)
        return capture if length else None

    def _current_shift(self, track: _Track, playing: bool) -> int | None:
        if (ours := self._heard.origin) is None or (theirs := track.origin) is None:
            return None
        measured = round((ours - theirs) * SAMPLE_RATE)
        tolerance = SLIP_WHILE_PLAYING if playing else SLIP_WHEN_QUIET
        if track.shift is None or abs(measured - track.shift) > tolerance:
            track.shift = measured
        return track.shift
