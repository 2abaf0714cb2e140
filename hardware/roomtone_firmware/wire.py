"""Packets as lines, as docs/box-protocol.md describes them."""

import select
import time
from binascii import crc32

import micropython
from micropython import const

VERSION = 1
LONGEST_LINE = const(4096)
PATIENCE_MS = 500
"""A line that pauses for this long has been cut."""
BYTES_AT_A_TIME = const(256)
"""The controls are scanned between reads, and a whole line could outlast a press of Boot."""

# What mpremote sends to reach the REPL, or a person who presses Ctrl-C twice. No packet has a 03.
_KNOCKS = (b"\r\x03\r", b"\r\x03\x03", b"\x03\r", b"\x03\x03")


class ReplWanted(Exception):
    pass


def encode(kind: int, number: int, payload: bytes) -> bytes:
    body = bytes((kind, number)) + payload
    line = (body + _check(body)).replace(b"\x1b", b"\x1b[")
    return b"\n" + line.replace(b"\x03", b"\x1bC").replace(b"\n", b"\x1bJ") + b"\n"


def decode(line: bytes) -> tuple | None:
    """The kind, the number and the payload, or None if the line is damaged."""
    line = line.replace(b"\x1bJ", b"\n").replace(b"\x1bC", b"\x03").replace(b"\x1b[", b"\x1b")
    body = line[:-8]
    if len(body) < 2 or line[-8:] != _check(body):
        return None
    return body[0], body[1], body[2:]


def _check(body: bytes) -> bytes:
    return f"{crc32(body):08x}".encode()


class Receiver:
    """Reads a byte at a time, because a longer read would block for ever on a cut packet."""

    def __init__(self, stream) -> None:
        self._stream = stream
        self._poller = select.poll()
        self._poller.register(stream, select.POLLIN)
        self._byte = bytearray(1)
        self._line = bytearray(LONGEST_LINE)
        self._length = 0
        self._heard_at = time.ticks_ms()

    def receive(self, wait_ms: int) -> tuple | None:
        """The next packet, as `decode` gives it, or None if no whole and sound one has come."""
        if not self._poller.poll(wait_ms):
            if time.ticks_diff(time.ticks_ms(), self._heard_at) > PATIENCE_MS:
                self._length = 0
            return None
        ended = self._read_on()
        self._heard_at = time.ticks_ms()
        if not ended:
            return None
        length, self._length = self._length, 0
        return decode(bytes(memoryview(self._line)[:length])) if length <= LONGEST_LINE else None

    @micropython.native
    def _read_on(self) -> bool:
        """Take what has arrived, up to the end of a line. Returns whether that was reached."""
        ready, read, byte, line = self._poller.ipoll, self._stream.readinto, self._byte, self._line
        length, ended = self._length, False
        for _ in range(BYTES_AT_A_TIME):
            for _ in ready(0):  # Unlike `poll`, this allocates nothing.
                break
            else:
                break
            read(byte)
            ended = byte[0] == 10
            if ended:
                break
            if length < LONGEST_LINE:
                line[length] = byte[0]
            if length <= LONGEST_LINE:
                length += 1
            if length <= 3 and bytes(line[:length]) in _KNOCKS:
                raise ReplWanted
        self._length = length
        return ended
