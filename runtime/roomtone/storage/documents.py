"""TOML files that people write by hand."""

import difflib
from pathlib import Path
from typing import Any, Self

import tomlkit
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from tomlkit.exceptions import TOMLKitError

from roomtone.errors import MisuseError, describe_invalid

LARGEST_FILE = 1_000_000


class Document(BaseModel):
    """The base of such a file and of its tables. Keys may have any letter case, and - for _."""

    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, defer_build=True)

    @classmethod
    def read(cls, path: Path) -> Self:
        """Raises `MisuseError`, naming the file, the place in it and the cause."""
        try:
            return cls.model_validate(parse_toml(path).unwrap())
        except FileNotFoundError:
            raise MisuseError(f"There is no file {path}.") from None
        except ValidationError as error:
            problem = error.errors()[0]
            place = " ".join(str(p + 1 if isinstance(p, int) else p) for p in problem["loc"])
            reason = describe_invalid(problem)
            raise MisuseError(f"{path}{f', {place}' if place else ''}: {reason}.") from None

    @model_validator(mode="before")
    @classmethod
    def _respell(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        known = {spelling(f.alias or name): f.alias or name for name, f in cls.model_fields.items()}
        respelt = {}
        for written, value in given.items():
            if (key := known.get(spelling(str(written)))) is None:
                nearest = difflib.get_close_matches(spelling(str(written)), known, n=1)
                raise ValueError(f"unknown key {written!r}. Use {', '.join(nearest or known)}")
            if key in respelt:
                raise ValueError(f"{key} is given twice")
            respelt[key] = value
        return respelt


def parse_toml(path: Path) -> tomlkit.TOMLDocument:
    if path.stat().st_size > LARGEST_FILE:
        raise MisuseError(f"{path} is over the limit of 1 MB.")
    try:
        return tomlkit.parse(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise MisuseError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
    except TOMLKitError as error:
        raise MisuseError(f"{path} is not valid TOML: {error}") from None


def spelling(name: str) -> str:
    return "_".join(name.lower().replace("-", "_").split())
