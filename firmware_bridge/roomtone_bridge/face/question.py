"""An invite or an approval: the whole screen, with a yes and a no."""

from roomtone_bridge.face.canvas import Box, Canvas
from roomtone_bridge.face.palette import mix
from roomtone_bridge.face.styles.base import Style
from roomtone_bridge.face.text import shorten, wrap
from roomtone_bridge.scene import Card, Scene
from roomtone_bridge.touch import NO_BUTTON, YES_BUTTON

FACE = (46, 40, 0.42)
"""Where the face goes, and its size."""
PAGE_SECONDS = 4
LINES = 4


def draw_question(canvas: Canvas, style: Style, scene: Scene, card: Card) -> None:
    colours = style.colours
    # A short question is set large.
    font = style.medium if len(wrap(card.text, style.medium, 296)) <= LINES else style.small
    lines = wrap(card.text, font, 296)
    pages = max(1, -(-len(lines) // LINES))
    page = int(scene.card_age // PAGE_SECONDS) % pages
    for number, line in enumerate(lines[page * LINES :][:LINES]):
        canvas.text(colours.text, 12, 100 + 22 * number, line.text, font, align=0)

    guarded = card.kind == "approval"
    hint = "Hold to agree" if guarded else "Invites you"
    hint += f" · {page + 1} of {pages}" if pages > 1 else ""
    canvas.text(colours.text, 90, 38, shorten(card.title, style.medium, 186), style.medium, align=0)
    canvas.text(colours.faint, 90, 58, hint, style.small, align=0)

    style.plate(canvas, colours.accent, YES_BUTTON)
    if scene.hold:
        left, top, right, bottom = YES_BUTTON
        done, place = canvas.window((left, top, left + (right - left) * scene.hold, bottom))
        style.plate(done, mix(colours.accent, colours.text, 0.5), YES_BUTTON)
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
