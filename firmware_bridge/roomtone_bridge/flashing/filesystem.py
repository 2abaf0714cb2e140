"""The littlefs blocks that hold the firmware."""

from collections import defaultdict
from typing import Any

from littlefs import LittleFS, UserContext

from roomtone_bridge.flashing import firmware
from roomtone_bridge.flashing.firmware import FILESYSTEM_AT, FLASH_BYTES

BLOCK = 4096


def parts() -> dict[int, bytes]:
    """What to write, by address. Of 14 MB, only the few blocks that littlefs touched matter."""
    flash = _SparseFlash()
    # MicroPython mounts only the block count that its partition has.
    blocks = (FLASH_BYTES - FILESYSTEM_AT) // BLOCK
    volume = LittleFS(
        flash, block_size=BLOCK, block_count=blocks, read_size=32, prog_size=32, cache_size=128
    )
    for name, content in firmware.files().items():
        with volume.open(name, "wb") as file:
            file.write(content)
    volume.unmount()

    runs: dict[int, bytes] = {}
    for number in sorted(flash.blocks):
        if number - 1 not in flash.blocks:
            start = FILESYSTEM_AT + number * BLOCK
        runs[start] = runs.get(start, b"") + flash.blocks[number]
    return runs


class _SparseFlash(UserContext):
    """A block that was only read counts too: littlefs relied on its being blank."""

    def __init__(self) -> None:
        self.blocks = defaultdict[int, bytearray](lambda: bytearray(b"\xff" * BLOCK))

    def read(self, _: Any, block: int, offset: int, size: int) -> bytearray:
        return self.blocks[block][offset : offset + size]

    def prog(self, _: Any, block: int, offset: int, data: bytes) -> int:
        self.blocks[block][offset : offset + len(data)] = data
        return 0

    def erase(self, _: Any, block: int) -> int:
        self.blocks[block][:] = b"\xff" * BLOCK
        return 0

    def sync(self, _: Any) -> int:
        return 0
