"""Checks new values against a plugin's schema, and words each refusal plainly."""

from collections.abc import Mapping
from dataclasses import replace

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from roomtone.errors import MisuseError
from roomtone.loading.configuration import Configuration
from roomtone.running.keys import keep_keys_in

_REASONS = {
    "greater_than": "It must be more than {gt:g}.",
    "greater_than_equal": "It must be at least {ge:g}.",
    "less_than": "It must be less than {lt:g}.",
    "less_than_equal": "It must be at most {le:g}.",
    "string_too_long": "That is too long. The limit is {max_length} characters.",
    "string_too_short": "That is too short.",
    "too_long": "That is too many. The limit is {max_length}.",
    "too_short": "That is too few.",
    "float_parsing": "It must be a number.",
    "finite_number": "It must be a number.",
    "int_parsing": "It must be a whole number.",
    "bool_parsing": "It must be yes or no.",
    "literal_error": "It must be {expected}.",
    "enum": "It must be {expected}.",
}


class RefusedValueError(MisuseError):
    def __init__(self, key: str, reason: str) -> None:
        super().__init__(reason)
        self.key = key


def with_values(
    configuration: Configuration, table: str, values: Mapping[str, object]
) -> Configuration:
    """The configuration as it would be with these saved. It does not repeat its warnings."""
    keep_keys_in("", values)
    settings = configuration.settings
    if values:
        before = settings[table]
        try:
            after = before.model_validate(before.model_dump(exclude_unset=True) | dict(values))
            for key in values:
                after.__pydantic_validator__.validate_assignment(
                    after.model_copy(), key, getattr(after, key), context="saving"
                )
        except ValidationError as error:
            problem = error.errors()[0]
            key = str(next(iter(problem["loc"]), ""))
            raise RefusedValueError(key, _reason(problem)) from None
        settings = settings | {table: after}
    return replace(configuration, settings=settings, warnings=[])


def as_stored(configuration: Configuration, table: str) -> dict[str, object]:
    settings = configuration.settings.get(table)
    return settings.model_dump(mode="json") if settings else {}


def _reason(problem: ErrorDetails) -> str:
    """It never quotes the value, which could be a key that was pasted in the wrong place."""
    context = problem.get("ctx", {})
    if problem["type"] != "value_error":
        return _REASONS.get(problem["type"], "This setting cannot take that.").format(**context)
    words = str(context["error"]).rstrip(".")  # The plugin's own.
    return f"It {words}." if words.startswith("must ") else f"{words[:1].upper()}{words[1:]}."
