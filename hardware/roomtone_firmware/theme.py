"""The theme that the board keeps, in the form that the host sends it."""

import struct

_FILE = "theme.bin"
_DEFAULT = b"\x18\xc5\xff\xff\x43\x1ddefault"


class Theme:
    def __init__(self, stored: bool = True) -> None:
        self._take(_DEFAULT)
        if not stored:
            return
        try:
            with open(_FILE, "rb") as file:
                self._take(file.read(64))
        except (OSError, ValueError):
            pass

    def change(self, packed: bytes) -> None:
        """Every connection sends the theme, and flash wears out, so only a new one is written."""
        if packed != self._packed:
            self._take(packed)
            with open(_FILE, "wb") as file:  # littlefs commits it whole, on closing.
                file.write(packed)

    def _take(self, packed: bytes) -> None:
        if not 6 < len(packed) <= 38:
            raise ValueError("not a theme")
        self.name = packed[6:].decode()
        # Read in the wrong byte order, because framebuf will write them in the wrong one.
        self.background, self.text, self.accent = struct.unpack_from("<HHH", packed)
        self._packed = packed
