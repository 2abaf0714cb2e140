"""Joins the keyboard and the screen to the assistant, using whichever of them there is."""

import io
import sys
from collections.abc import AsyncIterator
from contextlib import ExitStack
from functools import partial
from typing import Any, TextIO

import trio
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys

from roomtone import Controls, RoomtoneError, printable
from roomtone_plugins.terminal.keys import Keyboard, has_keyboard, open_keyboard
from roomtone_plugins.terminal.screen import Screen, card_keys, news, one_line

FRAME_SECONDS = 0.1
LONGEST_LINE = 8192
"""More than a request may be, so that the assistant's own refusal names the limit."""


class View:
    def __init__(self, controls: Controls, output: TextIO | None) -> None:
        self._controls = controls
        self._output = output
        self._screen: Screen | None = None
        self._typed: str | None = None
        self._changed = trio.Event()

    async def run(self) -> None:
        """Returns when the user quits."""
        async with self._controls.events() as records:
            name = (await self._controls.status()).name
            with ExitStack() as stack:
                keyboard = stack.enter_context(open_keyboard()) if has_keyboard() else None
                self._typed = "" if keyboard else None
                if self._output and self._output.isatty():
                    self._screen = Screen(self._output, name)
                    stack.enter_context(self._screen.live)
                async with trio.open_nursery() as nursery:
                    nursery.start_soon(self._follow, records)
                    if self._screen:
                        nursery.start_soon(self._draw, self._screen)
                    if keyboard:
                        await self._read_keys(keyboard, nursery)
                        nursery.cancel_scope.cancel()
                    elif sys.stdin and not sys.stdin.isatty():
                        await self._read_lines()

    async def _follow(self, records: AsyncIterator[dict[str, Any]]) -> None:
        async for record in records:
            if self._screen:
                self._screen.show(record)
                self._changed.set()
            elif not record.get("private") and (line := news(record)):
                self._note(line)

    async def _draw(self, screen: Screen) -> None:
        while True:
            self._changed = trio.Event()
            screen.draw(await self._controls.status(), self._typed)
            with trio.move_on_after(FRAME_SECONDS):
                await self._changed.wait()

    async def _read_keys(self, keyboard: Keyboard, nursery: trio.Nursery) -> None:
        while keys := await keyboard.read():
            for press in keys:
                if press.key is Keys.ControlC or (press.key is Keys.ControlD and not self._typed):
                    return
                if press.key is Keys.Escape:
                    await self._controls.stop("escape")
                elif press.key in {Keys.ControlY, Keys.ControlA, Keys.ControlN}:
                    nursery.start_soon(self._answer, press.key[-1].upper())
                elif press.key in {Keys.ControlM, Keys.ControlJ}:
                    line, self._typed = self._typed or "", ""
                    nursery.start_soon(self._tell, line)
                else:
                    self._typed = _edit(self._typed or "", press)[:LONGEST_LINE]
            self._changed.set()

    async def _read_lines(self) -> None:
        # Unbuffered: a thread left waiting in a buffered read would hold up the exit.
        stdin = io.TextIOWrapper(io.FileIO(0, closefd=False), "utf-8-sig", "surrogateescape")
        read_line = partial(stdin.readline, LONGEST_LINE)
        mid_line = False
        while line := await trio.to_thread.run_sync(read_line, abandon_on_cancel=True):
            if not mid_line:  # The rest of a line that was refused is not a new request.
                await self._tell(line.removesuffix("\n"))
            mid_line = not line.endswith("\n")

    async def _tell(self, line: str) -> None:
        try:
            if line.strip() and (answer := await self._controls.tell(line)) and not self._screen:
                self._note(answer)
        except RoomtoneError as error:
            self._note(str(error))

    async def _answer(self, letter: str) -> None:
        """Only a lone question: with two open, the key could answer the wrong one."""
        try:
            status = await self._controls.status()
            if choice := card_keys(status).get(letter):
                await self._controls.choose(*choice)
            elif len(status.confirmations) == 1 and letter != "A":
                await self._controls.confirm(next(iter(status.confirmations)), letter == "Y")
        except RoomtoneError as error:
            self._note(str(error))

    def _note(self, text: str) -> None:
        if self._screen:
            self._screen.note(text)
        elif self._output:
            self._output.write(f"{printable(text)}\n")


def _edit(line: str, press: KeyPress) -> str:
    match press.key:
        case Keys.ControlH:
            return line[:-1]
        case Keys.ControlU:
            return ""
        case Keys.ControlW:
            return line[: line.rstrip().rfind(" ") + 1]
        case Keys.BracketedPaste:
            return line + one_line(" ".join(press.data.split()))
        case Keys():
            return line
    return line + one_line(press.data)
