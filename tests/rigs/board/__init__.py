"""A BOX-3 on a pty: the real firmware, from a real littlefs flash, under the real MicroPython.

with Board(tmp_path) as board:
    ...  # Point `box.port` at `board.port`.
"""

import os
import pty
import select
import struct
import subprocess
import threading
import time
import tty
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import numpy as np
import pytest
import trio
from littlefs import LittleFS, LittleFSError, UserContext

from roomtone_bridge.flashing import filesystem, firmware
from roomtone_bridge.protocol import Decoder, Input, answer_in
from tests.rigs.board.lcd import Lcd, rgb565
from tests.rigs.board.rom import SYNC, Rom

GT911, GT911_SECOND_ADDRESS, TT21100 = 0x5D, 0x14, 0x24
FINGER, CIRCLE, BOOT, MUTE, GLITCH, ASLEEP = 1, 2, 4, 8, 16, 32
HEAP = "200K"
"""A small part of the board's, so that a leak or a large allocation shows."""


def wait_for(condition, within=30):
    deadline = time.monotonic() + within
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return result


async def until(condition, within=30):
    with trio.fail_after(within):
        while not condition():  # noqa: ASYNC110
            await trio.sleep(0.01)


class Board:
    """`rate` holds the link to so many bytes a second. `blank` leaves Roomtone off its flash.
    `rom` makes its loader; with None, it cannot be brought into one.

    `to_board` and `to_host` may be replaced by functions that spoil the bytes on their way.
    """

    def __init__(self, folder, *, touch=GT911, rate=None, blank=False, rom=Rom):
        self._folder = Path(folder) / "board"
        self._folder.mkdir()
        self.port = str(self._folder / "port")
        self.flash = self._folder / "flash"
        self.to_board = self.to_host = lambda data: data
        self.received, self.sent = bytearray(), bytearray()
        self.rom = None
        self._touch, self._rate, self._make_rom = touch, rate, rom
        self._down = 0
        self._process = None
        self._switching = threading.RLock()
        self._plug = ExitStack()
        self._feel()
        (self._folder / "wires").touch()
        self._lcd = Lcd(self._folder / "wires")
        with self.flash.open("wb") as flash:
            flash.truncate(firmware.FLASH_BYTES)  # Not blank, as on a board that has been used.
            for address, data in {} if blank else filesystem.parts().items():
                os.pwrite(flash.fileno(), data, address)

    def __enter__(self):
        self.plug_in()
        return self

    def __exit__(self, *_):
        self.unplug()
        crash = bytes(self.sent).partition(b"Traceback")[2][:600].decode(errors="replace")
        assert not crash, crash

    # What a person does

    def plug_in(self):
        self._usb, port = self._open_pty()
        self._console, self._stdio = self._open_pty()
        self._plug.callback(self._halt)
        self.reset()
        Path(self.port).symlink_to(os.ttyname(port))
        self._plug.callback(Path(self.port).unlink)
        unplugged = threading.Event()
        cable = threading.Thread(target=self._carry, args=[unplugged])
        cable.start()
        self._plug.callback(cable.join)
        self._plug.callback(unplugged.set)

    def unplug(self):
        self._plug.close()
        self.set_mute(False)  # The latch needs power.

    def reset(self):
        with self._switching:
            self._halt()
            self.rom = None
            if self._is_flashed():
                self._process = subprocess.Popen(
                    ["micropython", "-X", f"heapsize={HEAP}", "-i", _POWER_ON],
                    stdin=self._stdio,
                    stdout=self._stdio,
                    stderr=self._stdio,
                    env={**os.environ, "BOX": str(self._folder), "BOX_TOUCH": str(self._touch)},
                )

    @contextmanager
    def pressing(self, what=FINGER, x=160, y=90):
        self._down |= what
        self._feel(x, y)
        try:
            yield
        finally:
            self._down &= ~what
            self._feel()

    def tap(self, x=160, y=90, what=FINGER):
        """Press and let go, each for as long as the board takes to report it."""
        with self.pressing(what, x, y):
            self._wait_for_report(what, down=True)
        self._wait_for_report(what, down=False)

    def set_mute(self, on):
        self._down = self._down & ~MUTE | MUTE * on
        self._feel()

    # What a person sees

    @property
    def lcd(self):
        with self._switching:
            return self._lcd.update()

    def screen(self):
        return self.lcd.image()

    def shows(self, image):
        return np.array_equal(self.lcd.pixels, rgb565(image))

    def theme(self):
        """The name of the theme in its flash, or None."""
        with (
            suppress(LittleFSError, FileNotFoundError),
            self._filesystem().open("theme.bin", "rb") as file,
        ):
            return file.read()[6:].decode()

    def files(self):
        volume = self._filesystem()
        paths = (
            f"{root.rstrip('/')}/{name}" for root, _, names in volume.walk("/") for name in names
        )
        return {path: volume.open(path, "rb").read() for path in paths}

    def _filesystem(self):
        context = UserContext(0)
        context.buffer = bytearray(self.flash.read_bytes()[firmware.FILESYSTEM_AT :])
        volume = LittleFS(context, block_size=4096, block_count=3584, mount=False)
        volume.mount()
        return volume

    def _is_flashed(self):
        with self.flash.open("rb") as flash:
            return b"littlefs" in os.pread(flash.fileno(), 8192, firmware.FILESYSTEM_AT)

    def _feel(self, x=0, y=0):
        hands = os.open(self._folder / "hands", os.O_WRONLY | os.O_CREAT)
        os.write(hands, struct.pack("<BHH", self._down, x, y))
        os.close(hands)

    def _wait_for_report(self, what, down):
        def reported():
            answers = map(answer_in, Decoder().feed(bytes(self.sent[-4096:])))
            latest = [Input(), *(answer for answer in answers if isinstance(answer, Input))][-1]
            states = {FINGER: latest.finger, CIRCLE: latest.circle, BOOT: latest.boot}
            return bool(states[what]) == down

        wait_for(reported)

    def _open_pty(self):
        ends = pty.openpty()
        tty.setraw(ends[1])
        os.set_blocking(ends[0], False)
        for end in ends:
            self._plug.callback(os.close, end)
        return ends

    def _halt(self):
        if self._process:
            self._process.kill()
            self._process.wait()
            self._process = None

    def _carry(self, unplugged):
        waiting = {self._usb: bytearray(), self._console: bytearray()}
        while not unplugged.is_set():
            blocked = [end for end in waiting if waiting[end]]
            readable, writable, _ = select.select(list(waiting), blocked, [], 0.05)
            if self._usb in readable:
                self._from_host(waiting)
            if self._console in readable:
                self.sent += (data := os.read(self._console, 4096))
                waiting[self._usb] += self.to_host(data)
            for end in writable:
                with suppress(BlockingIOError):
                    del waiting[end][: os.write(end, waiting[end][:16384])]

    def _from_host(self, waiting):
        started = time.monotonic()
        data = os.read(self._usb, 256 if self._rate else 16384)
        if self._rate:
            time.sleep(max(0, started + len(data) / self._rate - time.monotonic()))
        # A pty has no DTR or RTS, so esptool's first words stand for the reset into the loader.
        if data.startswith(SYNC) and self._make_rom and not self.rom:
            with self._switching:
                self._halt()
                self.rom = self._make_rom(self.flash)
        if self.rom:
            waiting[self._usb] += self.rom.feed(data)
            if self.rom.restarting:
                self.reset()
        else:
            self.received += data
            waiting[self._console] += self.to_board(data) if self._process else b""


_POWER_ON = Path(__file__).with_name("power_on.py")


@pytest.fixture
def plug_in(require, tmp_path):
    """Plugs in a `Board`, given its options."""
    require("micropython")
    with ExitStack() as boards:
        yield lambda **options: boards.enter_context(Board(tmp_path, **options))


@pytest.fixture
def board(plug_in):
    return plug_in()
