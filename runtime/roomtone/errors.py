"""Failures as one line that a person can act on, and that never shows a key."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from urllib.parse import quote

SHORTEST_SECRET = 6
"""To blank a shorter one would eat ordinary words."""
_secrets: list[str] = []
_INVALID = {
    "missing": "it is missing",
    "extra_forbidden": "there is no such thing to set",
    "json_invalid": "it is not JSON",
    "string_too_long": "it is over the limit of {max_length:,} characters",
    "string_too_short": "it needs at least {min_length:,} characters",
    "too_long": "it is over the limit of {max_length:,} items",
    "too_short": "it needs at least {min_length:,} items",
    "greater_than": "it must be more than {gt}",
    "greater_than_equal": "it must be at least {ge}",
    "less_than": "it must be less than {lt}",
    "less_than_equal": "it must be at most {le}",
    "string_type": "it must be text, in quotes",
    "string_pattern_mismatch": "it is not written in the right form",
    "list_type": "it must be a list",
    **dict.fromkeys(("literal_error", "enum"), "it must be {expected}"),
    **dict.fromkeys(("bool_type", "bool_parsing"), "it must be true or false"),
    **dict.fromkeys(("int_type", "int_parsing", "int_from_float"), "it must be a whole number"),
    **dict.fromkeys(("float_type", "float_parsing", "finite_number"), "it must be a number"),
    **dict.fromkeys(
        ("dict_type", "model_type", "model_attributes_type"), "it must hold keys and their values"
    ),
}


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

    remedy = ""
    """Further advice that suits a screen, and is too long to be spoken."""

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


def describe_invalid(problem: Mapping[str, Any]) -> str:
    """One of a pydantic `ValidationError`'s `errors()`, as a plain clause: "it cannot be empty"."""
    kind, limits = problem["type"], problem.get("ctx", {})
    if kind == "value_error":  # These are a validator's own words.
        return str(limits["error"]).removesuffix(".")
    if limits.get("min_length") == 1:
        return "it cannot be empty"
    return _INVALID.get(kind, "that is not a value that it can have").format_map(limits)


def describe_with_remedy(error: BaseException) -> str:
    """As `describe`, for the reason of a `Health` event."""
    cause, text = root_cause(error), describe(error)
    remedy = cause.remedy if isinstance(cause, RoomtoneError) else ""
    return f"{text.removesuffix('.')}. {remedy}" if remedy else text


@contextmanager
def ungrouped() -> Iterator[None]:
    """Around a nursery that is an implementation detail: raise its failure, not a group."""
    try:
        yield
    except ExceptionGroup as group:
        cause = root_cause(group)
        raise cause from cause.__cause__
