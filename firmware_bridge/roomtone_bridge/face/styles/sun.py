"""A sun on the horizon, whose rays grow as it listens."""

import math

from roomtone_bridge.face.canvas import Canvas, arc
from roomtone_bridge.face.expression import Expression
from roomtone_bridge.face.palette import ALERT, WHITE, Colour, mix
from roomtone_bridge.face.styles.base import SIDES, Style, lid, lips

RADIUS = 62
HORIZON = 150
BANDS = 10
_RAYS = [(math.cos(a), math.sin(a)) for a in map(math.radians, range(150, 391, 24))]


class Sun(Style):
    def scenery(self, canvas: Canvas) -> None:
        left, _, right, _ = canvas.edges
        for band in range(BANDS):
            sky = mix(self.colours.background, self.colours.accent, 0.7 * (band / BANDS) ** 1.7)
            canvas.block(sky, (left, HORIZON * band / BANDS, right, HORIZON))
        for number, (reach, shift) in enumerate(((74, 0), (46, 9), (22, -6))):
            glint = mix(self.colours.background, self.colours.face, 0.75 - 0.2 * number)
            y = HORIZON + 6 + 7 * number
            canvas.line(glint, ((160 + shift - reach, y), (160 + shift + reach, y)), 3)

    def head(self, canvas: Canvas, troubled: bool) -> None:
        above, place = canvas.window((-RADIUS - 1, -RADIUS + 7, RADIUS + 1, HORIZON - 88))
        skin = mix(self.colours.face, ALERT, 0.6) if troubled else self.colours.face
        above.oval(skin, 0, 8, RADIUS)
        for side in () if troubled else SIDES:
            above.oval(self.colours.cheeks, 40 * side, 20, 9)
        canvas.image.paste(above.image, place)

    def features(self, canvas: Canvas, look: Expression) -> None:
        ink = self.colours.ink_on(self.colours.face)
        if look.halo is not None:
            near, far = RADIUS + 8, RADIUS + 11 + 16 * look.halo
            for x, y in _RAYS:
                ray = ((near * x, 8 + near * y), (far * x, 8 + far * y))
                canvas.line(self.colours.face, ray, 5)
        for side in SIDES:
            _eye(canvas, ink, side, look)
        lips(canvas.at(0, 26), ink, self.colours.accent, look)


def _eye(canvas: Canvas, ink: Colour, side: int, look: Expression) -> None:
    x, y = (23 * side + 5, -8) if look.eyes == "up" else (23 * side, -2)
    if look.eyes in ("shut", "glad"):
        return lid(canvas, ink, x, y, 10, look.eyes == "glad")
    size = {"wide": 1.25, "sad": 0.8}.get(look.eyes, 1)
    canvas.oval(ink, x, y, 7 * size, 10 * size)
    canvas.oval(WHITE, x + 2 * size, y - 4 * size, 2.6 * size)
    brow = y - 14 - {"wide": 4, "up": 2 + 2 * side}.get(look.eyes, 0)
    if look.eyes == "sad":
        canvas.line(ink, ((x - 6 * side, brow - 6), (x + 8 * side, brow + 1)), 3)
    else:
        canvas.line(ink, arc(x + side, brow, 9, 6, 220, 320), 3)
    return None
