"""What was typed in one section of the page, made into settings that can be tried."""

import hmac
import secrets
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

from roomtone.app import App, Mode
from roomtone.configuring.key_files import KeyFiles, addresses, checked_key
from roomtone.configuring.steps import Steps, declared_steps, is_key
from roomtone.configuring.values import RefusedValueError, as_stored, with_values
from roomtone.errors import MisuseError, NotFoundError
from roomtone.host import Host
from roomtone.loading.configuration import Configuration
from roomtone.loading.setup_steps import SetupStep

_SALT = secrets.token_bytes()


@dataclass(frozen=True)
class ListEdit:
    """The page is never told a list's items, so it cannot send the whole list back."""

    add: str = ""
    remove: tuple[str, ...] = ()


Answers = Mapping[str, str | bool | ListEdit]
"""Only the fields that were changed. An empty key removes the saved one."""


@dataclass(frozen=True)
class Proposal:
    table: str
    app: App
    """Has the new settings, and is not running."""
    steps: Steps
    values: dict[str, object]
    """What is to be stored in the settings file."""
    replaced: dict[str, object]
    own_values: dict[str, str]
    """For the steps whose plugin keeps the value itself."""
    withheld: list[str]
    """Keys that were left behind, because their address has changed."""


def item_id(item: object) -> str:
    return hmac.new(_SALT, str(item).encode(), "sha256").hexdigest()[:16]


def page_steps(app: App) -> dict[str, Steps]:
    """A key with no step gets one, or it could not be typed again for a new address."""
    tables = declared_steps(app)
    for table, steps in tables.items():
        for key, value in as_stored(app.configuration, table).items():
            if is_key(key) and isinstance(value, str):
                steps.setdefault(key, SetupStep(key=key, question=""))
    return tables


def propose(
    load: Callable[[], Configuration],
    table: str,
    answers: Answers,
    overridden: Collection[str],
    files: KeyFiles,
) -> Proposal:
    """Nothing is contacted. Making apps takes long enough that this belongs in a thread."""
    configuration = load()
    before = as_stored(configuration, table)

    def build(values: Mapping[str, object]) -> tuple[App, Steps]:
        app = App(with_values(configuration, table, values), Mode.COMMAND, Host)
        return app, page_steps(app).get(table, {})

    app, old_steps = build({})
    if not old_steps:
        raise NotFoundError("The page has no such section.")
    own = {k: str(v) for k, v in answers.items() if k in old_steps and old_steps[k].save}
    values: dict[str, object] = {}
    for key, answer in answers.items():
        if key in overridden:
            raise RefusedValueError(key, "It is fixed by --set, so it cannot be changed here.")
        if key not in own and key not in before:
            raise MisuseError("The page has no such setting.")
        if key not in own and not _is_key(key, before):
            values[key] = _edited(before[key], answer)
    app, steps = build(values) if values else (app, old_steps)
    if not set(answers) <= set(steps):
        raise MisuseError("The page has no such setting.")

    after, withheld = as_stored(app.configuration, table), list[str]()
    keys = {key: step for key, step in steps.items() if _is_key(key, before)}
    for key, step in keys.items():
        typed = checked_key(key, answers.get(key, ""))
        if not typed and addresses(step, after) - addresses(old_steps.get(key), before):
            if key in overridden:
                reason = "The key is fixed by --set, and would go to a new address."
                raise RefusedValueError(key, reason)
            withheld.append(key)
        if key in answers or key in withheld:
            values[key] = files.setting_for(step, typed)
    if keys.keys() & values.keys():
        app, steps = build(values)
        after = as_stored(app.configuration, table)
    changed = {key: after[key] for key in values if after[key] != before[key]}
    return Proposal(table, app, steps, changed, {k: before[k] for k in changed}, own, withheld)


def _is_key(key: str, settings: Mapping[str, object]) -> bool:
    return is_key(key) and isinstance(settings.get(key), str)


def _edited(value: Any, answer: str | bool | ListEdit) -> object:
    if isinstance(value, list) != isinstance(answer, ListEdit) or isinstance(value, dict):
        raise MisuseError("The page has no such setting.")
    if not isinstance(answer, ListEdit):
        return answer
    kept = [item for item in value if item_id(item) not in answer.remove]
    return [*kept, answer.add] if answer.add.strip() else kept
