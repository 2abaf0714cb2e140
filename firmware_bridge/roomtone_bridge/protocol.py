"""Messages and their bytes, as docs/box-protocol.md describes them. Nothing here does I/O."""

import json
import struct
import zlib
from dataclasses import dataclass, fields
from enum import IntEnum
from typing import NamedTuple, Self

from roomtone_bridge.themes import Theme

VERSION = 1
LONGEST_LINE = 4096
MOST_PIXELS = 320 * 48
"""In one rectangle: the size of the board's buffer."""


class Kind(IntEnum):
    HELLO, THEME, RECTANGLE, BRIGHTNESS, PING, GOODBYE = b"#TRBPG"
    WELCOME, ACKNOWLEDGEMENT, INPUT, FAILURE = b"WAIF"


class Outcome(IntEnum):
    DONE = 0
    REFUSED = 1
    UNGREETED = 2
    """The board has restarted, or given the host up, since the last hello."""


class Order(NamedTuple):
    """What the host sends."""

    kind: Kind
    payload: bytes = b""


class Packet(NamedTuple):
    kind: int
    number: int
    payload: bytes

    def encode(self) -> bytes:
        """The newline in front ends whatever a cut packet left behind."""
        body = bytes((self.kind, self.number)) + self.payload
        line = (body + _check(body)).replace(b"\x1b", b"\x1b[")
        return b"\n" + line.replace(b"\x03", b"\x1bC").replace(b"\n", b"\x1bJ") + b"\n"

    @classmethod
    def decode(cls, line: bytes) -> Self | None:
        line = line.replace(b"\x1bJ", b"\n").replace(b"\x1bC", b"\x03").replace(b"\x1b[", b"\x1b")
        body = line[:-8]
        if len(body) < 2 or line[-8:] != _check(body):
            return None
        return cls(body[0], body[1], body[2:])


HELLO = Packet(Kind.HELLO, ord(" "), b"roomtone %d " % VERSION)
"""On the wire this is a Python comment, which is harmless at another board's REPL."""


class Decoder:
    """Finds the sound packets in a stream, however it is cut up and whatever lies between them."""

    def __init__(self) -> None:
        self._unfinished = b""

    def feed(self, data: bytes) -> list[Packet]:
        *lines, rest = (self._unfinished + data).split(b"\n")
        self._unfinished = rest[: LONGEST_LINE + 1]
        packets = (Packet.decode(line) for line in lines if 0 < len(line) <= LONGEST_LINE)
        return [packet for packet in packets if packet]


@dataclass(frozen=True, kw_only=True)
class Welcome:
    """What a board says of itself."""

    protocol: int
    build: str
    """A digest of the firmware's files."""
    micropython: str
    panel: str
    touch: str
    theme: str


@dataclass(frozen=True, kw_only=True)
class Input:
    """The state of all the board's controls. It comes on every change, and is repeated."""

    finger: tuple[int, int] | None = None
    circle: bool = False
    boot: bool = False
    muted: bool = False


class Acknowledgement(NamedTuple):
    number: int
    outcome: Outcome


class Failure(NamedTuple):
    """In place of a welcome, from firmware that has crashed."""

    traceback: str


Answer = Welcome | Input | Acknowledgement | Failure


def answer_in(packet: Packet) -> Answer | None:
    """None for a kind or a form that this version does not know."""
    try:
        match packet.kind:
            case Kind.ACKNOWLEDGEMENT:
                return Acknowledgement(packet.number, Outcome(packet.payload[0]))
            case Kind.INPUT:
                down, x, y = struct.unpack_from(">BHH", packet.payload)
                felt, circle, boot, muted = (bool(down & 1 << bit) for bit in range(4))
                return Input(finger=(x, y) if felt else None, circle=circle, boot=boot, muted=muted)
            case Kind.FAILURE:
                return Failure(packet.payload.decode(errors="replace"))
            case Kind.WELCOME:
                about = json.loads(packet.payload)
                words = {field.name: str(about[field.name]) for field in fields(Welcome)}
                return Welcome(protocol=int(words.pop("protocol")), **words)
    except (ValueError, LookupError, TypeError, struct.error):
        pass
    return None


def theme_order(theme: Theme) -> Order:
    colours = (int(colour[1:], 16) for colour in (theme.background, theme.text, theme.accent))
    packed = ((c >> 8 & 0xF800) | (c >> 5 & 0x07E0) | (c >> 3 & 0x001F) for c in colours)
    return Order(Kind.THEME, struct.pack(">HHH", *packed) + theme.name.encode())


def brightness_order(percent: int) -> Order:
    return Order(Kind.BRIGHTNESS, bytes((percent,)))


def rectangle_order(x: int, y: int, width: int, height: int, pixels: bytes) -> Order | None:
    """`pixels` are big-endian RGB565. None if they do not compress into one packet."""
    # The default memory level takes longer to clear than a mouth takes to compress.
    deflater = zlib.compressobj(wbits=-12, memLevel=5)
    payload = struct.pack(">HHHH", x, y, width, height)
    payload += deflater.compress(pixels) + deflater.flush()
    escapes = sum(map(payload.count, b"\x03\n\x1b"))
    kind_number_and_check = 11  # The number may need an escape too.
    fits = len(payload) + escapes + kind_number_and_check <= LONGEST_LINE
    return Order(Kind.RECTANGLE, payload) if fits else None


def _check(body: bytes) -> bytes:
    return b"%08x" % zlib.crc32(body)
