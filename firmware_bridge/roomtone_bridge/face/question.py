"""An invite or an approval: the whole screen, with a yes and a no."""

from roomtone_bridge.face.canvas import Box, Canvas
from roomtone_bridge.face.palette import mix
from roomtone_bridge.face.styles.base import Style
from roomtone_bridge.face.text import shorten, wrap
from roomtone_bridge.scene import Card, Scene
from roomtone_bridge.screen import NO_BUTTON, YES_BUTTON

FACE = (50, 43, 0.5)
"""Where the face goes, and its size."""
PAGE_SECONDS = 4
LINES, LINE_HEIGHT = 4, 22
TITLE_WIDTH = 184


def draw_question(canvas: Canvas, style: Style, scene: Scene, card: Card) -> None:
    colours = style.colours
    font = style.medium
    lines = wrap(card.text, font, 296)
    pages = max(1, -(-len(lines) // LINES))
    page = int(scene.card_age // PAGE_SECONDS) % pages
    top = 103 + LINE_HEIGHT * max(LINES - len(lines), 0) // 2
    for number, line in enumerate(lines[page * LINES :][:LINES]):
        canvas.text(colours.text, 160, top + LINE_HEIGHT * number, line.text, font)

    hint = "Hold to agree" if card.kind == "approval" else "Touch to accept"
    hint += f" · {page + 1} of {pages}" if pages > 1 else ""
    title = wrap(card.title, font, TITLE_WIDTH)
    if len(title) > 1:
        canvas.text(colours.text, 98, 26, title[0].text, font, align=0)
    last = shorten(" ".join(line.text for line in title[1:] or title), font, TITLE_WIDTH)
    baseline = 48 if len(title) > 1 else 40
    canvas.text(colours.text, 98, baseline, last, font, align=0)
    canvas.text(colours.faint, 98, baseline + 21, hint, style.small, align=0)

    style.plate(canvas, colours.accent, YES_BUTTON)
    if scene.hold:
        left, top, right, bottom = YES_BUTTON
        done, place = canvas.window((left, top, left + (right - left) * scene.hold, bottom))
        style.plate(done, mix(colours.accent, colours.text, 0.3), YES_BUTTON)
        canvas.image.paste(done.image, place)
    _label(canvas, style, YES_BUTTON, card.choices[0], on_accent=True)
    if len(card.choices) > 1:
        style.plate(canvas, colours.panel, NO_BUTTON)
        _label(canvas, style, NO_BUTTON, card.choices[-1], on_accent=False)


def _label(canvas: Canvas, style: Style, box: Box, text: str, *, on_accent: bool) -> None:
    left, top, right, bottom = box
    colour = style.colours.ink_on(style.colours.accent) if on_accent else style.colours.text
    text = shorten(text, style.medium, right - left - 16)
    baseline = (top + bottom) / 2 + 0.35 * style.medium.size
    canvas.text(colour, (left + right) / 2, baseline, text, style.medium)
