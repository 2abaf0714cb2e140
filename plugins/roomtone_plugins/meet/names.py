"""People's names, as Meet shows them and as they are said."""

import re
from collections.abc import Collection

import jellyfish

from roomtone import fold, search_words

LEAST_LIKENESS = 0.75


def shown_name(name: str) -> str:
    return re.sub(r"\s*\((?:host|you)\)$", "", " ".join(name.split()), flags=re.IGNORECASE)


def identity(name: str) -> str:
    return fold(shown_name(name))


def spoken_name(name: str) -> str:
    """Without the pronouns, roles and emoji that people add to it."""
    bare = re.sub(r"\(.*?\)|\[.*?\]|\w+(?:/\w+)+|\s[|\u2013\u2014-]\s.*", " ", name)
    words = (re.search(r"\w(?:.*\w)?[\u0300-\u0dff]*\.?", word) for word in bare.split())
    return " ".join(word[0] for word in words if word)


def first_name(name: str) -> str:
    """Not a title or an initial. Empty if the name has no word."""
    return next((word for word in spoken_name(name).split() if not word.endswith(".")), "")


def meant_by(said: str, names: Collection[str]) -> set[str]:
    """People are called by their whole name or a part of it, and captions drop the accents."""
    words = set(search_words(said))
    return {name for name in names if words <= set(search_words(spoken_name(name)))}


def nearest(wanted: str, names: Collection[str]) -> str:
    """The name that `wanted` may be a slip for. Empty if none is like it."""

    def likeness(name: str) -> float:
        ours, theirs = (search_words(spoken_name(each)) for each in (wanted, name))
        shared = len(set(ours) & set(theirs))
        return shared + jellyfish.jaro_winkler_similarity(" ".join(ours), " ".join(theirs))

    best = max(names, key=likeness, default="")
    return best if likeness(best) >= LEAST_LIKENESS else ""
