"""The littlefs blocks that hold the firmware."""

from collections.abc import Callable, Iterable
from typing import Any

from littlefs import LittleFS, LittleFSError, UserContext

from roomtone_bridge.errors import BoardError
from roomtone_bridge.flashing import firmware
from roomtone_bridge.flashing.firmware import FILESYSTEM_AT, FLASH_BYTES

BLOCK = 4096
BLOCKS_PER_READ = 16
"""Each read starts esptool again, and a file's blocks are mostly neighbours."""

Parts = dict[int, bytes]
"""What to write, by address."""
Read = Callable[[int, int], bytes]
"""Gives the flash at an address, for a size."""

_BLANK = b"\xff" * BLOCK
_IO_ERROR = -5


def parts() -> Parts:
    """A new filesystem. Of 14 MB, only the few blocks that littlefs touched matter."""
    flash = _SparseFlash(lambda _, size: b"\xff" * size)
    volume = _volume_on(flash)
    volume.format()
    _add_firmware(volume)
    # A block that was only read counts too: littlefs relied on its being blank.
    return flash.parts(flash.blocks)


def update(read: Read) -> tuple[Parts, Parts]:
    """What puts the firmware among the files that a board has, in two steps.

    The first fills free blocks, so a cable that is pulled during it costs nothing.
    """
    flash = _SparseFlash(read)
    try:
        _add_firmware(_volume_on(flash))
    except (LittleFSError, OSError) as error:
        raise flash.failure or BoardError(
            f"The board's files could not be kept ({error}), so nothing was written. To erase "
            "them, hold its Boot button, press Reset, let go of Boot, and try again."
        ) from None
    if flash.failure:
        raise flash.failure
    return flash.parts(flash.changed - flash.in_use), flash.parts(flash.changed & flash.in_use)


def _volume_on(flash: UserContext) -> LittleFS:
    """Not mounted, since LittleFS would format a volume that it fails to mount."""
    # MicroPython mounts only the block count that its partition has.
    blocks = (FLASH_BYTES - FILESYSTEM_AT) // BLOCK
    sizes: dict[str, Any] = {"read_size": 32, "prog_size": 32, "cache_size": 128}
    return LittleFS(flash, mount=False, block_size=BLOCK, block_count=blocks, **sizes)


def _add_firmware(volume: LittleFS) -> None:
    volume.mount()
    for name, content in firmware.files().items():
        with volume.open(name, "wb") as file:
            file.write(content)
    volume.unmount()


class _SparseFlash(UserContext):
    """Fetches a block only when littlefs asks for it, and keeps every change to itself."""

    def __init__(self, read: Read) -> None:
        self.blocks: dict[int, bytearray] = {}
        self.in_use: set[int] = set()
        self.changed: set[int] = set()
        self.failure: BaseException | None = None
        self._read = read
        self._stretches: dict[int, bytes] = {}

    def parts(self, numbers: Iterable[int]) -> Parts:
        runs: Parts = {}
        chosen = set(numbers)
        for number in sorted(chosen):
            if number - 1 not in chosen:
                start = FILESYSTEM_AT + number * BLOCK
            runs[start] = runs.get(start, b"") + self.blocks[number]
        return runs

    def read(self, _: Any, block: int, offset: int, size: int) -> bytearray:
        return self._block(block)[offset : offset + size]

    def prog(self, _: Any, block: int, offset: int, data: bytes) -> int:
        self._block(block)[offset : offset + len(data)] = data
        self.changed.add(block)
        return _IO_ERROR if self.failure else 0

    def erase(self, _: Any, block: int) -> int:
        self.blocks[block] = bytearray(_BLANK)
        self.changed.add(block)
        return _IO_ERROR if self.failure else 0

    def sync(self, _: Any) -> int:
        return 0

    def _block(self, number: int) -> bytearray:
        if number not in self.blocks:
            self.in_use.add(number)
            self.blocks[number] = bytearray(self._fetch(number))
        return self.blocks[number]

    def _fetch(self, number: int) -> bytes:
        stretch, index = divmod(number, BLOCKS_PER_READ)
        size = BLOCKS_PER_READ * BLOCK
        if stretch not in self._stretches and not self.failure:
            try:
                self._stretches[stretch] = self._read(FILESYSTEM_AT + stretch * size, size)
            except BaseException as error:  # No exception can pass through littlefs's C.
                self.failure = error
        return _BLANK if self.failure else self._stretches[stretch][index * BLOCK :][:BLOCK]
