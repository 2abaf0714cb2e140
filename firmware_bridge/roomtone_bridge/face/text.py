"""Measuring, wrapping and lettering text."""

import math
import unicodedata
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

_FONTS = Path(__file__).with_name("fonts")
_MEASURING_SIZE = 256
# Four shades of edge look as smooth as 256, and take half as long to reach the board.
_FEW_SHADES = [round(shade / 85) * 85 for shade in range(256)]


class Font(NamedTuple):
    file: str
    size: float

    def width(self, text: str) -> float:
        return sum(_advance(self.file, character) for character in text) * self.size


class Line(NamedTuple):
    text: str
    start: int
    """How many characters come before it."""


@lru_cache(16)
def wrap(text: str, font: Font, width: float) -> tuple[Line, ...]:
    """Lines break between words, and within one only if it would not fit on a line by itself."""
    lines, line, start = [], "", 0
    for word in _plain(text).split():
        if line and font.width(f"{line} {word}") > width:
            lines.append(Line(line, start))
            line, start = "", start + len(line) + 1
        line = f"{line} {word}".lstrip()
        while (fitting := _fitting(line, font, width)) < len(line):
            lines.append(Line(line[:fitting], start))
            line, start = line[fitting:], start + fitting
    return (*lines, Line(line, start)) if line else tuple(lines)


@lru_cache(32)
def shorten(text: str, font: Font, width: float) -> str:
    """One line, which ends in an ellipsis if something was left out."""
    text = " ".join(_plain(text).split())
    if _fitting(text, font, width) == len(text):
        return text
    return text[: _fitting(text, font, width - font.width("…"))].rstrip() + "…"


@lru_cache(32)
def lettering(text: str, font: Font, scale: float) -> tuple[Image.Image, int]:
    """The text as a mask, and how far down that its baseline is."""
    size = font.size * scale
    baseline = math.ceil(1.1 * size)
    mask = Image.new("L", (math.ceil(font.width(text) * scale) + 1, math.ceil(1.45 * size)))
    draw, face, x = ImageDraw.Draw(mask), _typeface(font.file, max(size, 1)), 0.0
    for character in text:  # One by one, so that it is as wide at every size as it was measured.
        draw.text((x, baseline), character, 255, face, anchor="ls")
        x += _advance(font.file, character) * size
    return mask.point(_FEW_SHADES) if scale <= 1 else mask, baseline


def _plain(text: str) -> str:
    """The fonts have accented letters only whole, and nothing for control characters."""
    return "".join(c if c.isprintable() else " " for c in unicodedata.normalize("NFC", text))


def _fitting(text: str, font: Font, width: float) -> int:
    """How many characters fit, and always at least one."""
    for count, character in enumerate(text):
        width -= _advance(font.file, character) * font.size
        if width < 0:
            return max(count, 1)
    return len(text)


@lru_cache(2048)
def _advance(file: str, character: str) -> float:
    return _typeface(file, _MEASURING_SIZE).getlength(character) / _MEASURING_SIZE


@lru_cache(16)
def _typeface(file: str, size: float) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(_FONTS / file, size, layout_engine=ImageFont.Layout.BASIC)
