"""Does what the host says, tells it of touches, and shows when there is no host."""

import io
import json
import struct
import sys
import time

import deflate
import notice
import panel
import wire
from inputs import FINGER, MUTE, Inputs
from theme import Theme

HELLO, THEME, RECTANGLE, BRIGHTNESS, PING, GOODBYE = b"#TRBPG"
WELCOME, ACKNOWLEDGEMENT, INPUT = b"WAI"
DONE, REFUSED, UNGREETED = range(3)

MOST_PIXELS = 320 * 48
HOST_GONE_MS = 3000
SCAN_MS = 20
REPEAT_MS, REPEAT_TOUCH_MS = 1000, 100
"""Input is repeated, so that a lost report costs little and a held finger is known to be there."""
BRIGHT, DIM, DIM_AFTER_MS = 80, 25, 30_000


def _since(moment: int) -> int:
    return time.ticks_diff(time.ticks_ms(), moment)


class Firmware:
    def __init__(self) -> None:
        panel.reset()
        self._inputs = Inputs()
        self._panel = panel.Panel(self._panel_model())
        self._theme = Theme()
        self._receiver = wire.Receiver(sys.stdin.buffer)
        self._pixels = memoryview(bytearray(2 * MOST_PIXELS))
        self._orders = {
            THEME: self._theme.change,
            RECTANGLE: self._draw,
            BRIGHTNESS: self._set_brightness,
            PING: lambda _: None,
            GOODBYE: lambda _: self._be_alone(),
        }
        self._greeted = False
        self._brightness = BRIGHT
        self._reported = None
        self._heard_at = self._scanned_at = self._reported_at = time.ticks_ms()
        self._lit_at = None

    def run(self) -> None:
        """Returns when someone asks for the REPL."""
        self._be_alone()
        try:
            while True:
                if packet := self._receiver.receive(SCAN_MS):
                    self._obey(*packet)
                if _since(self._scanned_at) >= SCAN_MS:
                    self._scan()
        except wire.ReplWanted:
            pass
        finally:  # However it ends, no face may stay behind and seem to listen.
            self._show("Stopped", "Press Reset to start again")

    def _obey(self, kind: int, number: int, payload: bytes) -> None:
        self._heard_at = time.ticks_ms()
        if kind == HELLO:
            self._greeted, self._reported = True, None
            self._send(WELCOME, number, self._describe())
        elif not self._greeted:
            self._send(ACKNOWLEDGEMENT, number, bytes((UNGREETED,)))
        else:
            outcome = DONE
            try:
                self._orders[kind](payload)
            except (KeyError, ValueError, OSError, EOFError):
                outcome = REFUSED
            self._send(ACKNOWLEDGEMENT, number, bytes((outcome,)))

    def _describe(self) -> bytes:
        with open("build.txt") as file:
            about = {
                "protocol": wire.VERSION,
                "build": file.read(),
                "micropython": ".".join(map(str, sys.implementation.version[:3])),
                "panel": self._panel.model,
                "touch": self._inputs.touch_model,
                "theme": self._theme.name,
            }
        return json.dumps(about).encode()

    def _draw(self, payload: bytes) -> None:
        x, y, width, height = struct.unpack_from(">HHHH", payload)
        fits = x + width <= panel.WIDTH and y + height <= panel.HEIGHT
        if not (fits and 0 < width * height <= MOST_PIXELS):
            raise ValueError("out of bounds")
        pixels = self._pixels[: 2 * width * height]
        stream = deflate.DeflateIO(io.BytesIO(payload[8:]), deflate.RAW, 12)
        if stream.readinto(pixels) != len(pixels) or stream.read(1):
            raise ValueError("the wrong number of pixels")
        self._panel.draw(x, y, width, height, pixels)

    def _set_brightness(self, payload: bytes) -> None:
        if len(payload) != 1 or payload[0] > 100:
            raise ValueError("not a percentage")
        self._brightness = payload[0]
        self._panel.light(self._brightness)

    def _scan(self) -> None:
        self._scanned_at = time.ticks_ms()
        if self._inputs.find_late_touch():
            self._start_over()
        state = self._inputs.read()
        if not self._greeted:
            self._dim_unless(state[0] & ~MUTE)
        elif _since(self._heard_at) > HOST_GONE_MS:
            self._be_alone()
        elif state != self._reported or _since(self._reported_at) >= (
            REPEAT_TOUCH_MS if state[0] & FINGER else REPEAT_MS
        ):
            self._reported, self._reported_at = state, time.ticks_ms()
            self._send(INPUT, 0, struct.pack(">BHH", *state))

    def _panel_model(self) -> str:
        """The two revisions of the board are told apart by their touch controllers."""
        return "ST7789" if self._inputs.touch_model == "TT21100" else "ILI9342C"

    def _start_over(self) -> None:
        """The panel was only a guess until now. A host says hello again, and so learns of both."""
        if self._panel.model != self._panel_model():
            panel.reset()
            self._panel = panel.Panel(self._panel_model())
        self._be_alone()

    def _be_alone(self) -> None:
        self._greeted = False
        self._show("Not connected", "Start roomtone on your computer")
        self._lit_at = time.ticks_ms()

    def _dim_unless(self, touched: int) -> None:
        if touched:
            self._lit_at = time.ticks_ms()
            self._panel.light(BRIGHT)
        elif self._lit_at is not None and _since(self._lit_at) > DIM_AFTER_MS:
            self._lit_at = None
            self._panel.light(min(self._brightness, DIM))

    def _show(self, heading: str, advice: str) -> None:
        """A screen that the host left dark for the night stays dark."""
        notice.show(self._panel, self._pixels, self._theme, heading, advice)
        self._panel.light(self._brightness)

    def _send(self, kind: int, number: int, payload: bytes) -> None:
        sys.stdout.buffer.write(wire.encode(kind, number, payload))
