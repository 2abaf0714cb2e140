"""A stand-in for the ESP32-S3's ROM loader and esptool's stub, on a file that is the flash."""

import hashlib
import struct
import zlib

SYNC = b"\xc0\x00\x08\x24\x00"
ESP32_S3, ESP32_C3 = 9, 5

_SPI_DATA, _WATCHDOG, _OPTIONS = 0x60002058, 0x60008098, 0x6000812C


def _framed(packet):
    return b"\xc0" + packet.replace(b"\xdb", b"\xdb\xdd").replace(b"\xc0", b"\xdb\xdc") + b"\xc0"


class Rom:
    """`stalls` holds the addresses at which the stub's reads break off, once for each mention."""

    def __init__(self, flash, chip=ESP32_S3, megabytes=16, stuck_bit=False, stalls=()):
        self._flash = flash
        self._chip = chip
        self._flash_id = (19 + megabytes.bit_length()) << 16 | 0x40C8
        self._stuck_bit = stuck_bit
        self._unfinished = b""
        self._stub = self._armed = False
        self._force_download = 1  # As MicroPython leaves it.
        self._stalls = list(stalls)
        self.slow_reads = []
        self.restarting = False

    def feed(self, data):
        """Returns what it answers."""
        *frames, self._unfinished = (self._unfinished + data).split(b"\xc0")
        packets = (f.replace(b"\xdb\xdc", b"\xc0").replace(b"\xdb\xdd", b"\xdb") for f in frames)
        # Shorter ones are esptool's acknowledgements of what it reads.
        commands = (packet for packet in packets if len(packet) >= 8 and packet[0] == 0)
        return b"".join(_framed(reply) for c in commands for reply in self._obey(c[1], c[8:]))

    def _obey(self, command, data):
        words = struct.unpack_from(f"<{min(len(data) // 4, 4)}I", data)

        def done(result=b"", value=0):
            result += bytes(2 if self._stub else 4)
            return struct.pack("<BBHI", 1, command, len(result), value) + result

        match command:
            case 0x08:  # esptool has just reset the chip, which ends the stub.
                self._stub = False
                return [done(value=0x20120707)] * 8
            case 0x0A:
                return [done(value=self._flash_id if words[0] == _SPI_DATA else 0)]
            case 0x14:
                return [done(bytes(12) + struct.pack("<II", self._chip, 0))]
            case 0x06:
                reply, self._stub = done(), True
                return [reply, b"OHAI"]
            case 0x09 if words[0] == _WATCHDOG and words[1] >> 31:
                self._armed = True
            case 0x09 if words[0] == _OPTIONS and words[2] & 1:
                self._force_download = words[1] & 1
            case 0x09 if self._armed:
                self.restarting, self._armed = not self._force_download, False
            case 0x02:
                self._address = words[3]
            case 0x03:
                self._write(data[16:])
            case 0x10:
                self._address, self._inflater = words[3], zlib.decompressobj()
            case 0x11:
                self._write(self._inflater.decompress(data[16:]))
            case 0x13:
                digest = hashlib.md5(self._read(*words[:2]))
                return [done(digest.digest() if self._stub else digest.hexdigest().encode())]
            case 0x0E:
                self.slow_reads.append(words[0])
                return [done(self._read(words[0], 64))]
            case 0xD2 if words[0] in self._stalls:
                self._stalls.remove(words[0])
                return [done(), b"cut short"]
            case 0xD2:
                content, size = self._read(*words[:2]), words[2]
                blocks = [content[at : at + size] for at in range(0, len(content), size)]
                return [done(), *blocks, hashlib.md5(content).digest()]
        return [done()]

    def _read(self, address, size):
        with self._flash.open("rb") as flash:
            flash.seek(address)
            return flash.read(size)

    def _write(self, data):
        with self._flash.open("r+b") as flash:
            flash.seek(self._address)
            flash.write(bytes([data[0] ^ self._stuck_bit]) + data[1:] if data else b"")
        self._address += len(data)
