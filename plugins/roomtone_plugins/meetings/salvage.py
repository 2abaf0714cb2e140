"""Keeps what is sound of a model's update to a canvas, when a part of it is not."""

import re
from collections.abc import Mapping, Sequence
from copy import deepcopy
from typing import Any

from pydantic import BaseModel, ValidationError

Place = Sequence[str | int]


def sound_parts(
    model: type[BaseModel], canvas: Mapping[str, Any], update: Mapping[str, Any]
) -> tuple[dict[str, Any], list[str]]:
    """The update without what `model` refuses, and the names of the parts that were left out."""
    kept, left_out = deepcopy(dict(update)), dict[str, None]()
    while kept:
        try:
            model.model_validate({**canvas, **kept})
            break
        except ValidationError as error:
            place = _reachable(kept, error.errors()[0]["loc"]) or [next(iter(kept))]
        left_out[in_words(place)] = None
        _take_back(kept, canvas, place)
    return kept, list(left_out)


def in_words(place: Place) -> str:
    """("socialCard", "hashtags", 0) is "social card hashtags 1"."""
    parts = (str(part + 1) if isinstance(part, int) else part for part in place)
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", " ".join(parts)).lower()


def _reachable(value: Any, place: Place) -> Place:
    """As much of the place as is there. A missing key is a fault of what should hold it."""
    for depth, key in enumerate(place):
        keys = value if isinstance(value, dict) else ()
        if key not in (range(len(value)) if isinstance(value, list) else keys):
            return place[:depth]
        value = value[key]
    return place


def _take_back(new: Any, old: Any, place: Place) -> None:
    """The old value comes back if there is one. Otherwise the part goes, to take its default."""
    key, *deeper = place
    # The items of two lists need not be the same things.
    before = old.get(key) if isinstance(old, Mapping) else None
    if deeper:
        _take_back(new[key], before, deeper)
        if new[key] != []:
            return
    if before is None or before == new[key]:
        del new[key]
    else:
        new[key] = deepcopy(before)
