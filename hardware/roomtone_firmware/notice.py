"""The board's own screen: a sleeping face, a heading and a few lines of text."""

from framebuf import MONO_HLSB, RGB565, FrameBuffer
from panel import HEIGHT, WIDTH, Panel, reset
from theme import Theme

_MIDDLE = WIDTH // 2
_LOWER_HALF = 0b1100
_COLUMNS, _LINES = 38, 3
_FAILURE_BRIGHTNESS = 50


def show(panel: Panel, buffer: memoryview, theme: Theme, heading: str, advice: str) -> None:
    """Drawn in strips, each as tall as the buffer allows."""
    rows = len(buffer) // (2 * WIDTH)
    strip = FrameBuffer(buffer, WIDTH, rows, RGB565)
    large = _lit_pixels(heading)
    lines = [advice[at : at + _COLUMNS] for at in range(0, len(advice), _COLUMNS)][:_LINES]
    for top in range(0, HEIGHT, rows):
        strip.fill(theme.background)
        for x in (_MIDDLE - 36, _MIDDLE + 36):
            strip.ellipse(x, 76 - top, 20, 15, theme.accent, True, _LOWER_HALF)
            strip.ellipse(x, 76 - top, 15, 10, theme.background, True, _LOWER_HALF)
        strip.rect(_MIDDLE - 10, 118 - top, 20, 5, theme.accent, True)
        for x, y in large:
            strip.rect(
                _MIDDLE - 8 * len(heading) + 2 * x, 166 + 2 * y - top, 2, 2, theme.text, True
            )
        for index, line in enumerate(lines):
            strip.text(line, _MIDDLE - 4 * len(line), 198 + 12 * index - top, theme.text)
        panel.draw(0, top, WIDTH, rows, buffer)


def show_failure(cause: str) -> None:
    """It starts afresh and needs little, since anything else may be what failed."""
    reset()
    panel = Panel("ST7789")  # Its set-up is only what both panels share.
    show(panel, memoryview(bytearray(2 * WIDTH * 8)), Theme(stored=False), "Failed", cause)
    panel.light(_FAILURE_BRIGHTNESS)


def _lit_pixels(text: str) -> list:
    """framebuf has one font, of 8 by 8, and cannot enlarge it."""
    width = 8 * len(text)
    small = FrameBuffer(bytearray(width), width, 8, MONO_HLSB)
    small.text(text, 0, 0, 1)
    return [(x, y) for y in range(8) for x in range(width) if small.pixel(x, y)]
