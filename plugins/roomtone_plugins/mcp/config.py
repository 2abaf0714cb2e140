"""The servers: from the settings, and from an `mcpServers` file as other programs write it."""

import json
import os
import re
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import (
    AliasChoices,
    BaseModel,
    BeforeValidator,
    Field,
    SecretStr,
    ValidationError,
    model_validator,
)

from roomtone import RoomtoneError, Settings, describe_invalid, keep_keys_in, read_key

LARGEST_FILE = 5_000_000
DEEPEST = 50
_VARIABLE = re.compile(r"\$\{(?:env:)?(\w+)(?::-([^}]*))?\}")
_RANDOM = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[\w.+=-]{12,}")


def _as_text(value: object) -> object:
    return json.dumps(value) if isinstance(value, int | float) else value


_Text = Annotated[str, BeforeValidator(_as_text)]
_Secret = Annotated[SecretStr, BeforeValidator(_as_text)]


class Server(BaseModel, frozen=True):
    command: _Text = ""
    args: list[_Text] = []
    env: dict[str, _Secret] = {}
    cwd: _Text | None = None
    url: _Text = Field("", validation_alias=AliasChoices("url", "serverurl", "httpurl"))
    headers: dict[str, _Secret] = {}
    type: str = Field("", validation_alias=AliasChoices("type", "transport"))
    key_file: str = ""
    disabled: bool = False

    @model_validator(mode="before")
    @classmethod
    def _any_case(cls, entry: Any) -> Any:
        keep_keys_in("", entry)
        return _lower_keys(entry) if isinstance(entry, dict) else entry

    @model_validator(mode="after")
    def _reachable(self) -> Self:
        if not self.command.strip() and not re.match(r"(?i)https?://|\$\{", self.url.strip()):
            raise ValueError("it needs a command, or a url that begins with http")
        return self

    def expanded(self) -> Self:
        """With each `${NAME}` filled in. It is kept only for connecting, and is never shown."""
        key = read_key("", self.key_file) if self.key_file else None

        def value(found: re.Match[str]) -> str:
            name, default = found.groups()
            given = key if name == "KEY" and key is not None else os.environ.get(name, default)
            if given is None:
                raise RoomtoneError(
                    f"It needs {name}, which is not set in Roomtone's environment. Set it, or put "
                    "the key in a file, name that in key_file, and write ${KEY} in its place."
                )
            keep_keys_in("key" if _RANDOM.fullmatch(given) else name, given)
            return given

        def expand(text: str) -> str:
            return _VARIABLE.sub(value, text)

        def expand_each(secrets: dict[str, SecretStr]) -> dict[str, SecretStr]:
            filled = {name: expand(each) for name, each in revealed(secrets).items()}
            keep_keys_in("", filled)
            keep_keys_in("key", list(filter(_RANDOM.fullmatch, filled.values())))
            return {name: SecretStr(each) for name, each in filled.items()}

        url, headers = expand(self.url).strip(), expand_each(self.headers)
        written = " ".join([self.url, *revealed(self.headers).values()])
        is_placed = any(found[1] == "KEY" for found in _VARIABLE.finditer(written))
        if key and not (is_placed or "authorization" in map(str.lower, headers)):
            headers["Authorization"] = SecretStr(f"Bearer {key}")
        args = list(map(expand, self.args))
        keep_keys_in("", [url, args])
        filled = {"url": url, "headers": headers, "args": args, "env": expand_each(self.env)}
        cwd = self.cwd and expand(self.cwd)
        return self.model_copy(update=filled | {"command": expand(self.command), "cwd": cwd})


def revealed(secrets: dict[str, SecretStr]) -> dict[str, str]:
    return {name: secret.get_secret_value() for name, secret in secrets.items()}


class McpSettings(Settings):
    file: str = "mcp.json"
    """A JSON file with `mcpServers` in it. A relative path begins beside the settings file."""
    servers: dict[str, Server] = Field(default_factory=dict)
    """Servers by name, each with `command`, `args` and `env`, or with `url` and `key_file`."""


def read_file(path: Path) -> dict[str, Server | RoomtoneError]:
    """A mistake in one entry costs only that server."""
    if path.stat().st_size > LARGEST_FILE:
        raise RoomtoneError(f"{path} is over the limit of 5 MB.")
    try:
        document = json.loads(path.read_bytes())
        if _is_too_deep(document):
            raise RecursionError
    except RecursionError:
        raise RoomtoneError(f"{path} is nested past the limit of {DEEPEST} levels.") from None
    except UnicodeDecodeError:
        raise RoomtoneError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
    except ValueError as error:
        rule = "JSON allows no comments, and no comma before a closing bracket"
        raise RoomtoneError(f"{path} is not valid JSON: {error}. {rule}.") from None
    tables = _lower_keys(document) if isinstance(document, dict) else {}
    if not isinstance(entries := tables.get("mcpservers", tables.get("servers")), dict):
        raise RoomtoneError(f'{path} has no "mcpServers" object.')
    return {name.strip(): _checked(entry, path) for name, entry in entries.items()}


def _is_too_deep(document: object) -> bool:
    level = [document]
    for _ in range(DEEPEST):
        tables = (
            each.values() if isinstance(each, dict) else each
            for each in level
            if isinstance(each, dict | list)
        )
        level = [inner for table in tables for inner in table]
    return bool(level)


def _checked(entry: object, path: Path) -> Server | RoomtoneError:
    try:
        return Server.model_validate(entry)
    except ValidationError as error:
        fault = error.errors()[0]
        what = ": ".join([*map(str, fault["loc"][:1]), describe_invalid(fault)])
        return RoomtoneError(f"Its entry in {path} is wrong: {what}.")


def _lower_keys(table: dict[str, Any]) -> dict[str, Any]:
    return {key.strip().lower(): value for key, value in table.items()}
