"""One TOML file and `--set`, checked against the tables that the kernel and plugins declare."""

import difflib
import re
from collections.abc import Collection, Iterable, Mapping, MutableMapping
from dataclasses import dataclass, field
from datetime import time
from pathlib import Path
from typing import Annotated, Any, TypeVar

import tomlkit
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, field_validator

from roomtone.errors import MisuseError, describe_invalid
from roomtone.running.keys import keep_keys_in
from roomtone.storage.documents import parse_toml, spelling
from roomtone.storage.hours import TimeOfDay, is_now_between
from roomtone.storage.paths import write_privately

S = TypeVar("S", bound="Settings")
Tables = dict[str, dict[str, Any]]


class UnknownSettingError(MisuseError):
    """No table has that key."""


class Settings(BaseModel):
    """The base of a plugin's table of settings. Give every field a default and a docstring."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        str_strip_whitespace=True,
        use_attribute_docstrings=True,
        defer_build=True,
    )


def _names(value: object) -> object:
    """`a, b` and `["a", "b"]` as typed after `--set` mean the same as the TOML list."""
    if isinstance(value, str):
        value = re.findall(r"[\w.-]+", value)
    return [spelling(str(name)) for name in value] if isinstance(value, list) else value


class PluginSettings(Settings):
    disabled: Annotated[list[str], BeforeValidator(_names)] = []
    """Plugins that are not loaded."""


class ToolSettings(Settings):
    trusted: Annotated[list[str], BeforeValidator(_names)] = []
    """Tools, or whole MCP servers, that run without a confirmation."""


class ServerSettings(Settings):
    port: int = Field(7666, ge=0, le=65535)
    """The API's loopback port; 0 takes any free one."""


class WakeSettings(Settings):
    name: str = Field("jarvis", max_length=40)
    """What it answers to."""

    @field_validator("name")
    @classmethod
    def _sayable(cls, name: str) -> str:
        if not any(map(str.isalpha, name)):
            raise ValueError("a name needs letters")
        return name


class LogSettings(Settings):
    overheard: bool = False
    """Keep the words of speech that was not addressed to it."""
    audio: bool = False
    """Keep the last hundred utterances as WAV files beside the log."""


class QuietHours(Settings):
    start: TimeOfDay | None = None
    """From this time of day, such as 22:00, announcements wait. Timers and alarms still ring."""
    end: TimeOfDay = time(7)
    """When the quiet hours end."""

    @property
    def apply_now(self) -> bool:
        return self.start is not None and is_now_between(self.start, self.end)


class EngineSettings(Settings):
    provider: str = ""
    """Which engine does this job, or `none`."""

    @field_validator("provider")
    @classmethod
    def _any_case(cls, provider: str) -> str:
        return provider.lower()


class VoiceSettings(EngineSettings):
    cache: bool = True
    """Keep the audio of short phrases in memory."""


class RoomSettings(Settings):
    """A table `[rooms.NAME]`."""

    input: str = ""
    """The room's microphone on this machine: its name, or a part of it."""
    output: str = ""
    """The room's speaker on this machine: its name, or a part of it."""
    satellite: str = ""
    """In place of those two, an ESPHome voice device, as HOST or HOST:PORT."""
    key_file: str = ""
    """A file that holds the satellite's encryption key, if it has one."""
    area: str = ""
    """The Home Assistant area that "the lights" means there. Empty means the room's name."""

    @property
    def has_devices(self) -> bool:
        return bool(self.input or self.output or self.satellite)


ROOMS = "rooms"
MOST_ROOMS = 16

KERNEL_TABLES: dict[str, type[Settings]] = {
    "wake": WakeSettings,
    "audio": EngineSettings,
    "echo": EngineSettings,
    "vad": EngineSettings,
    "stt": EngineSettings,
    "meaning": EngineSettings,
    "brain": EngineSettings,
    "llm": EngineSettings,
    "tts": VoiceSettings,
    "tools": ToolSettings,
    "server": ServerSettings,
    "log": LogSettings,
    "quiet": QuietHours,
    "plugins": PluginSettings,
}


@dataclass(frozen=True)
class RawSettings:
    """What the user wrote, before the plugins are there to say what it means."""

    path: Path
    stored: Tables = field(default_factory=dict)
    overrides: Tables = field(default_factory=dict)

    @classmethod
    def read(cls, path: Path, overrides: Iterable[str] = ()) -> "RawSettings":
        assigned = assignments(overrides)
        stored = _tables(path, _parse(path).unwrap())
        keep_keys_in("", [stored, assigned])
        return cls(path, stored, assigned)

    @property
    def disabled_plugins(self) -> list[str]:
        return self.table("plugins", PluginSettings).disabled

    @property
    def room_tables(self) -> list[str]:
        """Each is `rooms.NAME`, in the order written."""
        written = self.stored | self.overrides
        if written.get(ROOMS):
            raise MisuseError(
                f"Each room needs a name, as in [{ROOMS}.kitchen] or {ROOMS}.kitchen.input."
            )
        tables = [table for table in written if table.startswith(f"{ROOMS}.")]
        if len(tables) > MOST_ROOMS:
            raise MisuseError(f"{self.path} has more than the limit of {MOST_ROOMS} rooms.")
        for table in tables:
            if not re.fullmatch(r"[^\W_][\w'\u2019]{0,39}", table.partition(".")[2]):
                raise MisuseError(f"[{table}] needs a name of a few words, as in {ROOMS}.kitchen.")
        return tables

    def check(
        self, schema: Mapping[str, type[Settings]], absent: Collection[str] = ()
    ) -> dict[str, Settings]:
        """Every table in `schema`. Tables of the `absent` plugins are left alone."""
        for tables, where in ((self.stored, f" in {self.path}"), (self.overrides, "")):
            for table, keys in tables.items():
                if table not in absent and not (where and self._is_foreign(table, schema)):
                    for key in keys:
                        known_key(_dotted(table, key), schema, where)
        return {table: self.table(table, model) for table, model in schema.items()}

    def foreign_tables(self, names: Collection[str]) -> list[str]:
        """Stored tables that seem to belong to a plugin that is not installed."""
        return [table for table in self.stored if self._is_foreign(table, names)]

    def table(self, name: str, model: type[S]) -> S:
        overrides = self.overrides.get(name, {})
        values = self.stored.get(name, {}) | overrides
        try:
            return model.model_validate(
                {k: v for k, v in values.items() if k in model.model_fields}
            )
        except ValidationError as error:
            problem = error.errors()[0]
            key, *within = map(str, problem["loc"] or [""])
            where = "" if key in overrides else f" in {self.path}"
            reason = describe_invalid(problem)
            given = problem["input"]
            # A table can hold a key under any name, so only a setting's own plain value is quoted.
            is_plain = not within and not isinstance(given, dict | list)
            fault = f"cannot be {given!r}" if is_plain else "is wrong"
            place = ".".join([name, key, *within])
            raise MisuseError(f"{place}{where} {fault}: {reason}.") from None

    @staticmethod
    def _is_foreign(table: str, names: Collection[str]) -> bool:
        return bool(table) and not difflib.get_close_matches(table, names, cutoff=0.65)


def assignments(overrides: Iterable[str]) -> Tables:
    assigned: Tables = {}
    for override in overrides:
        dotted, equals, value = override.partition("=")
        if not equals:
            raise MisuseError(f"--set takes KEY=VALUE, as in wake.name=ada, not {override!r}.")
        table, key = split_key(dotted)
        assigned.setdefault(table, {})[key] = value
    return assigned


def store_setting(path: Path, table: str, key: str, value: object) -> None:
    """Write one setting, or remove it if `value` is None. Comments and layout are kept."""
    store_settings(path, table, {key: value})


def store_settings(path: Path, table: str, values: Mapping[str, object]) -> None:
    """As `store_setting`, all together or not at all."""
    section = document = _parse(path)
    for name in filter(None, table.split(".")):
        empty = tomlkit.table(is_super_table=name == ROOMS)
        section = section.setdefault(_as_written(section, name), empty)
    for key, value in values.items():
        _put(section, _as_written(section, key), value)
    write_privately(path, tomlkit.dumps(document))


def _put(section: MutableMapping[str, Any], key: str, value: object) -> None:
    if value is None:
        section.pop(key, None)
    elif isinstance(value, list) and isinstance(items := section.get(key), list):
        # Item by item, because each may have a comment.
        for index in reversed(range(len(items))):
            if items[index] not in value:
                del items[index]
        items.extend([item for item in value if item not in items])
        if items != value:
            section[key] = value
    else:
        section[key] = value


def split_key(dotted: str) -> tuple[str, str]:
    table, _, key = dotted.rpartition(".")
    return ".".join(map(spelling, table.split("."))), spelling(key)


def known_key(
    dotted: str, schema: Mapping[str, type[Settings]], where: str = ""
) -> tuple[str, str]:
    """The table and key of a setting that exists."""
    table, key = split_key(dotted)
    if table in schema and key in schema[table].model_fields:
        return table, key
    raise UnknownSettingError(f"Unknown setting {dotted}{where}. {_hint(table, key, schema)}")


def _hint(table: str, key: str, schema: Mapping[str, type[Settings]]) -> str:
    """A guess is offered only if each of its parts is, or is nearly, what was written."""

    def like(written: str, names: Collection[str]) -> list[str]:
        if written in names:
            return [written]
        close = difflib.get_close_matches(written, names, cutoff=0.74)
        return close or [name for name in names if written in name.split("_")]

    known = [(name, field) for name, model in schema.items() for field in model.model_fields]
    tables = like(table or key, schema)
    within = [(name, f) for name in tables for f in like(key, schema[name].model_fields) if table]
    unjoined = [pair for pair in known if _dotted(table, key).replace(".", "_") == "_".join(pair)]
    elsewhere = [(name, field) for name, field in known if field == key]
    if not (guesses := within or unjoined or elsewhere) and tables:
        return f"[{tables[0]}] has {', '.join(schema[tables[0]].model_fields)}."
    keys = like(key, {field for _, field in known})
    if guesses := guesses or [(name, field) for name, field in known if field in keys]:
        return f"Did you mean {' or '.join(_dotted(*guess) for guess in guesses[:4])}?"
    return "`roomtone config` lists them all."


def checked_for_saving(settings: Settings, table: str, key: str) -> object:
    """A new value as it is stored. A validator may be stricter when its context is "saving"."""
    value = settings.model_dump(mode="json")[key]
    try:
        settings.__pydantic_validator__.validate_assignment(
            settings.model_copy(), key, value, context="saving"
        )
    except ValidationError as error:
        reason = describe_invalid(error.errors()[0])
        raise MisuseError(f"{table}.{key} cannot be {value!r}: {reason}.") from None
    return value


def _parse(path: Path) -> tomlkit.TOMLDocument:
    return parse_toml(path) if path.exists() else tomlkit.document()


def _tables(path: Path, document: dict[str, Any]) -> Tables:
    tables: Tables = {}

    def add(table: str, entries: dict[str, Any]) -> None:
        keys = tables.setdefault(table, {})
        for key, value in entries.items():
            if table in {"", ROOMS} and isinstance(value, dict):
                add(_dotted(table, spelling(key)), value)
            elif spelling(key) in keys:
                raise MisuseError(f"{path} sets {_dotted(table, key)} twice.")
            else:
                keys[spelling(key)] = value

    add("", document)
    return {table: keys for table, keys in tables.items() if keys or table not in {"", ROOMS}}


def _as_written(section: MutableMapping[str, Any], name: str) -> str:
    return next((written for written in section if spelling(written) == name), name)


def _dotted(table: str, key: str) -> str:
    return f"{table}.{key}".removeprefix(".")
