"""Other people's talk, or a television: how much there has been of late, and how loud."""

from collections import deque

from roomtone.hearing.thresholds import FRAME_MS, Thresholds

_LOUD_SHARE = 0.05


class Crowd:
    def __init__(self, limits: Thresholds) -> None:
        self.level_db = 0.0
        """The level that all but its loudest moments stay under."""
        self._limits = limits
        self._levels: deque[float] = deque(maxlen=limits.crowd_memory // FRAME_MS)
        self._heard_at = 0

    def is_present(self, now: int) -> bool:
        recent = now - self._heard_at < self._limits.crowd_memory
        return recent and len(self._levels) * FRAME_MS >= self._limits.crowd_talk

    def overhear(self, levels: list[float], began: int, now: int) -> None:
        """Count frames of speech that turned out not to be addressed to the assistant."""
        if began - self._heard_at >= self._limits.crowd_memory:
            self._levels.clear()
        self._levels += levels
        self._heard_at = now
        if self._levels:
            self.level_db = sorted(self._levels, reverse=True)[int(_LOUD_SHARE * len(self._levels))]
