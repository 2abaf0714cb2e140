"""How alike words sound, going by their spelling."""

import re
from functools import lru_cache

import jellyfish

# A poor microphone loses voicing, and the difference between the nasals.
_ALIKE = str.maketrans("JBDGVZM", "XFTKFSN")


@lru_cache(4096)
def sound_of(words: str) -> str:
    """Its consonants: "skin milk" and "skim milk" have the same."""
    return jellyfish.metaphone(re.sub(r"[\W_]", "", words)).translate(_ALIKE)


def sound_distance(one: str, other: str) -> int:
    """How many of their consonants differ."""
    return jellyfish.levenshtein_distance(sound_of(one), sound_of(other))
