"""Finds a name among tens of thousands, by its spelling, its sound or a part of it. No I/O."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

from roomtone import sound_distance, sound_of, spell_number

Kind = Literal["playlist", "artist", "genre", "album", "song"]
KINDS: tuple[Kind, ...] = ("playlist", "artist", "genre", "album", "song")
"""Where a name is of several kinds, the first is meant."""

SURE = 0.72
POSSIBLE = 0.6
"""Between the two, it asks first."""
LONGEST_NAME = 200
MOST_COMPARED = 150
SHORTEST_LOOSE_SOUND = 3
"""With fewer consonants than this, a change of one makes another word altogether."""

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
    return (
        f" {spell_number(value, 'ordinal' if ending else 'year' if value > 1099 else 'cardinal')} "
    )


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
    def __init__(self, entries: Iterable[Entry]) -> None:
        """It takes seconds for a large library, so make it off the event loop."""
        self.entries = sorted(dict.fromkeys(entries), key=lambda entry: KINDS.index(entry.kind))
        index = defaultdict[str, list[int]](list)
        for number, entry in enumerate(self.entries):
            keys = set[str]()
            for words in _forms(entry.name):
                letters = "".join(words)
                keys |= {f"={letters}", f"~{sound_of(letters)}", *words}
            for key in keys:
                index[key].append(number)
        # Tuples of numbers, which the garbage collector does not have to walk.
        self._index = {key: tuple(numbers) for key, numbers in index.items()}

    def find(self, name: str, kind: Kind | None = None, artist: str = "") -> list[Match]:
        """The best first."""
        if not (said := words_of(name)):
            return []
        by, matches = words_of(artist), list[Match]()
        fits_artist: dict[str, float] = {}
        scores: dict[str, float] = {}
        for entry in self._candidates(said):
            if kind not in {None, entry.kind} or (by and not entry.artist):
                continue
            if entry.name not in scores:
                if len(scores) == MOST_COMPARED:
                    break
                scores[entry.name] = likeness(said, entry.name)
            if (score := scores[entry.name]) < POSSIBLE:
                continue
            if by and entry.artist not in fits_artist:
                fits_artist[entry.artist] = likeness(by, entry.artist)
            if not by or fits_artist[entry.artist] >= POSSIBLE:
                matches.append(Match(score, entry))
        return sorted(matches, key=lambda match: (-match.score, KINDS.index(match.entry.kind)))

    def _candidates(self, said: list[str]) -> Iterator[Entry]:
        """The likeliest first."""
        letters = "".join(said)
        sound, index = sound_of(letters), self._index
        holding = sorted((index.get(word, ()) for word in said), key=len)
        near = _near(sound) if len(sound) >= SHORTEST_LOOSE_SOUND else []
        groups = [
            index.get(f"={letters}", ()),
            index.get(f"~{sound}", ()) if sound else (),
            sorted(set(holding[0]).intersection(*holding[1:])),
            sorted(number for each in near for number in index.get(f"~{each}", ())),
        ]
        # Artists and the like come before songs, of which a short sound may fit thousands.
        numbers = dict.fromkeys(number for group in groups for number in group)
        exact = set(groups[0])
        entries = self.entries
        ranked = sorted(numbers, key=lambda n: (n not in exact, entries[n].kind in KINDS[3:]))
        return (entries[number] for number in ranked)


def _near(sound: str) -> set[str]:
    """Every sound that is one consonant away."""
    return {
        f"{sound[:at]}{new}{sound[at + dropped :]}"
        for at in range(len(sound) + 1)
        for dropped in (0, 1)
        for new in ("", *_CONSONANTS)
    }
