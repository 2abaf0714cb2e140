"""The screen's size and a question's buttons, for drawing and for reading a touch."""

WIDTH, HEIGHT = 320, 240
NO_BUTTON = (12, 182, 154, 230)
YES_BUTTON = (166, 182, 308, 230)
_SLACK = 6


def answer_at(x: int, y: int) -> bool | None:
    """True on a question's yes, False on its no, and None elsewhere."""
    for answer, (left, top, right, _) in ((True, YES_BUTTON), (False, NO_BUTTON)):
        if left - _SLACK <= x < right + _SLACK and y >= top - _SLACK:
            return answer
    return None
