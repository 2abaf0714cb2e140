"""Runs under MicroPython, and starts main.py from the board's flash as the ESP32's port does."""

import os
import sys

import vfs


class Partition:
    def __init__(self, file):
        self._file = file

    def readblocks(self, block, buffer, offset=0):
        self._file.seek(0x200000 + 4096 * block + offset)
        self._file.readinto(buffer)

    def writeblocks(self, block, buffer, offset=0):
        self._file.seek(0x200000 + 4096 * block + offset)
        self._file.write(buffer)

    def ioctl(self, request, block):
        if request == 6:
            self.writeblocks(block, b"\xff" * 4096)
        return {4: 3584, 5: 4096}.get(request, 0)


sys.modules["machine"] = __import__("box_machine")
flash = open(os.getenv("BOX") + "/flash", "r+b")  # noqa: SIM115, PTH123
vfs.umount("/")
vfs.mount(vfs.VfsLfs2(Partition(flash)), "/")
os.chdir("/")
sys.path[:] = ["", ".frozen"]
__import__("main")
