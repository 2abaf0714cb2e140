"""Finds a name among tens of thousands, by its spelling, its sound or a part of it. No I/O."""

import re
import unicodedata
from array import array
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from functools import cache, partial
from typing import Literal, NamedTuple

import numpy as np

from roomtone import sound_distance, sound_of, spell_number

Kind = Literal["playlist", "artist", "genre", "album", "song"]
KINDS: tuple[Kind, ...] = ("playlist", "artist", "genre", "album", "song")
"""Where a name is of several kinds, the first is meant."""

SURE = 0.72
POSSIBLE = 0.6
"""Between the two, it asks first."""
LONGEST_NAME = 200
MOST_COMPARED = 100
SHORTEST_LOOSE_SOUND = 3
"""With fewer consonants than this, a change of one makes another word altogether."""
LONGEST_LOOSE_SOUND = 30

_CONSONANTS = "FHKLNRSTWXYP0AEIOU"
_LETTERS = str.maketrans(
    {"ø": "o", "æ": "ae", "œ": "oe", "ð": "d", "þ": "th", "ł": "l", "đ": "d", "$": "s"}
    | {"&": " and ", "+": " and ", "'": "", "\u2019": ""}
)
_SHORT = {"n": "and", "mr": "mister", "dr": "doctor", "st": "saint", "sgt": "sergeant"}
_SHORT |= {"pt": "part", "vol": "volume", "okay": "ok", "ii": "two", "iii": "three", "iv": "four"}
_ARTICLES = {"the", "a", "an", "my", "some"}
_EDITION = re.compile(r"(?i)\s*[([][^][()]*[])]|\s+(?:-|feat\.?|ft\.?|featuring)\s.*|, the$")


class Entry(NamedTuple):
    kind: Kind
    name: str
    artist: str = ""
    file: str = ""
    """For a song that has no title, and so goes by its file's name."""

    def __str__(self) -> str:
        own = f"the playlist {self.name}" if self.kind == "playlist" else self.name
        return f"{own} by {self.artist}" if self.artist else own


class Match(NamedTuple):
    score: float
    """1 for the same letters, whatever the accents, spaces and punctuation."""
    entry: Entry


def words_of(name: str) -> list[str]:
    text = unicodedata.normalize("NFKD", name[:LONGEST_NAME].casefold()).translate(_LETTERS)
    text = re.sub(r"[\u0300-\u036f]", "", text)
    text = re.sub(r"(?<!\d)([0-9]{1,4})(st|nd|rd|th|s)?(?!\d)", _spelt, text)
    words = [_SHORT.get(word, word) for word in re.findall(r"[^\W_]+", text)] or text.split()
    return words[1:] if words[1:] and words[0] in _ARTICLES else words


def _spelt(number: re.Match[str]) -> str:
    value, ending = int(number[1]), number[2]
    if ending == "s":  # "The 1980s" are the eighties.
        return f" {spell_number(value % 100 or value).removesuffix('y')}ies "
    if ending:
        return f" {spell_number(value, 'ordinal')} "
    return f" {spell_number(value, 'year' if value > 1099 else 'cardinal')} "


def likeness(said: list[str], name: str) -> float:
    """From 0 to 1. Consonants alone are too few to go by: "chess" has those of "jazz"."""
    return max(_likeness(said, words) for words in _forms(name))


def _forms(name: str) -> list[list[str]]:
    """Nobody says "(2011 Remaster)"."""
    bare = _EDITION.sub("", name[:LONGEST_NAME])
    return [words_of(name), *([words_of(bare)] if bare and bare != name else [])]


def _likeness(said: list[str], words: list[str]) -> float:
    ours, theirs = "".join(said), "".join(words)
    if ours == theirs:
        return 1.0
    distance = sound_distance(ours, theirs)
    letters = SequenceMatcher(None, ours, theirs).ratio() if distance <= 1 else 0
    by_sound = 0.35 + 0.6 * letters if not distance and letters >= 0.5 else 0.85 * letters
    is_part = f" {' '.join(said)} " in f" {' '.join(words)} " and len(ours) > 3
    return max(by_sound, (0.62 + 0.3 * len(ours) / len(theirs)) if is_part else 0)


class Names:
    """It holds no object that the garbage collector must walk, which would hold the event loop."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        """It takes seconds for a large library, so make it off the event loop."""
        unique = {(entry.kind, entry.name, entry.artist, entry.file): None for entry in entries}
        self._entries = [entry for kind in KINDS for entry in unique if entry[0] == kind]
        self._first_album = sum(entry[0] in KINDS[:3] for entry in self._entries)
        hashes, numbers = array("q"), array("q")
        for number, (_, name, _, _) in enumerate(self._entries):
            keys = set[str]()
            for words in _forms(name):
                letters = "".join(words)
                keys |= {f"={letters}", f"~{sound_of(letters)}", *words}
            hashes.extend(map(hash, keys))
            numbers.extend([number] * len(keys))
        order = np.argsort(hashes, kind="stable")
        self._hashes, self._numbers = np.asarray(hashes)[order], np.asarray(numbers)[order]

    def __iter__(self) -> Iterator[Entry]:
        """In the order of `KINDS`."""
        return map(Entry._make, self._entries)

    def find(self, name: str, kind: Kind | None, artist: str, *, exactly: bool) -> list[Match]:
        """The best first. It is much quicker to look only for the same letters."""
        if not (said := words_of(name)):
            return []
        by, matches = words_of(artist), list[Match]()
        fit_of_name, fit_of_artist = cache(partial(likeness, said)), cache(partial(likeness, by))
        for number in self._under(f"={''.join(said)}") if exactly else self._candidates(said):
            entry = Entry._make(self._entries[number])
            if fit_of_name.cache_info().misses > MOST_COMPARED:
                break
            is_possible = kind in {None, entry.kind} and fit_of_name(entry.name) >= POSSIBLE
            if is_possible and (not by or fit_of_artist(entry.artist) >= POSSIBLE):
                matches.append(Match(fit_of_name(entry.name), entry))
        return sorted(matches, key=lambda match: (-match.score, KINDS.index(match.entry.kind)))

    def _under(self, *keys: str) -> list[int]:
        hashes = [hash(key) for key in keys]
        starts = np.searchsorted(self._hashes, hashes, "left").tolist()
        ends = np.searchsorted(self._hashes, hashes, "right").tolist()
        spans = (span for span in zip(starts, ends, strict=True) if span[0] < span[1])
        return [number for start, end in spans for number in self._numbers[start:end].tolist()]

    def _candidates(self, said: list[str]) -> list[int]:
        """Artists and the like come first, because a short sound may fit thousands of songs."""
        sound = sound_of("".join(said))
        near = _near(sound) if SHORTEST_LOOSE_SOUND <= len(sound) <= LONGEST_LOOSE_SOUND else []
        numbers = [
            *(self._under(f"~{sound}") if sound else ()),
            *sorted(set.intersection(*(set(self._under(word)) for word in said))),
            *sorted(self._under(*(f"~{each}" for each in near))),
        ]
        return sorted(dict.fromkeys(numbers), key=lambda number: number >= self._first_album)


def _near(sound: str) -> set[str]:
    """Every sound that is one consonant away."""
    return {
        f"{sound[:at]}{new}{sound[at + dropped :]}"
        for at in range(len(sound) + 1)
        for dropped in (0, 1)
        for new in ("", *_CONSONANTS)
    }
