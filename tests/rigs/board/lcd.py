"""The panel, rebuilt from nothing but the traffic on its wires."""

import struct

import numpy as np
from PIL import Image


def rgb565(image):
    red, green, blue = np.asarray(image).astype(np.uint16).transpose(2, 0, 1)
    return red // 8 * 2048 + green // 4 * 32 + blue // 8


class Lcd:
    def __init__(self, wires):
        self._wires = wires
        self._position = 0
        self._command = None
        self.pixels = np.full((240, 320), 0xDEAD, np.uint16)
        self.registers = {}
        self.backlight = 0
        self.rectangles = 0

    def update(self):
        with self._wires.open("rb") as wires:
            wires.seek(self._position)
            while len(head := wires.read(5)) == 5:
                tag, size = struct.unpack("<cI", head)
                if len(data := wires.read(size)) < size:
                    break
                self._position = wires.tell()
                self._take(tag, data)
        return self

    def image(self):
        parts = self.pixels >> 11 << 3, (self.pixels >> 5 & 63) << 2, (self.pixels & 31) << 3
        return Image.fromarray(np.dstack(parts).astype(np.uint8))

    def _take(self, tag, data):
        if tag == b"R":
            self.registers = {}
            self.pixels[:] = 0xDEAD
        elif tag == b"L":
            self.backlight = int.from_bytes(data, "little") / 65535
        elif tag == b"C":
            (self._command,) = data
            self.registers[self._command] = b""
        elif self._command == 0x2C:
            self._paint(data)
        else:
            self.registers[self._command] += data

    def _paint(self, data):
        assert {0x11, 0x29} <= set(self.registers), "the panel is asleep or off"
        assert (self.registers[0x3A], self.registers[0x36]) == (b"\x55", b"\xc8")
        left, right, top, bottom = struct.unpack(">4H", self.registers[0x2A] + self.registers[0x2B])
        shape = bottom - top + 1, right - left + 1
        self.pixels[top : bottom + 1, left : right + 1] = np.frombuffer(data, ">u2").reshape(shape)
        self.rectangles += 1
