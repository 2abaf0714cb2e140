"""No head: two eyes and a line, in a clearing among pines."""

import math

from roomtone_bridge.face.canvas import Canvas, arc
from roomtone_bridge.face.expression import Expression
from roomtone_bridge.face.palette import ALERT, BLACK, Colour, mix
from roomtone_bridge.face.styles.base import SIDES, Style, lid, lips

GROUND = 172


class Minimal(Style):
    def scenery(self, canvas: Canvas) -> None:
        left, _, right, bottom = canvas.edges
        far = mix(self.colours.background, self.colours.accent, 0.12)
        near = mix(self.colours.background, BLACK, 0.35)
        for colour, nearest, heights in ((far, 110, (62, 108, 84)), (near, 134, (84, 66, 100))):
            for side, edge in zip(SIDES, (160 - left, right - 160), strict=True):
                for number, away in enumerate(range(nearest, math.ceil(edge) + 24, 44)):
                    height = heights[number % 3] + 7 * side
                    _pine(canvas.at(160 + side * away, GROUND), colour, height)
        canvas.block(near, (left, GROUND, right, bottom))

    def features(self, canvas: Canvas, look: Expression) -> None:
        colour = mix(self.colours.face, ALERT, 0.75) if look.troubled else self.colours.face
        for side in SIDES:
            _eye(canvas, colour, side, look)
            if look.halo is not None:
                self._ripples(canvas, side, look.halo)
        lips(canvas.at(0, 36), colour, None, look)

    def _ripples(self, canvas: Canvas, side: int, halo: float) -> None:
        facing = 90 - 90 * side
        for number, radius in enumerate((66, 76, 86)):
            strength = min(max(1 + 2.6 * halo - number - 0.3, 0), 1)
            colour = mix(self.colours.background, self.colours.accent, 0.15 + 0.85 * strength)
            spread = 10 + 3 * number
            canvas.line(colour, arc(0, -8, radius, radius, facing - spread, facing + spread), 4)


def _eye(canvas: Canvas, colour: Colour, side: int, look: Expression) -> None:
    x = 34 * side
    match look.eyes:
        case "shut" | "glad":
            lid(canvas, colour, x, -8, 16, look.eyes == "glad")
        case "open":
            canvas.rounded(colour, (x - 11, -34, x + 11, 12), 11)
        case "wide":
            canvas.rounded(colour, (x - 14, -40, x + 14, 16), 14)
        case "up":
            canvas.rounded(colour, (x - 1, -42, x + 21, -12 + 4 * side), 11)
        case "sad":
            brow = ((x - 12, -14 - 7 * side), (x + 12, -14 + 7 * side))
            canvas.polygon(colour, (*arc(x, 2, 12, 12, 0, 180), *brow))


def _pine(canvas: Canvas, colour: Colour, height: float) -> None:
    canvas.block(colour, (-2, -height / 4, 2, 0))
    for tier, spread in enumerate((0.27, 0.21, 0.15)):
        foot = -height * (0.1 + 0.25 * tier)
        tip = foot - height * (0.5 - 0.05 * tier)
        canvas.polygon(colour, ((-spread * height, foot), (spread * height, foot), (0, tip)))
