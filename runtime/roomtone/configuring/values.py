"""Checks new values against a plugin's schema, and words each refusal plainly."""

from collections.abc import Mapping
from dataclasses import replace

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from roomtone.errors import MisuseError, describe_invalid
from roomtone.loading.configuration import Configuration
from roomtone.running.keys import keep_keys_in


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
    words = describe_invalid(problem)
    return f"It {words}." if words.startswith("must ") else f"{words[:1].upper()}{words[1:]}."
