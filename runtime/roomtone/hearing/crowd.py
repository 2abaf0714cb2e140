"""Other people's talk, or a television: how much there has been of late, and how loud."""

from collections import deque
from collections.abc import Collection

from roomtone.hearing.thresholds import FRAME_MS, Thresholds

_LOUD_SHARE = 0.05


class Crowd:
    def __init__(self, limits: Thresholds) -> None:
        self.level_db = 0.0
        """The level that all but its loudest moments stay under."""
        self._limits = limits
        self._levels: deque[float] = deque(maxlen=limits.crowd_memory // FRAME_MS)
        self._heard_at = 0
        self._talked_over = False

    def is_present(self, now: int) -> bool:
        is_enough = self._talked_over or len(self._levels) * FRAME_MS >= self._limits.crowd_talk
        return is_enough and self._is_recent(now)

    def overhear(self, levels: list[float], began: int, now: int) -> None:
        """Count frames of speech that turned out not to be addressed to the assistant."""
        if not self._is_recent(began):
            self._levels.clear()
            self._talked_over = False
        self._levels += levels
        self._heard_at = now
        if self._levels:
            self.level_db = _loud_level(self._levels)

    def is_talked_over(self, levels: list[float], now: int) -> bool:
        """The latest of these frames are a nearer voice, so what came before them is a crowd."""
        limits, count = self._limits, self._limits.rise // FRAME_MS
        before = [*(self._levels if self._is_recent(now) else ()), *levels[:-count]]
        if len(before) * FRAME_MS < limits.talk_before_a_voice or len(levels) < count:
            return False
        latest = min(levels[-limits.onset // FRAME_MS :])
        return latest > _loud_level(before) + limits.talks_over_db

    def confirm(self) -> None:
        """Count the crowd as present, however little talk there has been."""
        self._talked_over = True

    def _is_recent(self, at: int) -> bool:
        return at - self._heard_at < self._limits.crowd_memory


def _loud_level(levels: Collection[float]) -> float:
    return sorted(levels, reverse=True)[int(_LOUD_SHARE * len(levels))]
