"""Measuring, wrapping and lettering text."""

import math
import unicodedata
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

_FONTS = Path(__file__).with_name("fonts")
_MEASURING_SIZE = 256
_ZEROS = str.maketrans("123456789", "0" * 9)
_FOUR_SHADES = [round(shade / 85) * 85 for shade in range(256)]


class Font(NamedTuple):
    file: str
    size: float
    smear: float = 0
    """How far each letter is dragged sideways, to make a bold of a font that has none."""
    tabular: bool = False
    """All digits are equally wide, so that a countdown does not jiggle."""

    def width(self, text: str) -> float:
        measured = text.translate(_ZEROS) if self.tabular else text
        advances = sum(_advance(self.file, character) for character in measured)
        return advances * self.size + self.smear * len(text)


class Line(NamedTuple):
    text: str
    start: int
    """How many characters come before it."""


@lru_cache(16)
def wrap(text: str, font: Font, width: float) -> tuple[Line, ...]:
    """Lines break between words, and within one only if it would not fit on a line by itself."""
    lines: list[Line] = []
    room, start = 0.0, 0
    for word in _plain(text).split():
        if lines and (needed := _word_width(f" {word}", font)) <= room:
            lines[-1] = Line(f"{lines[-1].text} {word}", lines[-1].start)
            room, start = room - needed, start + len(word)
        else:
            while word:
                piece = word[: _fitting(word, font, width)]
                lines.append(Line(piece, start))
                word, start = word[len(piece) :], start + len(piece)
            room = width - font.width(piece)
        start += 1
    return tuple(lines)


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
        slack = font.width(character) - font._replace(tabular=False).width(character)
        for shift in {0, font.smear}:
            draw.text((x + (slack / 2 + shift) * scale, baseline), character, 255, face, "ls")
        x += font.width(character) * scale
    return fewer_shades(mask, scale), baseline


def fewer_shades(mask: Image.Image, scale: float) -> Image.Image:
    """On the board's small pixels, four shades of edge look as good as 256, in half the bytes."""
    return mask.point(_FOUR_SHADES) if scale == 1 else mask


def _plain(text: str) -> str:
    """The fonts have accented letters only whole, and nothing for control characters."""
    return "".join(c if c.isprintable() else " " for c in unicodedata.normalize("NFC", text))


def _fitting(text: str, font: Font, width: float) -> int:
    """How many characters fit, and always at least one."""
    for count, character in enumerate(text):
        width -= font.width(character)
        if width < 0:
            return max(count, 1)
    return len(text)


@lru_cache(1024)
def _word_width(word: str, font: Font) -> float:
    """A caption is wrapped afresh with each clause that it gains."""
    return font.width(word)


@lru_cache(2048)
def _advance(file: str, character: str) -> float:
    return _typeface(file, _MEASURING_SIZE).getlength(character) / _MEASURING_SIZE


@lru_cache(16)
def _typeface(file: str, size: float) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(_FONTS / file, size, layout_engine=ImageFont.Layout.BASIC)
