"""The host's copy of the board's screen, and the rectangles that bring it up to date."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from roomtone_bridge.protocol import MOST_PIXELS, Order, rectangle_order
from roomtone_bridge.screen import HEIGHT, WIDTH

if TYPE_CHECKING:
    from PIL.Image import Image

STRIP = MOST_PIXELS // WIDTH
ROW_GAP, COLUMN_GAP = 8, 48
"""Changes that lie further apart than this are sent separately."""

Pixels = NDArray[np.uint32]


class Patch(NamedTuple):
    order: Order
    area: tuple[slice, slice]


class Mirror:
    """Holds what the board should show, and knows where that may differ from what it does."""

    def __init__(self) -> None:
        self._wanted: Pixels = np.zeros((HEIGHT, WIDTH), "<u4")
        self._stale = np.ones((HEIGHT, WIDTH), bool)
        self._blank = True

    def paste(self, image: "Image", x: int, y: int) -> None:
        pixels = np.frombuffer(image.tobytes("raw", "RGBX"), "<u4").reshape(image.height, -1)
        area = slice(y, y + image.height), slice(x, x + image.width)
        self._stale[area] |= self._wanted[area] != pixels
        self._wanted[area] = pixels
        self._blank = False

    def clear(self) -> None:
        """Give no patches until the next paste."""
        self._blank = True
        self.lost_all()

    def patches(self) -> list[Patch]:
        """The stale rectangles. Each counts as delivered, unless it is then passed to `lost`."""
        if self._blank:
            return []
        patches: list[Patch] = []
        for rows in _runs(self._stale.any(axis=1), ROW_GAP):
            # In strips, so that a ring does not take along all that is inside it.
            for top in range(rows.start, rows.stop, STRIP):
                strip = slice(top, min(top + STRIP, rows.stop))
                for columns in _runs(self._stale[strip].any(axis=0), COLUMN_GAP):
                    patches += _pack(self._wanted, strip, columns)
            self._stale[rows] = False
        return patches

    def lost(self, patch: Patch) -> None:
        self._stale[patch.area] = True

    def lost_all(self) -> None:
        self._stale[:] = True


def _runs(marks: NDArray[np.bool_] | np.bool_, gap: int) -> Iterator[slice]:
    """The stretches that hold every mark, parted where `gap` in a row are unmarked."""
    flags = marks.tobytes()
    start = flags.find(1)
    while start >= 0:
        end = flags.find(bytes(gap), start)
        end = flags.rfind(1) + 1 if end < 0 else end
        yield slice(start, end)
        start = flags.find(1, end)


def _pack(pixels: Pixels, rows: slice, columns: slice) -> Iterator[Patch]:
    part = pixels[rows, columns]
    height, width = part.shape
    rgb565 = (part << 8 & 0xF800) | (part >> 5 & 0x07E0) | (part >> 19 & 0x001F)
    packed = rgb565.astype(">u2").tobytes()
    if order := rectangle_order(columns.start, rows.start, width, height, packed):
        yield Patch(order, (rows, columns))
    else:  # A photograph, say. One row always fits.
        middle = rows.start + height // 2
        yield from _pack(pixels, slice(rows.start, middle), columns)
        yield from _pack(pixels, slice(middle, rows.stop), columns)
