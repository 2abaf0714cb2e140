"""What every style must draw, and the parts that the smooth ones share."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from roomtone_bridge.face.canvas import Box, Canvas, arc
from roomtone_bridge.face.expression import Expression
from roomtone_bridge.face.palette import Colour, Palette
from roomtone_bridge.face.text import Font

SIDES = (-1, 1)


@dataclass(frozen=True)
class Style(ABC):
    """The head and the features are measured from the middle of the face, and reach out to 84."""

    colours: Palette

    large = Font("inter.otf", 36, tabular=True)
    medium = Font("inter.otf", 19)
    small = Font("inter.otf", 15)

    def scenery(self, canvas: Canvas) -> None:  # noqa: B027 - a style need not have any
        """What stands behind the face, and never moves."""

    def head(self, canvas: Canvas, troubled: bool) -> None:  # noqa: B027
        """The part of the face that never moves."""

    @abstractmethod
    def features(self, canvas: Canvas, look: Expression) -> None:
        """The eyes, the mouth and the halo."""

    def plate(self, canvas: Canvas, colour: Colour, box: Box) -> None:
        """A button or a badge."""
        canvas.rounded(colour, box, min(14, (box[3] - box[1]) / 2))

    def dot(self, canvas: Canvas, colour: Colour, x: float, y: float, radius: float) -> None:
        canvas.oval(colour, x, y, radius)

    def crossed_microphone(self, canvas: Canvas, colour: Colour) -> None:
        canvas.rounded(colour, (-3.5, -9, 3.5, 3), 3.5)
        canvas.line(colour, arc(0, -1, 6.5, 7, 0, 180), 1.6)
        canvas.line(colour, ((0, 6), (0, 9)), 1.6)
        canvas.line(colour, ((-8, -8), (8, 8)), 2)

    def timer(self, canvas: Canvas, colour: Colour) -> None:
        canvas.ring(colour, 0, 1, 12, 3)
        canvas.line(colour, ((0, 2), (4, -3)), 3)
        canvas.line(colour, ((-3, -14), (3, -14)), 3)


def lid(canvas: Canvas, colour: Colour, x: float, y: float, radius: float, glad: bool) -> None:
    """A shut eye: a curve that hangs, or that arches for joy."""
    start, y = (200, y + radius / 2) if glad else (20, y - radius / 4)
    canvas.line(colour, arc(x, y, radius, radius * 0.75, start, start + 140), 4)


def lips(canvas: Canvas, colour: Colour, tongue: Colour | None, look: Expression) -> None:
    """A mouth, measured from its middle."""
    match look.lips:
        case "smile":
            canvas.line(colour, arc(0, -10, 19, 17, 30, 150), 4)
        case "frown":
            canvas.line(colour, arc(0, 15, 16, 13, 215, 325), 4)
        case "flat":
            canvas.line(colour, ((-8, 4), (8, 4)), 4)
        case "small":
            canvas.oval(colour, 0, 4, 4.5, 5)
        case "open":
            across, depth = 19 - 6 * look.pucker, 5 + 19 * look.gape
            upper = arc(0, -1, across, 1.5 + 3 * look.pucker * look.gape, 180, 360)
            canvas.polygon(colour, (*arc(0, -1, across, depth, 0, 180), *upper))
            if tongue and look.gape > 0.3:
                canvas.oval(tongue, 0, depth * 0.74 - 2.5, across * 0.46, depth * 0.22)
