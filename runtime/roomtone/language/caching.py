"""A request is parsed hundreds of times as it is matched, and a call's transcript only once."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import TypeVar

Parsed = TypeVar("Parsed")

MOST_KEPT = 512
LONGEST_KEPT = 600
"""In characters."""


def cached_if_short(parse: Callable[[str], Parsed]) -> Callable[[str], Parsed]:
    short, latest = lru_cache(MOST_KEPT)(parse), lru_cache(2)(parse)

    @wraps(parse)
    def cached(text: str) -> Parsed:
        return short(text) if len(text) <= LONGEST_KEPT else latest(text)

    return cached
