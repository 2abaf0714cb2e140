"""What is written around the face: the band beneath it, and the badges in the corners."""

import math
from bisect import bisect_right
from datetime import datetime

from roomtone_bridge.face.canvas import Canvas
from roomtone_bridge.face.palette import ALERT, LIVE, WHITE, Colour, mix
from roomtone_bridge.face.styles.base import Style
from roomtone_bridge.face.text import shorten, wrap
from roomtone_bridge.scene import Card, Scene

BAND = (0, 180, 320, 234)
LINE_WIDTH = 300
LINE_HEIGHT = 26
SCROLL_STEPS = 3

_HEADINGS = {
    "starting": "Waking up",
    "listening": "Listening",
    "muted": "Muted",
    "held": "Busy",
    "cannot_hear": "I can't hear",
}


def draw_band(canvas: Canvas, style: Style, scene: Scene) -> None:
    """The state has the band when it has something to say. A card then moves to a corner."""
    card, state = scene.card, scene.state
    if card and (card.kind == "ringing" or state in ("idle", "held")):
        return _card(canvas, style, card, scene.time)
    if card:
        _card_badge(canvas, style, card, scene.time)
    if state == "speaking":
        _caption(canvas, style, scene)
    elif state == "thinking":
        _dots(canvas, style, scene.time)
    elif state in _HEADINGS:
        _heading(canvas, style, _HEADINGS[state], scene.caption)
    else:
        clock = f"{datetime.fromtimestamp(scene.time):%H:%M}"
        canvas.text(style.colours.text, 160, 222, clock, style.large)
    return None


def draw_mute_badge(canvas: Canvas, style: Style) -> None:
    x, y = canvas.edges[2] - 22, canvas.edges[1] + 22
    style.plate(canvas, ALERT, (x - 14, y - 14, x + 14, y + 14))
    style.crossed_microphone(canvas.at(x, y), WHITE)


def _card(canvas: Canvas, style: Style, card: Card, time: float) -> None:
    if card.kind == "ringing":
        _heading(canvas, style, card.title, "Touch to stop")
    elif card.kind == "call":
        _heading(canvas, style, "In a call", card.text or card.title)
        _badge(canvas, style, LIVE, "Call")
    elif card.ends_at is None:
        _heading(canvas, style, card.title, card.text)
    else:
        left = _countdown(card.ends_at, time)
        style.timer(canvas.at(156 - round(style.large.width(left) / 2), 199), style.colours.accent)
        canvas.text(style.colours.text, 177, 213, left, style.large)
        title = shorten(card.title, style.small, LINE_WIDTH)
        canvas.text(style.colours.faint, 160, 233, title, style.small)


def _card_badge(canvas: Canvas, style: Style, card: Card, time: float) -> None:
    if card.kind == "call":
        _badge(canvas, style, LIVE, "Call")
    elif card.ends_at is not None:
        _badge(canvas, style, style.colours.accent, _countdown(card.ends_at, time))


def _badge(canvas: Canvas, style: Style, light: Colour, text: str) -> None:
    corner = canvas.at(*canvas.edges[:2])
    font = style.small._replace(tabular=True)
    style.plate(corner, style.colours.panel, (8, 8, 40 + font.width(text), 34))
    style.dot(corner, light, 21, 21, 4)
    corner.text(style.colours.text, 30, 26, text, font, align=0)


def _countdown(ends_at: float, time: float) -> str:
    minutes, seconds = divmod(max(0, math.ceil(ends_at - time - 0.001)), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


def _heading(canvas: Canvas, style: Style, heading: str, remark: str) -> None:
    heading = shorten(heading, style.medium, LINE_WIDTH)
    canvas.text(style.colours.text, 160, 203 if remark else 214, heading, style.medium)
    if remark:
        remark = shorten(remark, style.small, LINE_WIDTH)
        canvas.text(style.colours.faint, 160, 226, remark, style.small)


def _dots(canvas: Canvas, style: Style, time: float) -> None:
    for number in range(3):
        height = max(0, math.sin(2 * math.pi * (time / 1.1 - number / 6)))
        colour = mix(style.colours.accent, style.colours.text, height / 2)
        style.dot(canvas, colour, 136 + 24 * number, 212 - round(12 * height), 6)


def first_line(style: Style, scene: Scene) -> float:
    """Two lines of a caption show. As the voice comes to a third, they slide up to make room."""
    lines = wrap(scene.caption, style.medium, LINE_WIDTH)
    said = math.inf if scene.scroll is None else scene.scroll
    reached = bisect_right(lines, said + 1, key=lambda line: line.start) - 1
    if reached < 2:
        return 0
    return reached - 2 + int(min(said + 2 - lines[reached].start, SCROLL_STEPS)) / SCROLL_STEPS


def _caption(canvas: Canvas, style: Style, scene: Scene) -> None:
    lines, top = wrap(scene.caption, style.medium, LINE_WIDTH), first_line(style, scene)
    sliding = top != int(top)
    band, place = canvas.window(BAND) if sliding else (canvas, None)
    for number in range(int(top), min(math.ceil(top) + 2, len(lines))):
        baseline = 200 + LINE_HEIGHT * (number - top)
        band.text(style.colours.text, 160, baseline, lines[number].text, style.medium)
    if sliding:
        canvas.image.paste(band.image, place)
