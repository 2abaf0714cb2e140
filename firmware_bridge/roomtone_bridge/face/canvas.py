"""Smooth shapes at any scale.

Pillow does not smooth edges, so each shape is drawn large and shrunk to a mask. That is slow, and
the masks are kept: a frame is then a handful of pastes.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self

from PIL import Image, ImageDraw

from roomtone_bridge.face.palette import Colour
from roomtone_bridge.face.text import Font, fewer_shades, lettering
from roomtone_bridge.screen import HEIGHT, WIDTH

Point = tuple[float, float]
Box = tuple[float, float, float, float]

_FINE = 4
_Points = tuple[tuple[int, int], ...]
_Painter = Callable[[ImageDraw.ImageDraw, _Points, int], None]


@dataclass(frozen=True)
class Canvas:
    image: Image.Image
    scale: float
    origin: Point

    @classmethod
    def fitting(cls, image: Image.Image) -> Self:
        """With the 320 by 240 screen as large as fits, in the middle."""
        scale = min(image.width / WIDTH, image.height / HEIGHT)
        origin = (image.width - WIDTH * scale) // 2, (image.height - HEIGHT * scale) // 2
        return cls(image, scale, origin)

    def at(self, x: float, y: float, zoom: float = 1) -> Self:
        """The same image, measured from another point."""
        return type(self)(self.image, self.scale * zoom, self._pixel(x, y))

    @property
    def edges(self) -> Box:
        """Where the image ends, which is beyond the screen if it has another shape."""
        (x, y), (width, height), scale = self.origin, self.image.size, self.scale
        return -x / scale, -y / scale, (width - x) / scale, (height - y) / scale

    def block(self, colour: Colour, box: Box) -> None:
        """A rectangle with hard edges."""
        self.image.paste(colour, (*self._pixel(*box[:2]), *self._pixel(*box[2:])))

    def sprite(self, colour: Colour, x: float, y: float, cell: float, rows: str) -> None:
        """Pixel art, centred. `rows` are parted by spaces, and `#` is a lit cell."""
        mask = _sprite(rows, max(1, round(cell * self.scale)))
        left, top = self._pixel(x, y)
        self.image.paste(colour, (left - mask.width // 2, top - mask.height // 2), mask)

    def rounded(self, colour: Colour, box: Box, radius: float) -> None:
        self._shape(colour, _rounded, (box[:2], box[2:]), radius)

    def oval(self, colour: Colour, x: float, y: float, across: float, up: float = 0) -> None:
        """`across` and `up` are its radii. With only one, it is a disc."""
        up = up or across
        self._shape(colour, _oval, ((x - across, y - up), (x + across, y + up)), 0)

    def ring(self, colour: Colour, x: float, y: float, radius: float, width: float) -> None:
        self._shape(colour, _ring, ((x - radius, y - radius), (x + radius, y + radius)), width)

    def line(self, colour: Colour, points: Sequence[Point], width: float) -> None:
        self._shape(colour, _line, points, width)

    def polygon(self, colour: Colour, points: Sequence[Point]) -> None:
        self._shape(colour, _polygon, points, 0)

    def text(
        self, colour: Colour, x: float, y: float, text: str, font: Font, align: float = 0.5
    ) -> None:
        """`y` is the baseline. `align` is 0 for text that starts at `x`, and 1 to end there."""
        mask, baseline = lettering(text, font, self.scale)
        left, top = self._pixel(x, y)
        self.image.paste(colour, (left - round(mask.width * align), top - baseline), mask)

    def window(self, box: Box) -> tuple[Self, tuple[int, int]]:
        """A copy of one part, on which drawing is cut off at the edges, and where it goes back."""
        left, top = self._pixel(*box[:2])
        part = self.image.crop((left, top, *self._pixel(*box[2:])))
        origin = self.origin[0] - left, self.origin[1] - top
        return replace(self, image=part, origin=origin), (left, top)

    def _pixel(self, x: float, y: float) -> tuple[int, int]:
        return round(self.origin[0] + x * self.scale), round(self.origin[1] + y * self.scale)

    def _shape(self, colour: Colour, paint: _Painter, points: Sequence[Point], size: float) -> None:
        mask, (left, top) = _mask(paint, tuple(points), size, self.scale)
        self.image.paste(colour, (round(self.origin[0]) + left, round(self.origin[1]) + top), mask)


@lru_cache(512)
def arc(x: float, y: float, across: float, up: float, start: float, end: float) -> Sequence[Point]:
    """Points along an oval, between angles in degrees, clockwise from three o'clock."""
    angles = (math.radians(start + (end - start) * step / 24) for step in range(25))
    return tuple((x + across * math.cos(angle), y + up * math.sin(angle)) for angle in angles)


@lru_cache(512)
def _mask(
    paint: _Painter, points: tuple[Point, ...], size: float, scale: float
) -> tuple[Image.Image, tuple[int, int]]:
    margin = size / 2 if paint is _line else 0
    xs, ys = zip(*points, strict=True)
    left, top = (math.floor((min(axis) - margin) * scale) for axis in (xs, ys))
    right, bottom = (math.floor((max(axis) + margin) * scale) + 1 for axis in (xs, ys))
    large = Image.new("L", ((right - left) * _FINE, (bottom - top) * _FINE))
    fine = tuple(
        (round((x * scale - left) * _FINE), round((y * scale - top) * _FINE)) for x, y in points
    )
    paint(ImageDraw.Draw(large), fine, round(size * scale * _FINE))
    return fewer_shades(large.reduce(_FINE), scale), (left, top)


@lru_cache(128)
def _sprite(rows: str, cell: int) -> Image.Image:
    lines = rows.split()
    cells = bytes(255 * (mark == "#") for mark in "".join(lines))
    small = Image.frombytes("L", (len(lines[0]), len(lines)), cells)
    return small.resize((small.width * cell, small.height * cell), Image.Resampling.NEAREST)


def _rounded(draw: ImageDraw.ImageDraw, points: _Points, radius: int) -> None:
    draw.rounded_rectangle(points, radius, 255)


def _oval(draw: ImageDraw.ImageDraw, points: _Points, _: int) -> None:
    draw.ellipse(points, 255)


def _ring(draw: ImageDraw.ImageDraw, points: _Points, width: int) -> None:
    draw.ellipse(points, outline=255, width=width)


def _line(draw: ImageDraw.ImageDraw, points: _Points, width: int) -> None:
    draw.line(points, 255, width)
    for point in points:
        draw.circle(point, max(width - 1, 0) / 2, 255)


def _polygon(draw: ImageDraw.ImageDraw, points: _Points, _: int) -> None:
    draw.polygon(points, 255)
