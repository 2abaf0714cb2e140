"""Finding the board's serial port, and opening it without upsetting the board."""

import errno
import os
import sys
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import trio

from roomtone_bridge.errors import BoardError
from roomtone_bridge.streams import WRITE_SECONDS

if TYPE_CHECKING:
    from serial import Serial

UsbId = tuple[int, int]
MICROPYTHON: Collection[UsbId] = {(0x303A, 0x4001)}
LOADER: Collection[UsbId] = {(0x303A, 0x1001), (0x303A, 0x0009)}
"""The chip's own serial ports. The firmware that a BOX-3 is sold with uses the first too."""

WINDOWS = sys.platform == "win32"

NO_BOARD = (
    "No BOX-3 is plugged in. Use a data cable, and the USB-C port on the box itself: "
    "the dock's port only gives power."
)


async def find(ids: Collection[UsbId]) -> list[str]:
    """Cheap enough to be asked all day: the USB ids are read only when /dev has changed."""
    if WINDOWS:  # It has no /dev to watch.
        known = await trio.to_thread.run_sync(_usb_ids)
    elif paths := sorted(_usb_devices()):
        known = await trio.to_thread.run_sync(_usb_ids_while, tuple(map(plugging, paths)))
    else:
        return []
    return [path for path, usb_id in known.items() if usb_id in ids]


async def find_boards() -> list[str]:
    """The port of each board that could be a BOX-3, whatever it runs."""
    return await find({*MICROPYTHON, *LOADER})


async def why_none() -> str:
    """For when no board runs MicroPython."""
    for path in await find(LOADER):
        return f"The board on {path} does not run Roomtone. Run `roomtone box flash`."
    return NO_BOARD


def plugging(path: str) -> tuple[str, int]:
    """Differs each time that a device is plugged in, or restarts, where the system tells."""
    if not WINDOWS:  # There, to look at a port is to open it.
        with suppress(OSError):
            return path, Path(path).stat().st_ctime_ns
    return path, 0


def as_listed(path: str) -> str:
    """The name under which `find` gives a port. macOS has each as both tty and cu."""
    if WINDOWS:
        return path.upper().removeprefix("\\\\.\\")
    return os.path.realpath(path).replace("/dev/tty.", "/dev/cu.")


def _usb_devices() -> list[str]:
    names = os.listdir("/dev")  # noqa: PTH208
    return [f"/dev/{name}" for name in names if name.startswith(("ttyACM", "cu.usbmodem"))]


@lru_cache(1)
def _usb_ids_while(_: tuple[object, ...]) -> dict[str, tuple[int | None, int | None]]:
    return _usb_ids()


def _usb_ids() -> dict[str, tuple[int | None, int | None]]:
    from serial.tools.list_ports import comports

    return {port.device: (port.vid, port.pid) for port in sorted(comports())}


@asynccontextmanager
async def open_port(path: str) -> AsyncIterator["Serial"]:
    """MicroPython enters the loader on RTS alone followed by DTR alone. So both rise together,
    which is pyserial's default, and RTS falls first."""
    port = await trio.to_thread.run_sync(_open, path)
    try:
        yield port
    finally:
        with trio.CancelScope(shield=True):
            await trio.to_thread.run_sync(_close, port)


async def enter_loader(path: str) -> None:
    """Restart a board that runs MicroPython into its loader, which comes up as another port."""
    async with open_port(path) as port:
        with suppress(OSError):  # It may be gone before the last change is confirmed.
            port.dtr = False
            await trio.sleep(0.05)
            # pyserial moves one line at a time, and the board must see no state in between.
            _set_only_dtr(port)
            await trio.sleep(0.05)


def _set_only_dtr(port: "Serial") -> None:
    if WINDOWS:  # Its driver sends a change of RTS only with the next of DTR.
        port.rts = False
        port.dtr = True
        return
    import fcntl
    import struct
    import termios

    fcntl.ioctl(port.fileno(), termios.TIOCMSET, struct.pack("I", termios.TIOCM_DTR))


def _open(path: str) -> "Serial":
    from serial import Serial

    try:
        return Serial(path, 115200, timeout=0, write_timeout=WRITE_SECONDS, exclusive=True)
    except OSError as error:
        raise BoardError(_explain(path, error)) from error


def _close(port: "Serial") -> None:
    with suppress(OSError):
        port.rts = False
        if WINDOWS:
            port.dtr = True  # So that the driver sends it.
    with suppress(Exception):  # It may be termios.error, which Windows cannot name.
        port.reset_output_buffer()  # Else closing waits for a board that has stopped reading.
    port.close()


def _busy(path: str) -> str:
    return f"Another program is using {path}. Close any serial monitor, Thonny or mpremote."


def _explain(path: str, error: OSError) -> str:
    if WINDOWS and "PermissionError" in str(error):  # There, pyserial gives no errno.
        return _busy(path)
    match errno.ENOENT if WINDOWS and "FileNotFoundError" in str(error) else error.errno:
        case errno.ENOENT:
            return f"There is no port {path}. {NO_BOARD}"
        case errno.EACCES | errno.EPERM:
            group = "dialout"
            with suppress(OSError, KeyError):
                group = Path(path).group()
            remedy = f"Run `sudo usermod -aG {group} $USER`, then log out and in again."
            return f"You may not use {path}. {remedy if sys.platform == 'linux' else ''}".strip()
        case errno.EBUSY | errno.EAGAIN:
            finder = "fuser -v" if sys.platform == "linux" else "lsof"
            return f"{_busy(path)} `{finder} {path}` names it."
    return f"{path} does not work as a serial port. Check the path, or plug the board in again."
