"""A meeting that stands in for the browser's tab, on the virtual clock."""

from collections import deque
from contextlib import asynccontextmanager
from dataclasses import replace
from itertools import count

import numpy as np
import trio

from roomtone import SAMPLE_RATE, Audio
from roomtone_plugins.meet.view import Control, Row, Tile, View

LINK = "http://127.0.0.1:9/abc-defg-hij"
OWNER = "Ada Lovelace"


def controls(*labels):
    return [Control(number, label) for number, label in enumerate(labels)]


def tiles(*names):
    return [Tile(str(number), name) for number, name in enumerate(names)]


class Meeting:
    def __init__(self):
        self.page = View(controls("Turn off captions", "Leave call"))
        self.tiles = ["Jarvis", f"{OWNER} (Host)", "Bob", "Eve"]
        self.rows = deque(maxlen=12)
        self.covered_by = None
        self.pressed = []
        self.failure = None
        self.tabs_open = 0
        self._tile_ids, self._joins = {}, count()
        self._ends_at = 0
        self._row_count = 0
        self._sound = []

    @asynccontextmanager
    async def open_tab(self, *_, **__):
        self.tabs_open += 1
        try:
            yield self
        finally:
            self.tabs_open -= 1

    def show(self, page):
        self.page, self.tiles, self.rows = page, [], None

    async def say(self, speaker, text, then=0):
        """A new row, which grows as the words are spoken."""
        self._row_count += 1
        number, words = self._row_count, text.split()
        self.rows.append(Row(number, speaker, words[0]))
        for length in range(1, len(words) + 1):
            place = [row.id for row in self.rows].index(number)
            self.rows[place] = Row(number, speaker, " ".join(words[:length]))
            await trio.sleep(0.3)
        await trio.sleep(then)

    def sound(self, device, text):
        """Speech with no captions, as the scripted recogniser knows it."""
        for word in text.split():
            device.words.append(word)
            self._sound += [0.1 + len(device.words) * 1e-5] * 2

    @property
    def is_speaking(self):
        return trio.current_time() < self._ends_at

    # What follows is the tab's side.

    async def go(self, link):
        self.link = link

    async def look(self):
        if self.failure:
            raise self.failure
        if self.covered_by:
            return self.covered_by
        rows = None if self.rows is None else list(self.rows)
        # As in Meet, someone who has gone and come back has a new id.
        self._tile_ids = {
            name: self._tile_ids.get(name) or f"device {next(self._joins)}" for name in self.tiles
        }
        shown = [Tile(self._tile_ids[name], name) for name in self.tiles]
        return replace(self.page, tiles=shown, rows=rows)

    async def press(self, control):
        self.pressed.append(control.label)

    async def screenshot(self):
        return b"picture"

    async def play(self, audio):
        self._ends_at = max(self._ends_at, trio.current_time()) + audio.seconds
        return self._ends_at - trio.current_time()

    def flush(self):
        self._ends_at = 0

    def show_thinking(self, thinking):
        pass

    async def hear(self):
        level = self._sound.pop(0) if self._sound else 0
        return Audio(np.full(SAMPLE_RATE // 5, level, np.float32))


class InCall:
    """An assistant in that meeting."""

    def __init__(self, assistant, meeting):
        self.assistant, self.meeting, self.api = assistant, meeting, assistant.api
        self.model = assistant.model

    async def join(self, **request):
        answer = await self.api.post("meet/join", json={"url": LINK, "owner": OWNER} | request)
        return answer.raise_for_status().json()

    async def enter(self):
        await self.join()
        await self.assistant.until(lambda: self.spoken)
        return self

    async def answer_to(self, speaker, text, wait=10):
        before = len(self.spoken)
        await self.meeting.say(speaker, text, then=wait)
        return " ".join(self.spoken[before:])

    async def ending(self, within=120):
        await self.assistant.until(lambda: self.states[-1:] == ["over"], within)
        return self.assistant.named("meet_call")[-1]

    async def record(self, number=1):
        return (await self.api.get(f"meet/calls/{number}")).json()

    async def lines(self, kind):
        lines = (await self.record())["lines"]
        return [(line["speaker"], line["text"]) for line in lines if line["kind"] == kind]

    def cards(self, kind):
        return {key: card for key, card in self.assistant.status.cards.items() if card.kind == kind}

    async def choose(self, kind, choice):
        await self.assistant.until(lambda: self.cards(kind))
        (card,) = self.cards(kind)
        await self.assistant.controls.choose(card, choice)

    @property
    def states(self):
        return [event["state"] for event in self.assistant.named("meet_call")]

    @property
    def spoken(self):
        return [e["text"] for e in self.assistant.named("spoken") if e["channel"] == "meet"]

    @property
    def prompt(self):
        return "\n".join(message.text for message in self.model.prompts[-1])
