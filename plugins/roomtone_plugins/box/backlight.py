"""Bright while something happens, dim when nothing has for a while, and dark at night."""

import trio

from roomtone import is_now_between
from roomtone_bridge import Activity
from roomtone_plugins.box.activity import BUSY_STATES
from roomtone_plugins.box.settings import BoxSettings

BRIGHT, DIM, DARK = 90, 35, 0
DIM_AFTER_SECONDS = 30

_PRESSING_CARDS = ("ringing", "invite", "approval")


class Backlight:
    def __init__(self, settings: BoxSettings) -> None:
        self._settings = settings
        self._seen: object = None
        self.rouse()

    def rouse(self) -> None:
        self._bright_until = trio.current_time() + DIM_AFTER_SECONDS

    def percent(self, activity: Activity) -> int:
        kind = activity.card.kind if activity.card else ""
        before, self._seen = self._seen, (activity.state, kind)
        if before != self._seen or activity.state in BUSY_STATES or kind in _PRESSING_CARDS:
            self.rouse()
        if trio.current_time() < self._bright_until:
            return BRIGHT
        # A failed microphone and an open call must not be hidden, even at night.
        must_show = activity.state == "cannot_hear" or kind == "call"
        start, end = self._settings.dark_from, self._settings.dark_until
        night = start is not None and is_now_between(start, end)
        return DARK if night and not must_show else DIM
