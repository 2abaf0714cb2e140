"""A robot on a coarse grid, with level meters for ears."""

import math

from roomtone_bridge.face.canvas import Box, Canvas
from roomtone_bridge.face.expression import Expression
from roomtone_bridge.face.palette import ALERT, Colour, mix
from roomtone_bridge.face.styles.base import SIDES, Style
from roomtone_bridge.face.text import Font

CELL = 6

_HEAD = " ".join(
    [
        "............##............",
        "....##################....",
        "...#..................#...",
        *["..#....................#.."] * 5,
        *["###....................###"] * 5,
        *["..#....................#.."] * 5,
        "...#..................#...",
        "....##################....",
    ]
)
_EYES = {
    "open": "..... .###. .###. .###. .###. .....",
    "wide": ".###. ##### ##.## ##.## ##### .###.",
    "up": "..### ..### ..### ..... ..... .....",
    "shut": "..... ..... ..... #...# .###. .....",
    "glad": "..... ..#.. .#.#. #...# ..... .....",
    "sad": "..... #...# .#.#. ..#.. .#.#. #...#",
}
_LIPS = {
    "smile": "#......# .######.",
    "frown": ".######. #......#",
    "flat": ".... ####",
    "small": "## ##",
}
_CROSSED_MICROPHONE = (
    "#...##.... .#.####... ..#.###... ...#.##... .#..#.#.#. "
    ".#.#.#..#. ..#...##.. ...###.#.. ....##..#. ..######.#"
)
_HOURGLASS = "####### .#...#. .#####. ..###.. ...#... ..#.#.. .#...#. .#.#.#. #######"


class Pixel(Style):
    large = Font("unifont.otf", 48, smear=3)
    medium = Font("unifont.otf", 16, smear=1)
    small = Font("unifont.otf", 16)

    def head(self, canvas: Canvas, troubled: bool) -> None:
        canvas.sprite(self._light(troubled), 0, 12, CELL, _HEAD)
        canvas.sprite(self._light(troubled), 0, -51, CELL, "##")
        canvas.sprite(self.colours.accent, 0, -63, CELL, ".##. #### .##.")

    def features(self, canvas: Canvas, look: Expression) -> None:
        light = self._light(look.troubled)
        for side in SIDES:
            canvas.sprite(light, 27 * side, 0, CELL, _EYES[look.eyes])
            if look.halo is not None:
                self._meter(canvas, side, look.halo)
        if look.lips == "open":
            self._voice(canvas, look)
        else:
            colour = light if look.troubled else self.colours.accent
            canvas.sprite(colour, 0, 42, CELL, _LIPS[look.lips])

    def plate(self, canvas: Canvas, colour: Colour, box: Box) -> None:
        left, top, right, bottom = box
        canvas.block(colour, (left + 4, top, right - 4, bottom))
        canvas.block(colour, (left, top + 4, right, bottom - 4))

    def dot(self, canvas: Canvas, colour: Colour, x: float, y: float, radius: float) -> None:
        canvas.block(colour, (x - radius, y - radius, x + radius, y + radius))

    def crossed_microphone(self, canvas: Canvas, colour: Colour) -> None:
        canvas.sprite(colour, 0, 0, 2, _CROSSED_MICROPHONE)

    def timer(self, canvas: Canvas, colour: Colour) -> None:
        canvas.sprite(colour, 0, 0, 3, _HOURGLASS)

    def _voice(self, canvas: Canvas, look: Expression) -> None:
        """A mouth of bars, as on a spectrum display, whose peaks wander with the vowel."""
        for bar in range(-3, 4):
            peak = 0.65 + 0.35 * math.cos(2.1 * bar + 11 * look.pucker) - abs(bar) / 12
            cells = 1 + round((2 + 2.4 * look.gape) * peak)
            x, reach = 9 * bar, cells * CELL / 2
            canvas.block(self.colours.accent, (x - 3, 40 - reach, x + 3, 40 + reach))

    def _meter(self, canvas: Canvas, side: int, halo: float) -> None:
        unlit = mix(self.colours.background, self.colours.accent, 0.2)
        for bar in range(4):
            colour = self.colours.accent if bar <= round(3 * halo) else unlit
            canvas.sprite(colour, side * (87 + 12 * bar), 15, CELL, "# " * (3 + 2 * bar))

    def _light(self, troubled: bool) -> Colour:
        return ALERT if troubled else self.colours.face
