"""Keys that were typed on the page, each in an owner-only file of its own."""

import os
import secrets
from collections.abc import Mapping
from pathlib import Path

from roomtone.configuring.steps import is_key, names_key_file
from roomtone.configuring.values import RefusedValueError
from roomtone.errors import keep_secret
from roomtone.loading.setup_steps import SetupStep
from roomtone.storage.paths import Paths, write_privately


class KeyFiles:
    """The files of one change. Each key gets a new file, so a failed change keeps the old key."""

    def __init__(self, paths: Paths, table: str) -> None:
        self._folder = paths.state.absolute() / "saved-keys"
        self._table = table
        self._written: list[Path] = []

    def setting_for(self, step: SetupStep, key: str) -> str:
        """The value that puts this key in use, or no key if it is empty."""
        if not names_key_file(step.key):
            return key
        if not key and step.variables and not variable_in_use(step):
            return ""
        # An empty file keeps back a key that is in the environment.
        file = self._folder / f"{self._table}-{secrets.token_hex(4)}"
        self._written.append(file)
        write_privately(file, key)
        return str(file)

    def keep(self, *, replaced: list[object]) -> None:
        self._written = [Path(str(f)) for f in replaced if Path(str(f)).parent == self._folder]

    def close(self) -> None:
        """Delete the new files or, once those are kept, the ones that they replaced."""
        for file in self._written:
            file.unlink(missing_ok=True)


def checked_key(setting: str, typed: object) -> str:
    key = str(typed).strip()
    keep_secret(key)
    if not key.isascii() or len(key.split()) > 1:
        raise RefusedValueError(setting, "It must be one word of plain characters.")
    return key


def variable_in_use(step: SetupStep) -> str:
    return next((name for name in step.variables if os.environ.get(name, "").strip()), "")


def addresses(step: SetupStep | None, settings: Mapping[str, object]) -> set[str]:
    """Where a key would be sent."""
    if step and step.sent_to is not None:
        return set(step.sent_to)
    return {
        f"{name} {value}"
        for name, value in settings.items()
        if isinstance(value, str | list | dict) and not is_key(name)
    }
