"""Turns activity into scenes: it adds blinks, smooths the mouth and scrolls the caption."""

import math
import random
from dataclasses import replace

from roomtone_bridge.scene import Activity, Card, Scene

FRAME_SECONDS = 1 / 30
CALM_FRAME_SECONDS = 1 / 15
BLINK_SECONDS = 0.13
BLINK_EVERY = (3, 5)
HANGOVER_SECONDS = 0.15
"""Gaps in the sound that are shorter than this, as between syllables, do not shut the mouth."""
AJAR = 0.15
MOUTH_FALL_PER_SECOND = 7
SILENT, LOUD = 0.3, 0.8
"""The levels, -42 and -12 dBFS, between which the mouth and the ring move."""
CHARACTERS_PER_SECOND = 17
STEPS = 12
"""Movement is rounded to this many positions, so that their pictures can be kept and used again."""

_MOVING = ("listening", "thinking")


class Animator:
    """Call `scene`, show it if it differs from the last, and call again after `rest` seconds or as
    soon as the activity changes."""

    def __init__(self) -> None:
        self.rest = 0.0
        """How long the latest scene stays right, unless the activity changes."""
        self._random = random.Random(0)
        self._before = -math.inf
        self._blink_at = -math.inf
        self._mouth = 0.0
        self._sound_at = -math.inf
        self._caption = ""
        self._said = 0.0
        self._card: Card | None = None
        self._card_at = 0.0

    def scene(self, activity: Activity, now: float) -> Scene:
        """`now` is as `time.time` gives it, and may jump."""
        if now < self._before:
            self._blink_at = self._sound_at = -math.inf
            self._card_at = now
        elapsed, self._before = min(max(now - self._before, 0), 1), now
        if activity.card != self._card:
            self._card, self._card_at = activity.card, now
        time, self.rest = _tick(activity, now)
        blink, until_change = self._blink(now)
        self.rest = min(self.rest, until_change)

        scene = Scene(
            activity.state,
            level=_stepped(_loudness(activity.level)) if activity.state == "listening" else 0,
            caption=activity.caption,
            card=activity.card,
            time=time,
            muted=activity.muted or activity.state == "muted",
            blink=blink,
            card_age=int(now - self._card_at) if activity.card and activity.card.is_question else 0,
        )
        if activity.state != "speaking":
            self._mouth, self._sound_at, self._caption = 0, -math.inf, ""
            return scene
        return replace(
            scene,
            mouth=_stepped(self._open_mouth(_loudness(activity.voice_level), now, elapsed)),
            scroll=self._follow(activity.caption, elapsed),
        )

    def _blink(self, now: float) -> tuple[bool, float]:
        """Whether the eyes are shut, and how long they stay as they are."""
        if now >= self._blink_at + BLINK_SECONDS:
            self._blink_at = now + self._random.uniform(*BLINK_EVERY)
        shut = now >= self._blink_at
        return shut, self._blink_at + shut * BLINK_SECONDS - now

    def _open_mouth(self, loudness: float, now: float, elapsed: float) -> float:
        if loudness:
            self._sound_at = now
        least = AJAR if now - self._sound_at < HANGOVER_SECONDS else 0
        self._mouth = max(loudness, least, self._mouth - MOUTH_FALL_PER_SECOND * elapsed)
        return self._mouth

    def _follow(self, caption: str, elapsed: float) -> float:
        """Within a clause, progress is a guess. Each new clause shows where the voice really is."""
        if caption != self._caption:
            self._said = len(self._caption) if caption.startswith(self._caption) else 0
            self._caption = caption
        else:
            self._said = min(self._said + CHARACTERS_PER_SECOND * elapsed, len(caption))
        return self._said


def _tick(activity: Activity, now: float) -> tuple[float, float]:
    """The time, as coarse as the picture allows, and how long that stays the same."""
    card = activity.card
    if activity.state == "speaking":
        return now, FRAME_SECONDS
    if activity.state in _MOVING or (card and card.kind == "ringing"):
        return now, CALM_FRAME_SECONDS
    step, origin = (1, card.ends_at or 0) if card else (60, 0)
    time = origin + (now - origin) // step * step
    return time, time + step - now


def _loudness(level: float) -> float:
    return min(max((level - SILENT) / (LOUD - SILENT), 0), 1)


def _stepped(share: float) -> float:
    return round(share * STEPS) / STEPS
