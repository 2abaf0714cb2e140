"""The LCD and its backlight."""

import struct
import time

from machine import PWM, SPI, Pin

WIDTH, HEIGHT = 320, 240

_WAKE, _ON, _COLUMNS, _ROWS, _PIXELS = 0x11, 0x29, 0x2A, 0x2B, 0x2C
# Each entry is a command and its parameters.
_ILI9342C_SETUP = (
    "C8FF9342",  # Unlock the vendor's registers.
    "C00E0E",  # Power.
    "C5D0",
    "C102",
    "B402",  # Dot inversion.
    "E0000308061309393948020A0817170F",  # Gamma.
    "E1002829010D033F3352040F0E37380F",
    "B1001B",  # Frame rate.
    "B706",
)
_COMMON_SETUP = (
    "3A55",  # RGB565.
    "36C8",  # Mirrored both ways, with blue first.
)


def reset() -> None:
    """Resets the touch controller too, which shares the line."""
    line = Pin(48, Pin.OUT, value=1)
    time.sleep_ms(10)
    line.value(0)
    time.sleep_ms(200)


class Panel:
    def __init__(self, model: str) -> None:
        self.model = model
        self._backlight = PWM(Pin(47), freq=5000, duty_u16=0)
        self._deselect = Pin(5, Pin.OUT, value=1)
        self._is_data = Pin(4, Pin.OUT, value=0)
        # Without `miso=None`, the bus would take a pin that belongs to the PSRAM.
        self._spi = SPI(2, 40_000_000, polarity=0, phase=0, sck=Pin(7), mosi=Pin(6), miso=None)
        self._send(_WAKE)
        time.sleep_ms(120)
        for entry in (_ILI9342C_SETUP if model == "ILI9342C" else ()) + _COMMON_SETUP:
            command = bytes.fromhex(entry)
            self._send(command[0], command[1:])
        self._send(_ON)

    def draw(self, x: int, y: int, width: int, height: int, pixels: memoryview) -> None:
        """`pixels` are big-endian RGB565, row by row."""
        self._send(_COLUMNS, struct.pack(">HH", x, x + width - 1))
        self._send(_ROWS, struct.pack(">HH", y, y + height - 1))
        self._send(_PIXELS, pixels)

    def light(self, percent: int) -> None:
        """The eye sees light by about its square root."""
        self._backlight.duty_u16(65535 * percent * percent // 10_000)

    def _send(self, command: int, data: bytes = b"") -> None:
        self._deselect.value(0)
        self._is_data.value(0)
        self._spi.write(bytes((command,)))
        if data:
            self._is_data.value(1)
            self._spi.write(data)
        self._deselect.value(1)
