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

from roomtone import RoomtoneError, Settings

LARGEST_FILE = 5_000_000


def _expand(value: object) -> object:
    """`${NAME}` and `${env:NAME}` stand for environment variables, to keep keys out of files."""
    if not isinstance(value, str | int | float):
        return value
    text = value if isinstance(value, str) else json.dumps(value)
    return re.sub(r"\$\{(?:env:)?(\w+)\}", lambda found: os.environ.get(found[1], found[0]), text)


_Text = Annotated[str, BeforeValidator(_expand)]
_Secret = Annotated[SecretStr, BeforeValidator(_expand)]


class Server(BaseModel, frozen=True):
    command: _Text = ""
    args: list[_Text] = []
    env: dict[str, _Secret] = {}
    cwd: _Text | None = None
    url: _Text = Field("", validation_alias=AliasChoices("url", "serverurl", "httpurl"))
    headers: dict[str, _Secret] = {}
    type: str = Field("", validation_alias=AliasChoices("type", "transport"))
    disabled: bool = False

    @model_validator(mode="before")
    @classmethod
    def _any_case(cls, entry: Any) -> Any:
        return _lower_keys(entry) if isinstance(entry, dict) else entry

    @model_validator(mode="after")
    def _reachable(self) -> Self:
        if not self.command.strip() and not re.match(r"https?://", self.url.strip(), re.IGNORECASE):
            raise ValueError("it needs a command, or a url that begins with http")
        return self


class McpSettings(Settings):
    file: str = "mcp.json"
    """A JSON file with `mcpServers` in it. A relative path begins beside the settings file."""
    servers: dict[str, Server] = Field(default_factory=dict)
    """Servers by name, each with `command`, `args` and `env`, or with `url` and `headers`."""


def read_file(path: Path) -> dict[str, Server | RoomtoneError]:
    """A mistake in one entry costs only that server."""
    if path.stat().st_size > LARGEST_FILE:
        raise RoomtoneError(f"{path} is over the limit of 5 MB.")
    try:
        document = json.loads(path.read_bytes())
    except UnicodeDecodeError:
        raise RoomtoneError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
    except ValueError as error:
        rule = "JSON allows no comments, and no comma before a closing bracket"
        raise RoomtoneError(f"{path} is not valid JSON: {error}. {rule}.") from None
    tables = _lower_keys(document) if isinstance(document, dict) else {}
    if not isinstance(entries := tables.get("mcpservers", tables.get("servers")), dict):
        raise RoomtoneError(f'{path} has no "mcpServers" object.')
    return {name.strip(): _checked(entry, path) for name, entry in entries.items()}


def _checked(entry: object, path: Path) -> Server | RoomtoneError:
    try:
        return Server.model_validate(entry)
    except ValidationError as error:
        fault = error.errors()[0]
        what = " ".join([*map(str, fault["loc"]), fault["msg"].removeprefix("Value error, ")])
        return RoomtoneError(f"Its entry in {path} is wrong: {what}.")


def _lower_keys(table: dict[str, Any]) -> dict[str, Any]:
    return {key.strip().lower(): value for key, value in table.items()}
