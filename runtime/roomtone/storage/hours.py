"""Times of day in the settings."""

import re
import time as clock
from datetime import datetime, time
from typing import Annotated, TypeAlias

from pydantic import BeforeValidator

_WRITTEN = re.compile(r"(\d\d?)(?:[:.](\d\d))?(?::00)?\s*(?:([ap])\.?m\.?)?", re.IGNORECASE)


def _as_people_write_it(value: object) -> object:
    if isinstance(value, time):
        return value
    match = None if isinstance(value, float) else _WRITTEN.fullmatch(str(value).strip())
    if not match or (match[3] and not 1 <= int(match[1]) <= 12):
        raise ValueError('write a time of day, such as "22:30" or "7 am"')
    hour = int(match[1]) % 12 + 12 * (match[3].lower() == "p") if match[3] else int(match[1])
    return time(hour, int(match[2] or 0))


TimeOfDay: TypeAlias = Annotated[time, BeforeValidator(_as_people_write_it)]
"""A field for a local time, such as 22:30, 7 or 10 pm."""


def is_now_between(start: time, end: time) -> bool:
    """The span may cross midnight."""
    now = datetime.fromtimestamp(clock.time()).time()
    return not end <= now < start if start > end else start <= now < end
