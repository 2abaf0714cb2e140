"""Devices in sentences."""

from collections.abc import Sequence

from roomtone import join_with_and

MOST_NAMES = 4


def names(titles: Sequence[str], most: int = MOST_NAMES) -> str:
    """As in "the Bed Light and the Fan". Those past `most` are only counted."""
    said = [title if title.lower().startswith("the ") else f"the {title}" for title in titles]
    if len(said) > most:
        said[most - 1 :] = [f"{len(said) - most + 1} others"]
    return join_with_and(said)


def sentence(titles: Sequence[str], rest: str, most: int = MOST_NAMES) -> str:
    """`rest` says "{is}" for the verb that agrees with them."""
    is_plural = len(titles) > 1 or (titles[0].endswith("s") and not titles[0].endswith("ss"))
    subject = names(titles, most)
    return f"T{subject[1:]} {rest.replace('{is}', 'are' if is_plural else 'is', 1)}."


def number(value: float) -> str:
    return f"{round(value, 1):g}"
