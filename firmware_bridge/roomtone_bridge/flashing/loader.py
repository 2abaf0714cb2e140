"""A board in its ROM loader, worked through esptool. That is GPL, and so runs as a program."""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import trio

from roomtone_bridge import ports
from roomtone_bridge.errors import BoardError
from roomtone_bridge.flashing import filesystem, firmware

Progress = Callable[[float], None]
"""Is told the share of the work that is done."""

BY_HAND = "Hold its Boot button, press Reset, let go of Boot, and try again."
REAPPEAR_SECONDS = 8
PIECE_BYTES = 256 << 10
"""A long read over the chip's own USB can stall."""
STUB_ATTEMPTS = ROM_ATTEMPTS = 2

# MicroPython sets bit 0 to reach the loader, and it outlasts a reset by the watchdog.
_CLEAR_FORCE_DOWNLOAD = ["write-mem", "0x6000812C", "0", "1"]
_PERCENT_DONE = re.compile(r"^Writing .* ([\d.]+)%")
_VERIFIED = "Hash of data verified"


class Loader:
    """Made by `open_loader`."""

    def __init__(self, port: str) -> None:
        self.port = port

    async def back_up(self, path: Path, progress: Progress) -> None:
        """Save all the flash. Only its owner can read the file, for it may hold Wi-Fi passwords."""
        flash = bytearray()
        while left := firmware.FLASH_BYTES - len(flash):
            flash += await self._read(len(flash), min(left, PIECE_BYTES))
            progress(len(flash) / firmware.FLASH_BYTES)
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            draft = trio.Path(folder, path.name)
            await draft.write_bytes(flash)
            await draft.chmod(0o600)
            await draft.replace(path)

    async def restore(self, backup: bytes, progress: Progress) -> None:
        await self._write({0: backup}, progress)

    async def install(
        self, micropython: bytes | None, progress: Progress, *, keep_files: bool = False
    ) -> None:
        """Write the firmware. A board that runs an earlier one needs no MicroPython.

        Its other files stay, unless MicroPython is given without `keep_files`.
        """
        system = {0: micropython} if micropython else {}
        if system and not keep_files:
            await self._write(await trio.to_thread.run_sync(filesystem.parts) | system, progress)
            return

        def read(address: int, size: int) -> bytes:
            return trio.from_thread.run(self._read, address, size)

        contents, directory = await trio.to_thread.run_sync(filesystem.update, read)
        await self._write(contents | system, lambda share: progress(0.9 * share))
        await self._write(directory, lambda share: progress(0.9 + 0.1 * share))

    async def _read(self, address: int, size: int) -> bytes:
        """esptool's stub is fast. The ROM is far slower, and does not stall."""
        for stub in [True] * STUB_ATTEMPTS + [False] * (ROM_ATTEMPTS - 1):
            with suppress(BoardError):
                return await self._read_once(address, size, stub=stub)
        return await self._read_once(address, size, stub=False)

    async def _read_once(self, address: int, size: int, *, stub: bool) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            piece = trio.Path(folder, "piece")
            place = ["--flash-size", "16MB", hex(address)]  # Else the ROM stops at 2 MB.
            if stub:
                await self._run(["read-flash", *place, str(size), str(piece)])
            else:  # Unlike the stub, the ROM sends no digest with what it reads.
                await self._run(["--no-stub", "read-flash", *place, str(size), str(piece)])
                await self._run(["--no-stub", "verify-flash", hex(address), str(piece)])
            return await piece.read_bytes()

    async def _write(self, parts: Mapping[int, bytes], progress: Progress) -> None:
        """Write each part at its address. esptool has the chip confirm each by its MD5."""
        if not parts:
            return
        sizes = [len(parts[address]) for address in sorted(parts)]
        verified = 0

        def on_line(line: str) -> None:
            nonlocal verified
            verified += _VERIFIED in line
            part_done = _share(line) * sum(sizes[verified : verified + 1])
            if part_done or _VERIFIED in line:
                progress((sum(sizes[:verified]) + part_done) / sum(sizes))

        with tempfile.TemporaryDirectory() as folder:
            arguments = []
            for address in sorted(parts):
                await trio.Path(folder, hex(address)).write_bytes(parts[address])
                arguments += [hex(address), str(Path(folder, hex(address)))]
            await self._run(["write-flash", *arguments], on_line)
        if verified != len(parts):
            raise BoardError("What was written could not be verified. Try again.")

    async def flash_size(self) -> str:
        size = re.search(r"flash size: (\w+)", "\n".join(await self._run(["flash-id"])))
        return size[1] if size else "none"

    async def restart(self) -> None:
        """The port vanishes as the chip restarts, which esptool may take for a failure."""
        with suppress(BoardError):
            await self._run(["--after", "watchdog-reset", *_CLEAR_FORCE_DOWNLOAD])

    async def _run(
        self, command: list[str], on_line: Callable[[str], None] = lambda _: None
    ) -> list[str]:
        program = [sys.executable, "-u", "-m", "esptool", "--chip", "esp32s3", "--port", self.port]
        process = await trio.lowlevel.open_process(
            [*program, "--connect-attempts", "2", "--after", "no-reset", *command],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env={**os.environ, "NO_COLOR": "1", "COLUMNS": "500"},
        )
        lines: list[str] = []
        try:
            assert process.stdout
            unfinished = b""
            async with process.stdout:
                async for chunk in process.stdout:
                    *whole, unfinished = re.split(b"[\r\n]", unfinished + chunk)
                    for line in filter(None, whole):
                        lines.append(line.decode(errors="replace"))
                        on_line(lines[-1])
            await process.wait()
        finally:
            process.kill()
            with trio.CancelScope(shield=True):
                await process.wait()
        if process.returncode:
            raise BoardError(self._explain(lines))
        return lines

    def _explain(self, lines: list[str]) -> str:
        text = "\n".join(lines)
        if chip := re.search(r"This chip is (\S+?),? not", text):
            return f"The board on {self.port} is not a BOX-3: its chip is an {chip[1]}."
        if "Failed to connect" in text:
            return f"The board on {self.port} is not in its loader. {BY_HAND}"
        cause = next((line for line in lines if "error" in line.lower()), "it gave no reason")
        cause = cause.rpartition("occurred: ")[2].strip(" .!")
        return f"esptool failed ({cause}). Check the cable. {BY_HAND}"


@asynccontextmanager
async def open_loader(port: str) -> AsyncIterator[Loader]:
    """Stop the board in its loader, and check that it could be a BOX-3. It restarts afterwards."""
    loader = Loader(await _enter(port))
    size = await loader.flash_size()
    try:
        if size != "16MB":
            raise BoardError(
                f"The board on {loader.port} is not a BOX-3: that has 16MB of flash, "
                f"and this has {size}."
            )
        yield loader
    finally:
        with trio.move_on_after(15, shield=True):
            await loader.restart()


async def _enter(port: str) -> str:
    """The loader's port. esptool can reset any board but one that runs MicroPython."""
    if ports.as_listed(port) not in await ports.find(ports.MICROPYTHON):
        async with ports.open_port(port):  # Our remedies are better than esptool's.
            return port
    others = await ports.find(ports.LOADER)
    await ports.enter_loader(port)
    with trio.move_on_after(REAPPEAR_SECONDS):
        while not (new := set(await ports.find(ports.LOADER)) - set(others)):  # noqa: ASYNC110
            await trio.sleep(0.25)
        await trio.sleep(0.5)  # For udev to give the port its permissions.
        return new.pop()
    raise BoardError(f"The board on {port} is not in its loader. {BY_HAND}")


def _share(line: str) -> float:
    return float(match[1]) / 100 if (match := _PERCENT_DONE.search(line)) else 0
