"""The tool that finds something in the library and plays it."""

import random
import re
from functools import partial
from itertools import islice, takewhile
from typing import Annotated, Literal

from pydantic import Field

from roomtone import (
    Choices,
    Confirm,
    Intent,
    NotFoundError,
    Record,
    Result,
    RoomtoneError,
    SlotType,
    Tool,
    Turn,
    pick,
    tool,
)
from roomtone_plugins.music import examples
from roomtone_plugins.music.control import MUSIC, Controller
from roomtone_plugins.music.library import KIND_WORDS, Library, is_one_album
from roomtone_plugins.music.names import LONGEST_NAME, SURE, Entry, Kind

MOST_KNOWN = 300
_PLAY = re.compile(r"(?i)(?:play|put on|listen to) (?P<name>.+?)[.!]?")
_NOT_A_TITLE = (
    r"^(?:(?:some|the|my|a) )?(?:music|songs?|radio|something(?: else)?|anything|it(?: again)?"
    r"|(?:next|previous|last)(?: \w+)?)$"
)
"""A large library has a song of each of these names, and it is not what is meant."""

Wanted = Literal[Kind, "station"]


class Jukebox:
    def __init__(self, library: Library | None, controller: Controller, *, patient: bool) -> None:
        """A `patient` one waits for the library before it judges a name."""
        self._patient = patient
        self._library = library
        self._controller = controller
        self._offered: dict[str, Entry] = {}
        """What the last question gave as choices."""

    async def play(
        self, name: str, kind: Wanted | None, shuffle: bool, turn: Turn
    ) -> Result | Confirm:
        library = self._library
        if not (name or kind or shuffle) and (not library or await self._controller.is_paused()):
            return await self._controller.obey("resume", None, "", turn)
        if not library:
            raise RoomtoneError(
                "I can pause and skip what is playing, but I can only choose music through MPD."
                " To set that up, run roomtone setup."
            )
        names = await library.refresh()
        of_kind = "playlist" if kind == "station" else kind
        if name in self._offered:
            return await self._start(library, self._offered[name], shuffle)
        if not name and of_kind == "playlist":
            saved = list(takewhile(lambda entry: entry.kind == "playlist", names))
            if kind == "station":
                saved = [e for e in saved if "://" in "".join((await library.files(e))[:1])]
            if not saved:
                raise NotFoundError(f"MPD has no {kind} saved.")
            return await self._start(library, self._one_of(saved), shuffle)
        if not name:
            return await self._start(library, None, shuffle)
        matches = library.find(name, of_kind)
        if kind == "station":  # The word may be a part of its name.
            matches = matches or library.find(f"{name} radio", of_kind)
        if not matches:
            what = f"{'an' if kind[0] == 'a' else 'a'} {kind} called {name}" if kind else name
            raise NotFoundError(f"I couldn't find {what} in your music.")
        entry = await self._likeliest(library, [match.entry for match in matches])
        start = partial(self._start, library, entry, shuffle)
        return await start() if matches[0].score >= SURE else Confirm(f"play {entry}", start)

    async def _likeliest(self, library: Library, entries: list[Entry]) -> Entry:
        # Of one artist's editions, the plain one.
        entries = list({e.artist: e for e in sorted(entries, key=lambda e: -len(e.name))}.values())
        whole = entries[0]._replace(artist="")
        if entries[1:] and whole.kind == "album" and is_one_album(await library.files(whole)):
            return whole
        return self._one_of(sorted(entries))

    def _one_of(self, entries: list[Entry]) -> Entry:
        records = [
            Record(str(entry), str(entry) if entry.artist else entry.name) for entry in entries
        ]
        self._offered = {r.reference: entry for r, entry in zip(records, entries, strict=True)}
        return self._offered[pick("", records, parameter="name", none="").reference]

    async def _start(self, library: Library, entry: Entry | None, shuffle: bool) -> Result:
        if not (files := await library.files(entry)):
            raise NotFoundError(f"There is nothing in {entry or 'your music'}.")
        undo = await library.play(random.sample(files, len(files)) if shuffle else files)
        await self._controller.started()
        return Result(f"Playing {entry or 'your music'}.", MUSIC, undo)

    async def has(self, words: str) -> bool | None:
        """None rather than False for an unknown name, so that the tool can say it is missing."""
        if self._library and self._patient and self._library.names is None:
            await self._library.refresh()
        return bool(self._library and self._library.has(words)) or None

    async def names(self) -> list[str]:
        names = self._library and self._library.names
        entries = list(islice(names, MOST_KNOWN)) if names else []
        return [entry.name for entry in reversed(entries) if entry.kind != "song"]

    def tool(self) -> Tool:
        @tool(
            ability="play music",
            phrase=_phrase,
            examples=examples.PLAY,
            counter_examples=examples.NOT_PLAY,
        )
        async def play_media(
            turn: Turn,
            name: Annotated[
                str, Field(max_length=LONGEST_NAME), SlotType(exists=self.has, names=self.names)
            ] = "",
            kind: Annotated[Wanted | None, Choices(KIND_WORDS)] = None,
            shuffle: bool = False,
        ) -> Result | Confirm:
            """Play an artist, album, song, genre, playlist or station from the user's own music.

            `name` may say who it is by: "Help by the Beatles". With none, anything is played.
            """
            return await self.play(name, kind, shuffle, turn)

        return play_media

    def intent(self, play_media: Tool) -> Intent:
        """A title may be any words at all: "Let It Be", or "Stop and Think"."""

        def if_known(slots: dict[str, str]) -> dict[str, str] | None:
            name = slots["name"]
            is_other = re.search(_NOT_A_TITLE, name, re.IGNORECASE)
            found = self._library and not is_other and self._library.find(name, exactly=True)
            return slots if found else None

        return Intent(play_media, [_PLAY], if_known)


def _phrase(name: str, kind: Wanted | None, shuffle: bool) -> str:
    what = f"the {kind} {name}".strip() if kind else name or "some music"
    return f"{'shuffle' if shuffle else 'play'} {what}"
