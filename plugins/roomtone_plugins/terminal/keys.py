"""Reads the keyboard, and tells Escape from the arrow keys, which begin with the same byte."""

import math
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import trio
from prompt_toolkit.input import Input, create_input
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys

SEQUENCE_SECONDS = 0.02
"""A terminal sends the bytes of one key together. If no more come in this time, it was Escape."""


def has_keyboard() -> bool:
    """A job in the background would be suspended for touching the terminal."""
    if sys.stdin is None or not sys.stdin.isatty():
        return False
    if sys.platform == "win32":
        return True
    try:
        return os.tcgetpgrp(sys.stdin.fileno()) == os.getpgrp()
    except OSError:  # It is not our controlling terminal, so job control does not apply.
        return True


class Keyboard:
    def __init__(self, source: Input) -> None:
        self._source = source
        self._may_be_waiting = False

    async def read(self) -> list[KeyPress]:
        """The next keys, or none once the terminal has gone."""
        while not self._source.closed:
            if keys := _without_chords(await self._next()):
                return keys
        return []

    async def _next(self) -> list[KeyPress]:
        if sys.platform == "win32":  # Its console cannot be waited for, and gives keys whole.
            await trio.sleep(SEQUENCE_SECONDS)
            return self._source.read_keys() + self._source.flush_keys()
        with trio.move_on_after(SEQUENCE_SECONDS if self._may_be_waiting else math.inf) as wait:
            await trio.lowlevel.wait_readable(self._source.fileno())
        self._may_be_waiting = not wait.cancelled_caught
        return self._source.read_keys() if self._may_be_waiting else self._source.flush_keys()


def _without_chords(keys: list[KeyPress]) -> list[KeyPress]:
    """Alt with a key, or a sequence that we do not know, arrives as Escape and more."""
    escape = next((i for i, press in enumerate(keys) if press.key is Keys.Escape), len(keys))
    if all(press.key is Keys.Escape for press in keys[escape:]):
        return keys
    return keys[:escape]


@contextmanager
def open_keyboard() -> Iterator[Keyboard]:
    """The terminal is restored however the block ends."""
    source = create_input()
    with source.raw_mode():
        yield Keyboard(source)
