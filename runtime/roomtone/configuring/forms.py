"""Describes a plugin's steps as the fields of a form, with no key or secret address in them."""

from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from roomtone.app import App
from roomtone.configuring.key_files import variable_in_use
from roomtone.configuring.proposals import item_id
from roomtone.configuring.steps import Steps, is_key, is_wanted, label_of, names_key_file
from roomtone.configuring.values import as_stored
from roomtone.errors import describe, without_secrets
from roomtone.loading.setup_steps import SetupStep


@dataclass
class Field:
    key: str
    label: str
    hint: str
    fixed: bool
    """`--set` overrides it."""
    has_choices: bool
    kind: Literal["text", "number", "switch", "list", "key"] = "text"
    value: str | bool = ""
    """For a key, whether one is saved."""
    items: dict[str, str] = field(default_factory=dict)
    """What is shown of a list's items, by id."""
    variable: str = ""
    """The environment variable that gives the key."""


@dataclass(frozen=True)
class Section:
    table: str
    title: str
    has_sample: bool
    fields: list[Field]


async def describe_section(
    app: App, table: str, steps: Steps, overridden: Collection[str]
) -> Section:
    values = as_stored(app.configuration, table)
    fields = [
        await _field(app, step, values.get(key), key in overridden)
        for key, step in steps.items()
        if is_wanted(step) and not isinstance(values.get(key), dict)
    ]
    title = next((step.section for step in steps.values() if step.section), "")
    has_sample = any(step.sample for step in steps.values())
    return Section(table, title or table.replace("_", " ").capitalize(), has_sample, fields)


async def _field(app: App, step: SetupStep, value: Any, fixed: bool) -> Field:
    shown = Field(step.key, label_of(step), step.hint or step.question, fixed, bool(step.choices))
    match value:
        case str() if is_key(step.key):
            shown.kind, shown.hint, shown.has_choices = "key", step.hint, False
            shown.value = _holds_key(app, value) if names_key_file(step.key) else bool(value)
            shown.variable = "" if value else variable_in_use(step)
        case list():
            show = step.show_item or str
            shown.kind = "list"
            shown.items = {item_id(item): without_secrets(show(item)) for item in value}
        case _ if step.present:
            try:
                shown.value = without_secrets(await step.present())
            except Exception as error:  # One plugin must not cost the others their sections.
                shown.hint = describe(error)
        case bool():
            shown.kind, shown.value = "switch", value
        case int() | float():
            shown.kind, shown.value = "number", str(value).removesuffix(".0")
        case str():
            shown.value = without_secrets(value)
    return shown


def _holds_key(app: App, file: str) -> bool:
    try:
        path = app.paths.settings.parent / Path(file).expanduser()
        return bool(file) and path.stat().st_size > 0
    except (OSError, RuntimeError):
        return False
