"""Puts a scene together."""

from functools import lru_cache

from PIL import Image

from roomtone_bridge.face import question, words
from roomtone_bridge.face.canvas import Canvas
from roomtone_bridge.face.expression import Expression, expression_of
from roomtone_bridge.face.palette import palette_of
from roomtone_bridge.face.styles.base import Style
from roomtone_bridge.face.styles.minimal import Minimal
from roomtone_bridge.face.styles.pixel import Pixel
from roomtone_bridge.face.styles.round import Round
from roomtone_bridge.face.styles.sun import Sun
from roomtone_bridge.scene import Scene
from roomtone_bridge.screen import HEIGHT, WIDTH
from roomtone_bridge.themes import Theme

FACE = (160, 88, 1)
MOUTH = (128, 104, 192, 152)
"""Every style's mouth stays within this."""

_STYLES: dict[str, type[Style]] = {"round": Round, "minimal": Minimal, "sun": Sun, "pixel": Pixel}


def draw(scene: Scene, theme: Theme, size: tuple[int, int] = (WIDTH, HEIGHT)) -> Image.Image:
    """A new RGB image. In a shape other than 4:3, the scenery goes on to the edges."""
    style, look = _style(theme), expression_of(scene)
    asked = scene.card if scene.card and scene.card.is_question else None
    canvas = Canvas.fitting(_still(theme, size, look.troubled, asking=bool(asked)).copy())
    style.features(canvas.at(*(question.FACE if asked else FACE)), look)
    if asked:
        question.draw_question(canvas, style, scene, asked)
    else:
        words.draw_band(canvas, style, scene)
    if scene.muted:
        words.draw_mute_badge(canvas, style)
    return canvas.image


class Painter:
    """Draws successive scenes for `Link.show`. While only the mouth moves, it draws only that."""

    def __init__(self, theme: Theme) -> None:
        self._theme = theme
        self._style = _style(theme)
        self._mouths = lru_cache(128)(self._mouth)
        self._surroundings: object = None

    def paint(self, scene: Scene) -> tuple[Image.Image, tuple[int, int]]:
        """An image, and where on the last one it goes."""
        before, self._surroundings = self._surroundings, self._around_the_mouth(scene)
        if before and before == self._surroundings:
            return self._mouths(expression_of(scene)), MOUTH[:2]
        return draw(scene, self._theme), (0, 0)

    def _around_the_mouth(self, scene: Scene) -> object:
        """What the rest of the picture depends on, or None if more than the mouth may move."""
        if scene.state != "speaking" or scene.card:
            return None
        return scene.caption, words.first_line(self._style, scene), scene.blink, scene.muted

    def _mouth(self, look: Expression) -> Image.Image:
        canvas = Canvas.fitting(_still(self._theme, (WIDTH, HEIGHT), False, asking=False).copy())
        self._style.features(canvas.at(*FACE), look)
        return canvas.image.crop(MOUTH)


def _style(theme: Theme) -> Style:
    return _STYLES[theme.style](palette_of(theme))


@lru_cache(6)
def _still(theme: Theme, size: tuple[int, int], troubled: bool, *, asking: bool) -> Image.Image:
    style = _style(theme)
    canvas = Canvas.fitting(Image.new("RGB", size, style.colours.background))
    if not asking:
        style.scenery(canvas)
    style.head(canvas.at(*(question.FACE if asking else FACE)), troubled)
    return canvas.image
