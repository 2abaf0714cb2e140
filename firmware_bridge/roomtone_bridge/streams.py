"""An open serial port as a stream of bytes for Trio."""

import os
import sys
from typing import TYPE_CHECKING, Protocol

import trio

if TYPE_CHECKING:
    from serial import Serial

WRITE_SECONDS = 3
POLL_SECONDS = 0.01


class Stream(Protocol):
    """Both methods raise `OSError` once the board is unplugged."""

    async def receive(self) -> bytes: ...

    async def send(self, data: bytes) -> None:
        """Raises `trio.TooSlowError` if the board has stopped reading."""


def stream_on(port: "Serial") -> Stream:
    """Windows has no descriptor to wait on, and macOS's kqueue does not take every device."""
    return AwaitedStream(port) if sys.platform == "linux" else PolledStream(port)


class AwaitedStream:
    def __init__(self, port: "Serial") -> None:
        self._descriptor = port.fileno()

    async def receive(self) -> bytes:
        while True:
            await trio.lowlevel.wait_readable(self._descriptor)
            try:
                data = os.read(self._descriptor, 4096)
            except BlockingIOError:
                continue
            if not data:
                raise OSError("The port has closed.")
            return data

    async def send(self, data: bytes) -> None:
        while data:
            try:
                data = data[os.write(self._descriptor, data) :]
            except BlockingIOError:
                with trio.fail_after(WRITE_SECONDS):
                    await trio.lowlevel.wait_writable(self._descriptor)


class PolledStream:
    def __init__(self, port: "Serial") -> None:
        self._port = port

    async def receive(self) -> bytes:
        await trio.lowlevel.checkpoint()
        while not (data := self._port.read(4096)):  # noqa: ASYNC110
            await trio.sleep(POLL_SECONDS)
        return bytes(data)

    async def send(self, data: bytes) -> None:
        from serial import SerialTimeoutException

        try:
            await trio.to_thread.run_sync(self._port.write, data)
        except SerialTimeoutException:
            raise trio.TooSlowError from None
