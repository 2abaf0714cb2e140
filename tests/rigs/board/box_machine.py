"""Runs under MicroPython, in place of the ESP32's `machine`: the BOX-3's pins and buses.

What goes out to the panel and the backlight is appended to $BOX/wires, as a tag, a length and
bytes. What a person does to the board is read from $BOX/hands. A wrong pin or mode fails here.
"""

import os
import struct

_FOLDER, _TOUCH_ADDRESS = os.getenv("BOX"), int(os.getenv("BOX_TOUCH"))
_wires = open(_FOLDER + "/wires", "ab")  # noqa: SIM115, PTH123
_hands = open(_FOLDER + "/hands", "rb")  # noqa: SIM115, PTH123
_levels = {}
FINGER, CIRCLE, BOOT, MUTE, GLITCH, ASLEEP = 1, 2, 4, 8, 16, 32


def _record(tag, data=b""):
    _wires.write(tag + struct.pack("<I", len(data)))
    _wires.write(data)


def _felt():
    _hands.seek(0)
    return struct.unpack("<BHH", _hands.read(5))


class Pin:
    IN, OUT, PULL_UP = range(3)

    def __init__(self, number, mode=None, pull=None, value=None):
        self.number = number
        if value is not None:
            self.value(value)

    def value(self, level=None):
        if level is None:
            return int(not _felt()[0] & {0: BOOT, 1: MUTE}[self.number])
        if self.number == 48 and level:
            _record(b"R")
        _levels[self.number] = level
        return None


class PWM:
    def __init__(self, pin, freq, duty_u16):
        assert (pin.number, freq) == (47, 5000)
        self.duty_u16(duty_u16)

    def duty_u16(self, duty):
        assert 0 <= duty <= 65535
        _record(b"L", struct.pack("<H", duty))


class SPI:
    def __init__(self, bus, baudrate, *, polarity, phase, sck, mosi, miso):
        assert (polarity, phase, sck.number, mosi.number, miso) == (0, 0, 7, 6, None)
        assert baudrate <= 40_000_000

    def write(self, data):
        assert _levels[5] == 0, "the panel is not selected"
        assert _levels[48] == 0, "the panel is held in reset"
        _record(b"D" if _levels[4] else b"C", data)


class I2C:
    """A GT911 through the register calls, and a TT21100 through the plain ones."""

    def __init__(self, bus, *, sda, scl, freq):
        assert (sda.number, scl.number) == (8, 18)
        self._latched = self._report = None
        self._last = 0

    def writeto(self, address, data):
        assert not data
        if address != _TOUCH_ADDRESS or _levels[48] or _felt()[0] & ASLEEP:
            raise OSError(19)

    def readfrom_mem(self, address, register, size, *, addrsize):
        assert (address, addrsize) == (_TOUCH_ADDRESS, 16)
        assert address != 0x24
        if self._latched is None:  # It holds a report until its status is cleared.
            down, x, y = self._sense()
            if not (down or self._last):
                return bytes(size)
            self._latched, self._last = (down, x, y), down
        down, x, y = self._latched
        return {
            0x814E: bytes([0x80 | 0x10 * bool(down & CIRCLE) | down & FINGER]),
            0x8150: struct.pack("<HH", x, y),
            0x8093: bytes([bool(down & CIRCLE)]),
        }[register][:size]

    def writeto_mem(self, address, register, data, *, addrsize):
        assert (address, register, data, addrsize) == (_TOUCH_ADDRESS, 0x814E, b"\0", 16)
        self._latched = None

    def readfrom(self, address, size):
        assert address == _TOUCH_ADDRESS == 0x24
        report = self._report or self._next_report()
        self._report = report if size < len(report) else None
        return report[:size]

    def _next_report(self):
        down, x, y = self._sense()
        changed, self._last = down ^ self._last, down
        if changed & CIRCLE:
            return struct.pack("<HBHB", 14, 3, 0, bool(down & CIRCLE)) + bytes(8)
        if down & FINGER:
            return struct.pack("<HBHBBBBHH", 17, 1, 0, 1, 0, 0, 0x80, 319 - x, y) + bytes(4)
        return struct.pack("<HBHBB", 7, 1, 0, 0, 0) if changed else b"\x02\0"

    def _sense(self):
        down, x, y = _felt()
        if down & GLITCH:
            raise OSError(19)
        return down & (FINGER | CIRCLE), x, y
