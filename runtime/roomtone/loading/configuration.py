"""Plugins and settings, loaded together because each depends on the other."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from typing import TypeVar

from pydantic import create_model

from roomtone.errors import MisuseError
from roomtone.loading.discovery import discover
from roomtone.loading.plugins import Plugins
from roomtone.storage.paths import Paths
from roomtone.storage.settings import KERNEL_TABLES, RawSettings, RoomSettings, Settings

S = TypeVar("S", bound=Settings)


@dataclass(frozen=True)
class Configuration:
    paths: Paths
    plugins: Plugins
    settings: dict[str, Settings]
    warnings: list[str]

    @classmethod
    def load(
        cls,
        paths: Paths,
        overrides: Iterable[str] = (),
        available: Mapping[str, Callable[[], object]] | None = None,
    ) -> "Configuration":
        raw = RawSettings.read(paths.settings, overrides)
        available = discover(paths.plugins) if available is None else available
        plugins = Plugins(available, raw.disabled_plugins)
        schema = settings_schema(plugins) | dict.fromkeys(raw.room_tables, RoomSettings)
        warnings = [
            f"{paths.settings} has a table [{table}] that no installed plugin uses."
            for table in raw.foreign_tables([*schema, *available])
        ]
        for name in sorted(plugins.disabled - set(available)):
            if nearest := get_close_matches(name, available, n=1):
                raise MisuseError(
                    f"plugins.disabled names no plugin {name}. Did you mean {nearest[0]}?"
                )
            warnings.append(f"plugins.disabled names {name}, which is not installed.")
        return cls(paths, plugins, raw.check(schema, plugins.absent), warnings)

    @property
    def rooms(self) -> dict[str, RoomSettings]:
        return {
            table.partition(".")[2]: settings
            for table, settings in self.settings.items()
            if isinstance(settings, RoomSettings)
        }

    def table(self, name: str, kind: type[S]) -> S:
        settings = self.settings.get(name)
        if not isinstance(settings, kind):
            raise TypeError(f"{name} did not register {kind.__name__} as its settings")
        return settings


def settings_schema(plugins: Plugins) -> dict[str, type[Settings]]:
    """A plugin that is named after one of the kernel's tables adds its own keys to that table."""
    schema = dict(KERNEL_TABLES)
    for name, table in plugins.call("register_settings").items():
        with plugins.blame(name):
            schema[name] = _extended(schema.get(name, Settings), table)
    return schema


@cache  # pydantic searches the call stack for the source of each class that it makes.
def _extended(base: type[Settings], table: type[Settings]) -> type[Settings]:
    return (
        table if issubclass(table, base) else create_model(table.__name__, __base__=(table, base))
    )
