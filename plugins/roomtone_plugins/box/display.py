"""The service that keeps a BOX-3 showing the assistant's face."""

import math
import time
from dataclasses import replace

import trio

import roomtone_bridge
from roomtone import Host
from roomtone_bridge import Animator, Connected, Disconnected, Input, Link, Scene, Theme
from roomtone_plugins.box.activity import read
from roomtone_plugins.box.api import BoardChanged
from roomtone_plugins.box.backlight import Backlight
from roomtone_plugins.box.box import Box
from roomtone_plugins.box.buttons import Buttons
from roomtone_plugins.box.waiter import ChangeWaiter


async def run_display(host: Host) -> None:
    async with trio.open_nursery() as nursery:
        await _Display(host, nursery).run()


def _ready_painter(theme: Theme) -> "roomtone_bridge.Painter":
    """The first picture loads Pillow and the fonts, and so must not be drawn on Trio's thread."""
    roomtone_bridge.draw(Scene(), theme)
    return roomtone_bridge.Painter(theme)


class _Display:
    def __init__(self, host: Host, nursery: trio.Nursery) -> None:
        self._host = host
        self._nursery = nursery
        self._box = host.shared(Box)
        self._link = Link(self._box.settings.port, self._hear)
        self._buttons = Buttons(host, nursery)
        self._backlight = Backlight(self._box.settings)
        self._watch = ChangeWaiter()
        self._animator = Animator()
        self._scene: Scene | None = None
        self._theme: Theme | None = None
        self._painter: roomtone_bridge.Painter | None = None

    async def run(self) -> None:
        self._nursery.start_soon(self._watch.follow, self._host)
        self._nursery.start_soon(self._box.lease.between_leases, self._link.run)
        while True:
            await self._watch.rest(await self._paint() if self._box.connected else math.inf)

    async def _paint(self) -> float:
        """Returns how long the picture stays right."""
        if (theme := await self._box.theme()) != self._theme or not self._painter:
            self._painter = await trio.to_thread.run_sync(_ready_painter, theme)
            self._theme, self._scene = theme, None
            self._link.set_theme(theme)
            return 0
        reading = read(self._host.status())
        scene = self._animator.scene(reading.activity, time.time())
        if self._buttons.hold:
            scene = replace(scene, hold=self._buttons.hold)
        if scene != self._scene:
            self._scene = scene
            self._link.show(*self._painter.paint(scene))
        self._buttons.shown = reading
        self._link.set_brightness(self._backlight.percent(reading.activity))
        return self._animator.rest

    def _hear(self, report: Connected | Disconnected | Input) -> None:
        if isinstance(report, Input):
            self._buttons.feel(report)
            if report.finger or report.circle or report.boot or (self._scene and self._scene.hold):
                self._backlight.rouse()
                self._watch.stir()
            return
        was_connected, self._box.state = self._box.connected, report
        self._buttons.forget()
        self._backlight.rouse()
        self._painter = None
        self._link.forget()
        self._watch.stir()
        if self._box.connected != was_connected:
            port = report.port if isinstance(report, Connected) else ""
            self._host.emit(BoardChanged(self._box.connected, port))
