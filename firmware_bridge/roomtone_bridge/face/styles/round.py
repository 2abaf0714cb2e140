"""A round head with cheeks, inside a ring that swells as it listens."""

from roomtone_bridge.face.canvas import Canvas
from roomtone_bridge.face.expression import Expression
from roomtone_bridge.face.palette import ALERT, WHITE, Colour, mix
from roomtone_bridge.face.styles.base import SIDES, Style, lid, lips

RADIUS = 66


class Round(Style):
    def head(self, canvas: Canvas, troubled: bool) -> None:
        skin = self._skin(troubled)
        canvas.oval(mix(skin, self.colours.accent, 0.16), 0, 0, RADIUS)
        canvas.oval(skin, 0, -2.5, RADIUS - 1.5, RADIUS - 2.5)
        for side in () if troubled else SIDES:
            canvas.oval(self.colours.cheeks, 41 * side, 17, 11, 7.5)

    def features(self, canvas: Canvas, look: Expression) -> None:
        ink = self.colours.ink_on(self.colours.face)
        if look.halo is not None:
            canvas.ring(self.colours.accent, 0, 0, RADIUS + 7 + 11 * look.halo, 3 + 5 * look.halo)
        for side in SIDES:
            self._eye(canvas, side, ink, look)
        lips(canvas.at(0, 25), ink, self.colours.cheeks, look)

    def _eye(self, canvas: Canvas, side: int, ink: Colour, look: Expression) -> None:
        x, y, radius = 25 * side, -9, 14.5 if look.eyes == "wide" else 12
        if look.eyes in ("shut", "glad"):
            return lid(canvas, ink, x, y, radius, look.eyes == "glad")
        gaze_x, gaze_y = {"up": (3, -3), "sad": (0, 2.5)}.get(look.eyes, (0, 0))
        x, y = x + round(gaze_x * 1.5), y + round(gaze_y * 1.5)
        canvas.oval(mix(ink, ALERT, 0.7) if look.troubled else self.colours.accent, x, y, radius)
        canvas.oval(ink, x + gaze_x, y + gaze_y, radius * 0.58)
        canvas.oval(WHITE, x + gaze_x + 3.5, y + gaze_y - 3.5, radius * 0.27)
        if look.eyes == "sad":
            outer, inner = (x + 14 * side, y - 1), (x - 11 * side, y - 12)
            eyelid = (outer, inner, (inner[0], y - 15), (outer[0], y - 15))
            canvas.polygon(self._skin(troubled=True), eyelid)
            canvas.line(ink, (outer, inner), 3.5)
        return None

    def _skin(self, troubled: bool) -> Colour:
        return mix(self.colours.face, ALERT, 0.45) if troubled else self.colours.face
