"""Failures as one line that a person can act on, and that never shows a key."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import quote

SHORTEST_SECRET = 6
"""To blank a shorter one would eat ordinary words."""
_secrets: list[str] = []


def keep_secret(secret: str) -> None:
    """From now on, this process blanks it in every error, log line and tool's result."""
    if len(secret) >= SHORTEST_SECRET:
        forms = {secret, quote(secret, safe=""), json.dumps(secret)[1:-1], *_secrets}
        _secrets[:] = sorted(forms, key=len, reverse=True)


def without_secrets(text: str) -> str:
    for secret in _secrets:
        text = text.replace(secret, "***")
    return text


class RoomtoneError(Exception):
    """An expected failure. Its message is one line: the cause, then the remedy if there is one."""

    def __str__(self) -> str:
        return without_secrets(super().__str__())


class MisuseError(RoomtoneError):
    """The command or its settings are wrong, so trying again cannot help."""


class NotFoundError(MisuseError):
    """What was named does not exist. A route that raises it answers 404."""


class ConflictError(MisuseError):
    """It could have been done at another time, or in another state. A route answers 409."""


class TurnedOffError(RoomtoneError):
    """The settings choose no engine for a job that was wanted."""


class CutShortError(RoomtoneError):
    """A model reached its limit of tokens in the middle of an answer."""


class NotRunningError(RoomtoneError):
    def __init__(self) -> None:
        super().__init__("Roomtone is not running. Start it with `roomtone`.")


def root_cause(error: BaseException) -> BaseException:
    """The first failure inside any exception groups that nurseries have wrapped it in."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return error


def describe(error: BaseException) -> str:
    """Any failure as one line."""
    match root_cause(error):
        case RoomtoneError() as cause:
            text = str(cause)
        case OSError(strerror=str()) as cause:
            text = f"{cause.filename}: {cause.strerror}" if cause.filename else f"{cause.strerror}"
        case cause:
            text = f"{type(cause).__name__}: {cause}".removesuffix(": ")
    return " ".join(without_secrets(text).split())


@contextmanager
def ungrouped() -> Iterator[None]:
    """Around a nursery that is an implementation detail: raise its failure, not a group."""
    try:
        yield
    except ExceptionGroup as group:
        cause = root_cause(group)
        raise cause from cause.__cause__
