"""The firmware, spoken to by hand."""

import random
import struct
import subprocess
import sys
import zlib
from pathlib import Path

import pytest
import serial

import roomtone_firmware
from roomtone_bridge import THEMES, Input, Welcome
from roomtone_bridge.flashing import firmware
from roomtone_bridge.protocol import (
    HELLO,
    Acknowledgement,
    Decoder,
    Kind,
    Outcome,
    Packet,
    answer_in,
    theme_order,
)
from tests.rigs.board import (
    ASLEEP,
    BOOT,
    CIRCLE,
    FINGER,
    GLITCH,
    GT911,
    GT911_SECOND_ADDRESS,
    TT21100,
    wait_for,
)

pytestmark = pytest.mark.real

RED = b"\xf8\x00"


class Hand:
    """A host that sends only what it is told to, and says hello whenever it has been forgotten."""

    def __init__(self, board):
        self.port = serial.Serial(board.port, timeout=0.02)
        self._decoder, self._answers = Decoder(), []
        self.welcome = self.hello()

    def hello(self):
        self.port.write(HELLO.encode())
        return self._next(lambda answer: isinstance(answer, Welcome))

    def order(self, kind, payload=b""):
        self.port.write(Packet(kind, 7, payload).encode())
        outcome = self._next(lambda answer: isinstance(answer, Acknowledgement)).outcome
        return self.hello() and self.order(kind, payload) if outcome == 2 else outcome

    def feels(self, state):
        return self._next(state.__eq__)

    def _next(self, wanted):
        def found():
            self._answers += map(answer_in, self._decoder.feed(self.port.read_all()))
            while self._answers:
                if wanted(answer := self._answers.pop(0)) is True:
                    return answer
            return None

        return wait_for(found)


def rectangle(x, y, width, height, pixels):
    return struct.pack(">4H", x, y, width, height) + zlib.compress(pixels, wbits=-12)


def own_screen(board):
    return wait_for(lambda: board.lcd.backlight and board.screen())


@pytest.mark.parametrize(
    ("address", "panel", "touch"),
    [
        (GT911, "ILI9342C", "GT911"),
        (GT911_SECOND_ADDRESS, "ILI9342C", "GT911"),
        (TT21100, "ST7789", "TT21100"),
    ],
)
def test_each_revision_sets_up_its_panel_and_reports_every_control(plug_in, address, panel, touch):
    hand = Hand(board := plug_in(touch=address))
    assert (hand.welcome.panel, hand.welcome.touch) == (panel, touch)
    assert (board.lcd.registers.get(0xC8) == b"\xff\x93\x42") == (panel == "ILI9342C")
    presses = {FINGER: Input(finger=(300, 20)), CIRCLE: Input(circle=True), BOOT: Input(boot=True)}
    for what, state in presses.items():
        with board.pressing(what, 300, 20):
            hand.feels(state)
        hand.feels(Input())
    board.set_mute(True)
    hand.feels(Input(muted=True))


def test_a_dead_touch_controller_leaves_the_screen_and_buttons_working(plug_in):
    hand = Hand(board := plug_in(touch=0))
    assert hand.welcome.touch == "none"
    with board.pressing(BOOT):
        hand.feels(Input(boot=True))


@pytest.mark.parametrize(("address", "panel"), [(GT911, "ILI9342C"), (TT21100, "ST7789")])
def test_a_touch_controller_that_misses_the_first_probe_is_found_later(plug_in, address, panel):
    board = plug_in(touch=address)
    with board.pressing(ASLEEP):
        board.reset()
        hand = Hand(board)
    assert hand.welcome.touch == "none"
    wait_for(lambda: hand.hello().touch != "none")
    assert hand.hello().panel == panel
    assert (0xC8 in board.lcd.registers) == (panel == "ILI9342C")
    with board.pressing(FINGER, 5, 5):
        hand.feels(Input(finger=(5, 5)))


def test_a_failing_touch_bus_does_not_leave_a_finger_down_for_ever(board):
    hand = Hand(board)
    with board.pressing(FINGER, 5, 5):
        hand.feels(Input(finger=(5, 5)))
        with board.pressing(GLITCH, 5, 5):
            hand.feels(Input())


def test_bad_orders_are_refused_and_draw_nothing(board):
    hand, before = Hand(board), own_screen(board)
    bad = [
        (Kind.RECTANGLE, b"short"),
        (Kind.RECTANGLE, rectangle(0, 0, 0, 0, b"")),
        (Kind.RECTANGLE, rectangle(319, 0, 2, 1, RED * 2)),
        (Kind.RECTANGLE, rectangle(0, 0, 320, 240, RED * 320 * 240)),
        (Kind.RECTANGLE, rectangle(0, 0, 65535, 65535, RED)),
        (Kind.RECTANGLE, rectangle(0, 0, 2, 2, RED * 3)),
        (Kind.RECTANGLE, rectangle(0, 0, 2, 2, RED * 1_000_000)),
        (Kind.RECTANGLE, rectangle(0, 0, 50, 50, RED * 2500)[:-6]),
        (Kind.BRIGHTNESS, b""),
        (Kind.BRIGHTNESS, b"\xff"),
        (Kind.THEME, b"\0"),
        (Kind.THEME, bytes(6) + b"\xff\xfe"),
        (ord("?"), b""),
    ]
    assert [hand.order(*order) for order in bad] == [Outcome.REFUSED] * len(bad)
    assert board.screen() == before
    assert board.theme() is None


def test_noise_and_broken_deflate_neither_stop_it_nor_use_up_its_memory(board):
    hand, chance = Hand(board), random.Random(1)
    hand.port.write(chance.randbytes(30_000) + b"x" * 200_000)
    good = rectangle(0, 0, 40, 40, bytes(chance.choices(b"abc", k=3200)))
    for _ in range(60):
        at = chance.randrange(8, len(good))
        hand.port.write(Packet(Kind.RECTANGLE, 0, good[:at] + b"\xff" + good[at + 1 :]).encode())
    hand.hello()
    assert hand.order(Kind.RECTANGLE, rectangle(1, 2, 1, 1, RED)) is Outcome.DONE
    assert board.lcd.pixels[2, 1] == 0xF800


def test_a_host_that_dies_in_mid_packet_leaves_no_frozen_face(board):
    hand, alone = Hand(board), own_screen(board)
    hand.order(Kind.RECTANGLE, rectangle(0, 0, 320, 48, RED * 320 * 48))
    assert board.screen() != alone
    hand.port.write(Packet(Kind.RECTANGLE, 0, bytes(100)).encode()[:50])
    wait_for(lambda: board.screen() == alone)


def test_its_own_screen_has_the_theme_after_a_power_cut(board):
    Hand(board).order(*theme_order(THEMES["forest"]))
    board.unplug()
    board.plug_in()
    assert Hand(board).welcome.theme == "forest"
    assert own_screen(board).getpixel((0, 0)) == (0x18, 0x40, 0x30)


def test_mpremote_gets_in_and_the_screen_says_that_it_has_stopped(board):
    alone = own_screen(board)
    mpremote = [sys.executable, "-m", "mpremote", "connect", board.port, "resume"]
    output = subprocess.check_output([*mpremote, "cat", "build.txt"], timeout=60)
    assert output.decode() == firmware.build()
    assert board.screen() != alone


def test_every_file_compiles_for_the_esp32_s3(tmp_path):
    for source in Path(*roomtone_firmware.__path__).glob("*.py"):
        out = tmp_path / f"{source.stem}.mpy"
        compiler = [sys.executable, "-m", "mpy_cross", "-march=xtensawin"]
        subprocess.run([*compiler, "-o", out, source], check=True)
        assert out.stat().st_size
