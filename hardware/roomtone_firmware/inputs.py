"""The touch screen, the red circle and the two buttons."""

import struct
import time

from machine import I2C, Pin
from panel import HEIGHT, WIDTH

FINGER, CIRCLE, BOOT, MUTE = 1, 2, 4, 8
LIFTED_AFTER_MS = 150
"""Both controllers report a resting finger all the time, so silence means that it has gone."""
PROBE_AGAIN_MS = 1000


class _Touch:
    """On its own, it stands for a controller that did not answer."""

    model = "none"

    def __init__(self, bus: I2C, address: int = 0) -> None:
        self._bus = bus
        self._address = address
        self.point = None
        self.circle = False

    def read(self) -> bool:
        """Update `point` and `circle`. Returns whether there was news of the finger."""
        return False


class _GT911(_Touch):
    model = "GT911"

    def read(self) -> bool:
        status = self._register(0x814E, 1)[0]
        if not status & 0x80:
            return False
        self.circle = bool(status & 0x10 and self._register(0x8093, 1)[0])
        self.point = struct.unpack("<HH", self._register(0x8150, 4)) if status & 0x0F else None
        self._bus.writeto_mem(self._address, 0x814E, b"\0", addrsize=16)
        return True

    def _register(self, number: int, size: int) -> bytes:
        return self._bus.readfrom_mem(self._address, number, size, addrsize=16)


class _TT21100(_Touch):
    """A report starts with its length: 14 for the keys, else 7 and then 10 for each finger."""

    model = "TT21100"

    def read(self) -> bool:
        (length,) = struct.unpack("<H", self._bus.readfrom(self._address, 2))
        if not 2 < length < 128:
            return False
        report = self._bus.readfrom(self._address, length)
        if length == 14:
            self.circle = bool(report[5] & 1)
            return False
        self.point = None
        if length >= 17:
            x, y = struct.unpack_from("<HH", report, 9)
            self.point = max(WIDTH - 1 - x, 0), y
        return True


def _find_touch(bus: I2C) -> _Touch:
    """Not by `scan`, which would wait out a hundred addresses on a bus that is stuck."""
    for address, controller in ((0x5D, _GT911), (0x14, _GT911), (0x24, _TT21100)):
        try:
            bus.writeto(address, b"")
        except OSError:
            continue
        return controller(bus, address)
    return _Touch(bus)


class Inputs:
    def __init__(self) -> None:
        self._bus = I2C(0, sda=Pin(8), scl=Pin(18), freq=400_000)
        self._probe()
        self._boot = Pin(0, Pin.IN, Pin.PULL_UP)
        self._mute = Pin(1, Pin.IN, Pin.PULL_UP)  # Latched by the board: low while muted.
        self._felt_at = time.ticks_ms()

    def find_late_touch(self) -> bool:
        """Ask again for a controller that did not answer. Returns whether it now has."""
        is_due = time.ticks_diff(time.ticks_ms(), self._probed_at) > PROBE_AGAIN_MS
        if self.touch_model != _Touch.model or not is_due:
            return False
        self._probe()
        return self.touch_model != _Touch.model

    def _probe(self) -> None:
        self._touch = _find_touch(self._bus)
        self.touch_model = self._touch.model
        self._probed_at = time.ticks_ms()

    def read(self) -> tuple:
        """The sum of what is down, and where the finger is."""
        touch, now = self._touch, time.ticks_ms()
        try:
            if touch.read():
                self._felt_at = now
        except OSError:  # A glitch on the bus. The next read is 20 ms away.
            pass
        if time.ticks_diff(now, self._felt_at) > LIFTED_AFTER_MS:
            touch.point = None
        x, y = touch.point or (0, 0)
        down = FINGER * bool(touch.point) + CIRCLE * touch.circle
        down += BOOT * (not self._boot.value()) + MUTE * (not self._mute.value())
        return down, min(x, WIDTH - 1), min(y, HEIGHT - 1)
