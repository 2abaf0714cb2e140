"""What MPD has to play, and putting some of it in the queue."""

import math
import random
import re
from collections.abc import Iterator
from functools import lru_cache, partial
from pathlib import PurePosixPath

import trio

from roomtone import RoomtoneError, Undo
from roomtone_plugins.music.mpd import Mpd, fields, quoted, songs, title_of
from roomtone_plugins.music.names import KINDS, SURE, Entry, Kind, Match, Names

MOST_QUEUED = 1000
MOST_UNTAGGED = 20_000
LISTING_SECONDS = 25
QUEUEING_SECONDS = 10
CHECK_EVERY_SECONDS = 60
"""A change that falls between two waits for one is found after this long."""

KIND_WORDS: dict[Kind, list[str]] = {
    "song": ["song", "track", "tune", "single"],
    "album": ["album", "record"],
    "artist": ["artist", "band", "group", "singer"],
    "genre": ["genre"],
    "playlist": ["playlist", "play list", "mix"],
}
_ANY = "music|songs?|tracks?|tunes?|stuff|something|anything|everything|hits"
_LISTINGS = [
    ["list", "title", "group", "artist"],
    ["list", "album", "group", "albumartist"],
    ["list", "genre"],
    ["listplaylists"],
    ["find", '(Title == "")', "window", f"0:{MOST_UNTAGGED}"],
]


class Library:
    def __init__(self, mpd: Mpd) -> None:
        self.names: Names | None = None
        """As last read. It outlasts a server that is down."""
        self._mpd = mpd
        self._version = ""
        self._reading = trio.Lock()
        self.find = lru_cache(16)(self._find)  # A request is looked up several times.

    async def refresh(self) -> Names:
        async with self._reading:
            news = await self._mpd.ask(["stats"], ["listplaylists"])
            version = repr([f for f in fields(news) if f[0] in {"db_update", "songs", "playlist"}])
            if self.names is None or version != self._version:
                answers = [await self._list(command) for command in _LISTINGS]
                self.names = await trio.to_thread.run_sync(
                    lambda: Names(_entries(*answers)), abandon_on_cancel=True
                )
                self._version = version
                self.find.cache_clear()
            return self.names

    async def _list(self, command: list[str]) -> str:
        return await self._mpd.ask(command, within=LISTING_SECONDS)

    async def changed(self) -> None:
        with trio.move_on_after(CHECK_EVERY_SECONDS):
            await self._mpd.ask(["idle", "database", "stored_playlist"], within=math.inf)

    def _find(self, words: str, kind: Kind | None = None, *, exactly: bool = False) -> list[Match]:
        """All that fit best, and equally well. They are of one kind."""
        if self.names is None:
            return []
        if not exactly and (exact := self._find(words, kind, exactly=True)):
            return exact
        best: list[Match] = []
        for reading in dict.fromkeys(_readings(words.strip(), kind)):
            found = self.names.find(*reading, exactly=exactly)
            if found and (not best or found[0].score > best[0].score):
                score, top = found[0]
                best = [m for m in found if m.score == score and m.entry.kind == top.kind]
        return best

    def has(self, words: str) -> bool:
        return any(match.score >= SURE for match in self.find(words)[:1])

    async def files(self, entry: Entry | None) -> list[str]:
        """In the order to play them. None is anything at all."""
        if entry and entry.kind == "playlist":
            answer = await self._list(["listplaylist", entry.name])
            return [value for name, value in fields(answer) if name == "file"]
        if entry and entry.file:
            return [entry.file]
        if entry and entry.kind in {"album", "song"}:
            wanted = _filter(entry.kind, entry)
            found = songs(await self._list(["find", wanted, "window", f"0:{MOST_QUEUED}"]))
            files = [song["file"] for song in sorted(found, key=_place)]
            return files[:1] if entry.kind == "song" else files
        answer = await self._list(
            ["list", "file", *([_filter(entry.kind, entry)] if entry else [])]
        )
        if entry and entry.kind == "artist":  # Some, such as an orchestra, are only on the cover.
            answer += await self._list(["list", "file", _filter("albumartist", entry)])
        return await trio.to_thread.run_sync(_shuffled, answer)

    async def play(self, files: list[str]) -> Undo:
        """Replace the queue and play it. Returns the undo that puts the old queue back."""
        status = dict(fields(await self._mpd.ask(["status"])))
        # Its lines are "0:file: name".
        queued = [file for _, file in fields(await self._list(["playlist"]))]
        undo = partial(self._put_back, queued, status)
        try:
            await self._queue(files, ["clearerror"], ["play", "0"])
        except RoomtoneError:
            await undo()
            raise
        return undo

    async def _put_back(self, files: list[str], status: dict[str, str]) -> str:
        if status["state"] == "stop":
            await self._queue(files)
            return "I've stopped it, and put the queue back."
        seek = ["seek", status["song"], status["elapsed"]]
        start = seek if "duration" in status else ["play", status["song"]]
        await self._queue(files, start, ["pause", str(int(status["state"] == "pause"))])
        return "I've put back what was on before."

    async def _queue(self, files: list[str], *then: list[str]) -> None:
        adding = (["add", file] for file in files)
        await self._mpd.ask(["clear"], *adding, *then, within=QUEUEING_SECONDS)


def _readings(words: str, kind: Kind | None) -> Iterator[tuple[str, Kind | None, str]]:
    """Each is a name, its kind and its artist. The whole comes first, for "Stand by Me"."""
    names = [(words, kind)]
    for each in KINDS:
        noun = "|".join(KIND_WORDS[each])
        marked = rf"(?:(?:the|my|an?) )?(?:{noun})(?: called| named)? (.+)|(.+) (?:{noun})"
        if found := re.fullmatch(marked, words, re.IGNORECASE):
            names.append((found[1] or found[2], each))
    some = rf"(?:(?:some|any|an?|all|all the) )?(?:(?:{_ANY}) )?(?:by|from|of) (.+)"
    if found := re.fullmatch(rf"{some}|(.+?)(?:['\u2019]s)? (?:{_ANY})", words, re.IGNORECASE):
        names.append((found[1] or found[2], None))
    for name, its_kind in names:
        yield name, its_kind, ""
    for name, its_kind in names:
        for joint in list(re.finditer(r"(?i),? (?:by|from) ", name))[-2:]:
            yield name[: joint.start()], its_kind, name[joint.end() :]
        if found := re.fullmatch(r"(.+?)['\u2019]s? (.+)", name):
            yield found[2], its_kind, found[1]
    if kind in {"song", "album"}:  # "A Queen song", or "a jazz record".
        yield words, "artist", ""
        yield words, "genre", ""
    elif kind == "playlist":
        yield words, "genre", ""


def _entries(titles: str, albums: str, genres: str, playlists: str, bare: str) -> Iterator[Entry]:
    listings: list[tuple[str, Kind, str]] = [(titles, "song", "Title"), (albums, "album", "Album")]
    listings += [(genres, "genre", "Genre"), (playlists, "playlist", "playlist")]
    for answer, kind, tag in listings:
        artist = ""
        for name, value in fields(answer):
            if name in {"Artist", "AlbumArtist"} and (artist := value):
                yield Entry("artist", artist)
            elif name == tag and value:
                yield Entry(kind, value, artist)
    for song in songs(bare):
        title = re.sub(r"^\d+[ ._-]+(?=\w)", "", title_of(song))
        yield Entry("song", title, song.get("Artist", ""), song["file"])


def _filter(tag: str, entry: Entry) -> str:
    own = f"({'title' if tag == 'song' else tag} == {quoted(entry.name)})"
    by = "albumartist" if entry.kind == "album" else "artist"
    return f"({own} AND ({by} == {quoted(entry.artist)}))" if entry.artist else own


def _place(song: dict[str, str]) -> tuple[int, int, str]:
    disc, track = (re.match(r"[0-9]*", song.get(tag, "")) for tag in ("Disc", "Track"))
    return int((disc and disc[0]) or 0), int((track and track[0]) or 0), song["file"]


def _shuffled(answer: str) -> list[str]:
    files = list({file for _, file in fields(answer)})
    return random.sample(files, min(len(files), MOST_QUEUED))


def is_one_album(files: list[str]) -> bool:
    """A compilation with no album artist is listed once for each artist, but has one folder."""
    return len({PurePosixPath(file).parent for file in files}) == 1
