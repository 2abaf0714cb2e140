"""A theme's colours as numbers, and those that follow from them."""

from dataclasses import dataclass
from functools import lru_cache

from roomtone_bridge.themes import Theme

Colour = tuple[int, int, int]

WHITE = (255, 255, 255)
BLACK = (0, 0, 0)
ALERT = (255, 82, 82)
LIVE = (61, 220, 132)


@dataclass(frozen=True)
class Palette:
    background: Colour
    text: Colour
    accent: Colour
    face: Colour
    cheeks: Colour
    faint: Colour
    """For text that matters less."""
    panel: Colour
    """For a button or a badge that should barely stand out."""

    def ink_on(self, surface: Colour) -> Colour:
        """Whichever of the theme's background, black and white is easily read there."""
        if abs(_lightness(self.background) - _lightness(surface)) > 110:
            return self.background
        return BLACK if _lightness(surface) > 140 else WHITE


@lru_cache(16)
def palette_of(theme: Theme) -> Palette:
    background, text, accent = map(rgb, (theme.background, theme.text, theme.accent))
    face = rgb(theme.face or theme.text)
    cheeks = rgb(theme.cheeks) if theme.cheeks else mix(face, accent, 0.35)
    faint, panel = mix(background, text, 0.68), mix(background, text, 0.16)
    return Palette(background, text, accent, face, cheeks, faint, panel)


def rgb(colour: str) -> Colour:
    red, green, blue = bytes.fromhex(colour[1:])
    return red, green, blue


def mix(first: Colour, second: Colour, share: float) -> Colour:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(first, second, strict=True))
    return red, green, blue


def _lightness(colour: Colour) -> float:
    return 0.3 * colour[0] + 0.59 * colour[1] + 0.11 * colour[2]
