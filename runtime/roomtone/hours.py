"""Times of day in the settings."""

import re
import time as clock
from datetime import datetime, time
from typing import Annotated, TypeAlias

from pydantic import BeforeValidator


def _with_leading_zero(value: object) -> object:
    return re.sub(r"^(?=\d:)", "0", value.strip()) if isinstance(value, str) else value


TimeOfDay: TypeAlias = Annotated[time, BeforeValidator(_with_leading_zero)]
"""A field for a local time, such as 7:30 or 22:00."""


def is_now_between(start: time, end: time) -> bool:
    """The span may cross midnight."""
    start, end = start.replace(tzinfo=None), end.replace(tzinfo=None)
    now = datetime.fromtimestamp(clock.time()).time()
    return not end <= now < start if start > end else start <= now < end
