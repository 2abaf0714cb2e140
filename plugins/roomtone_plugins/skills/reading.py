"""Reads out many things a part at a time."""

from collections.abc import Callable, Sequence

from roomtone import Turn

LONGEST_PART = 10_000
"""Well within what a tool's result may hold."""


def in_parts(
    turn: Turn,
    things: Sequence[str],
    at_once: int,
    kind: str,
    say: Callable[[Sequence[str]], str] = " ".join,
) -> str:
    """The first part, and how many things remain. "Go on" gets the others."""
    size = max(1, min(at_once, LONGEST_PART // max(map(len, things), default=1)))
    parts = []
    for start in range(0, len(things), size):
        left = len(things) - start - size
        more = f"is 1 more {kind}" if left == 1 else f"are {left} more {kind}s"
        ending = f' There {more}. Say "go on" for more.' * (left > 0)
        parts.append(say(things[start : start + size]) + ending)
    turn.keep_for_later(parts[1:])
    return "".join(parts[:1])
