"""Reading keys, and knowing one in a setting, so that no output or log ever shows it."""

import os
import re
import sys
from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote

from roomtone.errors import RoomtoneError, keep_secret

_SECRET_NAME = re.compile(
    r"(?i)(?:key|token|secret|pass(?:word|wd|phrase)?|pwd|auth(?:ori[sz]ation)?|credentials?|cookie"
    r"|sig(?:nature)?|\bpat|_pat)(?:_?\d*)$"
)
_ASSIGNED = re.compile(r"""([\w-]{1,64})(?:=|: ?)(?:(?i:bearer|basic|token) )?([^\s&#"']+)""")
_ADDRESS = re.compile(r"://(?:([^/@\s]+)@)?[^/\s]*(\S*)")
_RANDOM = re.compile(r"(?=[\w-]*\d)(?=[\w-]*[A-Za-z])[\w-]{20,}")


def read_key(variable: str, file: str = "") -> str:
    """A secret from an owner-only file if one is named, and otherwise from the environment."""
    if file:
        path = Path(file).expanduser()
        if sys.platform != "win32" and path.stat().st_mode & 0o077:
            raise RoomtoneError(f"Other users can read {path}. Run: chmod 600 {path}")
        key = path.read_text(encoding="utf-8-sig", errors="replace").strip()
    else:
        key = os.environ.get(variable, "").strip()
    if not key.isascii() or len(key.split()) > 1:
        raise RoomtoneError(f"The key in {file or variable} must be one word of plain characters.")
    keep_secret(key)
    return key


def is_secret_name(name: str) -> bool:
    return bool(_SECRET_NAME.search(name))


def keep_keys_in(name: str, value: object) -> None:
    """`keep_secret` for whatever in this named value is a key, however deep it lies.

    That is a value with a name such as `token`, in a table, an address or a command line, and an
    address's password and its long, random parts.
    """
    match value:
        case Mapping():
            for inner, each in value.items():
                keep_keys_in(str(inner), each)
        case list():
            for before, each in pairwise(["", *value]):
                is_option = isinstance(before, str) and before.startswith("-")
                keep_keys_in(before if is_option else name, each)
        case str() if _SECRET_NAME.search(name) and not value.startswith(("/", "~", "$")):
            if "${" not in value:  # That only names the variable which holds it.
                keep_secret(value.strip().rpartition(" ")[2] if "auth" in name.lower() else value)
        case str() if name.endswith("key_file") and re.fullmatch(r"[\w-]{16,}", value):
            keep_secret(value)  # The key itself, pasted where its file belongs.
        case str():
            for inner, each in _ASSIGNED.findall(value.replace("?", " ").replace("&", " ")):
                if _SECRET_NAME.search(inner):
                    keep_keys_in(inner, each)
            for user, path in _ADDRESS.findall(value):
                for part in [user.rpartition(":")[2], *_RANDOM.findall(path)]:
                    if "${" not in part:
                        keep_secret(part)
                        keep_secret(unquote(part))
